test "skipped" (print(never); assert(false));
print(only);  // => only
