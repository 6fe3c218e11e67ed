// Expands `main` into its instances, and says what each full name, such as `a.b[1]`, stands for.
//
// A scope is the prefix of the full names of an instance: `""` for `main`, `"a.b."` for `a.b`. An entity is
//   instance(is_process)         parameter(actual syntax, the caller's scope)         definition(syntax, scope)
//   declared, for a variable or array whose type is not worked out yet; then known(typed expression).
strict;
marks node, instance, parameter, definition, declared, known, placed, expansion, var, apply, boolean, symbolic;
import "errors.apl"::{reject, reject_at, quoted, did_you_mean};
import "expressions.apl"::{span_of};

/// The input that says which process takes a step. Its values are the names of the processes.
export SELECTOR := "_process_selector_";

/// The flat condition that a process takes the step.
export running := proc(process)(apply("=", [var(SELECTOR), process]));

/// The most statements that a model may have when its instances are written out, and the most names.
export MOST_STATEMENTS := 1000000;

MOST_BYTES := 256 * 2^20;
DEEPEST_INSTANCE := 1000;

/// `(entities, constants, items, processes)`: a table from full names to `(entity, span)`; a table of the symbolic
/// constants; each item of each instance as `placed(item, scope, process)`, in the order of the text; and the names of
/// the processes, of which there are none or several. In the old dialect, to define a parameter is to define its
/// actual.
export expand := proc(tree, is_old)(
  let modules := table::new();
  for node(_, [node(_, [title], span), parameters, items], _) in tree do (
    if table::get(modules, title) is some((_, _, ?earlier)) then refuse_twice(title, span, earlier);
    table::put(modules, title, (parameters, items, span))
  );
  if ~table::has(modules, "main") then (
    let (_, _, span) := table::value_at(modules, 0);
    reject(span, "there is no module named `main`", ["a model starts from `MODULE main`"])
  );
  let (entities, constants, found, processes) := (table::new(), table::new(), array::from_list([]), table::new());
  let (parameters, items, span) := table::get_or(modules, "main", ());
  if parameters != [] then reject(span, "`main` cannot have parameters", []);
  written_out(modules, table::new(), "main");
  table::put(processes, "main", span);
  expand_items(expansion(modules, entities, constants, found, processes), items, "", "main", ["main"]);

  // A definition may reach into another instance through a parameter, so it waits until all of those are known.
  for placed(item, scope, _) in found do
    if item is node("DEFINE", [?target, ?body], _) then (
      let name := declared_name(entities, scope, target);
      let some(defined) := if is_old then through_parameters(entities, some(name), 0) else some(name);
      declare(entities, defined, definition(body, scope), span_of(target))
    );
  let names := if table::size(processes) > 1 then table::keys(processes) else [];
  if names != [] & table::get(constants, "running") is some(?place) then
    reject(place, "`running` is reserved in a model with processes", []);
  if names != [] then declare(entities, SELECTOR, known((var(SELECTOR), symbolic)), span);
  for process in names do
    declare(entities, (if process == "main" then "" else process ++ ".") ++ "running",
      known((running(process), boolean)), table::get_or(processes, process, ()));
  (entities, constants, array::to_list(found), names)
);

// The `(statements, bytes)` of a module with its instances written out. A few lines can stand for more than any memory
// holds, so this is counted first. What is undeclared or contains itself counts as nothing here.
written_out := proc(modules, sizes, title)(
  if ~table::insert(sizes, title, (0, 0)) | ~table::has(modules, title) then return table::get_or(sizes, title, ());
  let ((_, items, _), statements, bytes) := (table::get_or(modules, title, ()), 0, 0);
  for node(form, parts, (start, stop)) in items do (
    let (inner_statements, inner_bytes) := case (form, parts) of (
      ("ISA", [node(_, [?inner], _)])                               = written_out(modules, sizes, inner),
      ("VAR", [_, node("instance", [node(_, [?inner], _), .._], _)]) = written_out(modules, sizes, inner),
      _                                                             = (0, 0),
    );
    statements := statements + 1 + inner_statements;
    bytes := bytes + stop - start + inner_bytes;
    if statements > MOST_STATEMENTS | bytes > MOST_BYTES then
      reject((start, stop), "with its instances written out, the model has over a million statements or 256 MiB", [])
  );
  table::put(sizes, title, (statements, bytes));
  (statements, bytes)
);

refuse_twice := proc(name, span, earlier)(
  reject_at([(span, ""), (earlier, "first declared here")], quoted(name) ++ " is declared twice", [])
);

/// Enters a full name in the table of entities.
export declare := proc(entities, name, entity, span)(
  if ~table::insert(entities, name, (entity, span)) then (
    let (_, earlier) := table::get_or(entities, name, ());
    refuse_twice(name, span, earlier)
  )
);

