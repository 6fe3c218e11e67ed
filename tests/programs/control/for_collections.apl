for (key, value) in {a: 1} do print(key, value);  // => a 1
for x in array::from_list([b]) do print(x);       // => b
t := table::new();
table::put(t, z, 1);
table::put(t, c, 2);
for entry in t do print(entry);                   // => (z, 1)
// => (c, 2)
