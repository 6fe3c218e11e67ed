// The conditions of transitions and goals may use the symbols that the equations define, as in `size(x) < 3`.
strict;
marks rule;
import "../completion/terms.apl"::{root, subterms};

/// A function from a condition, as code, to one in which each application of such a symbol is normalised.
export seeing := proc(Equations)(
  let roots := set::from_list(list::filter_map(rules::list(Equations), rs(left)(
    rule(_, _, left, _) = some(root(left)),
    _                   = none,
  )));
  let is_defined := proc(t)(set::has(roots, root(t)));
  let normal := proc(t)(normalize(t, Equations));

  // The shapes of quoted code have heads with a percent sign. Those that bind variables are left as they are.
  let value := rs(e)(
    is_var(e) -> e = e,
    term::head(e) == `is` -> e = term::build(`is`, [value(term::arg(e, 0)), term::arg(e, 1)]),
    term::head(e) == `%quote` -> e = if list::any(subterms(term::arg(e, 0)), is_defined) then '($normal($e)) else e,
    term::head(e) == `%call` | term::head(e) == `%if` -> e = term::map_args(e, value),
    is_code(e) -> e = e,
    is_defined(e) -> e = '($normal($(term::map_args(e, value)))),
    e = term::map_args(e, value),
  );
  // Here `&` joins tests, even if the equations are about a soup that it joins.
  let test := rs(e)(
    e is (_ & _) | e is (_ | _) | e is ~_ -> e = term::map_args(e, test),
    e == true | e == false -> e = e,
    e = value(e),
  );
  test
);

is_code := proc(e)(term::kind(e) == 'application & string::captures(term::name(term::head(e)), "^%.") != none);
