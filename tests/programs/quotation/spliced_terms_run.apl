v := '(1 + 2);
print(term::eval('[$v, '$v]));  // => [3, 1 + 2]
