// Turns the syntax of an expression, in a scope, into a typed flat expression (types.apl, evaluate.apl).
//
// The context is `names(entities, constants, notes, dialect)`, with the two tables of instances.apl. `notes` is a table
// with the keys `meaning(full name)`, for a definition or parameter already resolved; `input(name)`, for each input;
// `written(e)`, for the spans of a flat expression that a later message may blame; and `wordy(scope, syntax)`.
strict;
marks node, names, instance, parameter, definition, declared, known, resolving, modern, meaning, input, written;
marks wordy;
marks boolean, integer, symbolic, words, set_of, array_of, row, var, next, apply, cases, element;
import "errors.apl"::{reject, reject_at, quoted, did_you_mean};
import "expressions.apl"::{span_of};
import "instances.apl"::{literal_name, MOST_STATEMENTS, SELECTOR};
import "evaluate.apl"::{constant};
import "types.apl" as types;
import "dialect.apl" as dialects;

/// The typed expression for a piece of syntax.
export resolve := proc(context, scope, tree)(
  let node(form, parts, span) := tree;
  let names(_, _, _, dialect) := context;
  let each_of := proc(trees)(list::map(trees, proc(part)(resolve(context, scope, part))));
  case (form, parts) of (
    ("constant", [?value])  = (value, types::of_value(value)),
    ("name", [?text])       = look_up(context, scope ++ text, text, span),
    ("()", [?inside])       = resolve(context, scope, inside),
    (".", [_, node(_, [?text], _)]) = member(context, scope, tree, text),
    ("self", _)             = reject(span, "`self` is an instance, not a value", []),
    ("[]", [?whole, ?index]) = subscript(context, scope, tree, whole, index),
    ("case", _)             = choice(context, scope, list::map(parts, rs(arm)(node(_, arm, _) = arm)), span),
    ("?", [?guard, ?yes, ?no]) = choice(context, scope, [[guard, yes], [node("constant", [true], span), no]], span),
    ("next", [?inside])     = (let (e, type) := resolve(context, scope, inside); (later(context, e, span), type)),
    ("..", [?low, ?high])   = range(low, high, span),
    ("[..]", _)             = written_array(context, each_of(parts), parts, span),
    ("[,]", _)              = reject(span, "an array can be written out only as the whole of a `DEFINE`", []),
    form == "{}" | form == "union" -> _ = (
      let operands := dialects::reconcile(dialect, each_of(parts), span);
      case types::union(operands) of (none = refuse_operands("a set", operands, parts, []), ?typed = typed)
    ),
    string::upper(form) == form & string::lower(form) != form -> _ =
      reject(span, "the temporal operator " ++ quoted(form) ++ " cannot stand here",
        ["CTL belongs in `SPEC` and LTL in `LTLSPEC`, joined only by `!`, `&`, `|`, `xor`, `xnor`, `->` and `<->`"]),
    // The old dialect reads `!state = idle` as `!(state = idle)`.
    dialect != modern & ~is_word(context, scope, a) -> ("=", [node("!", [?a], _), ?b]) =
      resolve(context, scope, node("!", [node("=", [a, b], span)], span)),
    _ = (
      let operands := dialects::adapt(dialect, form, each_of(parts), span);
      case types::operation(form, operands, span) of (
        (?e, ?type) = (if set::has(BLAMED, form) then note_place(context, e, span); (e, type)),
        none = refuse_operands(quoted(form), operands, parts, types::advice(form, list::map(operands, type_of))),
      )
    ),
  )
);

// The answer is kept, since the operand is resolved again and may hold the same question.
is_word := proc(context, scope, tree)(
  let names(_, _, notes, _) := context;
  if ~table::has(notes, wordy(scope, tree)) then
    table::put(notes, wordy(scope, tree), resolve(context, scope, tree) is (_, words(_, _)));
  table::get_or(notes, wordy(scope, tree), false)
);

BLAMED := #{"/", "mod", "<<", ">>", "->"};

type_of := rs(type)(type_of((_, type)) = type);

