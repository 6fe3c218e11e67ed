strict;
marks leaf;
print(leaf, some(true), none, false, ?x);  // => leaf some(true) none false ?x
