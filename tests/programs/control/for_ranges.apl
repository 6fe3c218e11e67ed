for i in 1..2 do print(i);   // => 1
// => 2
for i in 1..0 do print(never);
range := 2^40..2^40;
for i in range do print(i);  // => 1099511627776
