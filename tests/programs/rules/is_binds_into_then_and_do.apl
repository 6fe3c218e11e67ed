t := s(s(z));
if t is s(?n) then print(n) else print(n);  // => s(z)
while t is s(?n) do t := n;
print(t);                                   // => z
