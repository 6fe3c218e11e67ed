import "samples.apl"::{any_ctl, any_graph, any_set, is_path, out_of};
import "../../../stdlib/temporal/graph.apl"::{leaving, target};
import "../../../stdlib/temporal/branching.apl"::{paths, structure};
import "../../../stdlib/temporal/components.apl"::{fair_components};
import "../../../stdlib/temporal/fixpoints.apl"::{staying_in, until};
import "../../../stdlib/temporal/linear.apl" as linear;
import "../../../stdlib/temporal/explain.apl"::{counterexample};
import "../../../stdlib/temporal/ctl.apl"::{holds, longest, shortest, states};

any_justice := proc(generator, g)([out_of(g, any_set(generator)) for _ in 1..random::choose(generator, [0, 0, 1, 2])]);

test "components and fixpoints find the same states" (
  random::trials(200, proc(generator)(
    let g := any_graph(generator);
    let justice := any_justice(generator, g);
    let m := structure(g, set::has, justice);
    let before_by := [
      proc(to)(#{n for n in m#reachable() for step in leaving(g, n) if test(step) & set::has(to, target(step))})
      for test in justice
    ];
    let lasting := proc(region)(staying_in(m#sets, region, before_by, []));
    let by_fixpoints := map::merge(m, {
      'until: proc(through, goal)(until(m#sets, through, goal)), 'staying_in: lasting,
      'fair: proc()(lasting(m#reachable())), 'known: table::new(),
    });
    let formula := any_ctl(generator, 3);
    assert(states(m, formula) == states(by_fixpoints, formula), formula);
    let (p, q) := (any_set(generator), any_set(generator));
    let loops := fair_components(g, set::to_list(m#reachable()), {
      'justice: justice, 'compassion: [(out_of(g, p), out_of(g, q))],
    });
    assert((loops == []) == (staying_in(m#sets, m#reachable(), before_by, [(m#atom(p), m#atom(q))]) == #{}))
  ))
);

test "CTL and LTL agree where they overlap, and a counterexample is a path" (
  random::trials(200, proc(generator)(
    let (g, p, q) := (any_graph(generator), atom(any_set(generator)), atom(any_set(generator)));
    let justice := any_justice(generator, g);
    let (m, fairness) := (structure(g, set::has, justice), {'justice: justice, 'compassion: []});
    for (branching, line) in [
      (AG(p -> AF(q)), G(p -> F(q))), (AU(p, q), U(p, q)), (AX(AG(p)), X(G(p))), (ABF(p, 1, 3), F(p, 1, 3)),
      (ABG(p, 1, 2), G(p, 1, 2)), (ABU(p, q, 1, 3), U(p, q, 1, 3)),
    ] do assert(
      holds(m, branching) == (linear::counterexample(g, line, proc(x, step)(out_of(g, x)(step)), fairness) == none),
      branching,
    );
    let formula := any_ctl(generator, 3);
    if ~holds(m, formula) then (
      let path := counterexample(m, paths(g, justice), formula);
      assert(is_path(g, path) & ~set::has(states(m, formula), path#start), formula);
      if path#loop is some(?n) then for test in justice do assert(list::any(list::drop(path#steps, n), test))
    )
  ))
);

test "distances are the least bounds under which a formula holds" (
  random::trials(100, proc(generator)(
    let m := structure(any_graph(generator), set::has, []);
    let (p, q) := (atom(any_set(generator)), atom(any_set(generator)));
    let least := proc(test)(case list::find(list::range(0, 4), test) of (some(?n) = n, none = infinity));
    assert(shortest(m, p, q) == least(proc(n)(states(m, p & EBF(q, 0, n)) != #{})));
    if states(m, p) != #{} & states(m, q) != #{} then
      assert(longest(m, p, q) == least(proc(n)(holds(m, AG(p -> ABF(q, 0, n))))))
  ))
);
