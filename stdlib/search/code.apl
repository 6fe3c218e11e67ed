// The code of rules and of the user's functions, as terms. Constructs have heads such as `%if`, and locals are `?x`.
strict;
marks remembered, modulo;
import "../completion/terms.apl"::{parts};
import "../rules/rule.apl"::{Law, Property, Rule};

/// Like `rules::list`, but the code goes on reading a top-level name that may change.
export entries := proc(R: Function): List[Rule | Law] (
  case native::rules::source(R) of (
    term::head(code) == `%rs` -> some(?code) = [
      term::build(if term::head(entry) == `%rule` then 'rule else modulo, term::args(entry))
      for entry in list::drop(term::args(code), 1)
    ],
    _ = rules::list(R),
  )
);

/// The function that `native::rules::source` gave this code for.
export compiled := proc(code): Function (helper([rule(1, true, (), code)])(()));

/// A system that is no part of the user's theory, and so of no trace.
export helper := proc(listed: List[Rule | Law]): Function (native::observe::internal(rules::make(listed)));

/// Whether this is a construct, such as a call or an `if`.
export is_construct := proc(e): Bool (
  term::kind(e) == 'application & term::head(e) != `%` & string::starts_with(term::name(term::head(e)), "%")
);

/// `some(value)` for code that is a function, a quotation without splices, or a top-level name.
export constant := proc(e): Option[Any] (
  if e is Function then some(e)
  else if e is `%quote`(?value) then some(value)
  else if e is `%call`($(native::rules::global), ?number) & is_int(number) then some(native::rules::global(number))
  else none
);

// Where the constructs have patterns, names and quoted text.
NOT_RUN := {
  `is`: [1], `%let`: [0], `%for`: [0], `%assign`: [0], `%rule`: [0, 2], `%modulo`: [0, 1, 2, 3, 4], `%proc`: [0, 1],
  `%rs`: [0], `%template`: [0], `%field`: [1],
};

/// Code with `change` applied to each of its direct parts that is run.
export map_run := proc(e, change: (Any) -> Any)(
  case map::get(NOT_RUN, term::head(e)) of (
    none        = term::map_args(e, change),
    some(?kept) = term::build(term::head(e), [
      if list::contains(kept, i) then part else change(part) for (i, part) in list::enumerate(term::args(e))
    ]),
  )
);

/// The distinct subterms of code, and of the values and the user's functions that it leads to.
export reach := proc(code): List[Any] (
  let found := table::new();
  let visit := proc(e)(
    if ~table::insert(found, e, ()) then return ();
    if e is Function then (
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
export operands := proc(operator: Symbol, t): List[Any] (
  let gather := proc(u, rest)(
    if joins(operator, u) then gather(term::arg(u, 0), gather(term::arg(u, 1), rest)) else [u, ..rest]
  );
  gather(t, [])
);

/// Whether a term applies this binary operator.
export joins := proc(operator, t): Bool (native::core::width(t) == 2 & term::head(t) == operator);

/// The properties that some laws give to the operator at the root of `t`.
export laws_at := proc(t, laws: List[Law]): List[Property] (
  if native::core::width(t) != 2 then []
  else [property for law in laws if term::args(law) is [$(term::head(t)), ..?named] for property in named]
);

/// Whether a pattern matches any term.
export is_free := proc(pattern): Bool (is_var(pattern) | pattern == '_);

/// A variable for the operands that a rule does not mention. No pattern can spell it, and no user is shown it.
export OTHERS := term::var("other operands");

/// Code for the map from the variables that a pattern and its condition bind to their values.
export bindings_code := proc(pattern, condition)(
  let tested := [more for test in operands(`&`, condition) if test is `is`(_, ?more)];
  let variables := [variable for variable in term::variables([pattern, ..tested]) if variable != OTHERS];
  let paired := proc(values)(map::from_list(list::zip(variables, values)));
  '($paired($variables))
);
