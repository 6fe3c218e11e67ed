// Terms as data: their parts, their text, their variables, and running them as code.
strict;
marks a, b, c, f, g, syntax_error;

/// `head(t)` is the symbol that `t` applies. A list, a set and a map have the heads `[]`, `#{}` and `{}`, in backticks.
/// Anything else is its own head.
export head := native::term::head;

/// `args(t)` lists the arguments of `t`: for a list or a set its elements, and for a map its `(key, value)` pairs.
export args: (Any) -> List[Any] := native::term::args;

/// `arity(t)` is the length of `args(t)`.
export arity: (Any) -> Int := native::term::arity;

/// `arg(t, i)` is argument `i` of `t`, counted from 0.
export arg: (Any, Int) -> Any := native::term::arg;

/// `build(head, args)` undoes `head` and `args`. It computes nothing.
export build: (Any, List[Any]) -> Any := native::term::build;

/// `map_args(t, f)` is `t` with `f` applied to each argument, from left to right. In a map, to each key and each value.
export map_args := proc(t, f: (Any) -> Any)(
  case native::core::width(t) of (
    0               = t,
    is_list(t) -> _ = native::observe::arguments(t, build(head(t), each(args(t), f))),
    1               = among(t, native::core::with(t, next(f(arg(t, 0))))),
    2               = among(t, native::core::with(t, next(f(arg(t, 0))), next(f(arg(t, 1))))),
    _               = among(t, native::core::with_list(t, each(native::core::parts(t), f))),
  )
);

// These stand for their last argument, and tell a trace which part of `t` the work is in.
among := native::observe::parts;
next := native::observe::next;

each := rs(x, xs, f)(each([], _) = [], each([x, ..xs], f) = [next(f(x)), ..each(xs, f)]);

/// The kinds of terms, in the order of `compare`.
export sort Kind = number | string | `symbol` | variable | application | list | map | set | function | handle;

/// `kind(t)` says what kind of term `t` is.
export kind: (Any) -> Kind := native::term::kind;

/// `size(t)` counts the nodes of `t` as a tree.
export size: (Any) -> Int := native::term::size;

/// `compare(a, b)` is -1, 0 or 1, by the total order on terms.
export compare: (Any, Any) -> Int := native::term::compare;

test "parts" (
  assert(head(f(a, b)) == f & args(f(a, b)) == [a, b] & arity(f(a, b)) == 2 & arg(f(a, b), 1) == b);
  for t in [a, 1, f(a), a + b, (a, b), [], [a, b], [a, ..b], {a: 1}, #{a, b}] do assert(build(head(t), args(t)) == t);
  assert(map_args(f(a, b, c), g) == f(g(a), g(b), g(c)) & map_args([a, b], g) == [g(a), g(b)] & map_args(a, g) == a);
  assert(kind([a]) == 'list & size(f(g(a), g(a))) == 5);
  assert(compare(2, "") == -1 & compare(f(b), f(a, a)) == -1 & compare(b, a) == 1 & compare(a, a) == 0);
);

/// `show(t)` is the text of `t`.
export show: (Any) -> String := native::term::show;

/// `parse(text)` is the term that `text` spells, unevaluated. It raises `syntax_error((start, stop), message)`.
export parse: (String) -> Any := native::term::parse;

/// `symbol(text)` is the symbol with this spelling.
export symbol: (String) -> Symbol := native::term::symbol;

/// `var(name)` is the variable with this name, which is a string or a symbol.
export var: (String | Symbol) -> Variable := native::term::var;

/// `name(t)` is the spelling of a symbol or a variable.
export name: (Symbol | Variable) -> String := native::term::name;

/// `to_bytes(t)` is a string from which any engine rebuilds `t`. A shared subterm is written once.
export to_bytes: (Any) -> String := native::term::to_bytes;

/// `from_bytes(bytes)` is `some(t)`, or `none` if `to_bytes` did not write them.
export from_bytes: (String) -> Option[Any] := native::term::from_bytes;

test "text and bytes" (
  let t := f("a\n", -1/2, [?x, ..?y], {a: #{2^70}}, '(-(7) + 1 / 3));
  assert(parse(show(t)) == t & from_bytes(to_bytes(t)) == some(t) & from_bytes("junk") == none);
  assert((try parse("f(") catch (syntax_error(?place, _) = place)) == (2, 2));
  assert(symbol("a") == a & var("x") == ?x & name(?x) == "x");
);

/// `eval(t)` runs `t` as code, which sees the prelude and the standard modules.
export eval := proc(t)(
  let (statements, code) := native::term::eval(t);
  for statement in statements do statement();
  code()
);

test "code" (
  assert(eval('(proc(x)(x + $(1 + 1))))(3) == 5 & eval(parse("list::length([a, b])")) == 2);
);

/// `variables(t)` lists the variables of `t` in the order of their first occurrence.
export variables: (Any) -> List[Variable] := native::term::variables;

/// `match(pattern, t)` is `some(map)` with `subst(pattern, map) == t`, or `none`. The variables of `t` are constants.
export match: (Any, Any) -> Option[Map[Variable, Any]] := native::term::match;

/// `subst(t, map)` replaces the variables that are keys of `map`, all at once.
export subst: (Any, Map[Any, Any]) -> Any := native::term::subst;

/// `rename(t)` is a variant of `t` whose variables are new: `?_1`, `?_2` and so on, counted over the whole run.
export rename := proc(t)(
  let used := variables(t);
  let taken := native::set::from_list(used);
  let fresh := proc()(
    renamed := renamed + 1;
    let candidate := var("_\(renamed)");
    if native::set::has(taken, candidate) then fresh() else candidate
  );
  subst(t, {old: fresh() for old in used})
);

renamed := 0;

/// `is_variant(a, b)` says whether the terms differ only in the names of their variables.
export is_variant: (Any, Any) -> Bool := native::term::is_variant;

test "variables" (
  let t := f(?y, g(?x, ?y));
  assert(variables(t) == [?y, ?x] & subst(t, {?x: ?y, ?y: a}) == f(a, g(?y, a)));
  assert(match(t, f(a, g(b, a))) == some({?x: b, ?y: a}) & match(t, f(a, g(b, b))) == none);
  assert(is_variant(rename(t), t) & rename(t) != rename(t) & ~is_variant(t, f(?x, g(?x, ?x))));
);
