// Rule systems as values. A rule as data is `rule(label, condition, left, right)`, with `?x` for its variables.
strict;
marks a, b, c, f, g, up, down;
import "rules/rule.apl"::{Law, Rule};
import "rules/explain.apl" as explanation;
import "rules/explain.apl"::{Verdict};

// A system that grows has a discrimination tree of entries, how many left sides have each root, the entries with each
// label, and how many rules were ever added. Each rule is compiled alone, when it is first tried.
sort Index = index(Any, Map[Any, Int], Map[Any, List[Entry]], Int);
sort Entry = (Int, Function, Rule);

// A function, and a table of its results.
sort Memo = remembered(Function, Table[Any, Any]);

/// `attempt(t, R)` is `some(u)` if a rule rewrites `t` to `u` at the root, by the first that does, or else `none`.
export attempt := proc(t, R: Function): Option[Any] (
  let u := native::rules::step(R, t);
  if u == native::core::absent then none else some(u)
);

/// `results(t, R)` lists `(label, u)` for every way to rewrite `t` at the root, in the order of the rules.
export results := proc(t, R: Function): List[(Any, Any)] (
  let mark := native::rules::mark();
  native::rules::results(R, t);
  native::rules::gathered(mark)
);

test "single steps" (
  let R := rs(n)(up: f(n) = n + 1, f(n) = 0);
  assert(attempt(f(1), R) == some(2) & attempt(a, R) == none & results(f(1), R) == [(up, 2), (2, 0)]);
);

/// `list(R)` is the rules of `R` as data. The names that they use are replaced by their values.
export list := proc(R: Function): List[Rule | Law] (
  case native::rules::data(R) of (
    index(_, _, ?labelled, _) = rules_in_order(labelled),
    remembered(?inner, _)     = list(inner),
    _                         = native::rules::list(R),
  )
);

/// `make(rules)` compiles a list of rules into a system, as if they had been written in an `rs`.
export make := proc(rules: List[Rule | Law]): Function (ready(native::rules::make(rules)));

// Runs the standard modules that new code is the first to name.
ready := proc((statements, R)): Function (
  for statement in statements do statement();
  R
);

test "rules as data" (
  let k := 2;
  let R := rs(x)(up: x > 0 -> f(x) = g(x * k));
  assert(list(R) == [rule(up, '(?x > 0), f(?x), '(g(?x * 2)))]);
  assert(applr(f(3), make(list(R))) == g(6));
);

/// `explain(t, R)` lists `(label, verdict)` for every rule, tried at the root of `t`. No right side is run.
/// A verdict is `applies`; `mismatch(path, pattern, subterm)`, where the path lists argument positions from 0;
/// `unequal(?x, first, second)` for a repeated variable; `fails(conjunct)`, with the variables' values put in;
/// `fails(comparison, computed)`; or `depends(for_a_step, for_normalize)`, if the rule applies under only one of those.
/// `R` may be a theory or a space of the module `search`. Then `t` is normalised first, and a rule that applies only to
/// a subterm gets `inside(subterm)`, or `frozen(subterm)` if no transition can enter that.
export explain := explanation::explain;

