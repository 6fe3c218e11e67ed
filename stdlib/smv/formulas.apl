// Turns the syntax of a specification into a formula of kripke/logic.apl, whose atoms are `atom(flat condition)`.
// An atom is as large as it can be: it reaches up to the nearest temporal operator.
strict;
marks node, atom, unread;
import "errors.apl"::{reject};
import "resolve.apl"::{condition, note_place};
import "types.apl"::{connect, CONNECTIVES};

CTL := #{"EX", "AX", "EF", "AF", "EG", "AG", "EU", "AU", "EBF", "ABF", "EBG", "ABG", "EBU", "ABU"};
LTL := #{"X", "F", "G", "U", "V", "Y", "Z", "O", "H", "S", "T"};

LONGEST_LTL_BOUND := 1000;

// Each LTL operator, and each step up to a lower bound, costs a bit. The BDD kernel has about so many to spare.
MOST_LTL_STEPS := 2500;

/// The formula for a specification of a kind: "CTL", "LTL", "PSL", "INVAR", or "COMPUTE", which gives `MIN(p, q)` or
/// `MAX(p, q)`. PSL that is not LTL gives `unread(what it has)`.
export formula := proc(context, scope, kind, tree)(
  let operators := if kind == "INVAR" then #{} else if kind == "LTL" | kind == "PSL" then LTL else CTL;
  let steps := array::new(1, 0);
  let convert := proc(part)(
    let node(form, parts, span) := part;
    case (form, parts) of (
      ("()", [?inside]) = convert(inside),
      ("unread", [?what]) = unread(what),
      ("!", [?p])       = case convert(p) of (atom(?e) = atom('(~$e)), ?other = '(~$other)),
      set::has(CONNECTIVES, form) -> (_, [?p, ?q]) = (
        let (operands, wrap) := case [convert(p), convert(q)] of (
          [atom(?a), atom(?b)] = ([a, b], proc(e)(atom(e))),
          ?both                = (both, proc(e)(e)),
        );
        let joined := connect(form, list::get(operands, 0), list::get(operands, 1));
        note_place(context, joined, span);
        wrap(joined)
      ),
      set::has(operators, form) | form == "MIN" | form == "MAX" -> _ = (
        let count := if list::length(parts) > 2 then list::length(parts) - 2 else list::length(parts);
        let limits := bounds(list::drop(parts, count), operators == LTL, span);
        array::set(steps, 0, array::get(steps, 0) + (if limits is [?low, _] then low + 10 else 1));
        if operators == LTL & array::get(steps, 0) > MOST_LTL_STEPS then
          reject(span, string::concat(["an LTL formula can have at most ", MOST_LTL_STEPS, " temporal operators"]),
            ["one with bounds counts as its lower bound plus 10"]);
        term::build(term::symbol(form), list::map(list::take(parts, count), convert) ++ limits)
      ),
      _ = atom(condition(context, scope, part)),
    )
  );
  convert(tree)
);

bounds := proc(trees, is_linear, span)(
  case trees of (
    [] = [],
    [node(_, [?low], _), node(_, [?high], _)] = (
      if low < 0 | low > high then reject(span, "the bounds of a temporal operator must be 0 <= low <= high", []);
      if is_linear & high > LONGEST_LTL_BOUND then
        reject(span, string::concat(["the bounds of an LTL operator can be at most ", LONGEST_LTL_BOUND]), []);
      [low, high]
    ),
  )
);

/// The flat conditions in a formula.
export atoms := proc(whole)(list::reverse(with_atoms([], whole)));

with_atoms := rs(found, e, other)(
  with_atoms(found, atom(e)) = [e, ..found],
  with_atoms(found, other)   = list::fold(term::args(other), found, with_atoms),
);
