import "samples.apl"::{any_graph, any_ltl};
import "../../../stdlib/model/expression.apl"::{Expr, Type, Variable, next};
import "../../../stdlib/model/system.apl"::{EMPTY};
import "../../../stdlib/model/evaluate.apl"::{evaluator};
import "../../../stdlib/temporal/components.apl"::{fair_components};
import "../../../stdlib/temporal/graph.apl"::{complete, leaving, new, roots, state_at};
import "../../../stdlib/temporal/linear.apl"::{Atom, counterexample};
import "../../../stdlib/temporal/tableau.apl"::{tableau};

HERE := Variable(here, Range(0, 3));

// An atom is a set of states. One with the state 3 is read of the state that a step leads to.
as_expression := proc(states)(
  list::fold([(if set::has(states, 3) then next(HERE) else HERE) = n for n in states], false, proc(p, q)(p | q))
);

with_expressions := proc(p)(
  if p is atom(?states) then atom(as_expression(states)) else term::map_args(p, with_expressions)
);

valuations := proc(variables)(
  let values := rs(low, high)(Range(low, high) = list::range(low, high), _ = [false, true]);
  list::map(list::product([[(x, value) for value in values(term::arg(x, 1))] for x in variables]), map::from_list)
);

all_hold := proc(conditions, now, later)(
  let read := proc(x)(if x is Variable(Next(?name), ?type) then later#(Variable(name, type)) else now#(x));
  let value := evaluator(read, ());
  list::all(conditions, proc(e)(value(e) == true))
);

test "a tableau has a fair path with a graph just if the automaton has one" (
  let tried := array::from_list([]);
  random::trials(150, proc(generator)(
    let (g, formula) := (any_graph(generator), any_ltl(generator, 2));
    let t := tableau(map::put(EMPTY, 'variables, [HERE]), ~with_expressions(formula));
    if list::length(t#variables) > 4 | list::length(valuations(t#variables)) > 24 then return ();
    let at := proc(n)([(n, map::put(guess, HERE, state_at(g, n))) for guess in valuations(t#variables)]);
    let product := complete(new(
      [(n, now) for first in roots(g) for (n, now) in at(first) if all_hold(t#initial, now, {})],
      proc((n, now))([
        ((), (to, later))
        for edge(_, _, to) in leaving(g, n) for (_, later) in at(to) if all_hold(t#constraints, now, later)
      ]),
    ));
    let justice := [proc(from, _, _)(all_hold([e], state_at(product, from)#(1), {})) for e in t#justice];
    let loops := fair_components(product, proc(_)(true), {'justice: justice, 'compassion: []});
    let meaning := proc(states)(in_step(proc(from, _, to)(
      set::has(states, state_at(g, if set::has(states, 3) then to else from))
    )));
    assert((loops == []) == (counterexample(g, formula, meaning, {'justice: [], 'compassion: []}) == none), formula);
    array::push(tried, formula)
  ));
  assert(array::size(tried) > 50);
);
