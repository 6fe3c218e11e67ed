print(summands(a + b + c), summands(a + (b + c)), summands(a.b), summands(0));  // => [a, b, c] [a, b, c] [a.b] []
