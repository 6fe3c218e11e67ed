// options: --max-steps 20000000
sort Nat = z | s(Nat);
count := rs(n: Nat)(count(z) = 0, count(s(n)) = 1 + count(n));
n := z;
for _ in 1..100000 do n := s(n);
print(count(n));  // => 100000
