sort Even = z | s(Odd);
sort Odd = s(Even);
parity := rs(e: Even, o: Odd)(e = even, o = odd, _ = neither);
print(parity(z), parity(s(z)), parity(s(s(z))), parity(1));  // => even odd even neither
