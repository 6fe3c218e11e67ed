print(ndcs(s, rs()(s = a, s = b, s = c)) == (a + b) + c);                        // => true
print(ndcs(s, rs()(s = a + (b + c), s = b + d, s = 0, s = a)));                  // => a + b + c + d
print(ndcs(s, rs()(s = 1, s = 2)), ndcs(s, rs()(s = 0)), ndcs(t, rs()(s = a)));  // => 1 + 2 0 0
print(ndcs(f(s), rs()(s = a)));                                                  // => 0
