// options: -I modules/replaced
print(math::abs(-1));  // => replaced(-1)
