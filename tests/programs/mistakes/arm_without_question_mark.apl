print(case some(v) of (some(v) = v));  // warning: ?v
// => v
