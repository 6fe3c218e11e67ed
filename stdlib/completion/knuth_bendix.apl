// Knuth-Bendix completion. The smallest equation is always taken next, which is fair: none waits for ever.
strict;
import completion::{Completion, Fork, Order};
import "terms.apl"::{Rule, signature, tidy, indexed, is_reducible, normalizer};
import "orders.apl"::{comparison};
import "confluence.apl"::{forks};

// Rules that copy their variables can double the size of the equations with each new rule.
GROWTH := 2000;

// A skew heap of equations, by size.
sort Heap = empty | heap(Int, Any = Any, Heap, Heap);

merged: (Heap, Heap) -> Heap := rs(h, m, n, e, f, a, b, c, d)(
  merged(empty, h) = h,
  merged(h, empty) = h,
  m <= n -> merged(heap(m, e, a, b), heap(n, f, c, d)) = heap(m, e, merged(b, heap(n, f, c, d)), a),
  merged(a, b)     = merged(b, a),
);

with_equations := proc(waiting: Heap, equations: List[Any = Any]): Heap (
  list::fold(equations, waiting, proc(so_far, e)(merged(so_far, heap(term::size(e), e, empty, empty))))
);

/// See `completion::complete`.
export completion := proc(pairs: List[Rule], order: Order, most: Number): Completion (
  let roots := signature(pairs);
  let largest := list::fold(list::map(pairs, term::size), 0, math::max) + GROWTH;
  let waiting := with_equations(empty, [l = r for (l -> r) in pairs]);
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
    let (collapsed, others) := list::partition(kept, proc((l -> _))(is_reducible(l, alone)));
    let composed := normalizer(indexed(others ++ [added]));
    kept := [l -> composed(r) for (l -> r) in others ++ [added]];
    let index := indexed(kept);
    normal := normalizer(index);

    let (revived, still) := list::partition(list::unique(postponed), proc((l = r))(
      is_reducible(l, alone) | is_reducible(r, alone)
    ));
    postponed := still;
    let critical := forks(list::last(kept), index) ++ list::flat_map(others, proc(outer)(forks(outer, alone)));
    let arisen := [l = r for (l -> r) in collapsed] ++ [l = r for fork(_, l, r) in critical];
    waiting := with_equations(waiting, revived ++ arisen)
  );
  if postponed == [] then completed(kept) else unorientable(list::last(postponed))
);
