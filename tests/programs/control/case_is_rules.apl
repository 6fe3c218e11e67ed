sign := proc(t)(case t of (n < 0 -> value(?n) = negative, value(0) = zero, _ = other));
print(sign(value(-1)), sign(value(0)), sign(value(1)));  // => negative zero other
