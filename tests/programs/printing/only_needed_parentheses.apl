print((a + b) + c, a + (b + c), (a * b) + c, a * (b + c));  // => a + b + c a + (b + c) a * b + c a * (b + c)
print(a -> (b -> c), (a -> b) -> c);                        // => a -> b -> c (a -> b) -> c
print((-a)^b, -(a^b), -(a * b), (a = b) = c);               // => (-a)^b -a^b -(a * b) (a = b) = c
print((a + b)[c], a[b + c]);                                // => (a + b)[c] a[b + c]
