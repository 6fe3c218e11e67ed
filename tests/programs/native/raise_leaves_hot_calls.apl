down := proc(n, fails)(if n > 0 then 1 + down(n - 1, fails) else if fails then raise(bottom) else 0);
total := 0;
for i in 1..3000 do total := total + (try down(200, i % 100 == 0) catch (bottom = 1));
print(total);  // => 594030
