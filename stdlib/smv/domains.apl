// The values that a variable may take: a list of values, `low..high`, or `words(signed, width)`.
// Each value has a code, from 0, which is written in binary.
strict;
marks words, word;
import "../table/cache.apl"::{positions};
import "evaluate.apl"::{show};

/// The domain of the type `boolean`.
export BOOLEANS := [false, true];

/// The number of values.
export size := rs(low, high, width, values)(
  size(low..high)       = high - low + 1,
  size(words(_, width)) = 2 ^ width,
  size(values)          = table::size(positions(values)),
);

/// The number of bits in a code.
export bit_count := proc(domain)(math::bit_length(size(domain) - 1));

/// The value with a code.
export decode := rs(low, signed, width, values, code)(
  decode(low.._, code)               = low + code,
  decode(words(signed, width), code) = word(signed, width, code),
  decode(values, code)               = table::key_at(positions(values), code),
);

/// `some(code)` of a value, or `none` if it is not in the domain.
export encode := proc(domain, value)(
  case (domain, value) of (
    (?low..?high, _) = if is_int(value) & low <= value & value <= high then some(value - low) else none,
    (words(?signed, ?width), word(?signed, ?width, ?bits)) = some(bits),
    (words(_, _), _) = none,
    _                = table::get(positions(domain), value),
  )
);

/// All the values, in the order of their codes.
export values_of := proc(domain)(
  if is_list(domain) then domain else list::map(list::range(0, size(domain) - 1), proc(code)(decode(domain, code)))
);

/// A domain as SMV writes it.
export describe := rs(low, high, signed, width, values)(
  describe(low..high)            = string::concat([low, "..", high]),
  describe(words(signed, width)) = string::concat([if signed then "signed" else "unsigned", " word[", width, "]"]),
  describe([false, true])        = "boolean",
  describe(values)               = "{" ++ string::join(list::map(values, show), ", ") ++ "}",
);
