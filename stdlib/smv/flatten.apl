// Turns a text into one flat model, and refuses it if a name, a type or an assignment is wrong.
//
// A flat model is a map with these keys. An origin is `origin(scope, item)`, with the item's syntax (reader.apl).
//   'variables    [variable(name, kind, domain)], where kind is "VAR", "IVAR" or "FROZENVAR" (domains.apl)
//   'assignments  [assignment(time, name, flat value, process, origin)], where time is "init", "next" or "always"
//   'constraints  [constraint(kind, flat condition, origin)]: "INIT", "INVAR", "TRANS", "FAIRNESS", and "COMPASSION"
//                 with a list of two conditions
//   'specs        [spec(kind, formula, label or none, origin)] (formulas.apl)
//   'laws         [(time, flat condition)]: all that the assignments and the first three constraints say (laws.apl)
//   'is_solvable  whether the assignments are sure to have a solution together
//   'is_total     whether the laws are sure to leave every state a successor
//   'processes    their names, or []
//   'context      for resolve.apl, to read more expressions        'tracker   for dependencies.apl
//   'dialect      `modern`, or `old(span of a 0 or 1 that is a boolean)`
//   'tree         its modules (reader.apl)
strict;
marks node, placed, names, known, instance, input, modern, old, origin;
marks variable, assignment, constraint, spec, var, next, row, array_of, words, boolean, integer;
import "errors.apl"::{reject, reject_at, quoted};
import "tokens.apl" as tokens;
import "reader.apl"::{read};
import "expressions.apl"::{span_of, WIDEST_WORD};
import "instances.apl"::{expand, declare, declared_name, literal_name, is_declaration, is_definition};
import "instances.apl"::{MOST_STATEMENTS, SELECTOR};
import "resolve.apl"::{resolve, condition};
import "formulas.apl"::{formula, atoms};
import "dependencies.apl"::{track, reads};
import "laws.apl"::{with_laws};
import "dialect.apl" as dialects;
import "domains.apl" as domains;
import "types.apl" as types;

// The BDD kernel has room for twice as many variables, and some to spare.
MOST_BITS := 30000;

/// The flat model of a text, in whichever dialect it is written.
export flatten := proc(text)(
  try (let tree := read(tokens::cursor(text)); map::merge(flatten_as(modern, tree), {'dialect: modern, 'tree: tree}))
  catch (?problem = (
    let evidence := array::from_list([]);
    let insist := proc()(if array::size(evidence) == 0 then raise(problem));
    let tree := try read(tokens::old_cursor(text)) catch (_ = raise(problem));
    let flat := try flatten_as(old(evidence), dialects::regroup(tree)) catch (?other = (insist(); raise(other)));
    insist();
    map::merge(flat, {'dialect: old(list::get(list::sort(array::to_list(evidence)), 0)), 'tree: tree})
  ))
);

flatten_as := proc(dialect, tree)(
  let (entities, constants, items, processes) := expand(tree, dialect != modern);
  let notes := table::new();
  let context := names(entities, constants, notes, dialect);
  let declared := array::from_list(if processes == [] then [] else [variable(SELECTOR, "IVAR", processes)]);
  let bits := if processes == [] then 0 else domains::bit_count(processes);
  for placed(node(form, parts, _), scope, _) in items do
    if is_declaration(form) then bits := declare_variable(context, declared, bits, form, scope, parts);
  let variables := array::to_list(declared);
  for variable(name, kind, _) in variables do if kind == "IVAR" then table::put(notes, input(name), ());

  let tracker := track(variables);
  let statements := list::flat_map(items, proc(each)(statements_of(context, tracker, each)));
  let those := proc(head)(list::filter(statements, proc(each)(term::head(each) == head)));
  refuse_repeated_labels(those(spec));
  with_laws({
    'variables: variables, 'assignments: those(assignment), 'constraints: those(constraint), 'specs: those(spec),
    'processes: processes, 'context: context, 'tracker: tracker,
  })
);

// It gives the number of bits declared, of which `bits` were before.
declare_variable := proc(context, declared, bits, kind, scope, parts)(
  let names(entities, constants, _, _) := context;
  let [target, type] := parts;
  let (whole, span) := (declared_name(entities, scope, target), span_of(target));
  if table::get(constants, whole) is some(?other) then
    reject_at([(span, ""), (other, "a symbolic constant here")], quoted(whole) ++ " is declared twice", []);
  let build := proc(name, shape)(
    case shape of (
      array_of(?low, ?high, ?inner) = (
        let elements := list::map(list::range(low, high), proc(index)(
          let part := string::concat([name, "[", index, "]"]);
          let (e, part_type) := build(part, inner);
          declare(entities, part, known((e, part_type)), span);
          e
        ));
        (row(elements), type_of_shape(shape))
      ),
      // NuSMV makes a constant of a variable that has one value.
      domains::size(shape) == 1 -> _ = (domains::decode(shape, 0), types::of_domain(shape)),
      _ = (array::push(declared, variable(name, kind, shape)); (var(name), types::of_domain(shape))),
    )
  );
  let shape := shape_of(context, scope, type);
  let total := bits + sum_over(shape, domains::bit_count);
  if total > MOST_BITS then
    reject(span, string::concat(["the variables of a model can have at most ", MOST_BITS, " bits in all"]), []);
  if table::size(entities) + sum_over(shape, proc(_)(1)) > MOST_STATEMENTS then
    reject(span, "the model has over a million names", []);
  table::put(entities, whole, (known(build(whole, shape)), span));
  total
);

type_of_shape := rs(low, high, inner, domain)(
  type_of_shape(array_of(low, high, inner)) = array_of(low, high, type_of_shape(inner)),
  type_of_shape(domain)                     = types::of_domain(domain),
);

