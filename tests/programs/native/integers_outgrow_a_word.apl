// The loop is machine code long before its sums and products leave 31 bits.
let (sum, product, quotients) := (0, 1, 0);
for i in -100000..300000 do (
  sum := sum + i;
  product := i * i;
  quotients := quotients + math::div(i, 7) + i % 7 + math::shift_left(i, 13) - math::shift_right(i, 2)
);
print(sum, product, quotients);  // => 40000100000 90000000000 327676534653574
