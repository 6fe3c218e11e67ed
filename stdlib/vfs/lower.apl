// The meaning of checked expressions: each becomes a total expression over cells, and a formula that says where it is
// undefined. Where the cells have values everything folds to a value, so this is also the reference interpreter.
//
// A cell is a variable: `Variable(Cell(path, indices), type)` for each location of an attribute, or one
// `Variable(Whole(path, count), Array(..))` if its locations are too many. A store maps cells to expressions, and a
// cell that it lacks stands for itself.
strict;
marks Range, Tuple, Array, Table, Variable, Cell, Whole, Attribute, Attributes, Agent, Message, Action, Branch;
marks Initial, Read, Old, Forall, Exists, Div, If, Pick, Head, Tail, Select, Store, Context, Undefined;
import "types.apl" as types;
import "typing.apl"::{type_of};
import "formula.apl"::{all, and, any, children, choose, equal, equal_lists, fold, is_quantifier, is_value};
import "formula.apl"::{has_part, less, not, occurs, or, within};
import "show.apl" as show;

// The most values of a type that are written out one by one: as cells, as instances, or in a quantifier.
MOST_CASES := 4096;

/// Whether the values of a type are few enough to write out.
export is_small := proc(type)(types::at_most(types::size(type), MOST_CASES));

/// Whether a quantifier over `x` is written out: not if that makes too many copies of the quantifiers in its body. More
/// are worth making where `x` is an index, since each copy then reads a cell of its own.
export is_unrolled := proc(x, body)(
  is_small(type_of(x)) & types::size(type_of(x)) * copies(body) <= (if is_index(x, body) then 32 else 1) * MOST_CASES
);

/// Whether a variable occurs in an index of an attribute or of an agent.
export is_index := rules::memo(proc(x, e)(has_part(e, rs(indices)(
  Read(_, indices)     = occurs(x, indices),
  Agent(_, indices, _) = occurs(x, indices),
  _                    = false,
))));

copies := rules::memo(proc(e)(
  let inner := list::fold(children(e), 1, proc(most, part)(math::max(most, copies(part))));
  if is_quantifier(e) & e is _(?x, _) & is_small(type_of(x)) then types::size(type_of(x)) * inner else inner
));

/// A context: expressions for the variables, the store that attributes read, and the one that `old` and indices read.
/// One that is `explaining` raises `Undefined(why)` where the fault is certain.
export context := proc(bindings, store, explaining)(Context(bindings, store, store, explaining));

/// The context with another store for attributes outside `old` and indices.
export updated := rs(bindings, old, explaining, store)(
  updated(Context(bindings, _, old, explaining), store) = Context(bindings, store, old, explaining),
);

before := rs(bindings, old, explaining)(
  Context(bindings, _, old, explaining) = Context(bindings, old, old, explaining),
);

/// The context with one more variable bound.
export binding := rs(bindings, now, old, explaining, x, e)(
  binding(Context(bindings, now, old, explaining), x, e) = Context(map::put(bindings, x, e), now, old, explaining),
);

/// The condition of a fault. `why()` words it.
export fault := proc(scene, condition, why)(
  if condition == true & scene is Context(_, _, _, true) then raise(Undefined(why()));
  condition
);

/// The cells of an attribute.
export cells := rules::memo(rs(path, indices, type)(
  is_small(Tuple(indices)) -> Attribute(path, indices, type) =
    list::map(list::product(list::map(indices, types::values)), proc(at)(Variable(Cell(path, at), type))),
  Attribute(path, indices, type) =
    [Variable(Whole(path, list::length(indices)), Array(types::tuple_type(indices), type))],
));

/// All the cells of a model.
export all_cells := proc(model)(list::flat_map(map::at(model, Attributes), rs(a)((a, _) = cells(a))));

/// The store of the cells that are declared with a value.
export initial_store := proc(model)(
  let store := {};
  for (attribute, start) in map::at(model, Attributes) do
    if start is some(?value) then for cell in cells(attribute) do
      store := map::put(store, cell, if type_of(cell) is Array(_, _) then Table(type_of(cell), value, {}) else value);
  store
);

/// What a cell holds in a store.
export content := proc(store, cell)(map::get_or(store, cell, cell));