expand_items := proc(state, items, scope, process, enclosing)(
  let expansion(_, entities, constants, found, processes) := state;
  for item in items do case item of (
    node("ISA", [?title], _) = enter(state, title, [], scope, scope, process, enclosing),
    node("CONSTANTS", ?paths, _) =
      for path in paths do table::insert(constants, declared_name(table::new(), "", path), span_of(path)),
    node("VAR", [?target, node("instance", [?title, ?is_process, ?actuals], _)], ?span) = (
      let name := declared_name(entities, scope, target);
      declare(entities, name, instance(is_process), span_of(target));
      if is_process then table::put(processes, name, span);
      enter(state, title, actuals, scope, name ++ ".", if is_process then name else process, enclosing)
    ),
    is_declaration(form) -> node(?form, [?target, ?type], _) = (
      declare(entities, declared_name(entities, scope, target), declared, span_of(target));
      gather_constants(constants, type);
      array::push(found, placed(item, scope, process))
    ),
    _ = array::push(found, placed(item, scope, process)),
  )
);

/// Whether an item of this form declares a variable.
export is_declaration := proc(form)(form == "VAR" | form == "IVAR" | form == "FROZENVAR");

gather_constants := proc(constants, type)(
  case type of (
    node("array", [_, _, ?inner], _) = gather_constants(constants, inner),
    node("{}", ?values, _) =
      for each in values do if each is node("name", [?text], ?span) then table::insert(constants, text, span),
    _ = (),
  )
);

enter := proc(state, reference, actuals, caller, scope, process, enclosing)(
  let expansion(modules, entities, _, _, _) := state;
  let node(_, [title], span) := reference;
  if ~table::has(modules, title) then
    reject(span, "there is no module or type named " ++ quoted(title),
      if list::contains(["integer", "real", "clock"], title)
      then ["unbounded types are an extension of nuXmv, which is not supported: use a range such as `0..255`"]
      else did_you_mean(title, ["boolean", ..table::keys(modules)]));
  if list::contains(enclosing, title) then reject(span, "the module " ++ quoted(title) ++ " contains itself", []);
  if list::length(enclosing) > DEEPEST_INSTANCE then
    reject(span, string::concat(["instances can be nested at most ", DEEPEST_INSTANCE, " deep"]), []);
  let (formals, items, place) := table::get_or(modules, title, ());
  if list::length(formals) != list::length(actuals) then
    reject_at(
      [(span, string::concat([list::length(actuals), " given"])),
        (place, string::concat([list::length(formals), " needed"]))],
      "wrong number of parameters for the module " ++ quoted(title), []);
  for (node(_, [formal], written), actual) in list::zip(formals, actuals) do
    declare(entities, scope ++ formal, parameter(actual, caller), written);
  expand_items(state, items, scope, process, [title, ..enclosing])
);

/// The full name that the left side of a declaration or definition introduces.
export declared_name := proc(entities, scope, path)(
  case literal_name(entities, scope, path) of (
    some(?name) = name,
    none        = reject(span_of(path), "only a name, with `.` and indices that are numbers, can be declared", []),
  )
);

/// `some(full name)` that a path spells, if it is a path and its indices are written as numbers. A parameter before a
/// `.` or `[` stands for its actual.
export literal_name := proc(entities, scope, path)(spell(entities, scope, path, 0));

/// Whether a path, through any parameters, names a `DEFINE`.
export is_definition := proc(entities, scope, path)(
  through_parameters(entities, literal_name(entities, scope, path), 0) is some(?name) &
    table::get(entities, name) is some((definition(_, _), _))
);

spell := proc(entities, scope, path, depth)(
  let extend := proc(whole, suffix)(
    case through_parameters(entities, spell(entities, scope, whole, depth), depth) of (
      some("")    = if string::starts_with(suffix, ".") then some(string::slice(suffix, 1, string::length(suffix)))
      else none,
      some(?name) = some(name ++ suffix),
      none        = none,
    )
  );
  case path of (
    node("name", [?text], _)  = some(scope ++ text),
    node("self", _, _)        = some(string::slice(scope, 0, math::max(0, string::length(scope) - 1))),
    node("()", [?inside], _)  = spell(entities, scope, inside, depth),
    node(".", [?whole, node(_, [?part], _)], _) = extend(whole, "." ++ part),
    is_int(index) -> node("[]", [?whole, node("constant", [?index], _)], _) =
      extend(whole, string::concat(["[", index, "]"])),
    is_int(index) -> node("[]", [?whole, node("-", [node("constant", [?index], _)], _)], _) =
      extend(whole, string::concat(["[", -index, "]"])),
    _ = none,
  )
);

// A parameter whose actual is not a name, such as a number, stands for itself, and so can be given members.
through_parameters := proc(entities, spelt, depth)(
  if spelt is some(?name) & table::get(entities, name) is some((parameter(?actual, ?caller), _)) then (
    if depth > table::size(entities) then reject(span_of(actual), "this parameter is defined by itself", []);
    case spell(entities, caller, actual, depth + 1) of (
      none    = spelt,
      ?passed = through_parameters(entities, passed, depth + 1),
    )
  )
  else spelt
);
