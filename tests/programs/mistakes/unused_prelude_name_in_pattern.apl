print(applr('unify(a, a), rs(x)(unify(x, x) = x)));  // => a
