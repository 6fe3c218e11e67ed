// Knuth-Bendix completion. The smallest equation is always taken next, which is fair: none waits for ever.
strict;
marks completed, unorientable, unfinished, fork, heap, empty;
import "terms.apl"::{signature, tidy, indexed, is_reducible, normalizer};
import "orders.apl"::{comparison};
import "confluence.apl"::{forks};

// Rules that copy their variables can double the size of the equations with each new rule.
GROWTH := 2000;

// A skew heap of equations, by size.
merged := rs(h, m, n, e, f, a, b, c, d)(
  merged(empty, h) = h,
  merged(h, empty) = h,
  m <= n -> merged(heap(m, e, a, b), heap(n, f, c, d)) = heap(m, e, merged(b, heap(n, f, c, d)), a),
  merged(a, b) = merged(b, a),
);

with_equations := proc(waiting, equations)(
  list::fold(equations, waiting, proc(so_far, e)(merged(so_far, heap(term::size(e), e, empty, empty))))
);

/// See `completion::complete`.
export completion := proc(pairs, order, most)(
  let roots := signature(pairs);
  let largest := list::fold(list::map(pairs, term::size), 0, math::max) + GROWTH;
  let waiting := with_equations(empty, list::map(pairs, rs(l, r)((l -> r) = (l = r))));
  let (kept, normal, postponed, made) := ([], normalizer({}), [], 0);
  let greater := comparison(order, roots);
  while waiting is heap(_, (?left = ?right), ?some_others, ?others) do (
    waiting := merged(some_others, others);
    if normal(left) == normal(right) then continue;
    let (s = t) := tidy(normal(left) = normal(right));
    if term::size(s = t) > largest then return unfinished(kept);
    // A later rule may yet simplify an equation that has no direction now.
    if ~greater(s, t) & ~greater(t, s) then (postponed := [s = t, ..postponed]; continue);
    if made >= most then return unfinished(kept);
    made := made + 1;

    let added := tidy(if greater(s, t) then s -> t else t -> s);
    let alone := indexed([added]);
    let (collapsed, others) := list::partition(kept, rs(l)((l -> _) = is_reducible(l, alone)));
    let composed := normalizer(indexed(others ++ [added]));
    kept := list::map(others ++ [added], rs(l, r)((l -> r) = (l -> composed(r))));
    let index := indexed(kept);
    normal := normalizer(index);

    let (revived, still) := list::partition(list::unique(postponed), rs(l, r)(
      (l = r) = is_reducible(l, alone) | is_reducible(r, alone),
    ));
    postponed := still;
    let critical := forks(list::last(kept), index) ++ list::flat_map(others, proc(outer)(forks(outer, alone)));
    waiting := with_equations(waiting, revived
      ++ list::map(collapsed, rs(l, r)((l -> r) = (l = r)))
      ++ list::map(critical, rs(l, r)(fork(_, l, r) = (l = r))))
  );
  if postponed == [] then completed(kept) else unorientable(list::last(postponed))
);
