// Expressions of which only some variables are known, and the search for values of the others.
//
// An expression may be a graph far smaller than its tree, so each walk here remembers what it has seen.
strict;
import "../../table/cache.apl"::{cached};
import "../../model/expression.apl"::{Bound, Expr, State, Type, Value, Variable};
import "../../model/types.apl" as types;
import "../../model/typing.apl"::{type_of};
import "../../model/formula.apl" as formula;
import "../../model/formula.apl"::{is_value};
import "../../model/evaluate.apl"::{Oracle, computed};

/// It is raised where an unknown has too many values to try.
export sort Refusal = `TooWide`;

/// The function that puts `read(x)` for each variable of an expression, and computes what it then can. Its results
/// have no `Among`, and `~` only before atoms.
export reducer := proc(read: (Variable) -> Expr, oracle: Oracle): (Expr) -> Expr (
  let known := table::new();
  let reduce := proc(e)(
    if is_number(e) | is_symbol(e) | is_string(e) then return e;
    if e is Variable(_, _) then return read(e);
    if table::get_or(known, e, ()) is ?found & found != () then return found;
    let result := case e of (
      ?p & ?q        = case reduce(p) of (false = false, ?first = both(first, reduce(q))),
      ?p | ?q        = case reduce(p) of (true = true, ?first = either(first, reduce(q))),
      If(?p, ?a, ?b) = case reduce(p) of (
        true       = reduce(a),
        false      = reduce(b),
        ?condition = conditional(condition, reduce(a), reduce(b)),
      ),
      ~?p                = negated(reduce(p), known),
      Among(?a, ?choice) = reduce(membership(a, choice)),
      Pick(?k, ?entries) = case reduce(k) of (
        is_int(n) -> ?n = reduce(entries#(math::max(0, math::min(n, list::length(entries) - 1)))),
        ?position       = Pick(position, reduce(entries)),
      ),
      Within(?a, ?type) = (let b := reduce(a); if is_value(b) then types::contains(type, b) else Within(b, type)),
      OneOf(?parts)                            = OneOf(reduce(parts)),
      e is AnyOf(_) | e is Table(_, _, _) -> _ = e,
      formula::is_quantifier(e) -> _(?x, ?p)   = (
        let body := reducer(proc(y)(if y == x then x else read(y)), oracle)(p);
        let whole := term::build(term::head(e), [x, body]);
        if is_value(body) then body else if formula::variables(whole) == [] then oracle(whole) else whole
      ),
      _ = (let new := term::map_args(e, reduce); if is_value(term::args(new)) then computed(new) else tidied(new)),
    );
    table::put(known, e, result);
    result
  );
  reduce
);

both := proc(p: Expr, q: Expr): Expr (if q == false then q else if q == true | q == p then p else p & q);

either := proc(p: Expr, q: Expr): Expr (if q == true then q else if q == false | q == p then p else p | q);

conditional: (Expr, Expr, Expr) -> Expr := rs(p, a, b)(
  conditional(_, a, a)        = a,
  conditional(p, true, false) = p,
  conditional(p, a, b)        = If(p, a, b),
);

tidied: (Expr) -> Expr := rs(a, b, e)(
  (a = a)                = true,
  (a = true)             = a,
  (true = a)             = a,
  is_value(a) -> (a = b) = (b = a),
  e                      = e,
);

negated := proc(e: Expr, known: Handle): Expr (cached(known, (~, e), proc()(case e of (
  ~?p            = p,
  ?p & ?q        = either(negated(p, known), negated(q, known)),
  ?p | ?q        = both(negated(p, known), negated(q, known)),
  ?a < ?b        = b <= a,
  ?a <= ?b       = b < a,
  If(?p, ?a, ?b) = conditional(p, negated(a, known), negated(b, known)),
  _              = ~e,
))));

// One step from `Among` towards equations.
membership: (Expr, Expr) -> Expr := rs(a, b, c, p, parts, type)(
  membership(a, OneOf(parts)) = list::fold([Among(a, part) for part in parts], false, proc(some_of, q)(some_of | q)),
  membership(a, AnyOf(type))  = Within(a, type),
  is_choice(If(p, b, c)) -> membership(a, If(p, b, c)) = If(p, Among(a, b), Among(a, c)),
  is_choice(Pick(b, parts)) -> membership(a, Pick(b, parts)) = Pick(b, [Among(a, part) for part in parts]),
  membership(a, b)            = (a = b),
);

/// Whether an expression is a choice among values.
export is_choice: (Expr) -> Bool := rs(a, b, parts)(
  OneOf(_)       = true,
  AnyOf(_)       = true,
  If(_, a, b)    = has_choice([a, b]),
  Pick(_, parts) = has_choice(parts),
  _              = false,
);

has_choice := rules::memo(proc(parts: List[Expr]): Bool (list::any(parts, is_choice)));

/// The operands of a nest of `&`, without repeats.
export conjuncts := proc(p: Expr): List[Expr] (
  if ~(p is (_ & _)) then return if p == true then [] else [p];
  let seen := table::new();
  let visit := proc(e)(if table::insert(seen, e, ()) & e is (?a & ?b) then (visit(a); visit(b)));
  visit(p);
  [e for e in table::keys(seen) if ~(e is (_ & _))]
);

/// What a formula says that a variable equals, if that is all it says: `(variable, expression)`, read either way.
export equations: (Expr) -> List[(Variable, Expr)] := rs(x, a, b)(
  x is Variable(_, _) -> x  = [(x, true)],
  x is Variable(_, _) -> ~x = [(x, false)],
  (a = b)                   = [(y, e) for (y, e) in [(a, b), (b, a)] if y is Variable(_, _)],
  _                         = [],
);

/// The most values of a type that is not *wide*.
export NARROW := 4096;

/// How many values of wide types are tried for one step, or for the first state.
export MOST_TRIES := 2^24;

// With more candidates than this, an unknown waits if another has fewer.
FEW := 16;

/// Calls `emit` with each way to give the unknowns values that satisfy a reduced formula, which has no other variables.
/// They are chosen one at a time, and a choice that makes the formula false goes no further. It raises `TooWide` if
/// the wide ones would take more than `most` tries.
export each_solution := proc(unknowns: List[Variable], p: Expr, most: Number, oracle: Oracle, emit: (State) -> Any)(
  let extend := proc(q, values, left)(
    if q == false then return ();
    let given := proc(more, allowed)(
      extend(reducer(proc(x)(map::get_or(more, x, x)), oracle)(q), map::merge(values, more), allowed)
    );
    if q == true then return each_completion([x for x in unknowns if ~map::has(values, x)], values, left, emit);
    let forced := [(x, e) for part in conjuncts(q) for (x, e) in equations(part) if is_value(e)];
    if forced != [] then (
      if list::all(forced, proc((Variable(_, type), value))(types::contains(type, value))) then
        given(map::from_list(forced), left)
    ) else (
      let (x, offered) := most_restricted(q);
      each_value(offered, left, proc(value, allowed)(given({x: value}, allowed)))
    )
  );
  extend(p, {}, most)
);

/// One such solution, in which the unknowns that do not matter have their defaults.
export first_solution := proc(unknowns: List[Variable], p: Expr, oracle: Oracle): Option[State] (
  try (each_solution([], p, MOST_TRIES, oracle, proc(values)(raise(some(values)))); none) catch (
    some(?values) = some({x: map::get_or(values, x, types::default(type_of(x))) for x in unknowns}),
  )
);

each_completion := proc(free: List[Variable], values: State, most: Number, emit: (State) -> Any)(
  if free is [?x, ..?rest] & x is Variable(_, ?type)
  then each_value(type, most, proc(value, left)(each_completion(rest, map::put(values, x, value), left, emit)))
  else emit(values)
);

// The values that are worth trying for an unknown.
sort Candidates = Type | Set[Value];

count := proc(offered: Candidates): Bound (if is_set(offered) then set::size(offered) else types::size(offered));

is_set := proc(offered: Candidates): Bool (term::kind(offered) == 'set);

each_value := proc(offered: Candidates, most: Number, try_it: (Value, Number) -> Any)(
  if is_set(offered) then (for value in offered do try_it(value, most); return ());
  let size := types::size(offered);
  if ~types::at_most(size, math::max(most, NARROW)) then raise(TooWide);
  for k in 0..size - 1 do try_it(types::nth(offered, k), if size > NARROW then math::div(most, size) else most)
);

most_restricted := proc(p: Expr): (Variable, Candidates) (
  let first := leftmost(p);
  let best := (first, candidates(first, p));
  if ~types::at_most(count(term::arg(best, 1)), FEW) then for x in formula::variables(p) do (
    let offered := candidates(x, p);
    if count(offered) != Unbounded & ~types::at_most(count(term::arg(best, 1)), count(offered)) then
      best := (x, offered);
    if types::at_most(count(offered), FEW) then break
  );
  best
);

// In a reduced expression, whatever is no value has a free variable.
leftmost := proc(e: Expr): Variable (
  if e is Variable(_, _) then e
  else if formula::is_quantifier(e) then formula::variables(e)#(0)
  else leftmost(term::arg(list::find(formula::children(e), proc(part)(~is_value(part))), 0))
);

// The values of `x` in the solutions of a formula, and perhaps others.
candidates := proc(x: Variable, whole: Expr): Candidates (
  let Variable(_, type) := x;
  if types::at_most(types::size(type), FEW) then return type;
  let known := table::new();
  let allowed := proc(e)(cached(known, e, proc()(case e of (
    false         = #{},
    ?p & ?q       = common(allowed(p), allowed(q)),
    ?p | ?q       = united(allowed(p), allowed(q), type),
    If(_, ?p, ?q) = united(allowed(p), allowed(q), type),
    _             = bounded(isolated(e), x, type),
  ))));
  allowed(whole)
);

// A comparison with a number, with as little as possible on its other side.
isolated: (Expr) -> Expr := rs(relation, a, c, n, e)(
  e is relation(a + c, n) & is_number(c) & is_number(n) -> e = isolated(term::build(relation, [a, n - c])),
  e is relation(c + a, n) & is_number(c) & is_number(n) -> e = isolated(term::build(relation, [a, n - c])),
  e is relation(a - c, n) & is_number(c) & is_number(n) -> e = isolated(term::build(relation, [a, n + c])),
  e is relation(n, a + c) & is_number(c) & is_number(n) -> e = isolated(term::build(relation, [n - c, a])),
  e is relation(n, c + a) & is_number(c) & is_number(n) -> e = isolated(term::build(relation, [n - c, a])),
  e is relation(n, a - c) & is_number(c) & is_number(n) -> e = isolated(term::build(relation, [n + c, a])),
  e                                                          = e,
);

bounded: (Expr, Variable, Type) -> Candidates := rs(x, n, type, range)(
  is_value(n) -> bounded((x = n), x, type)      = common(#{n}, type),
  ~(type is Range(_, _)) -> bounded(_, _, type) = type,
  is_number(n) -> bounded(x < n, x, type)       = types::meet(type, Range(Unbounded, math::ceiling(n) - 1)),
  is_number(n) -> bounded(x <= n, x, type)      = types::meet(type, Range(Unbounded, math::floor(n))),
  is_number(n) -> bounded(n < x, x, type)       = types::meet(type, Range(math::floor(n) + 1, Unbounded)),
  is_number(n) -> bounded(n <= x, x, type)      = types::meet(type, Range(math::ceiling(n), Unbounded)),
  range is Range(_, _) -> bounded(Within(x, range), x, type) = types::meet(type, range),
  bounded(_, _, type)                           = type,
);

common := proc(a: Candidates, b: Candidates): Candidates (
  if a == b then a
  else if is_set(a) & is_set(b) then set::intersection(a, b)
  else if is_set(a) then #{value for value in a if types::contains(b, value)}
  else if is_set(b) then common(b, a)
  else types::meet(a, b)
);

united := proc(a: Candidates, b: Candidates, type: Type): Candidates (
  if a == type | b == type then type
  else if types::at_most(types::plus(count(a), count(b)), NARROW) | is_set(a) & is_set(b) then
    set::union(members(a), members(b))
  else if count(a) == 0 then b
  else if count(b) == 0 then a
  else types::join(hull(a), hull(b))
);

members := proc(offered: Candidates): Set[Value] (
  if is_set(offered) then offered else set::from_list(types::values(offered))
);

hull := proc(offered: Candidates): Type (
  if is_set(offered) then Range(set::to_list(offered)#(0), list::last(set::to_list(offered))) else offered
);
