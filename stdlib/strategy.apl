// Where and how often rules are applied. These are ordinary programs: copy one and change it.
//
// Putting a term together again does not fold its operators. Use `can` for that.
strict;
marks a, b, c, f, g, h;

// The function that does `visit(t, again)`, where `again` is that function itself, for the parts of `t`. It does not
// go through a shared part many times, unless an effect, such as printing, makes that matter.
traversal := proc(visit)(proc(whole)(
  let memo := native::memo::new();
  let again := proc(t)(
    let known := native::memo::recall(memo, t);
    if known != native::core::absent then known else native::memo::remember(memo, t, visit(t, again))
  );
  visit(whole, again)
));

// APLAN's strategies. Each takes a term and a rule system, and gives a term.

/// `ntb(t, R)` is one pass from the top down, with `appls` at each node.
export ntb := proc(t, R: Function)(traversal(proc(u, again)(term::map_args(appls(u, R), again)))(t));

/// `nbt(t, R)` is one pass from the bottom up, with `appls` at each node.
export nbt := proc(t, R: Function)(traversal(proc(u, again)(appls(term::map_args(u, again), R)))(t));

/// `applytb(t, R)` repeats `ntb` until nothing changes.
export applytb := proc(t, R: Function)(until_stable(t, R, ntb));

/// `applybt(t, R)` repeats `nbt` until nothing changes.
export applybt := proc(t, R: Function)(until_stable(t, R, nbt));

until_stable := proc(t, R, pass)(
  let u := pass(t, R);
  if u == t then t else until_stable(u, R, pass)
);

