// Whether an LTL formula is true of one path that ends in a loop. It can check an automaton or a tableau, since it
// uses neither.
strict;
import "formula.apl"::{Ltl, basic, unfolded};

// The truth of a formula at each moment: an array that covers a prefix of `start` moments and one round of the loop.
sort Truths = {start: Int, values: Array[Bool]};

/// Whether a formula holds at the start of a path of `length` steps, after which it goes on with step `loop` again.
/// `is_true(x, i)` tells whether `atom(x)` is true at step `i`, counted from 0.
export holds_on_lasso := proc(formula: Ltl, length: Int, loop: Int, is_true: (Any, Int) -> Bool): Bool (
  let period := length - loop;
  let at := proc(p: Truths, i: Int)(array::get(p#values, if i < p#start then i else p#start + (i - p#start) % period));
  let tabulate := proc(start, value)(
    Truths{start, values: array::from_list([value(i) for i in 0..start + period - 1])}
  );
  // Carries `p U q` or `p S q` along some moments, from where it is false.
  let carry := proc(p, q, start, moments)(
    let (found, value) := (tabulate(start, proc(_)(false)), false);
    for i in moments do (
      value := at(q, i) | at(p, i) & value;
      if i < start + period then array::set(found#values, i, value)
    );
    found
  );
  let truths := rules::memo(proc(part)(
    if part is atom(?x) then return tabulate(loop, proc(i)(is_true(x, i)));
    if term::arity(part) == 4 then return truths(unfolded(part));
    let operands := [truths(operand) for operand in term::args(part)];
    let start := list::fold([p#start for p in operands], 0, math::max);
    case (part, operands) of (
      (~_, [?p])          = tabulate(start, proc(i)(~at(p, i))),
      (_ & _, [?p, ?q])   = tabulate(start, proc(i)(at(p, i) & at(q, i))),
      (_ | _, [?p, ?q])   = tabulate(start, proc(i)(at(p, i) | at(q, i))),
      (X(_), [?p])        = tabulate(start, proc(i)(at(p, i + 1))),
      (Y(_), [?p])        = tabulate(start + 1, proc(i)(i > 0 & at(p, i - 1))),
      // Either is settled by one more round of the loop.
      (U(_, _), [?p, ?q]) = carry(p, q, start, list::reverse(list::range(0, start + 2 * period - 1))),
      (S(_, _), [?p, ?q]) = carry(p, q, start + period, list::range(0, start + 2 * period - 1)),
      _                   = tabulate(0, proc(_)(part)),
    )
  ));
  at(truths(basic(formula)), 0)
);
