// SMV's types and values. In a system (model/expression.apl) a word is just the integer that it stands for.
strict;
import "../model/expression.apl"::{Type, Value};

/// `mixed` has integers and symbolic constants. A word is signed or not, and has a width.
export sort SmvType =
  boolean | integer | real | symbolic | mixed | words(Bool, Int) | set_of(SmvType) | array_of(Int, Int, SmvType);

/// A value as a user sees it. A symbolic constant is a string, and a word is `word(signed, width, bits)`.
export sort SmvValue = Bool | Number | String | word(Bool, Int, Int);

/// The widest word that a model may use.
export WIDEST_WORD := 4096;

/// The type of a value.
export of_value: (SmvValue) -> SmvType := rs(v, signed, width)(
  is_int(v) -> v         = integer,
  is_number(v) -> v      = real,
  is_string(v) -> v      = symbolic,
  word(signed, width, _) = words(signed, width),
  _                      = boolean,
);

/// The integers that the words of a kind stand for.
export range_of := proc(signed: Bool, width: Int): Type (
  if signed then Range(-(2^(width - 1)), 2^(width - 1) - 1) else Range(0, 2^width - 1)
);

/// The value of a system for a value of SMV.
export lowered: (SmvValue) -> Value := rs(v, signed, width, bits)(
  word(signed, width, bits) = if signed & bits >= 2^(width - 1) then bits - 2^width else bits,
  v                         = v,
);

/// The way back, given the type.
export lifted: (SmvType, Value) -> SmvValue := rs(v, signed, width)(
  lifted(words(signed, width), v) = word(signed, width, v % 2^width),
  lifted(_, v)                    = v,
);

/// A value as SMV writes it.
export show: (SmvValue) -> String := rs(v)(
  true  = "TRUE",
  false = "FALSE",
  v is word(?signed, ?width, _) -> v =
    (if lowered(v) < 0 then "-" else "") ++ (if signed then "0sd" else "0ud") ++ "\(width)_\(math::abs(lowered(v)))",
  is_number(v) & ~is_int(v) -> v = if string::contains(json::show(v), "/") then fraction(v) else json::show(v),
  v     = "\(v)",
);

fraction := proc(v: Number): String ("\(if v < 0 then "-" else "")f'\(math::abs(v))");

/// A type in words.
export describe: (SmvType) -> String := rs(width, low, high, type)(
  boolean                   = "a boolean",
  integer                   = "an integer",
  real                      = "a real",
  symbolic                  = "a symbolic value",
  mixed                     = "an integer or symbolic value",
  words(true, width)        = "a signed word[\(width)]",
  words(_, width)           = "an unsigned word[\(width)]",
  set_of(type)              = "a set to choose \(describe(type)) from",
  array_of(low, high, type) = "an array \(low)..\(high) with \(describe(type)) in each place",
);

/// The type of the members of a set; any other type is its own.
export member_type: (SmvType) -> SmvType := rs(type)(set_of(type) = type, type = type);

is_enumerated := proc(type: SmvType): Bool (type == integer | type == symbolic | type == mixed);

/// Whether a set may have members of a type.
export is_scalar := proc(type: SmvType): Bool (type == boolean | type == real | is_enumerated(type));

/// Whether a type is that of numbers.
export is_numeric := proc(type: SmvType): Bool (type == integer | type == real);

/// The least type that covers two.
export join: (SmvType, SmvType) -> Option[SmvType] := rs(a, b, low, high)(
  join(a, a) = some(a),
  is_numeric(a) & is_numeric(b) -> join(a, b) = some(real),
  is_enumerated(a) & is_enumerated(b) -> join(a, b) = some(mixed),
  join(a, member_type(b)) is some(?inner) -> join(set_of(a), b) = some(set_of(inner)),
  join(a, b) is some(?inner) -> join(a, set_of(b)) = some(set_of(inner)),
  join(a, b) is some(?inner) -> join(array_of(low, high, a), array_of(low, high, b)) = some(array_of(low, high, inner)),
  join(_, _) = none,
);

/// Whether something of the second type may be assigned to something of the first.
export accepts: (SmvType, SmvType) -> Bool := rs(low, high, target, source)(
  accepts(array_of(low, high, target), array_of(low, high, source)) = accepts(target, source),
  accepts(target, source) = join(target, member_type(source)) == some(target),
);

/// Whether `=` applies to values of two types.
export comparable := proc(a: SmvType, b: SmvType): Bool (
  a == b | is_numeric(a) & is_numeric(b) | a == mixed & is_enumerated(b) | b == mixed & is_enumerated(a)
);

/// What to tell someone who applied an operator to these types.
export advice := proc(operator: String, types: List[SmvType]): List[String] (
  let has := proc(head)(list::any(types, proc(type)(term::head(type) == head)));
  if operator == "!" then ["`!` binds tighter than a comparison: write `!(x = 1)` or `x != 1`"]
  else if has('set_of) then ["a set can be assigned, or follow `in`"]
  else if has('array_of) then ["select an element, as in `a[0]`"]
  else if has('words) & has(integer) then
    ["words and integers do not mix: write a word constant such as `0ud8_1`, or convert with `toint`"]
  else if has(boolean) & has(integer) then ["convert with `toint` or `bool`"]
  else []
);
