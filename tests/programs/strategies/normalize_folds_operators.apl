R := rs()(two = 2, f(4) = four);
print(normalize(f(two + two), R), normalize(two < 3 & p, R));  // => four p
