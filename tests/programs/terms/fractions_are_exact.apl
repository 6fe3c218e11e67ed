print(1.5, 1.5 == 3 / 2, 0.1 + 0.2 == 0.3);     // => 3/2 true true
print(2.0 == 2, is_int(4 / 2), is_int(1 / 2));  // => true true false
print(1 / -2, 1 / 3 < 0.34);                    // => -1/2 true
