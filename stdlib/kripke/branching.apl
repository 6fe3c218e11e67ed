// CTL by labelling each state with the subformulas that it satisfies (Clarke, Emerson and Sistla).
strict;
marks structure, EX, EU, EG, EBU, EBG, ABU;
import "logic.apl"::{Branching, iterate};
import "graph.apl"::{before, until, staying_in, everywhere, checked, is_true};

both := proc(these, those)(list::map(list::zip(these, those), rs(a, b)((a, b) = a & b)));

either := proc(these, those)(list::map(list::zip(these, those), rs(a, b)((a, b) = a | b)));

/// The region (graph.apl) of the states that start a fair path and satisfy a formula.
export labelling := proc(k, whole)(
  let (structure(numbered, _, _, _), fair, known) := (k, staying_in(k, everywhere(k)), table::new());
  let outside := proc(region)(both(fair, list::map(region, proc(truth)(~truth))));
  let some_step := proc(region)(before(k, region));
  let bounded := proc(through, goal, low, high, step)(
    let back := proc(region)(both(through, step(region)));
    iterate(iterate(goal, high - low, proc(region)(either(region, back(region)))), low, back)
  );
  let label := proc(formula)(
    if table::get(known, formula) is some(?region) then return region;
    let result := case formula of (
      ~?p        = outside(label(p)),
      ?p & ?q    = both(label(p), label(q)),
      ?p | ?q    = either(label(p), label(q)),
      EX(?p)     = some_step(label(p)),
      EU(?p, ?q) = until(k, label(p), label(q)),
      EG(?p)     = staying_in(k, label(p)),
      EBU(?p, ?q, ?low, ?high) = bounded(label(p), label(q), low, high, some_step),
      ABU(?p, ?q, ?low, ?high) = bounded(label(p), label(q), low, high, proc(to)(outside(some_step(outside(to))))),
      EBG(?p, ?low, ?high) = iterate(iterate(label(p), high - low, proc(to)(both(to, some_step(to)))), low, some_step),
      rules::attempt(formula, Branching) is some(?simpler) -> _ = label(simpler),
      _ = both(fair, list::map(table::keys(numbered), proc(state)(is_true(formula, state)))),
    );
    table::put(known, formula, result);
    result
  );
  label(checked(whole, "CTL"))
);
