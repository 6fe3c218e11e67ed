count := 0;
tick := proc()(count := count + 1);
tick();
tick();
print(count);  // => 2