/// `lmt(t, R)` rewrites the leftmost outermost redex until there is none.
export lmt := proc(t, R: Function)(outermost(step(R))(t)#(0));

test "passes" (
  let R := rs(x)(f(b) = c, a = b, g(x) = h(f(x)));
  assert(ntb(g(a), R) == h(f(b)) & nbt(g(a), R) == h(f(b)));
  assert(ntb(f(a), R) == f(b) & nbt(f(a), R) == c);
  assert(ntb(g(b), R) == h(c) & nbt(g(b), R) == h(f(b)));
  assert(applytb(g(a), R) == h(c) & applybt(g(a), R) == h(c));
);

test "an outermost strategy skips what is not needed" (
  assert(lmt(h(f(a, g(a))), rs(x)(g(x) = g(g(x)), f(x, _) = x)) == h(a));
);

// Stratego's combinators.

/// It gives `some(term)`, or `none` when it fails.
export sort Strategy = (Any) -> Option[Any];

/// `step(R)` applies the first rule of `R` that fits at the root. It fails if none does.
export step := proc(R: Function): Strategy (proc(t)(rules::attempt(t, R)));

/// `identity` leaves the term as it is. It never fails.
export identity: Strategy := proc(t)(some(t));

/// `fail` always fails.
export fail: Strategy := proc(_)(none);

/// `sequence(first, second)` applies one and then the other. It fails if either does.
export sequence := proc(first: Strategy, second: Strategy): Strategy (
  proc(t)(if first(t) is some(?u) then second(u) else none)
);

/// `choice(first, second)` applies `first`, or `second` if that fails. It fails if both do.
export choice := proc(first: Strategy, second: Strategy): Strategy (
  proc(t)(if first(t) is some(?u) then some(u) else second(t))
);

/// `attempt(s)` applies `s` if it can. It never fails. Stratego calls it `try`.
export attempt := proc(s: Strategy): Strategy (choice(s, identity));

/// `repeat(s)` applies `s` until it fails. It never fails.
export repeat := proc(s: Strategy): Strategy (proc(t)(while s(t) is some(?u) do t := u; some(t)));

/// `not(s)` leaves the term as it is. It fails if `s` succeeds.
export not := proc(s: Strategy): Strategy (proc(t)(if s(t) == none then some(t) else none));

/// `where(s)` leaves the term as it is. It fails if `s` does.
export where := proc(s: Strategy): Strategy (not(not(s)));

test "control" (
  let s := step(rs()(a = b, b = c));
  assert(s(a) == some(b) & s(c) == none & identity(a) == some(a) & fail(a) == none);
  assert(sequence(s, s)(a) == some(c) & sequence(s, s)(b) == none);
  assert(choice(fail, s)(a) == some(b) & choice(s, fail)(c) == none);
  assert(attempt(s)(c) == some(c) & repeat(s)(a) == some(c));
  assert(not(s)(a) == none & not(s)(c) == some(c) & where(s)(a) == some(a) & where(s)(c) == none);
);

/// `all(s)` applies `s` to every argument. It fails if `s` fails on one.
export all := proc(s: Strategy): Strategy (on_arguments(proc(ts)(each(ts, s))));

/// `one(s)` applies `s` to the leftmost argument where it succeeds. It fails if there is none.
export one := proc(s: Strategy): Strategy (on_arguments(proc(ts)(leftmost(ts, s))));

/// `several(s)` applies `s` to every argument where it succeeds. It fails if there is none. Stratego calls it `some`.
export several := proc(s: Strategy): Strategy (on_arguments(proc(ts)(wherever(ts, s))));

on_arguments := proc(change: (List[Any]) -> Option[List[Any]]): Strategy (proc(t)(
  let ts := term::args(t);
  among(t, if change(ts) is some(?us) then some(if us == ts then t else term::build(term::head(t), us)) else none)
));

// These stand for their last argument, and tell a trace which argument of `t` the work is in.
among := native::observe::attempts;
next := native::observe::next;

each: (List[Any], Strategy) -> Option[List[Any]] := rs(t, ts, s)(
  each([], _)        = some([]),
  each([t, ..ts], s) = if next(s(t)) is some(?u) then before(u, each(ts, s)) else none,
);

leftmost: (List[Any], Strategy) -> Option[List[Any]] := rs(t, ts, s)(
  leftmost([], _)        = none,
  leftmost([t, ..ts], s) = if next(s(t)) is some(?u) then some([u, ..ts]) else before(t, leftmost(ts, s)),
);

wherever: (List[Any], Strategy) -> Option[List[Any]] := rs(t, ts, s)(
  wherever([], _)        = none,
  wherever([t, ..ts], s) =
    if next(s(t)) is some(?u) then before(u, each(ts, attempt(s))) else before(t, wherever(ts, s)),
);

before: (Any, Option[List[Any]]) -> Option[List[Any]] :=
  rs(t, ts)(before(t, some(ts)) = some([t, ..ts]), before(_, none) = none);

test "one level down" (
  let s := step(rs()(a = b));
  assert(all(s)(f(a, a)) == some(f(b, b)) & all(s)(f(a, c)) == none & all(s)(c) == some(c));
  assert(one(s)([c, a, a]) == some([c, b, a]) & one(s)(f(c)) == none);
  assert(several(s)(f(c, a, c, a)) == some(f(c, b, c, b)) & several(s)(f(c)) == none);
);

/// `top_down(s)` applies `s` to every node, parents first. It fails if `s` fails anywhere.
export top_down := proc(s: Strategy): Strategy (traversal(proc(t, again)(sequence(s, all(again))(t))));

/// `bottom_up(s)` applies `s` to every node, arguments first. It fails if `s` fails anywhere.
export bottom_up := proc(s: Strategy): Strategy (traversal(proc(t, again)(sequence(all(again), s)(t))));

/// `once_top_down(s)` applies `s` at the leftmost outermost node where it succeeds. It fails if there is none.
export once_top_down := proc(s: Strategy): Strategy (traversal(proc(t, again)(choice(s, one(again))(t))));

/// `once_bottom_up(s)` applies `s` at the leftmost innermost node where it succeeds. It fails if there is none.
export once_bottom_up := proc(s: Strategy): Strategy (traversal(proc(t, again)(choice(one(again), s)(t))));

/// `all_top_down(s)` applies `s` at every outermost node where it succeeds. It never fails.
export all_top_down := proc(s: Strategy): Strategy (traversal(proc(t, again)(choice(s, all(again))(t))));

/// `innermost(s)` applies `s`, arguments first, until it fails everywhere. It never fails.
export innermost := proc(s: Strategy): Strategy (proc(t)(bottom_up(attempt(sequence(s, innermost(s))))(t)));

/// `outermost(s)` applies `s`, parents first, until it fails everywhere. It never fails.
export outermost := proc(s: Strategy): Strategy (repeat(once_top_down(s)));

test "traversals" (
  let s := step(rs(x)(f(a) = c, a = b, g(x) = f(x)));
  assert(top_down(attempt(s))(h(f(a))) == some(h(c)) & top_down(s)(h(a)) == none);
  assert(bottom_up(attempt(s))(h(f(a))) == some(h(f(b))));
  assert(once_top_down(s)(h(f(a), a)) == some(h(c, a)) & once_top_down(s)(h(c)) == none);
  assert(once_bottom_up(s)(h(f(a), a)) == some(h(f(b), a)));
  assert(all_top_down(s)(h(g(a), a)) == some(h(f(a), b)));
  assert(innermost(s)(g(a)) == some(f(b)) & outermost(s)(g(a)) == some(c));
);
