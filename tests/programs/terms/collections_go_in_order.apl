print(#{c, 10, a, 9, "b"}, {z: 1, y: 2});  // => #{9, 10, "b", a, c} {y: 2, z: 1}
for x in #{b, a} do print(x);              // => a
// => b
