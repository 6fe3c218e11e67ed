// Where an expression of a specification is read, and how a mistake there is raised.
strict;
import parse::{Span};
import "../table/cache.apl"::{cached};
import "reader.apl"::{Binder, Declaration, Written};
import "checked.apl"::{Checked};

/// What is raised: a place, or `none` if it is not known, a message, and hints.
export sort Mistake = mistake(Span | none, String, List[String]);

/// The kinds of names. Each has its own.
export sort Key = value_name(Symbol) | type_name(Symbol) | agent_name(Symbol) | protocol_name(Symbol) | title(Symbol);

/// What a name is declared as. A constant of an enumeration, or the name of a record, is `enumerated` with its fields.
export sort Meaning = Declaration | enumerated(List[Binder]);

export sort Scope = {
  declared: Map[Key, Meaning],
  locals: Map[Symbol, Checked],
  place: Span | none,
  // The declarations being expanded, the depth of quantifiers, and that of `old` and the temporal operators.
  active: Set[Key], depth: Int, moment: Int,
  // Whether `old` may be used, and the temporal operators; and whether the types of the locals are known.
  is_step: Bool, is_temporal: Bool, is_typed: Bool,
  // Whether this is outside the specification, as in a chart, where a number may name a symmetric value.
  is_outside: Bool,
  // What has been worked out.
  known: Table[Any, Any],
};

/// A scope that declares nothing.
export empty := proc(): Scope (Scope{
  declared: {}, locals: {}, place: none, active: #{}, depth: 0, moment: 0, is_step: false, is_temporal: false,
  is_typed: true, is_outside: false, known: table::new(),
});

/// The scope, moved to the place of a term if it has one.
export at := proc(scope: Scope, t: Written): Scope (if t is _ @ ?place then Scope{..scope, place} else scope);

/// Raises a mistake at the scope's place.
export complain := proc(scope: Scope, message: String, hints: List[String])(
  raise(mistake(scope#place, message, hints))
);

/// Notes a warning about the specification.
export warn := proc(scope: Scope, message: String)(
  table::put(scope#known, 'warnings, list::unique(warnings(scope) ++ [message]))
);

/// The warnings so far.
export warnings := proc(scope: Scope): List[String] (table::get_or(scope#known, 'warnings, []));

/// A name between backticks.
export quoted := proc(name: Symbol): String ("`\(term::name(name))`");

/// Raises the mistake that there is no such name, with the likeliest of the known ones.
export unknown := proc(scope: Scope, what: String, name: Symbol, known: List[Symbol])(
  let meant := parse::suggest(term::name(name), list::map(known, term::name));
  complain(scope, "unknown \(what) \(quoted(name))", if meant is some(?other) then ["did you mean `\(other)`?"] else [])
);

/// The names of one kind, which is a constructor of `Key`.
export names := proc(scope: Scope, kind: Symbol): List[Symbol] (
  [name for (key, _) in scope#declared if key is ?head(?name) & head == kind]
);

/// The scope of a declaration's body. It has no locals, and may not use the declaration again.
export inside := proc(scope: Scope, key: Key): Scope (
  if set::has(scope#active, key) then complain(scope, "\(quoted(key#(0))) is defined in terms of itself", []);
  Scope{..scope, locals: {}, active: set::add(scope#active, key)}
);

/// `compute()`, which is called only the first time that a specification needs it.
export remembered := proc(scope: Scope, key, compute: () -> T): T (cached(scope#known, key, compute));
