import "samples.apl"::{any_term, any_rules, reachable, one_step};

test "the states are the terms that rewriting reaches, and paths are made of its steps" (
  random::trials(100, proc(generator)(
    let (pairs, start) := (any_rules(generator), any_term(generator, 3, []));
    let (expected, is_whole) := reachable(start, pairs);
    if ~is_whole then return ();
    let space := search::from(start, completion::to_system(pairs), rs()());
    assert(set::from_list(search::states(space)) == expected & search::count(space) == set::size(expected));
    assert(search::finals(space) == list::filter(search::states(space), proc(t)(one_step(t, pairs) == [])));
    let (here, goal) := (start, list::last(search::states(space)));
    let some(steps) := search::path(space, goal);
    for step(number, bindings, next) in steps do (
      assert(list::contains(one_step(here, [term::subst(list::get(pairs, number - 1), bindings)]), next));
      here := next
    );
    assert(here == goal & (steps == [] | search::find_within(space, goal, list::length(steps) - 1) == unknown))
  ))
);

any_formula := proc(generator, depth)(
  let below := proc()(any_formula(generator, depth - 1));
  if depth == 0 then set::from_list(list::take(random::shuffle(generator, [at(1), at(2), at(3), at(4)]), 2))
  else random::choose(generator, [G(below()), F(below()), X(below()), U(below(), below()), ~below(), below() | below()])
);

test "a counterexample is a path, and violates its formula" (
  random::trials(60, proc(generator)(
    let place := proc()(at(random::int(generator, 1, 4)));
    let pairs := list::map(list::range(1, 6), proc(_)(place() -> place()));
    let (space, formula) := (search::from(at(1), completion::to_system(pairs), rs()()), any_formula(generator, 2));
    case search::counterexample(space, formula) of (
      none                        = assert(kripke::holds_ltl(search::graph(space), formula)),
      some(lasso(?prefix, ?loop)) = (
        let visited := [at(1), ..list::map(prefix ++ loop, rs(state)(step(_, _, state) = state))];
        for (t, u) in list::zip(visited, list::drop(visited, 1)) do
          assert(list::contains(one_step(t, pairs), u) | one_step(t, pairs) == [] & t == u);
        let (start, stop) := (list::length(prefix), list::length(prefix ++ loop));
        assert(list::get(visited, start) == list::last(visited));
        let only_path := kripke::explore([0], proc(n)([(next, if n + 1 == stop then start else n + 1)]));
        let on_positions := proc(part)(
          if term::kind(part) == 'set then proc(n)(set::has(part, list::get(visited, n)))
          else term::map_args(part, on_positions)
        );
        assert(~kripke::holds_ltl(only_path, on_positions(formula)), formula)
      ),
    )
  ))
);

test "transitions apply in every argument, element and value" (
  let space := search::from(f(a, 2, 3, 4, 5, a, [a], {k: a}, #{a}, {}), rs()(a = b), rs()());
  assert(search::count(space) == 32 & search::finals(space) == [f(b, 2, 3, 4, 5, b, [b], {k: b}, #{b}, {})]);
  assert(search::path(space, search::is_final(space)) is some([_, _, _, _, _]));
);

test "conditions and right sides see the equations" (
  let Sizes := rs(n)(size(leaf) = 1, size(s(n)) = 1 + size(n), most = 3, is_small(n) = size(n) < most);
  let grown := proc(Growing)(search::finals(search::from(at(leaf), Growing, Sizes)));
  for Growing in [
    rs(x)(size(x) < most -> at(x) = at(s(x))),
    rs(x)(is_small(x) == true -> at(x) = at(s(x))),
    rs(x, n)(size(x) is n & ~(math::max(n, size(leaf)) == size(s(s(leaf)))) -> at(x) = at(s(x))),
    rs(x)(case size(x) of (3 = false, _ = true) -> at(x) = at(s(x))),
    rs(x)(x != s(s(leaf)) -> at(x) = at(if size(x) == 1 then s(s(x)) else x)),
    rs(x)(x == leaf -> at(x) = (let n := size(x); if n is 1 & x is ?y then at(s(s(y))) else at(x))),
  ] do assert(grown(Growing) == [at(s(s(leaf)))]);
  let space := search::from(at(leaf), rs(x)(up: size(x) < 9 -> at(x) = at(s(x))), Sizes);
  assert(search::find(search::from(at(0), rs(n)(n < 5 -> at(n) = at(n + 1)), Sizes), at(size(leaf))) == some(at(1)));
  assert(search::path(space, such_that(at(?x), '(size(?x) == 2))) == some([step(up, {?x: leaf}, at(s(leaf)))]));
);

test "a condition keeps its connectives where the equations rewrite them" (
  let Change := rs()(modulo(&, assoc, comm), coin(1) & coin(1) = coin(2));
  let space := search::from(coin(3), rs(n, m)(n - 1 is m & m > 0 -> coin(n) = coin(m) & coin(1)), Change);
  assert(search::states(space) == [coin(3), coin(1) & coin(2)]);
);
