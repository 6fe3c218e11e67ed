// The lambda calculus. The one rule says what a step is. Whether a term reaches its normal form is up to the strategy.

/// A variable, a function, or an application.
sort Term = Symbol | lam(Symbol, Term) | Term @ Term;

free: (Term) -> Set[Symbol] := rs(x, m, n)(
  free(lam(x, m)) = set::remove(free(m), x),
  free(m @ n)     = set::union(free(m), free(n)),
  free(x)         = #{x},
);

/// A variable like `x` that is not in the set `taken`.
fresh := proc(x: Symbol, taken: Set[Symbol]): Symbol (
  if set::has(taken, x) then fresh(term::symbol(term::name(x) ++ "1"), taken) else x
);

/// `m` with `n` in place of the free occurrences of `x`. A binder that would capture a variable of `n` is renamed.
substitute: (Term, Symbol, Term) -> Term := rs(x, y, m, n, p)(
  substitute(x, x, n)         = n,
  substitute(m @ p, x, n)     = substitute(m, x, n) @ substitute(p, x, n),
  substitute(lam(x, m), x, _) = lam(x, m),
  set::has(free(n), y) -> substitute(lam(y, m), x, n) = (
    let renamed := fresh(y, free(m @ n @ x));
    lam(renamed, substitute(substitute(m, y, renamed), x, n))
  ),
  substitute(lam(y, m), x, n) = lam(y, substitute(m, x, n)),
  substitute(y, _, _)         = y,
);

Beta := rs(x, m, n)(lam(x, m) @ n = substitute(m, x, n));

// Normal order finds the normal form whenever there is one. `normalize` is innermost, and would not end on Omega.
reduce := proc(m: Term): Term (strategy::lmt(m, Beta));

K := lam(x, lam(y, x));
Omega := lam(x, x @ x) @ lam(x, x @ x);

print(reduce(K @ a @ Omega));  // => a
print(reduce(K @ y));          // => lam(y1, y)

// Church's numerals: the number n applies a function n times.
numeral := proc(n: Int): Term (lam(f, lam(x, list::fold(list::repeat(f, n), x, proc(m, g)(g @ m)))));
number := proc(m: Term): Int (count(reduce(m @ successor @ zero)));
count := rs(m)(zero = 0, successor @ m = 1 + count(m));

Times := lam(m, lam(n, lam(f, m @ (n @ f))));
Previous := lam(n, lam(f, lam(x, n @ lam(g, lam(h, h @ (g @ f))) @ lam(u, x) @ lam(u, u))));
IfZero := lam(n, n @ (K @ lam(x, lam(y, y))) @ K);
Y := lam(f, lam(x, f @ (x @ x)) @ lam(x, f @ (x @ x)));
Factorial := Y @ lam(r, lam(n, IfZero @ n @ numeral(1) @ (Times @ n @ (r @ (Previous @ n)))));

print(numeral(2));                      // => lam(f, lam(x, f @ (f @ x)))
print(number(Factorial @ numeral(3)));  // => 6

test "the strategies agree where both end" (
  let product := Times @ numeral(3) @ (Previous @ numeral(5));
  assert(number(product) == 12 & number(normalize(product, Beta)) == 12);
);

test "a renamed binder captures nothing either" (
  assert(reduce(lam(x, lam(y, x @ y @ y1)) @ y) == lam(y11, y @ y11 @ y1));
);
