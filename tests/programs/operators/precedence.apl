print((a => b <-> c -> d | e & f = g) == (a => (b <-> (c -> (d | (e & (f = g)))))));                      // => true
print((a = b .. c + d || e * f @ g . -h ^ i) == (a = (b .. (c + (d || (e * (f @ (g . (-(h ^ i))))))))));  // => true
print(-2^2, 2 * 3 + 4 * 5, 1 < 2 & 2 < 3 | false);  // => -4 26 true
