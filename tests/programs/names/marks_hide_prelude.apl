marks unify, can;
print(unify(a, b), can(1), core::can('(1 + 1)));  // => unify(a, b) can(1) 2
