/* A block
   comment. */ print(1 /* inside */ + 2);  // => 3
/// Documentation.
x := 1;
