R := rs(x)(
  even(z) = true, even(s(x)) = ~even(x),
  even(x) & ~even(s(x)) -> f(x) = yes,
  false | even(x) -> g(x) = yes,
  even(x) == true -> h(x) = yes,
);
print(applr(f(s(s(z))), R), applr(f(s(z)), R), ndcs(g(z), R));  // => yes f(s(z)) yes
print(applr(h(z), R), normalize(h(z), R));                      // => h(z) yes
