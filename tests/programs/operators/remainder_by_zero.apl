print(1 % 0);  // error: zero
