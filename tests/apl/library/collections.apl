// Maps, sets and lists against naive models, on random inputs.

element := proc(g)(
  let n := random::int(g, 0, 40);
  random::choose(g, [n, n * 2^40, f(n), string::concat([n]), [n], #{n}])
);
elements := proc(g)(list::map(list::range(1, random::choose(g, [0, 1, 3, 10, 120])), proc(_)(element(g))));
ordered := proc(xs)(list::sort(list::unique(xs)));

test "set algebra is filtering of lists" (
  random::trials(150, proc(g)(
    let (xs, ys) := (elements(g), elements(g));
    let (s, t) := (set::from_list(xs), set::from_list(ys));
    let (shared, own) := list::partition(xs, proc(x)(list::contains(ys, x)));
    assert(set::to_list(s) == ordered(xs) & set::size(s) == list::length(ordered(xs)));
    assert(set::union(s, t) == set::from_list(xs ++ ys));
    assert(set::intersection(s, t) == set::from_list(shared));
    assert(set::difference(s, t) == set::from_list(own));
    assert(set::is_subset(s, t) == (own == []));
  ));
);

test "a map is the same term however it was reached" (
  random::trials(100, proc(g)(
    let (m, model) := ({}, []);
    for key in elements(g) ++ elements(g) do (
      model := list::filter(model, proc(entry)(~(entry is ($key, _))));
      if random::chance(g, 1 / 3) then m := map::remove(m, key)
      else (
        let value := element(g);
        m := map::put(m, key, value);
        model := [(key, value), ..model]
      )
    );
    assert(map::entries(m) == list::sort(model) & map::size(m) == list::length(model));
    assert(m == map::from_list(random::shuffle(g, model)));
  ));
);

test "sorting orders and loses nothing" (
  random::trials(100, proc(g)(
    let xs := elements(g);
    let sorted := list::sort(xs);
    let counts := proc(ys)(map::from_list(list::group_by(ys, proc(y)(y))));
    assert(counts(sorted) == counts(xs) & sorted == list::sort(random::shuffle(g, xs)));
    for (x, y) in list::zip(sorted, list::drop(sorted, 1)) do assert(term::compare(x, y) <= 0);
  ));
);

test "long lists" (
  let xs := list::range(1, 300000);
  assert(list::sum(list::filter(list::map(xs, proc(n)(2 * n)), proc(n)(n > 0))) == 300000 * 300001);
  assert(list::sort_by(xs, proc(n)(-n)) == list::reverse(xs));
);