// The sum of `measure(domain)` over the elements of a shape.
sum_over := rs(low, high, inner, domain, measure)(
  sum_over(array_of(low, high, inner), measure) = (high - low + 1) * sum_over(inner, measure),
  sum_over(domain, measure)                     = measure(domain),
);

// The domain that a type gives, or `array_of(low, high, shape)`.
shape_of := proc(context, scope, type)(
  let node(form, parts, span) := type;
  let number := proc(tree, low, high, what)(
    let (e, given) := resolve(context, scope, tree);
    if given != integer then reject(span_of(tree), what ++ " must be an integer, not " ++ types::describe(given), []);
    types::integer_constant(e, low, high, what, span_of(tree))
  );
  let range := proc(first, last)(
    let [low, high] := list::map([first, last], proc(tree)(number(tree, -(2 ^ 31), 2 ^ 31, "the end of a range")));
    if low > high then reject(span, string::concat(["the range ", low, "..", high, " is empty"]), []);
    low..high
  );
  case (form, parts) of (
    ("boolean", _)                = domains::BOOLEANS,
    ("word", [?signed, ?width])   = words(signed, number(width, 1, WIDEST_WORD, "the width of a word")),
    ("..", [?first, ?last])       = range(first, last),
    ("array", [?first, ?last, ?inner]) =
      case range(first, last) of (?low..?high = array_of(low, high, shape_of(context, scope, inner))),
    ("{}", _) = (
      let values := table::new();
      for node(_, [value], place) in parts do
        if ~table::insert(values, value, ()) then reject(place, quoted(value) ++ " is listed twice", []);
      table::keys(values)
    ),
  )
);

statements_of := proc(context, tracker, placement)(
  let placed(item, scope, process) := placement;
  let (node(form, parts, span), source) := (item, origin(scope, item));
  let allow := proc(e, place, may_step, may_input)(restrict(context, tracker, e, place, may_step, may_input, span));
  case (form, parts) of (
    is_declaration(form) -> _ = [],
    ("DEFINE", [?target, _]) = (resolve(context, scope, target); []),
    ("SPEC", [?kind, ?label, ?tree, ?inside]) = (
      let home := case inside of (some(?path) = instance_scope(context, scope, path), none = scope);
      let property := formula(context, home, kind, tree);
      if kind == "CTL" | kind == "COMPUTE" then allow(atoms(property), "a CTL formula", false, false);
      let title := case label of (some(?path) = declared_name(table::new(), scope, path), none = none);
      [spec(kind, property, title, origin(home, item))]
    ),
    form == "init" | form == "next" | form == "always" -> (_, [?target, ?value]) =
      list::map(assigned(context, scope, target, value), rs(name, e)((name, e) = (
        if form != "next" then allow(e, "this kind of assignment", false, false);
        assignment(form, name, e, process, source)
      ))),
    _ = (
      let conditions := list::map(parts, proc(tree)(condition(context, scope, tree)));
      allow(conditions, quoted(form), form == "TRANS", form != "INIT" & form != "INVAR");
      [constraint(form, if conditions is [?only] then only else conditions, source)]
    ),
  )
);

/// Refuses a flat expression that reads the next state or an input where it may not. `place` names where it stands.
export restrict := proc(context, tracker, e, place, may_step, may_input, span)(
  let names(_, _, notes, _) := context;
  if may_step & may_input then return ();
  for leaf in reads(tracker, e) do case leaf of (
    ~may_step -> next(?name) =
      reject(span, place ++ " cannot read " ++ quoted("next(" ++ name ++ ")"),
        ["it speaks of one state, not of a step"]),
    ~may_input & table::has(notes, input(name)) -> var(?name) =
      reject(span, place ++ " cannot read the input " ++ quoted(if name == SELECTOR then "running" else name),
        ["an input belongs to a step, not to a state"]),
    _ = (),
  )
);

instance_scope := proc(context, scope, path)(
  let names(entities, _, _, _) := context;
  if literal_name(entities, scope, path) is some(?name) & table::get(entities, name) is some((instance(_), _))
  then name ++ "." else reject(span_of(path), "expected an instance of a module after `IN`", [])
);

// The `(name, flat value)` pairs of an assignment: several if it is to an array.
assigned := proc(context, scope, target, value)(
  let names(entities, _, _, dialect) := context;
  if is_definition(entities, scope, target) then reject(span_of(target), "a `DEFINE` cannot be assigned", []);
  let (variables, wanted) := resolve(context, scope, target);
  let typed := resolve(context, scope, value);
  let (e, given) :=
    if wanted == boolean then dialects::to_boolean(dialect, typed, span_of(value))
    else dialects::to_integer(dialect, typed);
  if ~types::accepts(wanted, given) then
    reject_at([(span_of(value), types::describe(given)), (span_of(target), types::describe(wanted))],
      "this assignment gives " ++ types::describe(given) ++ " to " ++ types::describe(wanted),
      types::advice(":=", [wanted, types::member_type(given)]));
  let pairs := proc(to, from)(
    case (to, from) of (
      (var(?name), _)             = [(name, from)],
      (row(?places), row(?parts)) = list::flat_map(list::zip(places, parts), rs(a, b)((a, b) = pairs(a, b))),
      _ = reject(span_of(target), "only a variable can be assigned",
        ["its indices must not depend on the state, and a variable with just one value counts as a constant"]),
    )
  );
  pairs(variables, e)
);

refuse_repeated_labels := proc(specs)(
  let labels := table::new();
  for spec(_, _, label, origin(_, item)) in specs do
    if label != none & ~table::insert(labels, label, ()) then
      reject(span_of(item), "another specification is already named " ++ quoted(label), [])
);
