// Left sides that collapse to a sum. If `*` has a unit, `x * (a + b)` also stands for `a + b`, which is a subterm of
// `a + b + c`. The engine looks at the parts of a sum only for a left side that applies its operator, so such a rule
// needs companions that do.
strict;
import "../rules/rule.apl"::{Law, Property, Rule};
import "code.apl"::{OTHERS, is_free, laws_at};

collapses := proc(pattern, laws: List[Law]): Bool (
  list::any(laws_at(pattern, laws), proc(law)(law is idem | law is unit(_)))
);

// Whether an application of an operator with these laws may equal one operand, given the other.
may_vanish := proc(other, named: List[Property], laws: List[Law]): Bool (
  list::any(named, rs(u)(
    idem    = true,
    unit(u) = other == u | is_free(other) | collapses(other, laws),
    _       = false,
  ))
);

// The parts of a pattern that it may collapse to.
remnants := proc(pattern, laws: List[Law]): List[Any] (
  if ~collapses(pattern, laws) then return [];
  let [p, q] := term::args(pattern);
  list::flat_map([(p, q), (q, p)], rs(kept, other)(
    may_vanish(other, laws_at(pattern, laws), laws) -> (kept, other) = [kept, ..remnants(kept, laws)],
    _ = [],
  ))
);

/// A rule, followed by its companions under some laws.
export with_companions := proc(original: Rule, laws: List[Law]): List[Rule] (
  let rule(label, condition, l, r) := original;
  let (found, seen) := ([original], #{term::head(l)});
  for sum in remnants(l, laws) do (
    let (operator, named) := (term::head(sum), laws_at(sum, laws));
    if list::contains(named, assoc) & ~set::has(seen, operator) then (
      let beside := proc(join)(rule(label, condition, join(l), join(r)));
      found := found ++ [beside(proc(t)(term::build(operator, [t, OTHERS])))];
      if ~list::contains(named, comm) then found := found ++ [beside(proc(t)(term::build(operator, [OTHERS, t])))];
      seen := set::add(seen, operator)
    )
  );
  found
);
