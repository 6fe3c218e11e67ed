import "samples.apl"::{any_ltl, any_set};
import "../../../stdlib/temporal/graph.apl"::{new, source, state_at};
import "../../../stdlib/temporal/linear.apl"::{counterexample};
import "../../../stdlib/temporal/emptiness.apl"::{violating_region};

// States and labels are numbers, and a condition is a set of their remainders by 4, or `by_label` such a set.
meets := proc(condition, state, label)(
  if condition is by_label(?labels) then set::has(labels, label % 4) else set::has(condition, state % 4)
);

space_of := proc(successors, justice, compassion)(
  let waiting := array::from_list([]);
  let marks_of := proc(conditions, test)(list::sum([2^k for (k, p) in list::enumerate(conditions) if test(p)]));
  {
    'roots: proc(emit)(emit(0)), 'waiting: waiting, 'justice: justice, 'compassion: compassion,
    'expand: proc(state)(for (label, to) in successors(state) do for x in [to, label] do array::push(waiting, x)),
    'marking: proc(conditions)((
      proc(state)(marks_of(conditions, proc(p)(~(p is by_label(_)) & meets(p, state, 0)))),
      proc(label)(marks_of(conditions, proc(p)(p is by_label(_) & meets(p, 0, label)))),
    )),
  }
);

is_refuted := proc(successors, formula, justice, compassion)(
  let g := new([0], successors);
  let test := proc(p)(proc(step)(meets(p, state_at(g, source(step)), step#(1))));
  let fairness := {'justice: list::map(justice, test), 'compassion: [(test(p), test(q)) for (p, q) in compassion]};
  counterexample(g, formula, proc(p, step)(test(p)(step)), fairness) != none
);

test "the quick search agrees with the one that keeps edges, and its region has a counterexample" (
  let verdicts := array::from_list([]);
  random::trials(600, proc(g)(
    let few := proc(make)([make() for _ in 1..random::choose(g, [0, 0, 1, 2, 3])]);
    let condition := proc()(random::choose(g, [any_set(g), by_label(any_set(g)), by_label(#{random::int(g, 0, 3)})]));
    let moves := [[(random::int(g, 0, 3), random::int(g, 0, 7)) for _ in 1..random::int(g, 1, 3)] for _ in 0..7];
    let (justice, compassion) := (few(condition), few(proc()((condition(), condition()))));
    let often := proc()(G(F(atom(condition()))));
    let formula := random::choose(g, [
      any_ltl(g, 2), false, (often() & (often() -> often()) -> any_ltl(g, 1)), G(any_ltl(g, 1)) & often(),
    ]);
    let found := violating_region(space_of(proc(n)(moves#(n)), justice, compassion), formula, proc(_)(()));
    let is_inside := proc(n)(found == none | table::has(found#(0), n));
    let inside := proc(n)([(label, to) for (label, to) in moves#(n) if is_inside(to)]);
    assert(is_refuted(inside, formula, justice, compassion) == (found != none), formula);
    array::push(verdicts, found == none)
  ));
  assert(list::all([true, false], proc(v)(list::length([() for found in verdicts if found == v]) > 100)))
);

test "premises cost no states" (
  let premises := [G(F(atom(by_label(#{k % 4, k + 4})))) -> G(F(atom(#{k % 4, k + 4}))) for k in 0..15];
  let formula := (list::fold(premises, G(F(atom(by_label(#{1})))), proc(p, q)(p & q)) -> G(F(atom(#{3}))));
  let space := space_of(proc(n)([(0, n), (1, (n + 1) % 4)]), [], []);
  assert(violating_region(space, formula, proc(_)(system::fail("too many pairs"))) == none)
);
