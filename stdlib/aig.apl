// Boolean functions as and-inverter graphs: gates that each join two others, any of which may be negated.
//
// A *literal* is an integer that stands for a function in one graph. `FALSE` and `TRUE` belong to all. The same gate is
// never made twice, but unlike BDDs two literals may stand for one function. The module `sat` can tell.
strict;

/// A function of the inputs of a graph.
export sort Literal = Int;

/// `FALSE`: the literal that is never true.
export FALSE: Literal := 0;

/// `TRUE`: the literal that is always true.
export TRUE: Literal := 1;

/// `new()`: a graph with no inputs.
export new: () -> Handle := native::aig::new;

/// `input(graph)`: a new input. It is an even number, and larger than all the literals before it.
export input: (Handle) -> Literal := native::aig::input;

/// `not(f)`: the negation of `f`.
export not := proc(f: Literal): Literal (math::bit_xor(f, 1));

/// `and(graph, f, g)`: the conjunction of `f` and `g`.
export and: (Handle, Literal, Literal) -> Literal := native::aig::and;

/// `or(graph, f, g)`: the disjunction of `f` and `g`.
export or := proc(graph: Handle, f: Literal, g: Literal): Literal (not(and(graph, not(f), not(g))));

/// `ite(graph, f, g, h)`: `g` where `f` is true, and `h` elsewhere.
export ite := proc(graph: Handle, f: Literal, g: Literal, h: Literal): Literal (
  if g == h then g else or(graph, and(graph, f, g), and(graph, not(f), h))
);

/// `all(graph, literals)`: the conjunction of a list.
export all := proc(graph: Handle, literals: List[Literal]): Literal (
  list::fold(literals, TRUE, proc(f, g)(and(graph, f, g)))
);

/// `support(graph, literals)`: the inputs that some literals read, oldest first.
export support: (Handle, List[Literal]) -> List[Literal] := native::aig::support;

/// `substitute(graph, literals, pairs)`: the literals with, for each `(f, g)` in the list, `g` in place of `f`, all at
/// once.
export substitute: (Handle, List[Literal], List[(Literal, Literal)]) -> List[Literal] := native::aig::substitute;

/// `values(graph, literals, given)`: whether each literal is true, if the listed inputs and negated inputs are, and all
/// other inputs are false.
export values: (Handle, List[Literal], List[Literal]) -> List[Bool] := native::aig::values;

test "gates are shared, substituted and evaluated" (
  let g := new();
  let [x, y, z] := [input(g) for _ in 1..3];
  assert(and(g, x, y) == and(g, y, x) & and(g, x, not(x)) == FALSE & or(g, x, TRUE) == TRUE & all(g, [x, x]) == x);
  assert(support(g, [ite(g, z, x, x), not(y)]) == [x, y]);
  assert(substitute(g, [ite(g, x, y, z), not(y)], [(x, y), (not(y), FALSE)]) == [ite(g, y, TRUE, z), FALSE]);
  assert(values(g, [ite(g, x, y, z), not(z), y], [x, y]) == [true, true, true]);
  assert(system::error_of(proc()(and(g, x, 1000))) != none);
);
