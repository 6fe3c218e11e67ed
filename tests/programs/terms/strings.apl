print("a\nb");                   // => a
// => b
print(["a\n\"b\"\\"]);           // => ["a\n\"b\"\\"]
print("стан" ++ "!", "a" == a);  // => стан! false
print("/* not a comment */");    // => /* not a comment */
