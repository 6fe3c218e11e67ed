f := proc()(
  let count := 0;
  for i in 1..5 do try (count := count + 10; raise(at(i))) catch (at(3) = break, _ = count := count + 1);
  try raise(out) catch (out = return count);
  never
);
print(f());  // => 32
