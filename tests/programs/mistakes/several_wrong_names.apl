a := list::revers([1]);  // rejected: reverse
print(a);
prnt(a);  // rejected: print
