slow := rules::memo(proc(n)(print(computing(n)); n * n));
print(slow(3) + slow(3));  // => computing(3)
// => 18
