// One bit that depends on the state. All that turns words into bits is written over these operations, so it makes BDDs
// of bits that are BDDs, and gates of bits that are variables. Equal terms are stored once, so equal gates are too.
strict;
import "../model/expression.apl"::{Variable};

/// A constant, a BDD, or an and-inverter graph.
export sort Bit = Bool | Handle | Variable | ~Bit | (Bit & Bit);

/// Whether a bit is a gate or a variable.
export is_gate := proc(f: Bit): Bool (f is _(_, _) | f is ~_);

/// `~f`.
export not := proc(f: Bit): Bit (if f is ~?g then g else if is_gate(f) then ~f else bdd::not(f));

/// `f & g`.
export and := proc(f: Bit, g: Bit): Bit (if is_gate(f) | is_gate(g) then gate(f, g) else bdd::and(f, g));

gate: (Bit, Bit) -> Bit := rs(f, g)(
  gate(f, true)  = f,
  gate(_, false) = false,
  gate(f, f)     = f,
  gate(f, g)     = if f == not(g) then false else f & g,
);

/// `f | g`.
export or := proc(f: Bit, g: Bit): Bit (if is_gate(f) | is_gate(g) then not(gate(not(f), not(g))) else bdd::or(f, g));

/// `g` where `f` is true, and `h` elsewhere.
export ite := proc(f: Bit, g: Bit, h: Bit): Bit (
  if ~(is_gate(f) | is_gate(g) | is_gate(h)) then bdd::ite(f, g, h)
  else if g == h then g
  else or(gate(f, g), gate(not(f), h))
);

/// Where two bits differ.
export xor := proc(f: Bit, g: Bit): Bit (if is_gate(f) | is_gate(g) then ite(f, not(g), g) else bdd::xor(f, g));

/// Where two bits agree.
export iff := proc(f: Bit, g: Bit): Bit (not(xor(f, g)));

/// `f & ~g`.
export minus := proc(f: Bit, g: Bit): Bit (ite(g, false, f));

/// The conjunction of a list.
export all := proc(bits: List[Bit]): Bit (
  if list::any(bits, is_gate) then list::fold(bits, true, gate) else bdd::all(bits)
);

/// The disjunction of a list.
export any := proc(bits: List[Bit]): Bit (
  if list::any(bits, is_gate) then list::fold(bits, false, or) else bdd::any(bits)
);
