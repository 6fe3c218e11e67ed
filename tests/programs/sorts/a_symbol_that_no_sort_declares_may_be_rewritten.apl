sort Nat = z | s(Nat);
Add := rs(x, y)(add(z, y) = y, add(s(x), y) = s(add(x, y)));
print(normalize(s(add(s(z), z)), Add));  // => s(s(z))
