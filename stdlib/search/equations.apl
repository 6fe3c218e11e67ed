// Lets transitions, goals and the functions that they call compute with the symbols that the equations define, as in
// `size(x) < 3`.
//
// Their code is changed so that it normalises each application of such a symbol before looking at it. What a right side
// only builds is left alone, since the whole result is normalised later. A function is compiled again, with the change,
// when it is first called; one that leads to no such symbol stays as it is.
strict;
marks rule, remembered;
import "../completion/terms.apl"::{root, subterms};
import "code.apl"::{compiled, constant, is_construct, laws_at, map_run, reach};

/// What the functions below need to know: the laws, the rules of the equations, and a function that normalises.
export view := proc(laws, equations, normal)(
  let defined := left_roots(equations);
  // A function's own lists and tuples are no part of a state.
  let named := set::from_list(list::filter(set::to_list(defined), proc(key)(
    key != root([()]) & term::arg(key, 0) != term::head(((), ()))
  )));
  {'laws: laws, 'defined: defined, 'named: named, 'normal: normal, 'informed: table::new()}
);

left_roots := proc(listed)(
  set::from_list(list::filter_map(listed, proc(e)(if term::arity(e) == 4 then some(root(term::arg(e, 2))) else none)))
);

/// A transition that sees the equations.
export transition := rs(seen, label, c, l, r)(
  transition(seen, rule(label, c, l, r)) = rule(label, condition(seen, c), l, result(seen, r)),
);

/// An equation whose functions see the equations. Its own code does already.
export equation := rs(seen, label, c, l, r)(
  equation(seen, rule(label, c, l, r)) = rule(label, calls(seen, c), l, calls(seen, r)),
);

calls := proc(seen, e)(
  case constant(e) of (
    some(?held) = if leads_to_equations(seen, held) then '($(proc(t)(informed(seen, t)))($e)) else e,
    none        = map_run(e, proc(part)(calls(seen, part))),
  )
);

/// The code of a condition. Here `&` joins tests, even if the equations are about a soup that it joins.
export condition := proc(seen, e)(
  if is_connective(e) then term::map_args(e, proc(part)(condition(seen, part)))
  else value(seen, map::at(seen, 'defined), e)
);

result := proc(seen, e)(
  if e is `%quote`(_) then e
  else if is_construct(e) | is_equality(e) | e is `is`(_, _) then value(seen, map::at(seen, 'defined), e)
  else term::map_args(e, proc(part)(result(seen, part)))
);

// Code that normalises each application of one of the `roots`.
value := proc(seen, roots, e)(
  let normalised := proc(code)('($(map::at(seen, 'normal))($code)));
  let if_defined := proc(t)(
    if list::any(subterms(t), proc(part)(applies(roots, part))) then normalised(calls(seen, e)) else calls(seen, e)
  );
  if constant(e) is some(?held) then return if_defined(held);
  if e is `%template`(?template) then return if_defined(template);
  // A system has its own meaning for the symbols that it rewrites.
  let inner := if term::head(e) == `%rs` then set::difference(roots, left_roots(term::args(e))) else roots;
  let changed := map_run(e, proc(part)(value(seen, inner, part)));
  if compares_sums(seen, e) then term::map_args(changed, normalised)
  else if applies(roots, e) & ~binds(e) then normalised(changed)
  else changed
);

applies := proc(roots, e)(~is_var(e) & set::has(roots, root(e)));

is_connective := proc(e)(e is (_ & _) | e is (_ | _) | e is ~_);

is_equality := proc(e)(e is (_ == _) | e is (_ != _));

binds := proc(e)(is_connective(e) & list::any(subterms(e), proc(part)(part is `is`(_, _))));

// Whether this is `==` or `!=` of terms that the laws could rearrange.
compares_sums := proc(seen, e)(
  is_equality(e) & list::any(reach(e), proc(part)(laws_at(part, map::at(seen, 'laws)) != []))
);

leads_to_equations := proc(seen, t)(
  let functions := list::filter(subterms(t), proc(part)(term::kind(part) == 'function));
  list::any(reach(functions), proc(e)(applies(map::at(seen, 'named), e) | compares_sums(seen, e)))
);

/// A value with each of the user's functions in it replaced by one that sees the equations.
export informed := proc(seen, t)(
  if table::get(map::at(seen, 'informed), t) is some(?known) then return known;
  let changed :=
    if term::kind(t) != 'function then term::map_args(t, proc(part)(informed(seen, part)))
    else if ~leads_to_equations(seen, t) then t
    else if native::rules::data(t) is remembered(?inner, _) then rules::memo(informed(seen, inner))
    else (
      let some(source) := native::rules::source(t);
      let code := value(seen, map::at(seen, 'named), source);
      if code == source then t else compiled(code)
    );
  table::put(map::at(seen, 'informed), t, changed);
  changed
);
