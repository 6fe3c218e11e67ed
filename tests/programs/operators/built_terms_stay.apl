t := term::subst(?x + 1, {?x: 1});
print(t, [t], t + 1);                       // => 1 + 1 [1 + 1] 1 + 1 + 1
print(can(t), can(f([t])), term::eval(t));  // => 2 f([2]) 2
