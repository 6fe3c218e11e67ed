print(a + b, a || b, a -> b, a @ b, a = b);  // => a + b a || b a -> b a @ b a = b
print(a . b, a .. b, a ^ b, - a, ~ a);       // => a.b a..b a^b -a ~a
