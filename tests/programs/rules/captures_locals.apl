scale := proc(k)(rs(x)(times(x) = k * x));
print(normalize([times(times(1))], scale(3)), normalize(times(1), scale(5)));  // => [9] 5
