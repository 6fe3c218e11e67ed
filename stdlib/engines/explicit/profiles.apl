// The *profile* of an interchangeable value is a number that says what part it plays in a state, and that no renaming
// changes. It is a sum of weights, one for what each variable holds.
strict;
import "../../model/expression.apl"::{Expr, Value, Variable};
import "../../model/types.apl" as types;
import "../../model/typing.apl"::{type_of};
import "packing.apl"::{Layout, Place};
import "code.apl"::{Code, Scope, code, named, stored_bits};

/// The values of all the symmetric types stand in one row. This exchanges those at `position` and the next: if `x` held
/// `v`, then `variable(x)` holds `value(v)`.
export sort Exchange = {position: Int, variable: (Variable) -> Variable, value: (Value) -> Value};

// The values of a variable of no more bits are gone through one by one.
FEW_BITS := 8;

// So many tests of a variable cost less than a look into an array.
MOST_CASES := 5;

/// Whether a variable has few values, and is packed.
export is_small := proc(shape: Layout, x: Variable): Bool (shape#places#(x) is bits(_, _, ?width) & width <= FEW_BITS);

/// The expression that gives a result for some values of a variable, and another for the rest.
export by_cases := proc(x: Variable, cases: List[(Value, Expr)], otherwise: Expr): Expr (
  list::fold(cases, otherwise, proc(rest, (v, result))(If(x = v, result, rest)))
);

/// Code for each profile in a row of this size.
export profiles := proc(s: Scope, variables: List[Variable], exchanges: List[Exchange], size: Int): List[Code] (
  let weigh := weigher(exchanges, size);
  let weights := proc(x)(
    if is_small(s#shape, x) then (
      let rows := [weigh(x, v) for v in types::values(type_of(x))];
      [looked_up(s, x, [row#(i) for row in rows]) for i in 0..size - 1]
    ) else (
      let row := named(s, [x], '$(rules::memo(proc(v)(array::from_list(weigh(x, v)))))($(code(s, x))));
      ['(array::get($row, $i)) for i in 0..size - 1]
    )
  );
  let rows := list::map(variables, weights);
  [total([row#(i) for row in rows if row#(i) != 0]) for i in 0..size - 1]
);

// Code for the weight of what a variable holds, given one for each value.
looked_up := proc(s: Scope, x: Variable, weights: List[Int]): Code (
  let usual := commonest(weights);
  let others := [(v, weight) for (v, weight) in list::zip(types::values(type_of(x)), weights) if weight != usual];
  if list::length(others) <= MOST_CASES then code(s, by_cases(x, others, usual))
  else '(array::get($(array::from_list(weights)), $(stored_bits(s, x))))
);

// Code may nest only so deep, so a sum is cut in halves.
total := proc(parts: List[Code]): Code (
  let half := math::div(list::length(parts), 2);
  if half == 0 then (if parts is [?only] then only else 0)
  else total(list::take(parts, half)) + total(list::drop(parts, half))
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

commonest := proc(numbers: List[Int]): Int (
  let groups := list::group_by(numbers, proc(n)(n));
  list::last(list::sort_by(groups, proc((_, same))(list::length(same))))#(0)
);

// A number that depends only on a term, and seldom is that of another.
scattered := proc(t): Int (
  list::fold(string::bytes(term::show(t)), 1, proc(hash, byte)((hash * hash + 31 * hash + byte) % 1048573))
);

/// A table from what moves can make of something to the moves that do, the last first. Only the `most` are moved on.
export orbit := proc(start, moves: List[Any], apply: Function, most: Option[Int]): Table[Any, List[Any]] (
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
