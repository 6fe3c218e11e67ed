print((print(first); 2), (print(second); 3;));  // => first
// => second
// => 2 3
