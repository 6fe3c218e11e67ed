for i in 1..2 do for j in 1..5 do (
  if j == 1 then continue;
  if j == 3 then break;
  print(i, j)  // => 1 2
);             // => 2 2
