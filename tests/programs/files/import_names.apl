import list::{map, fold};
import "modules/counter.apl"::{answer};                               // => loading
print(fold(map([1, 2], proc(x)(x * x)), answer, proc(a, b)(a + b)));  // => 47
