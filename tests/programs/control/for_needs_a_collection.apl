n := 5;
for x in n do print(x);  // error: 5
