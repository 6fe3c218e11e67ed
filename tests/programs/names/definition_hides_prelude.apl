normalize := proc(t)(mine(t));
print(normalize(a), core::normalize(a, rs()(a = b)));  // => mine(a) b
