// Packed states.
//
// A state is `State(field, ..)`. The variables of small types share fields, as groups of bits in an integer that the
// engine holds without allocating. So does the length of a list that has a capacity. Any other variable has a field to
// itself.
strict;
marks State, rejected;
import "../../model/expression.apl"::{Bound, Expr, Type, Value, Variable};
import "../../model/types.apl" as types;
import "../../model/typing.apl"::{type_of};

/// Where a value is kept: `bits(field, shift, width)`, or a whole field.
export sort Place = bits(Int, Int, Int) | boxed(Int);

/// The place of each variable, and of each `Length` that is kept. There are so many fields.
export sort Layout = {places: Map[Expr, Place], size: Int};

/// How many bits a field holds.
export WORD_BITS := 30;

// The code of a rule holds each field of two states at once.
MOST_FIELDS := 30000;

/// The layout for a list of variables. It raises `rejected(why)` if they are too many.
export layout := proc(variables: List[Variable]): Layout (
  let (places, size, word, used) := ([], 0, -1, WORD_BITS + 1);
  for kept in list::flat_map(variables, with_length) do (
    let type := type_of(kept);
    if (type == Bool | type is Enum(_) | type is Range(_, _)) & types::at_most(types::size(type), 2^WORD_BITS) then (
      let width := math::bit_length(types::size(type) - 1);
      if used + width > WORD_BITS then (word := size; size := size + 1; used := 0);
      places := [(kept, bits(word, used, width)), ..places];
      used := used + width
    ) else (places := [(kept, boxed(size)), ..places]; size := size + 1)
  );
  if size > MOST_FIELDS then raise(rejected("a state needs more than \(MOST_FIELDS) words; try --symbolic"));
  Layout{places: map::from_list(places), size: math::max(size, 1)}
);

with_length := proc(x: Variable): List[Expr] (
  if type_of(x) is List(_, ?capacity) & capacity != Unbounded then [x, Length(x)] else [x]
);

/// The state with these fields.
export state := proc(fields: List[Any])(term::build(State, fields));

/// The integer in which just the bits of a place are set.
export mask := proc(shift: Int, width: Int): Int ((2^width - 1) * 2^shift);

/// The bits for a value. One outside its type is never stored, but may stand in code that a fault keeps from running.
export ordinal: (Type, Value) -> Int := rs(low, constants, value)(
  ordinal(Range(low, _), value)   = value - low,
  ordinal(Enum(constants), value) = math::max(types::position(constants, value), 0),
  ordinal(_, value)               = if value then 1 else 0,
);

/// The values of the listed variables in a state.
export unpack := proc(shape: Layout, packed, variables: List[Variable]): Map[Variable, Value] (
  let value := proc(x)(case shape#places#(x) of (
    boxed(?k)                = term::arg(packed, k),
    bits(?k, ?shift, ?width) =
      types::nth(type_of(x), math::bit_and(math::shift_right(term::arg(packed, k), shift), mask(0, width))),
  ));
  {x: value(x) for x in variables}
);
