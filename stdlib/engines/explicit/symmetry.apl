// Symmetry (Ip and Dill): of the states that differ only in the names of interchangeable values, one is explored.
//
// Each such value gets a *profile*, a number that says what part it plays in a state and that no renaming changes. The
// state that stands for the others has its values in the order of their profiles. Where profiles are equal, it is the
// least of the states that exchanges among those values make.
strict;
marks rule;
import "../../model/expression.apl"::{Expr, Value, Variable};
import "../../model/system.apl"::{Label};
import "../../model/types.apl" as types;
import "../../model/typing.apl"::{type_of};
import "../../solve/solver.apl"::{Surrender, oracle};
import "space.apl" as spaces;
import "space.apl"::{Broken, Graph};
import "machine.apl"::{Machine, plain_label};
import "packing.apl" as packing;
import "packing.apl"::{Layout, Place};
import "code.apl"::{Code, Scope, block, code, fields, named, pattern, scope, sequence, stored_bits, written};

/// Constants that neither a system nor its claims can tell apart. When the one at `k` and the next are exchanged in
/// all that the variables hold, the variables change places as `moved#(k)` says.
export sort Symmetry = {constants: List[Value], moved: List[Map[Variable, Variable]]};

// The values of all the types stand in one row. This exchanges those at `position` and the next.
sort Exchange = {position: Int, variable: (Variable) -> Variable, value: (Value) -> Value};

// A variable of no more bits has its weights in a table from the start.
TABULATED_BITS := 8;

// So many tests of a variable cost less than a look into an array.
MOST_CASES := 5;

// So many states are compared where profiles are equal. Beyond that, several may stand for the same.
MOST_COMPARED := 5040;