/// `(value, fault)` of a checked expression.
export lowered := rs(e, scene, a, b, c)(
  is_value(e) -> lowered(e, _) = (e, false),
  e is Variable(_, _) -> lowered(e, Context(a, _, _, _)) = (map::get_or(a, e, e), false),
  lowered(Read(a, b), scene) = (
    let (indices, failure) := located(a, b, scene);
    let Context(_, store, _, _) := scene;
    (read(a, indices, store), failure)
  ),
  lowered(Old(a), scene)      = lowered(a, before(scene)),
  lowered(a & b, scene)       = conditional(a, b, false, scene),
  lowered(a | b, scene)       = conditional(a, true, b, scene),
  lowered((a -> b), scene)    = conditional(a, b, true, scene),
  lowered(If(c, a, b), scene) = conditional(c, a, b, scene),
  lowered(Forall(a, b), scene) = quantified(Forall, all, a, b, scene),
  lowered(Exists(a, b), scene) = quantified(Exists, any, a, b, scene),
  lowered(Head(a, b), scene) = (let (xs, failure) := filled(a, "head", scene); (fold(Head(xs, b)), failure)),
  lowered(Tail(a), scene)    = (let (xs, failure) := filled(a, "tail", scene); (fold(Tail(xs)), failure)),
  lowered(e, scene) = (
    let (operands, failure) := lowered_all(term::args(e), scene);
    let by_zero := fault(scene, divides(e) & equal(list::last(operands), 0), proc()(
      "division by zero in " ++ shown(e, scene)
    ));
    (applied(term::build(term::head(e), operands)), or(failure, by_zero))
  ),
);

// `(values, fault)` of a list of checked expressions.
lowered_all := proc(items, scene)(
  let pairs := list::map(items, proc(e)(lowered(e, scene)));
  gathered(pairs, `[]`)
);

/// Where a checked formula is defined and true.
export holds := proc(p, scene)(let (value, failure) := lowered(p, scene); and(not(failure), value));

/// Where a checked formula about the cells themselves is defined and true.
export meaning := proc(p)(holds(p, context({}, {}, false)));

/// What `init` and the declared values say of the cells without a declared value.
export initial_condition := proc(model)(holds(map::at(model, Initial), context({}, initial_store(model), false)));

/// Where a checked expression is undefined.
export undefined := proc(e, scene)(let (_, failure) := lowered(e, scene); failure);

applied := rs(e, a, b)(
  `!=`(a, b) = not(equal(a, b)),
  (a <-> b)  = equal(a, b),
  a > b      = less(b, a),
  a >= b     = not(less(a, b)),
  -a         = fold(0 - a),
  is_number(b) -> a ^ b = list::fold(list::repeat(a, b), 1, proc(x, y)(fold(x * y))),
  type_of(b) is Range(?low, ?high) -> a ^ b =
    fold(Pick(fold(b - low), list::map(list::range(low, high), proc(n)(applied(term::build(^, [a, n])))))),
  e          = fold(e),
);

conditional := proc(test, yes, no, scene)(
  let (condition, failure) := lowered(test, scene);
  let (a, a_fails) := if condition == false then (false, false) else lowered(yes, scene);
  let (b, b_fails) := if condition == true then (false, false) else lowered(no, scene);
  (choose(condition, a, b), or(failure, choose(condition, a_fails, b_fails)))
);

quantified := proc(quantifier, combine, x, body, scene)(
  if ~is_unrolled(x, body) then (
    let (value, failure) := lowered(body, binding(scene, x, x));
    return (fold(term::build(quantifier, [x, value])), fold(Exists(x, failure)))
  );
  let pairs := list::map(types::values(type_of(x)), proc(value)(lowered(body, binding(scene, x, value))));
  (combine(list::map(pairs, rs(p)((p, _) = p))), any(list::map(pairs, rs(p)((_, p) = p))))
);

filled := proc(e, operation, scene)(
  let (xs, failure) := lowered(e, scene);
  (xs, or(failure, fault(scene, equal(xs, []), proc()(operation ++ " of " ++ shown(e, scene) ++ ", which is []"))))
);

/// `(indices, fault)` of a location of an attribute.
export located := rs(path, wanted, indices, scene)(
  located(Attribute(path, wanted, _), indices, scene) =
    indexed(indices, wanted, before(scene), proc(at)(show::location(path, at))),
);

