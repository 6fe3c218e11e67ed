print(1, "two", three);     // => 1 two three
print();                    // =>
print(f("two"), ("a", 1));  // => f("two") ("a", 1)
