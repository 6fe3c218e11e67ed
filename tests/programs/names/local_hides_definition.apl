x := outer;
print(proc(x)(x)(inner), rs(x)(x = x)(inner), x);  // => inner inner outer
