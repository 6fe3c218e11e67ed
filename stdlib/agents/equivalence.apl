// Canonical forms, approximation and bisimilarity. The relations are decided for behaviours with finitely many states.
strict;
marks Bottom, infinite;
import agents::{World};
import "algebra.apl"::{all_reachable, endings, expand, sum, transitions};

/// The canonical form of a finite behaviour. It raises `infinite(v)` at a behaviour `v` that can reach itself.
export canonical := proc(u, world: World)(
  let known := table::new();
  let form := proc(v)(
    if table::insert(known, v, none) then table::put(known, v, some(below_prefixes(v, world, form)));
    case table::get_or(known, v, none) of (some(?result) = result, none = raise(infinite(v)))
  );
  form(u)
);

/// The canonical form of the first `depth` actions of `u`, with `Bottom` for what follows them.
export unfold := proc(u, depth: Number, world: World)(
  let form := rules::memo(rs(v, left)(
    form(v, 0)    = if transitions(v, world) == [] then sum(endings(v, world)) else Bottom,
    form(v, left) = below_prefixes(v, world, proc(next)(form(next, left - 1))),
  ));
  form(u, depth)
);

below_prefixes := proc(u, world, f)(sum(list::map(expand(u, world), rs(a, v)(a.v = a.f(v), v = v))));

/// Whether `u` and `v` are bisimilar, by splitting classes of states until each class moves alike.
export bisimilar := proc(u, v, world: World): Bool (
  let forms := table::new();
  for start in [u, v] do all_reachable(start, world, proc(state, form)(table::put(forms, state, form); true));
  let (classes, count) := (table::new(), 0);
  while true do (
    let (coarse, signatures) := (classes, table::new());
    classes := table::new();
    for (state, form) in forms do (
      let signature := set::from_list(list::map(form, rs(a, w)(a.w = a.table::get_or(coarse, w, 0), w = w)));
      table::insert(signatures, signature, true);
      table::put(classes, state, table::index_of(signatures, signature))
    );
    if table::get(classes, u) != table::get(classes, v) then return false;
    if table::size(signatures) == count then return true;
    count := table::size(signatures)
  )
);

/// Whether `v` is `u` with some of its `Bottom`s replaced by behaviours: the greatest relation that `matched` allows.
export approximates := proc(u, v, world: World): Bool (
  let forms := rules::memo(proc(w)((endings(w, world), transitions(w, world))));
  let (related, next) := (table::new(), 0);
  table::insert(related, (u, v), true);
  while next < table::size(related) do (
    let (lower, upper) := table::key_at(related, next);
    let ((_, lower_moves), (_, upper_moves)) := (forms(lower), forms(upper));
    for (a, x) in lower_moves do for (b, y) in upper_moves do if a == b then table::insert(related, (x, y), true);
    next := next + 1
  );
  let changed := true;
  while changed do (
    changed := false;
    for ((lower, upper), believed) in table::entries(related) do
      if believed & ~matched(forms(lower), forms(upper), related) then (
        table::put(related, (lower, upper), false);
        changed := true
      )
  );
  table::get_or(related, (u, v), false)
);

matched := proc((lower_ends, lower_moves), (upper_ends, upper_moves), related: Table[(Any, Any), Bool]): Bool (
  let fits := rs(a, x, y)(((a, x), (a, y)) = table::get_or(related, (x, y), false), _ = false);
  let kept := list::all(lower_ends, proc(end)(end == Bottom | list::contains(upper_ends, end)))
    & list::all(lower_moves, proc(move)(list::any(upper_moves, proc(other)(fits(move, other)))));
  let nothing_added := lower_ends == upper_ends
    & list::all(upper_moves, proc(other)(list::any(lower_moves, proc(move)(fits(move, other)))));
  kept & (list::contains(lower_ends, Bottom) | nothing_added)
);
