// LTL for the engines that work on formulas and not state by state (Clarke, Grumberg and Hamaguchi).
//
// A system gets one more variable for each temporal subformula, which on every fair path tells whether that is true. So
// a formula fails if the system and the tableau of its negation have a fair path together.
strict;
import "../model/expression.apl"::{Expr, Type, Variable, is_next, next};
import "../model/system.apl"::{System};
import "formula.apl"::{Ltl, basic};

/// What to conjoin with a system. The `variables` take any values that the conditions allow. `compassion` replaces the
/// system's own, and the first condition of each pair reads only the state.
export sort Tableau = {
  variables: List[Variable], initial: List[Expr], constraints: List[Expr], justice: List[Expr],
  compassion: List[(Expr, Expr)],
};

/// The name of a variable of a tableau. They are numbered from 0.
export sort Guess = guess(Int);

/// The tableau whose fair paths are those of a system that satisfy a formula. An atom holds an `Expr`.
export tableau := proc(system: System, formula: Ltl): Tableau (
  let [variables, initial, constraints, justice] := [array::from_list([]) for _ in 1..4];
  let fresh := proc(type: Type): Variable (
    let x := Variable(guess(array::size(variables)), type);
    array::push(variables, x);
    x
  );
  let (later, is_about_steps) := (in_next_state(system), reads_step(system));

  // Each gives an expression over the state that equals `value(itself)`: in this step, in the next state, or in the one
  // before, where it is `first` at the start.
  let during := proc(e)(
    if ~is_about_steps(e) then return e;
    let x := fresh(Bool);
    array::push(constraints, x = e);
    x
  );
  let ahead := proc(type, value)(
    let x := fresh(type);
    array::push(constraints, x = later(value(x)));
    x
  );
  let behind := proc(type, first, value)(
    let x := fresh(type);
    array::push(constraints, next(x) = value(x));
    array::push(initial, x = first);
    x
  );

  let truth := rules::memo(proc(part)(
    case (part, [truth(operand) for operand in term::args(part) if ~(part is atom(_)) & ~is_int(operand)]) of (
      (atom(?e), _)       = during(e),
      (X(_), [?p])        = ahead(Bool, proc(_)(p)),
      (Y(_), [?p])        = behind(Bool, false, proc(_)(p)),
      (S(_, _), [?p, ?q]) = (let law := unfolding(p, q); law(behind(Bool, false, law))),
      (U(_, _), [?p, ?q]) = (
        let law := unfolding(p, q);
        let promised := law(ahead(Bool, law));
        array::push(justice, ~promised | q);
        promised
      ),
      (U(_, _, 0, ?high), [?p, ?q]) = (let law := counting(p, q, high); 0 < law(ahead(Range(0, high + 1), law))),
      (S(_, _, 0, ?high), [?p, ?q]) = (let law := counting(p, q, high); 0 < law(behind(Range(0, high + 1), 0, law))),
      (_, ?operands)                = term::build(term::head(part), operands),
    )
  ));

  array::push(initial, truth(basic(formula)));
  let compassion := [(during(p), q) for (p, q) in system#compassion];
  Tableau{
    variables: array::to_list(variables), initial: array::to_list(initial), constraints: array::to_list(constraints),
    justice: array::to_list(justice), compassion,
  }
);

// The truth of `p U q` or `p S q`, given its truth in the neighbouring state.
unfolding := proc(p: Expr, q: Expr): (Expr) -> Expr (proc(beside)(q | p & beside));

// The same within `high` steps, as a counter and not a bit for each step. It is 0 if the formula is false, and else one
// more than the steps that are left over.
counting := proc(p: Expr, q: Expr, high: Int): (Expr) -> Expr (
  proc(beside)(If(q, high + 1, If(p & 0 < beside, beside - 1, 0)))
);

// A function that makes an expression over the state read the next one.
in_next_state := proc(system: System): (Expr) -> Expr (
  let in_state := set::from_list(system#variables);
  let later := rules::memo(proc(e)(
    if ~(e is Variable(_, _)) then term::map_args(e, proc(part)(later(part)))
    else if set::has(in_state, e) | e is Variable(guess(_), _) then next(e)
    else e
  ));
  later
);

// A function that tells whether an expression reads an input or the next state. What is already encoded might.
reads_step := proc(system: System): (Expr) -> Bool (
  let inputs := set::from_list(system#inputs);
  let reads := rules::memo(proc(e)(
    if e is Variable(_, _) then set::has(inputs, e) | is_next(e)
    else e is Handle | list::any(term::args(e), proc(part)(reads(part)))
  ));
  reads
);
