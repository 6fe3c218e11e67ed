n := 1;
get := proc()(n);
n := 2;
print(get());  // => 2
