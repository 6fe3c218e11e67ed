// options: --max-memory 2M --native-at-once
total := 0;
for i in 1..1500 do total := total + rules::make([rule(1, true, ?x, '(?x + $i))])(1);
print(total);  // => 1127250
