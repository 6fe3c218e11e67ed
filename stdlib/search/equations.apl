// Lets transitions and goals compute with the symbols that the equations define, as in `size(x) < 3`.
//
// Their code is changed so that it normalises each application of such a symbol before looking at it. What a right side
// only builds is left alone, since the whole result is normalised later.
strict;
marks rule;
import "../completion/terms.apl"::{root, subterms};

// Where the forms of quoted code have patterns and names, which are not run.
NOT_RUN := {`is`: [1], `%let`: [0], `%for`: [0], `%assign`: [0], `%rule`: [0, 2], `%proc`: [0, 1], `%rs`: [0]};

is_connective := proc(e)(e is (_ & _) | e is (_ | _) | e is ~_);

// The heads of constructs such as a call or an `if` are spelt with a percent sign and a word.
looks_at_operands := proc(e)(
  term::kind(e) == 'application & string::captures(term::name(term::head(e)), "^(%.+|==|!=|is)$") != none
);

/// `(condition, result)`: the functions that change the code of a condition, and that of a right side.
export seeing := proc(Equations)(
  let roots := set::from_list(list::filter_map(rules::list(Equations), rs(left)(
    rule(_, _, left, _) = some(root(left)),
    _                   = none,
  )));
  let is_defined := proc(t)(~is_var(t) & set::has(roots, root(t)));
  let normalised := proc(e)('($(proc(t)(normalize(t, Equations)))($e)));
  let binds := proc(e)(is_connective(e) & list::any(subterms(e), proc(part)(term::head(part) == `is`)));

  let value := rs(e)(
    term::head(e) == `%quote` | term::head(e) == `%template` -> e =
      if list::any(subterms(e), is_defined) then normalised(e) else e,
    map::get(NOT_RUN, term::head(e)) is some(?kept) -> e = term::build(term::head(e), list::map(
      list::enumerate(term::args(e)), rs(i, part)((i, part) = if list::contains(kept, i) then part else value(part)),
    )),
    is_defined(e) & ~binds(e) -> e = normalised(term::map_args(e, value)),
    e = term::map_args(e, value),
  );
  // Here `&` joins tests, even if the equations are about a soup that it joins.
  let condition := proc(e)(if is_connective(e) then term::map_args(e, condition) else value(e));
  let result := rs(e)(
    term::head(e) == `%quote` -> e = e,
    looks_at_operands(e) -> e      = value(e),
    e                              = term::map_args(e, result),
  );
  (condition, result)
);
