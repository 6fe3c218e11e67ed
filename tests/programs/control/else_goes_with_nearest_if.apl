print(if true then if false then a else b);   // => b
print(if false then if false then a else b);  // => ()
