n := 1;
while n do n := 0;  // error: true
