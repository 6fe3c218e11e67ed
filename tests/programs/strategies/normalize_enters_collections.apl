R := rs()(a = b);
print(normalize(([a], {a: a}, #{a, b}, e[a]), R));  // => ([b], {b: b}, #{b}, e[b])