/// Records that a flat expression was written at a span.
export note_place := proc(context, e, span)(
  let names(_, _, notes, _) := context;
  table::put(notes, written(e), [span, ..table::get_or(notes, written(e), [])])
);

/// Where a flat expression was written, by preference inside the span `around`, which is also the last resort.
export place_of := proc(context, e, around)(
  let names(_, _, notes, _) := context;
  let (spans, (first, last)) := (list::reverse(table::get_or(notes, written(e), [])), around);
  case list::filter(spans, rs(start, stop)((start, stop) = first <= start & stop <= last)) ++ spans of (
    [?span, .._] = span,
    []           = around,
  )
);

refuse_operands := proc(what, operands, trees, hints)(
  let described := list::map(operands, proc(typed)(types::describe(type_of(typed))));
  reject_at(list::zip(list::map(trees, span_of), described),
    what ++ " cannot take " ++ string::join(list::unique(described), " and "), hints)
);

/// The flat expression for a piece of syntax that must be a boolean.
export condition := proc(context, scope, tree)(
  let names(_, _, _, dialect) := context;
  let (e, type) := dialects::to_boolean(dialect, resolve(context, scope, tree), span_of(tree));
  if type != boolean then reject(span_of(tree), "expected a boolean, found " ++ types::describe(type), []);
  e
);

// What a full name stands for. `text` is its last part, which may be a symbolic constant instead.
look_up := proc(context, name, text, span)(
  let names(entities, constants, notes, _) := context;
  let (entity, place) := table::get_or(entities, name, (none, ()));
  if table::get(constants, text) is some(?other) then
    if entity == none | entity is instance(_) then return (text, symbolic)
    else reject_at([(span, ""), (place, "declared here"), (other, "and a symbolic constant here")],
      quoted(text) ++ " is ambiguous", ["rename one of the two"]);
  let expand := proc(body, scope)(
    case table::get_or(notes, meaning(name), none) of (
      resolving = reject_at([(span, ""), (place, "defined here")], quoted(name) ++ " is defined by itself", []),
      none = (
        table::put(notes, meaning(name), resolving);
        let typed := resolve(context, scope, body);
        table::put(notes, meaning(name), typed);
        typed
      ),
      ?typed = typed,
    )
  );
  case entity of (
    known(?typed)              = typed,
    definition(?body, ?scope)  = expand(body, scope),
    parameter(?actual, ?scope) = expand(actual, scope),
    declared       = reject(span, "a type cannot depend on the variable " ++ quoted(name), []),
    instance(true) = (name, symbolic),
    instance(_)    = reject(span, quoted(name) ++ " is an instance of a module, not a value", []),
    text == "main" & table::has(entities, SELECTOR) -> none = (text, symbolic),
    none           = refuse_unknown(context, name, text, span),
  )
);

refuse_unknown := proc(context, name, text, span)(
  let names(entities, constants, _, _) := context;
  let scope := string::slice(name, 0, string::length(name) - string::length(text));
  let neighbours := list::filter_map(table::keys(entities), proc(other)(
    if string::starts_with(other, scope)
    then some(string::slice(other, string::length(scope), string::length(other))) else none
  ));
  let hints :=
    if string::ends_with(text, "-") then ["`-` may be part of a name, so put a space before `->`"]
    else if string::contains(text, "--") then ["`-` may be part of a name, so put a space before a comment"]
    else if string::contains(text, "-") & list::contains(neighbours, list::get(string::split(text, "-"), 0)) then
      ["`-` may be part of a name, so put spaces around it to subtract"]
    else if text == "running" then ["only an instance declared with `process` has `running`"]
    else did_you_mean(text, neighbours ++ table::keys(constants) ++ ["TRUE", "FALSE"]);
  reject(span, quoted(name) ++ " is not declared", hints)
);

member := proc(context, scope, tree, text)(
  let names(entities, constants, _, _) := context;
  let span := span_of(tree);
  case literal_name(entities, scope, tree) of (
    table::has(entities, name) -> some(?name) = look_up(context, name, text, span),
    literal_name(table::new(), "", tree) is some(?whole) & table::has(constants, whole) -> _ = (whole, symbolic),
    some(?name) = refuse_unknown(context, name, text, span),
    none        = reject(span, "only an instance of a module can come before `.`", []),
  )
);

