// options: --max-memory 50M
grow := rs(n)(n = s(grow(n + 1)));
print(grow(0));  // limit: grow
