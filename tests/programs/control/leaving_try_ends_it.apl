f := proc()(
  for i in 1..2 do try (if i == 1 then continue else break) catch (_ = print(wrong));
  try return 1 catch (_ = print(wrong))
);
print(try (f(); raise(later)) catch (later = right));  // => right