test "why a rule does not apply" (
  let R := rs(x, y)(f(g(a), _) = a, f(x, x) = a, up: is_int(y) & y > 2 -> f(_, y) = a, f(_, _) = b);
  assert(explain(f(g(b), 1), R) == [
    (1, mismatch([0, 0], a, b)), (2, unequal(?x, g(b), 1)), (up, fails('(1 > 2))), (4, applies),
  ]);
);

/// `add(R, rule)` is a new system with `rule` after the rules of `R`. The cost of a lookup does not grow with them.
/// A system with laws has no index, and is made again.
export add := proc(R: Function, added: Rule | Law): Function (
  if native::modulo::has_laws(R) | native::term::head(added) == 'modulo then make(list(R) ++ [added])
  else native::rules::custom(look_up, with_rule(as_index(R), added))
);

/// `remove(R, label)` is a new system without the rules that have this label.
export remove := proc(R: Function, label): Function (
  if native::modulo::has_laws(R) then return make([entry for entry in list(R) if ~(entry is rule($label, _, _, _))]);
  let index(tree, roots, labelled, count) := as_index(R);
  for entry in native::map::get_or(labelled, label, []) do (
    let (_, _, rule(_, _, left, _)) := entry;
    tree := native::index::delete(tree, left, entry);
    roots := counted(roots, left, -1)
  );
  native::rules::custom(look_up, index(tree, roots, native::map::remove(labelled, label), count))
);

as_index := proc(R: Function): Index (
  let known := native::rules::data(R);
  if known is index(_, _, _, _) then return known;
  known := index([], {}, {}, 0);
  for written in list(R) do known := with_rule(known, written);
  known
);

with_rule := proc(before: Index, added: Rule): Index (
  let index(tree, roots, labelled, count) := before;
  let entry := (count, ready(native::rules::add(added)), added);
  let rule(label, _, left, _) := added;
  index(
    native::index::insert(tree, left, entry),
    counted(roots, left, 1),
    native::map::put(labelled, label, [entry, ..native::map::get_or(labelled, label, [])]),
    count + 1,
  )
);

counted := proc(roots: Map[Any, Int], left, change: Int): Map[Any, Int] (
  // The root of an application is a number too.
  if is_number(left) then return roots;
  let root := native::index::root(left);
  let count := native::map::get_or(roots, root, 0) + change;
  if count == 0 then native::map::remove(roots, root) else native::map::put(roots, root, count)
);

rules_in_order := proc(labelled: Map[Any, List[Entry]]): List[Rule] (
  [listed for (_, _, listed) in native::list::sort([entry for (_, entries) in labelled for entry in entries])]
);

// The entries of a function, by number. Those from `CALL` on are calls with 0, 1, 2, .. arguments.
STEP := 0;
CHOICES := 1;
RESULTS := 2;
REDUCE := 3;
CALL := 5;

look_up := proc(R: Function, data: Index, request: Int, t)(
  let index(tree, _, _, _) := data;
  if request == REDUCE & native::core::fold(t) != t then return normalize(native::core::fold(t), R);
  for (_, code, _) in native::index::candidates(tree, t) do
    if request == CHOICES then native::rules::choices(code, t, R)
    else if request == RESULTS then native::rules::results(code, t, R)
    else (
      let u := if request == REDUCE then native::rules::reduce(code, t, R) else native::rules::step(code, t, R);
      if u != native::core::absent then return u
    );
  if request >= CALL then native::system::fail("no rule matches `", t, "`");
  if request == REDUCE then t else native::core::absent
);

test "a growing system" (
  let R := add(add(rs()(a = b), rule(up, true, f(?x, ?x), g(?x))), rule(down, '(g(?y) == c), f(_, ?y), a));
  let S := add(R, rule(3, true, g(b), c));
  assert(results(f(a, a), R) == [(up, g(a))] & R(a) == b & attempt(g(b), R) == none);
  assert(normalize(f(a, b), S) == c & normalize(f(c, a), S) == b & normalize(f(a, b), remove(S, up)) == b);
  assert(list(remove(remove(S, up), down)) == [rule(1, true, a, b), rule(3, true, g(b), c)]);
);

/// `memo(f)` is `f`, remembering the result of each call. Strategies apply a rule system as if it were not wrapped.
export memo := proc(f: Function): Function (native::rules::custom(recall, remembered(f, native::table::new())));

recall := proc(_, data: Memo, request: Int, t)(
  let remembered(f, known) := data;
  if request == STEP then return native::rules::step(f, t);
  if request == CHOICES then return native::rules::choices(f, t);
  if request == RESULTS then return native::rules::results(f, t);
  if request == REDUCE then return native::rules::reduce(f, t);
  let arity := request - CALL;
  // One argument that is a tuple must not be taken for several.
  let key := if arity == 1 then t else (known, t);
  let value := native::table::get_or(known, key, known);
  if value == known then (
    value := spread(f, arity, t);
    native::table::put(known, key, value)
  );
  value
);

spread := rs(f, t, u, v, w)(
  spread(f, 0, _)            = f(),
  spread(f, 1, t)            = f(t),
  spread(f, 2, (t, u))       = f(t, u),
  spread(f, 3, (t, u, v))    = f(t, u, v),
  spread(f, 4, (t, u, v, w)) = f(t, u, v, w),
  spread(f, _, t)            =
    ready(native::term::eval(native::term::build(`%call`, [f, ..[''$x for x in native::term::args(t)]])))(),
);

test "remembering" (
  let fib := memo(rs(n)(n < 2 -> fib(n) = n, fib(n) = fib(n - 1) + fib(n - 2)));
  assert(fib(90) == 2880067194370816120);
  let calls := array::new(0, 0);
  let five := memo(proc(p, q, r, s, t)(array::push(calls, p); [p, q, r, s, t]));
  assert(five(a + b, 2, 3, 4, 5) == [a + b, 2, 3, 4, 5] & five(a + b, 2, 3, 4, 5) != [] & array::size(calls) == 1);
);
