// Boolean functions as binary decision diagrams.
//
// The constant functions are the symbols `true` and `false`. Any other function is a handle that belongs to one
// manager, and equal functions are `==`: `f == false` asks whether `f` has no solution. A *variable* is the function
// that is true when that variable is. A *cube* is a conjunction of variables, `all([x, y])`, and stands for their set.
//
// A manager may change the order of its variables at any time to keep diagrams small. Only `simplify`, `size` and
// `order` can tell.
strict;

/// A boolean function.
export sort Bdd = Bool | Handle;

/// The owner of some variables, and of all the functions of them.
export sort Manager = Handle;

/// `manager()`: a new manager, with no variables, that reorders its variables when its diagrams grow.
export manager: () -> Manager := native::bdd::manager;

/// `variables(manager, count)`: a list of new variables, last in the order. Reordering keeps them side by side.
export variables: (Manager, Int) -> List[Bdd] := native::bdd::variables;

/// `not(f)`: the negation of `f`.
export not: (Bdd) -> Bdd := native::bdd::not;

/// `and(f, g)`: the conjunction of `f` and `g`.
export and: (Bdd, Bdd) -> Bdd := native::bdd::and;

/// `or(f, g)`: the disjunction of `f` and `g`.
export or: (Bdd, Bdd) -> Bdd := native::bdd::or;

/// `xor(f, g)`: true where `f` and `g` differ.
export xor: (Bdd, Bdd) -> Bdd := native::bdd::xor;

/// `ite(f, g, h)`: `g` where `f` is true, and `h` elsewhere.
export ite: (Bdd, Bdd, Bdd) -> Bdd := native::bdd::ite;

/// `iff(f, g)`: true where `f` and `g` agree.
export iff := proc(f: Bdd, g: Bdd): Bdd (not(xor(f, g)));

/// `implies(f, g)`: true where `f` is false or `g` is true.
export implies := proc(f: Bdd, g: Bdd): Bdd (ite(f, g, true));

/// `minus(f, g)`: true where `f` is true and `g` is false, the difference of two sets.
export minus := proc(f: Bdd, g: Bdd): Bdd (ite(g, false, f));

/// `all(functions)`: the conjunction of a list.
export all: (List[Bdd]) -> Bdd := native::bdd::all;

/// `any(functions)`: the disjunction of a list.
export any: (List[Bdd]) -> Bdd := native::bdd::any;

/// `intersects(f, g)`: whether `f` and `g` have a common solution. It builds nothing.
export intersects: (Bdd, Bdd) -> Bool := native::bdd::intersects;

/// `entails(f, g)`: whether every solution of `f` is a solution of `g`. It builds nothing.
export entails := proc(f: Bdd, g: Bdd): Bool (~intersects(f, not(g)));

/// `and_exists(f, g, cube)`: `exists(and(f, g), cube)`, without building the conjunction.
export and_exists: (Bdd, Bdd, Bdd) -> Bdd := native::bdd::and_exists;

/// `exists(f, cube)`: true where some values of the variables in `cube` make `f` true.
export exists := proc(f: Bdd, cube: Bdd): Bdd (and_exists(f, true, cube));

/// `forall(f, cube)`: true where all values of the variables in `cube` make `f` true.
export forall := proc(f: Bdd, cube: Bdd): Bdd (not(exists(not(f), cube)));

/// `substitute(f, pairs)`: `f` with, for each `(variable, g)` in the list, `g` in place of the variable, all at once.
/// Each `g` may be another variable (a renaming), a constant (a cofactor) or any function.
export substitute: (Bdd, List[(Bdd, Bdd)]) -> Bdd := native::bdd::substitute;

/// `simplify(f, care)`: a function, usually smaller, that agrees with `f` wherever `care` is true.
export simplify: (Bdd, Bdd) -> Bdd := native::bdd::simplify;

/// `support(f)`: the variables on which `f` depends, oldest first.
export support: (Bdd) -> List[Bdd] := native::bdd::support;

/// `count(f, variables)`: how many assignments to the listed variables satisfy `f`, which must depend on no others.
export count: (Bdd, List[Bdd]) -> Int := native::bdd::count;

/// `pick(f, variables)`: `some(values)`, the first list of values for the listed variables that is part of a solution
/// of `f`, with `false` before `true` and the first variable the most significant; `none` if `f` is `false`.
export pick: (Bdd, List[Bdd]) -> Option[List[Bool]] := native::bdd::pick;

/// `minterm(variables, values)`: true exactly where each listed variable has the listed value.
export minterm: (List[Bdd], List[Bool]) -> Bdd := native::bdd::minterm;

/// `size(f)`: the number of decision nodes in `f`.
export size: (Bdd) -> Int := native::bdd::size;

/// `order(manager)`: the variables in their present order.
export order: (Manager) -> List[Bdd] := native::bdd::order;

/// `reorder(manager)`: looks now for a better order, by sifting.
export reorder: (Manager) -> () := native::bdd::reorder;

/// `set_reordering(manager, on)`: whether the manager may reorder of its own accord.
export set_reordering: (Manager, Bool) -> () := native::bdd::set_reordering;

test "equal functions are the same term" (
  let [x, y, z] := variables(manager(), 3);
  assert(not(and(x, y)) == or(not(x), not(y)) & xor(x, x) == false & iff(x, not(x)) == false);
  assert(ite(x, y, z) == any([and(x, y), minus(z, x)]) & all([]) == true & implies(false, x) == true);
  assert(entails(all([x, y]), x) & ~entails(x, y) & intersects(x, y) & ~intersects(x, not(x)));
);

test "quantifiers and substitution" (
  let [x, y, z] := variables(manager(), 3);
  assert(exists(and(x, y), x) == y & forall(or(x, y), x) == y & and_exists(iff(x, y), iff(y, z), y) == iff(x, z));
  assert(substitute(minus(x, y), [(x, y), (y, x)]) == minus(y, x) & substitute(and(x, y), [(x, true)]) == y);
  assert(simplify(ite(x, y, z), x) == y & support(or(z, x)) == [x, z]);
);

test "solutions" (
  let many := variables(manager(), 100);
  let [x, y, .._] := many;
  assert(count(or(x, y), many) == 3 * 2^98 & count(true, []) == 1);
  assert(pick(or(x, y), [x, y]) == some([false, true]) & pick(or(x, y), [y]) == some([false]));
  assert(pick(false, []) == none);
  assert(minterm([x, y], [false, true]) == minus(y, x));
);

test "reordering shrinks a diagram and keeps its meaning" (
  let m := manager();
  set_reordering(m, false);
  let bits := [variables(m, 1)#(0) for _ in 1..16];
  let build := proc()(all([iff(a, b) for (a, b) in list::zip(bits, list::drop(bits, 8))]));
  let f := build();
  assert(size(f) > 500 & order(m) == bits);
  reorder(m);
  assert(size(f) < 50 & order(m) != bits & f == build());
  assert(list::map(order(m), native::bdd::level) == list::range(0, list::length(bits) - 1));
);

test "misuse is an error" (
  let ([x], [y]) := (variables(manager(), 1), variables(manager(), 1));
  let is_error := proc(attempt)(system::error_of(attempt) != none);
  assert(is_error(proc()(and(x, y))) & is_error(proc()(native::bdd::not(1))) & is_error(proc()(exists(x, not(x)))));
  assert(is_error(proc()(count(x, []))) & is_error(proc()(pick(x, [true]))));
);
