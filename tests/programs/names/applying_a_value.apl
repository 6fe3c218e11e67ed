apply := proc(f)(f(1));
print(apply(g), apply(proc(x)(x + 1)), apply(is_int));  // => g(1) 2 true
