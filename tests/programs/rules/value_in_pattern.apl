equals := proc(wanted)(rs()(f($wanted) = true, _ = false));
print(equals(g(1))(f(g(1))), equals(g(1))(f(wanted)));  // => true false