subscript := proc(context, scope, tree, whole, index)(
  let names(entities, _, _, dialect) := context;
  let span := span_of(tree);
  if literal_name(entities, scope, tree) is some(?name) & table::has(entities, name) then
    return look_up(context, name, "", span);
  let (e, type) := resolve(context, scope, whole);
  if ~(type is array_of(_, _, _)) then reject(span_of(whole), "expected an array, found " ++ types::describe(type), []);
  let (row(elements), array_of(low, high, inner)) := (e, type);
  let place := case dialects::to_integer(dialect, resolve(context, scope, index)) of (
    (?number, integer)     = number,
    (?bits, words(_, _))   = apply("toint", [bits]),
    (_, ?other)            = reject(span_of(index), "an index cannot be " ++ types::describe(other), []),
  );
  let fixed := constant(place);
  if is_int(fixed) & low <= fixed & fixed <= high then (list::get(elements, fixed - low), inner)
  else (types::across(inner, elements, proc(column)(noted(context, element(place, low, column), span))), inner)
);

noted := proc(context, e, span)(note_place(context, e, span); e);

// Typed expressions brought to one type, as `(expressions, type)`.
alike := proc(context, operands, trees, what)(
  let names(_, _, _, dialect) := context;
  let [first_tree, .._] := trees;
  let adapted := dialects::reconcile(dialect, operands, span_of(first_tree));
  let [first, .._] := adapted;
  let common := type_of(first);
  for (typed, tree) in list::zip(adapted, trees) do (
    common := types::join(common, type_of(typed));
    if common == none then refuse_operands(what, [first, typed], [first_tree, tree], [])
  );
  (list::map(adapted, rs(e)((e, _) = e)), common)
);

choice := proc(context, scope, arms, span)(
  let guards := list::map(arms, rs(guard)([guard, _] = condition(context, scope, guard)));
  let trees := list::map(arms, list::last);
  let operands := list::map(trees, proc(tree)(resolve(context, scope, tree)));
  let (results, type) := alike(context, operands, trees, "the results of a `case`");
  let names(_, _, _, dialect) := context;
  let chosen := proc(column)(cases(dialects::with_default(dialect, list::zip(guards, column), type)));
  (types::across(type, results, proc(column)(noted(context, chosen(column), span))), type)
);

written_array := proc(context, operands, trees, span)(
  let (elements, type) := alike(context, operands, trees, "an array");
  let whole := array_of(0, list::length(elements) - 1, type);
  if element_count(whole) > MOST_STATEMENTS then reject(span, "this array has over a million elements", []);
  (row(elements), whole)
);

element_count := rs(low, high, inner)(array_of(low, high, inner) = (high - low + 1) * element_count(inner), _ = 1);

range := proc(first, last, span)(
  let bound := rs(number, other)(
    is_int(number) -> node("constant", [number], _)                 = number,
    is_int(number) -> node("-", [node("constant", [number], _)], _) = -number,
    other = reject(span_of(other), "outside a type, the ends of a range must be written as numbers", []),
  );
  let (low, high) := (bound(first), bound(last));
  if low > high then reject(span, "this range is empty", []);
  (low..high, set_of(integer))
);

// An expression in the next state.
later := proc(context, whole, span)(
  let names(_, _, notes, _) := context;
  let seen := table::new();
  let shift := proc(e)(
    case e of (
      table::has(notes, input(name)) -> var(?name) =
        reject(span, "`next` cannot be applied to the input " ++ quoted(name), ["an input belongs to a step"]),
      var(?name) = next(name),
      next(_)    = reject(span, "`next` cannot be applied to something that already holds a `next`", []),
      table::get(seen, e) is some(?shifted) -> _ = shifted,
      _ = (let shifted := term::map_args(e, shift); table::put(seen, e, shifted); shifted),
    )
  );
  shift(whole)
);
