R := rs(x)(x > 0 -> f(x) = positive, x -> f(x) = truth, f(_) = other);
print(list::map([f(1), f(0), f(y), f(true)], R));  // => [positive, other, other, truth]
