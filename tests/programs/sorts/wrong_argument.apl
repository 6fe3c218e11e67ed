sort Nat = z | s(Nat);
print(s("one"));  // rejected: Nat