indexed := proc(indices, wanted, scene, name)(
  let (values, failure) := lowered_all(indices, scene);
  let outside := not(all(list::map(list::zip(values, wanted), within)));
  (values, or(failure, fault(scene, outside, proc()(name(values) ++ " does not exist: an index is out of range"))))
);

read := proc(attribute, indices, store)(
  let Attribute(path, wanted, type) := attribute;
  if cells(attribute) is [?whole] & whole is Variable(Whole(_, _), _) then
    fold(Select(content(store, whole), types::tuple(indices)))
  else if ~is_value(indices) then
    fold(Pick(position(indices, wanted), list::map(cells(attribute), proc(cell)(content(store, cell)))))
  else if is_location(indices, wanted) then content(store, Variable(Cell(path, indices), type))
  else types::default(type)
);

is_location := proc(indices, wanted)(
  list::all(list::zip(wanted, indices), rs(t, index)((t, index) = types::contains(t, index)))
);

position := proc(indices, wanted)(
  list::fold(list::zip(indices, wanted), 0, rs(total, e, type)(
    (total, (e, type)) = fold(fold(total * types::size(type)) + ordinal(e, type)),
  ))
);

ordinal := rs(e, low, type)(
  ordinal(e, Range(low, _)) = fold(e - low),
  ordinal(e, type) = list::fold(list::enumerate(types::values(type)), 0, rs(rest, k, value)(
    (rest, (k, value)) = choose(equal(e, value), k, rest),
  )),
);

/// The store after a value is written at a location, where `condition` holds. The indices are lowered.
export written := proc(store, attribute, indices, value, condition)(
  let Attribute(path, wanted, type) := attribute;
  let candidates := cells(attribute);
  if is_value(indices) & ~(candidates is [Variable(Whole(_, _), _)]) then
    candidates := if is_location(indices, wanted) then [Variable(Cell(path, indices), type)] else [];
  for cell in candidates do (
    let old := content(store, cell);
    store := map::put(store, cell, case cell of (
      Variable(Cell(_, ?at), _) = choose(and(condition, equal_lists(indices, at)), value, old),
      _                         = choose(condition, fold(Store(old, types::tuple(indices), value)), old),
    ))
  );
  store
);

/// `(agent, fault)` of an instance of an agent.
export actor := rs(name, indices, wanted, scene)(
  actor(Agent(name, indices, wanted), scene) = (
    let (values, failure) := indexed(indices, wanted, scene, proc(at)(show::call(name, at)));
    (Agent(name, values, wanted), failure)
  ),
);

/// `(process, fault)` of a checked process.
export events := proc(items, scene)(
  let pairs := list::map(items, rs(from, to, name, arguments, alternatives)(
    Message(from, to, name, arguments) = gathered([actor(from, scene), actor(to, scene), (name, false),
      lowered_all(arguments, scene)], Message),
    Action(from, name, arguments) =
      gathered([actor(from, scene), (name, false), lowered_all(arguments, scene)], Action),
    Branch(alternatives) = gathered([gathered(list::map(alternatives, proc(p)(events(p, scene))), `[]`)], Branch),
  ));
  gathered(pairs, `[]`)
);

gathered := proc(pairs, head)(
  (term::build(head, list::map(pairs, rs(part)((part, _) = part))), any(list::map(pairs, rs(p)((_, p) = p))))
);

/// A checked expression as text, with the context's variables in place.
export shown := proc(e, scene)(let Context(bindings, _, _, _) := scene; show::expression(instantiated(e, bindings)));

instantiated := rs(e, bindings, attribute, indices)(
  e is Variable(_, _) -> instantiated(e, bindings) = map::get_or(bindings, e, e),
  instantiated(Read(attribute, indices), bindings) = Read(attribute, instantiated(indices, bindings)),
  instantiated(e, bindings) = without_constants(term::map_args(e, proc(part)(instantiated(part, bindings)))),
);

// A comparison that is false stays, since it may be the reason that is being shown.
without_constants := proc(e)(
  case e of (
    true & ?p      = p,
    ?p & true      = p,
    false | ?p     = p,
    ?p | false     = p,
    (true -> ?p)   = p,
    is_number(a) & is_number(b) & (b != 0 | ~divides(e)) -> _(?a, ?b) =
      if applied(e) == false then e else applied(e),
    _              = e,
  )
);

divides := proc(e)(list::contains([/, %, Div], term::head(e)));
