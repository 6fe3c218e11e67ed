print(2 + 3, x + 0, 0 * x, x - x, 2^x, x % 2);   // => 5 x + 0 0 * x x - x 2^x x % 2
print(1 + 2 + x, x + 1 + 2);                     // => 3 + x x + 1 + 2
print(1 < 2, 2 <= 1, x < 1, 1 >= x, "a" < "b");  // => true false x < 1 1 >= x "a" < "b"