/// The machine that explores one state for all that are alike. Its traces are runs of the system.
export symmetric := proc(m: Machine, symmetries: List[Symmetry]): Machine (
  let (exchanges, size) := ([], 0);
  for Symmetry{constants, moved} in symmetries do (
    exchanges := exchanges ++ [Exchange{
      position: size + k, variable: proc(x)(map::get_or(places, x, x)),
      value: proc(v)(exchanged(v, constants#(k), constants#(k + 1))),
    } for (k, places) in list::enumerate(moved)];
    size := size + list::length(constants)
  );
  let (shape, swaps, profiles) := (packing::layout(m#system#variables), array::new(size, none), array::new(size, 0));
  let new_scope := proc()(scope(shape, [], oracle(m#solver)));
  for e in exchanges do array::set(swaps, e#position, swapper(new_scope(), m#system#variables, e));
  let measure := profiler(new_scope(), m#system#variables, weigher(exchanges, size), profiles);
  let standard := proc(state, trail)(measure(state); sorted(state, swaps, profiles, trail));
  let inner := m#graph;
  let steps := proc(state)([
    label.(if target == Failed then Failed else standard(target, none)) for label.target in spaces::steps(inner, state)
  ]);
  Machine{
    ..m,
    graph: Graph{
      ..inner, rules: spaces::rules_of(steps), roots: proc(emit)(inner#roots(proc(state)(emit(standard(state, none))))),
      delivering: if inner#delivering is some(?make)
        then some(proc(receive)(make(proc(label, state)(receive(label, standard(state, none)))))) else none,
    },
    realise: proc(root, path, p)(m#realise(root, unfolded(inner, standard, root, path), p)),
  }
);

exchanged: (Value, Value, Value) -> Value := rs(v, a, b, type, default, entries)(
  exchanged(a, a, b) = b,
  exchanged(b, a, b) = a,
  exchanged(Table(type, default, entries), a, b) =
    Table(type, exchanged(default, a, b), {exchanged(at, a, b): exchanged(e, a, b) for (at, e) in entries}),
  exchanged(v, a, b) = term::map_args(v, proc(part)(exchanged(part, a, b))),
);

// The function that makes an exchange in a packed state.
swapper := proc(s: Scope, variables: List[Variable], e: Exchange): Function (
  let image := proc(x)(
    if is_tabulated(s#shape, x) then
      return by_cases(x, [(v, e#value(v)) for v in types::values(type_of(x)) if e#value(v) != v], x);
    let y := Variable((x, e#position), type_of(x));
    named(s, y, '$(rules::memo(e#value))($(code(s, x))));
    y
  );
  let updates := [(e#variable(x), image(x)) for x in variables];
  let state := packing::state(written(s, fields(s#shape), [(x, value) for (x, value) in updates if x != value]));
  rules::make([rule(1, true, pattern(s#shape), block(s, proc()(state)))])
);

is_tabulated := proc(shape: Layout, x: Variable): Bool (
  shape#places#(x) is bits(_, _, ?width) & width <= TABULATED_BITS
);

by_cases := proc(x: Variable, cases: List[(Value, Expr)], otherwise: Expr): Expr (
  list::fold(cases, otherwise, proc(rest, (v, result))(If(x = v, result, rest)))
);

commonest := proc(numbers: List[Int]): Int (
  let groups := list::group_by(numbers, proc(n)(n));
  list::last(list::sort_by(groups, proc((_, same))(list::length(same))))#(0)
);

// The function that lists what it adds to each profile that a variable holds a value. Triples of a variable, a value
// and a position get one weight if exchanges turn them into one another.
weigher := proc(exchanges: List[Exchange], size: Int): (Variable, Value) -> List[Int] (
  let weights := table::new();
  let moved := proc((x, v, i), e)(
    (e#variable(x), e#value(v), if i == e#position then i + 1 else if i == e#position + 1 then i - 1 else i)
  );
  let weight := proc(triple)(
    if ~table::has(weights, triple) then (
      let alike := table::keys(orbit(triple, exchanges, moved, none));
      let number := scattered(list::sort(alike)#(0));
      for other in alike do table::put(weights, other, number)
    );
    table::get_or(weights, triple, 0)
  );
  // Only differences matter, so the commonest weight is made 0, and most variables then touch few profiles.
  proc(x, v)(
    let all := [weight((x, v, i)) for i in 0..size - 1];
    let usual := commonest(all);
    [n - usual for n in all]
  )
);

// A number that depends only on a term, and seldom is that of another.
scattered := proc(t): Int (
  list::fold(string::bytes(term::show(t)), 1, proc(hash, byte)((hash * hash + 31 * hash + byte) % 1048573))
);

// A table from what moves can make of something to the moves that do, the last first.
orbit := proc(start, moves: List[Any], apply: Function, most: Option[Int]): Handle (
  let (found, k) := (table::new(), 0);
  table::put(found, start, []);
  while k < table::size(found) & some(k) != most do (
    for move in moves do
      if apply(table::key_at(found, k), move) is ?next & ~table::has(found, next) then
        table::put(found, next, [move, ..table::value_at(found, k)]);
    k := k + 1
  );
  found
);

// The function that puts the profiles of a packed state into an array.
profiler := proc(s: Scope, variables: List[Variable], weigh: Function, profiles: Array[Int]): Function (
  let (last, sums) := (array::size(profiles) - 1, array::new(array::size(profiles), []));
  let add := proc(i, more)(if more != 0 then array::set(sums, i, [more, ..array::get(sums, i)]));
  for x in variables do
    if is_tabulated(s#shape, x) then (
      let rows := [weigh(x, v) for v in types::values(type_of(x))];
      for i in 0..last do add(i, looked_up(s, x, [row#(i) for row in rows]))
    ) else (
      let row := named(s, [x], '$(rules::memo(proc(v)(array::from_list(weigh(x, v)))))($(code(s, x))));
      for i in 0..last do add(i, '(array::get($row, $i)))
    );
  let body := sequence(['(array::set($profiles, $i, $(total(array::get(sums, i))))) for i in 0..last]);
  rules::make([rule(1, true, pattern(s#shape), block(s, proc()(body)))])
);

// Code for the weight of what a variable holds, given one for each value.
looked_up := proc(s: Scope, x: Variable, weights: List[Int]): Code (
  let usual := commonest(weights);
  let others := [(v, weight) for (v, weight) in list::zip(types::values(type_of(x)), weights) if weight != usual];
  if list::length(others) <= MOST_CASES then code(s, by_cases(x, others, usual))
  else '(array::get($(array::from_list(weights)), $(stored_bits(s, x))))
);

// Code may nest only so deep, so a sum is cut in halves.
total := proc(parts: List[Any])(
  let half := math::div(list::length(parts), 2);
  if half == 0 then (if parts is [?only] then only else 0)
  else total(list::take(parts, half)) + total(list::drop(parts, half))
);

// The state that stands for one with these profiles. The exchanges that make it go to an array, if there is one.
sorted := proc(state, swaps: Array[Function | none], profiles: Array[Int], trail: Array[Function] | none)(
  let last := array::size(swaps) - 2;
  for start in 0..last do (
    let (k, rising) := (start, array::get(profiles, start + 1));
    while k >= 0 & rising < array::get(profiles, k) & array::get(swaps, k) is ?swap & swap != none do (
      array::set(profiles, k + 1, array::get(profiles, k));
      array::set(profiles, k, rising);
      state := swap(state);
      if trail != none then array::push(trail, swap);
      k := k - 1
    )
  );
  for k in 0..last do if is_tied(k, swaps, profiles) & array::get(swaps, k)(state) != state then (
    let among := [array::get(swaps, i) for i in 0..last if is_tied(i, swaps, profiles)];
    let alike := orbit(state, among, proc(other, swap)(swap(other)), some(MOST_COMPARED));
    let least := list::sort(table::keys(alike))#(0);
    if trail != none then for swap in list::reverse(table::get_or(alike, least, [])) do array::push(trail, swap);
    return least
  );
  state
);

is_tied := proc(k: Int, swaps: Array[Function | none], profiles: Array[Int]): Bool (
  array::get(profiles, k) == array::get(profiles, k + 1) & array::get(swaps, k) != none
);

// The steps of a run that a path among the standing states stands for. `back` lists the exchanges that turn the state
// of the path into that of the run.
unfolded := proc(g: Graph, standard: Function, root, path: List[Any]): List[Any] (
  let (here, real, back, run) := (root, root, [], []);
  let step_from := proc(state, wanted)(case list::find(spaces::steps(g, state), wanted) of (
    some(?step) = step,
    none        = raise(GaveUp("the system is not symmetric")),
  ));
  for label.target in path do (
    let (Instance(name, _), reached) := (plain_label(label), Failed);
    if target != Failed then (
      let (_.direct) := step_from(here, proc(step)(step is $label . ?to & to != Failed & standard(to, none) == target));
      let trail := array::from_list([]);
      standard(direct, trail);
      reached := list::fold(back, direct, proc(state, swap)(swap(state)));
      back := list::reverse(array::to_list(trail)) ++ back
    );
    run := [step_from(real, proc(other.to)(to == reached & plain_label(other) is Instance($name, _))), ..run];
    here := target;
    real := reached
  );
  list::reverse(run)
);
