print(x / 0);  // => x / 0
print(1 / 0);  // error: zero
