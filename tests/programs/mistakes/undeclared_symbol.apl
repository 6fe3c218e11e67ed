strict;
marks leaf;
print(laef);  // rejected: leaf
