// States (packing.apl) as rows of bytes. A field of a finite type is kept as the number of its value, so a list takes
// no more bits than its elements do.
strict;
marks rule;
import rows::{Rows, Field};
import "../../model/expression.apl"::{Bound, Type, Value};
import "../../model/types.apl" as types;
import "../../model/typing.apl"::{type_of};
import "packing.apl" as packing;
import "packing.apl"::{Layout, Place, WORD_BITS};
import "code.apl"::{Code, fields, pattern};

/// `push(rows, state)` makes the code that adds a state, from the code that builds it. `writer(rows)` is the function
/// that adds one, and `reader(rows)` the one that reads one. `is_small` says that no state can take very many bytes.
export sort Coding = {
  shape: Any, is_small: Bool, push: (Rows, Code) -> Code, writer: (Rows) -> Function, reader: (Rows) -> Function,
};

// The number of a value as in `types::nth`, and the value of a number.
sort Coder = {encode: (Value) -> Int, decode: (Int) -> Value};

// Longer lists are better kept as terms, which share their tails.
MOST_BITS := 2048;

// A coder forgets what it has worked out when that is so many values.
MOST_REMEMBERED := 2^17;

/// The coding of the states of a layout.
export coding := proc(layout: Layout): Coding (
  let (widths, coders, is_small) := (array::new(layout#size, 0), array::new(layout#size, none), true);
  for (x, place) in layout#places do case place of (
    bits(?k, ?shift, ?width) = array::set(widths, k, math::max(array::get(widths, k), shift + width)),
    boxed(?k) = (
      let (type, needed) := (type_of(x), most_bits(type_of(x)));
      let is_coded := ~(type is Range(_, _)) & types::at_most(needed, MOST_BITS);
      array::set(widths, k, if is_coded & needed <= WORD_BITS then needed else any);
      if is_coded then array::set(coders, k, coder(type)) else is_small := is_small & type is Range(_, _)
    ),
  );
  let through := proc(way, parts)([
    if c == none then part else '$(c#(way))($part) for (c, part) in list::zip(array::to_list(coders), parts)
  ]);
  let of_state := proc(body)(rules::make([rule(1, true, pattern(layout), body)]));
  let is_plain := list::all(array::to_list(coders), proc(c)(c == none));
  let by_fields := proc(out, parts)(
    term::build(term::head('$print(0)), [rows::push_fields, out, ..through('encode, parts)])
  );
  let writer := rules::memo(proc(out)(of_state(by_fields(out, fields(layout)))));
  Coding{
    shape: packing::state(array::to_list(widths)), is_small, writer,
    push: proc(out, state)(
      if state == packing::state(term::args(state)) then by_fields(out, term::args(state)) else '$(writer(out))($state)
    ),
    reader: proc(source)(
      if is_plain then return proc()(rows::next(source));
      let decoded := of_state(packing::state(through('decode, fields(layout))));
      proc()(decoded(rows::next(source)))
    ),
  }
);

// Enough bits for the number of any value of a type. It is quick even where the number of values is not.
most_bits: (Type) -> Bound := rs(parts, element, capacity, type)(
  Tuple(parts)            = list::fold(list::map(parts, most_bits), 0, types::plus),
  List(element, capacity) =
    types::plus(types::times(types::bounded(math::max, most_bits(element), 1), capacity), 1),
  type                    = if types::is_finite(type) then math::bit_length(types::size(type) - 1) else Unbounded,
);

coder := proc(type: Type): Coder (
  if ~(type is List(_, _)) then return Coder{
    encode: remembered(proc(_, value)(number_of(type, value))), decode: remembered(proc(_, n)(types::nth(type, n))),
  };
  let (element, base) := (type#(0), types::size(type#(0)));
  Coder{
    encode: remembered(proc(again, xs)(if xs is [?x, ..?rest] then 1 + number_of(element, x) + base * again(rest) else 0)),
    decode: remembered(proc(again, n)(
      if n == 0 then [] else [types::nth(element, (n - 1) % base), ..again(math::div(n - 1, base))]
    )),
  }
);

// `f(itself, x)`, which a search asks of the same few values again and again.
remembered := proc(f: (Function, Any) -> Any): (Any) -> Any (
  let known := table::new();
  let itself := proc(x)(
    let found := table::get_or(known, x, ());
    if found != () then return found;
    found := f(itself, x);
    if table::size(known) == MOST_REMEMBERED then table::clear(known);
    table::put(known, x, found);
    found
  );
  itself
);

number_of: (Type, Value) -> Int := rs(parts, element, type, x, rest, value)(
  number_of(Tuple(parts), value) = list::fold(list::zip(parts, term::args(value)), 0, proc(n, (part, y))(
    n * types::size(part) + number_of(part, y)
  )),
  number_of(List(_, _), []) = 0,
  number_of(List(element, _), [x, ..rest]) =
    1 + number_of(element, x) + types::size(element) * number_of(List(element, Unbounded), rest),
  number_of(type, value) = packing::ordinal(type, value),
);
