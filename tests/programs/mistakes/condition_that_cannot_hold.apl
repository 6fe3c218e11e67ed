R := rs(x)(x > 0 & is_numbr(x) -> f(x) = x);  // rejected: is_number
