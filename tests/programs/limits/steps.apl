// options: --max-steps 1000
print(appls(a, rs()(a = b, b = a)));  // limit: --max-steps
