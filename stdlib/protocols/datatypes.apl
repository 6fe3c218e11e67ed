// The types of a specification: those of model/types.apl, and the sets and constants with fields that only this format
// has. A record is an enumeration of one constant, which has the name of the type.
strict;
import "../model/expression.apl"::{Bound, Expr, Type, Value};
import "../model/types.apl" as types;

export sort DataType =
  Type | `Variant`(List[Constant]) | `SetOf`(DataType) | `Tuple`(List[DataType]) | `List`(DataType, Bound);

/// A name, and the names and types of its fields.
export sort Constant = (Symbol, List[(Symbol, DataType)]);

/// The most values of a type that are written out one by one: as cells, as instances, or in a quantifier.
export MOST_CASES := 4096;

/// The value that a constant has with these fields. Like a set, it is a tuple, which every engine can carry in a label.
export made := proc(name: Symbol, fields: List[(Symbol, Expr)]): Expr (("made", name, fields));

/// The type that `symmetric(count)` declares. Its values are strings, which no file can write.
export symmetric := proc(name: Symbol, count: Int): Type (Enum(["\(term::name(name))#\(k)" for k in 0..count - 1]));

/// The name of the type of a symmetric value, and the number that it prints as.
export numbered := proc(value): Option[(String, Int)] (
  if is_string(value) & string::split(value, "#") is [?name, ?digits] & string::to_int(digits, 10) is some(?k)
  then some((name, k))
  else none
);

/// Whether a type is symmetric.
export is_symmetric := proc(type: DataType): Bool (type is Enum([?first, .._]) & is_string(first));

/// Whether a type is more than one of model/types.apl.
export is_data: (DataType) -> Bool := rs(parts, element)(
  Variant(_)       = true,
  SetOf(_)         = true,
  Tuple(parts)     = list::any(parts, is_data),
  List(element, _) = is_data(element),
  _                = false,
);

/// The constants of an enumeration or a record.
export constants: (DataType) -> List[Constant] := rules::memo(rs(listed)(
  Variant(listed) = listed,
  is_symbol(listed#(0)) -> Enum(listed) = [(name, []) for name in listed],
  _               = [],
));

constant_set := rules::memo(proc(type: DataType): Set[Constant] (set::from_list(constants(type))));

/// The enumeration of some constants.
export of_constants := proc(listed: List[Constant]): DataType (
  if list::all(listed, proc((_, fields))(fields == [])) then Enum([name for (name, _) in listed]) else Variant(listed)
);

/// The type of the elements of a list or a set.
export element: (DataType) -> DataType := rs(type)(List(type, _) = type, SetOf(type) = type, _ = Nothing);

// A range with as many values as a type.
counterpart := proc(type: DataType): Type (Range(1, size(type)));

/// How many values a type has.
export size: (DataType) -> Bound := rs(type, listed, parts, capacity)(
  ~is_data(type) -> type = types::size(type),
  Variant(listed)        = list::fold([size(Tuple([t for (_, t) in own])) for (_, own) in listed], 0, types::plus),
  SetOf(type)            = if is_small(type) then 2^size(type) else Unbounded,
  Tuple(parts)           = list::fold(list::map(parts, size), 1, types::times),
  List(type, capacity)   = types::size(List(counterpart(type), capacity)),
);

/// Whether a type has finitely many values.
export is_finite := proc(type: DataType): Bool (size(type) != Unbounded);

/// Whether the values of a type are few enough to write out.
export is_small := proc(type: DataType): Bool (types::at_most(size(type), MOST_CASES));

/// Whether the sets in a type have few enough possible elements for each to have a cell.
export can_be_stored: (DataType) -> Bool := rs(type, parts)(
  SetOf(type)   = is_small(type),
  Tuple(parts)  = list::all(parts, can_be_stored),
  List(type, _) = can_be_stored(type),
  _             = true,
);

/// The values of a finite type.
export values: (DataType) -> List[Value] := rules::memo(rs(type, listed, parts, capacity)(
  ~is_data(type) -> type = types::values(type),
  Variant(listed)        = [
    if fields == [] then name else made(name, list::zip([field for (field, _) in fields], given))
    for (name, fields) in listed for given in list::product([values(t) for (_, t) in fields])
  ],
  SetOf(type) = [
    ("set", [(x, true) for x in list::sort(list::concat(chosen))])
    for chosen in list::product([[[], [x]] for x in list::reverse(values(type))])
  ],
  Tuple(parts)         = list::map(list::product(list::map(parts, values)), types::tuple),
  List(type, capacity) = [xs for n in 0..capacity for xs in list::product(list::repeat(values(type), n))],
));

/// The value of a type that stands in where any would do.
export default: (DataType) -> Value := rs(type, name, fields, parts)(
  ~is_data(type) -> type         = types::default(type),
  Variant([(name, []), .._])     = name,
  Variant([(name, fields), .._]) = made(name, [(field, default(t)) for (field, t) in fields]),
  SetOf(_)                       = ("set", []),
  Tuple(parts)                   = types::tuple(list::map(parts, default)),
  List(_, _)                     = [],
);

/// Whether two types are of one kind. A symmetric type is a kind of its own.
export alike: (DataType, DataType) -> Bool := rs(a, b)(
  a == b | a == Nothing | b == Nothing -> alike(a, b) = true,
  alike(Tuple(a), Tuple(b))     = list::length(a) == list::length(b) & list::all(list::zip(a, b), alike),
  alike(List(a, _), List(b, _)) = alike(a, b),
  alike(SetOf(a), SetOf(b))     = alike(a, b),
  is_symmetric(a) & is_symmetric(b) -> alike(a, b) = name_of(a) == name_of(b),
  alike(a, b)                   = constants(a) != [] & constants(b) != [] | is_numeric(a) & is_numeric(b),
);

name_of := proc(Enum(listed)): String (numbered(list::last(listed))#(0)#(0));

/// Whether a type is that of the reals or a range.
export is_numeric := proc(type: DataType): Bool (type == Real | type is Range(_, _));

/// The least type that holds two that are alike.
export join: (DataType, DataType) -> DataType := rs(a, b, m, n)(
  ~is_data(a) & ~is_data(b) -> join(a, b) = types::join(a, b),
  join(Nothing, b)             = b,
  join(a, Nothing)             = a,
  join(Tuple(a), Tuple(b))     = Tuple(list::map(list::zip(a, b), join)),
  join(List(a, m), List(b, n)) = List(join(a, b), types::bounded(math::max, m, n)),
  join(SetOf(a), SetOf(b))     = SetOf(join(a, b)),
  join(a, b)                   = if has_constants(b, a) then b else Variant(list::unique(constants(a) ++ constants(b))),
);

/// Whether an enumeration has all the constants of another.
export has_constants := proc(whole: DataType, part: DataType): Bool (
  set::is_subset(constant_set(part), constant_set(whole))
);

/// Whether two enumerations have a constant in common.
export share_constant := proc(a: DataType, b: DataType): Bool (
  set::intersection(constant_set(a), constant_set(b)) != #{}
);

test "types are sets of values" (
  let signal := Variant([('off, []), ('on, [('level, Range(1, 2)), ('is_loud, Bool)])]);
  for type in [signal, SetOf(signal), List(signal, 2), Tuple([SetOf(Bool), signal])] do
    assert(list::length(list::unique(values(type))) == size(type) & list::contains(values(type), default(type)));
  assert(size(SetOf(signal)) == 32 & join(Enum(['off]), signal) == signal);
  assert(alike(signal, Enum(['idle])) & ~alike(symmetric('A, 2), symmetric('B, 2)) & numbered("A#1") == some(("A", 1)));
);
