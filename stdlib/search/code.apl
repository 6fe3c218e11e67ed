// The code of rules and of the user's functions, as terms. Constructs have heads such as `%if`, and locals are `?x`.
strict;
marks rule, remembered, modulo;
import "../completion/terms.apl"::{parts};

/// Whether an entry of a system is a rule, and not a `modulo(..)`.
export is_rule := proc(entry)(entry is rule(_, _, _, _));

/// Like `rules::list`, but the code goes on reading a top-level name that may change.
export entries := proc(R)(
  case native::rules::source(R) of (
    term::head(code) == `%rs` -> some(?code) = list::map(list::drop(term::args(code), 1), proc(entry)(
      term::build(if term::head(entry) == `%rule` then rule else modulo, term::args(entry))
    )),
    _ = rules::list(R),
  )
);

/// The function that `native::rules::source` gave this code for.
export compiled := proc(code)(helper([rule(1, true, (), code)])(()));

/// A system that is no part of the user's theory, and so of no trace.
export helper := proc(listed)(native::observe::internal(rules::make(listed)));

/// Whether this is a construct, such as a call or an `if`.
export is_construct := proc(e)(
  term::kind(e) == 'application & term::head(e) != `%` & string::starts_with(term::name(term::head(e)), "%")
);

/// `some(value)` for code that is a function, a quotation without splices, or a top-level name.
export constant := proc(e)(
  if term::kind(e) == 'function then some(e)
  else if e is `%quote`(?value) then some(value)
  else if e is `%call`($(native::rules::global), ?number) & is_int(number) then some(native::rules::global(number))
  else none
);

// Where the constructs have patterns, names and quoted text.
NOT_RUN := {
  `is`: [1], `%let`: [0], `%for`: [0], `%assign`: [0], `%rule`: [0, 2], `%modulo`: [0, 1, 2, 3, 4], `%proc`: [0, 1],
  `%rs`: [0], `%template`: [0],
};

/// Code with `change` applied to each of its direct parts that is run.
export map_run := proc(e, change)(
  case map::get(NOT_RUN, term::head(e)) of (
    none = term::map_args(e, change),
    some(?kept) = term::build(term::head(e), list::map(list::enumerate(term::args(e)), rs(i, part)(
      (i, part) = if list::contains(kept, i) then part else change(part),
    ))),
  )
);

/// The distinct subterms of code, and of the values and the user's functions that it leads to.
export reach := proc(code)(
  let found := table::new();
  let visit := proc(e)(
    if ~table::insert(found, e, ()) then return ();
    if term::kind(e) == 'function then (
      if native::rules::data(e) is remembered(?inner, _) then visit(inner)
      else if native::rules::source(e) is some(?source) then visit(source)
    )
    else if constant(e) is some(?value) then visit(value)
    else for part in parts(e) do visit(part)
  );
  visit(code);
  table::keys(found)
);

/// What an operator joins in a term, however it is nested.
export operands := proc(operator, t)(
  let gather := proc(u, rest)(
    if joins(operator, u) then gather(term::arg(u, 0), gather(term::arg(u, 1), rest)) else [u, ..rest]
  );
  gather(t, [])
);

/// Whether a term applies this binary operator.
export joins := proc(operator, t)(native::core::width(t) == 2 & term::head(t) == operator);

/// The laws that a list of `modulo(..)` terms gives to the operator at the root of `t`.
export laws_at := proc(t, laws)(
  if native::core::width(t) != 2 then []
  else list::flat_map(laws, proc(law)(if term::args(law) is [$(term::head(t)), ..?named] then named else []))
);

/// Whether a pattern matches any term.
export is_free := proc(pattern)(is_var(pattern) | pattern == '_);
