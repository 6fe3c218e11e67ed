// Turns the syntax of a specification into a formula of kripke/logic.apl, whose atoms are `atom(flat condition)`.
// An atom is as large as it can be: it reaches up to the nearest temporal operator.
strict;
marks node, atom;
import "errors.apl"::{reject};
import "resolve.apl"::{condition, note_place};
import "types.apl"::{connect, CONNECTIVES};

CTL := #{"EX", "AX", "EF", "AF", "EG", "AG", "EU", "AU", "EBF", "ABF", "EBG", "ABG", "EBU", "ABU"};
LTL := #{"X", "F", "G", "U", "V", "Y", "Z", "O", "H", "S", "T"};

// Each step of a bounded LTL operator costs a variable.
LONGEST_LTL_BOUND := 1000;

/// The formula for a specification of a kind: "CTL", "LTL", "PSL", "INVAR", or "COMPUTE", which gives `MIN(p, q)` or
/// `MAX(p, q)`.
export formula := proc(context, scope, kind, tree)(
  let operators := if kind == "INVAR" then #{} else if kind == "LTL" | kind == "PSL" then LTL else CTL;
  let convert := proc(part)(
    let node(form, parts, span) := part;
    case (form, parts) of (
      ("()", [?inside]) = convert(inside),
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
export atoms := rs(e, other)(
  atoms(atom(e)) = [e],
  atoms(other)   = list::flat_map(term::args(other), atoms),
);
