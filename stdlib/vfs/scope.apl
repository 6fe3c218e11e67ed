// Where an expression of a specification is read, and how a mistake there is raised: as
// `mistake(span, message, hints)`, where the span is `none` if it is not known.
//
// A scope is a map from `Value(name)`, `Type(name)` and `Actor(name)` to their declarations, and from
//   Locals   to a map from names to expressions          Place    to the span being read
//   Active   to the set of declarations being expanded   Forall   to the depth of quantifiers
//   Known    to a table of what has been worked out
// It has the key `InPost` in a postcondition, and `Untyped` where the types of parameters are unknown.
strict;
marks Locals, Place, Active, Known, mistake;
import "../table/cache.apl"::{cached};

/// A scope that declares nothing.
export empty := proc()({Locals: {}, Active: #{}, Known: table::new()});

/// The scope, moved to the place of a term if it has one.
export at := rs(scope, span)(at(scope, _ @ span) = map::put(scope, Place, span), at(scope, _) = scope);

/// Raises a mistake at the scope's place.
export complain := proc(scope, parts, hints)(
  raise(mistake(map::get_or(scope, Place, none), string::concat(parts), hints))
);

/// A name between backticks.
export quoted := proc(name)("`" ++ term::name(name) ++ "`");

/// Raises the mistake that there is no such name, with the likeliest of the known ones.
export unknown := proc(scope, what, name, known)(
  let hints := case parse::suggest(term::name(name), list::map(known, term::name)) of (
    some(?meant) = ["did you mean `" ++ meant ++ "`?"],
    none         = [],
  );
  complain(scope, ["unknown ", what, " ", quoted(name)], hints)
);

/// The names that are declared as a `Value`, a `Type` or an `Actor`.
export names := proc(scope, kind)(list::filter_map(map::keys(scope), rs(head, name)(
  head == kind -> head(name) = some(name),
  _                          = none,
)));

/// The scope of a declaration's body. It has no locals, and may not use the declaration again.
export inside := proc(scope, key)(
  let active := map::at(scope, Active);
  if set::has(active, key) then complain(scope, [quoted(term::arg(key, 0)), " is defined in terms of itself"], []);
  map::put(map::put(scope, Locals, {}), Active, set::add(active, key))
);

/// `compute()`, which is called only the first time that a specification needs it.
export remembered := proc(scope, key, compute)(cached(map::at(scope, Known), key, compute));
