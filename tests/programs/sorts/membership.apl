sort Nat = z | s(Nat);
sort Tree[T] = leaf | node(Tree[T], T, Tree[T]);
sort Expr = Nat | Int | Expr + Expr;
print(s(z) is Nat, s(other) is Nat, node(leaf, z, leaf) is Tree[Nat], node(leaf, 1, leaf) is Tree[Nat]);  // => true false true false
print(s(z) + 1 is Expr, z * 1 is Expr, [1, 2] is List[Int], {a: "b"} is Map[Symbol, Int]);  // => true false true false
