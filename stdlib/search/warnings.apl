// What would make a search answer another question than the one that was meant. Each check lists messages.
strict;
marks rule, unit, assoc;
import "../completion/terms.apl"::{parts, root, subterms};
import "code.apl"::{is_construct, is_free, laws_at, operands, reach};

/// A function that writes each message of a list to standard error, unless it has done so before.
export warner := proc()(
  let said := table::new();
  proc(messages)(for message in messages do
    if table::insert(said, message, ()) then io::put_error("warning: " ++ message ++ "\n"))
);

// Patterns that ignore the laws.

/// For each `is`, `case` or `let` in some code, or in its functions, whose pattern has an operator with laws.
export lawless_patterns := proc(laws, code)(
  if laws == [] then return [];
  let written := set::from_list(subterms(code));
  list::flat_map(reach(code), proc(e)(
    // A function may well take a sum apart by `?a + ?b`, in whatever order the operands come.
    let is_harmless := proc(sum)(
      list::all(term::args(sum), if set::has(written, e) & e is `is`(_, _) then proc(p)(p == '_) else is_free)
    );
    let is_affected := proc(part)(laws_at(part, laws) != [] & ~is_harmless(part) & ~is_first_of_word(part, laws));
    list::map(list::filter(patterns_of(e), proc(p)(list::any(subterms(p), is_affected))), proc(pattern)(string::concat([
      "the pattern `", term::show(pattern), "` is matched without the laws, since it is in `is`, `case` or `let`",
      "\n  put it in the left side of a rule, or in the pattern of a goal",
    ])))
  ))
);

patterns_of := proc(e)(
  if e is `is`(_, ?pattern) then [pattern]
  else if e is `%let`(?pattern, _) then [pattern]
  else if term::head(e) == `%case` then list::map(list::drop(term::args(e), 1), proc(arm)(term::arg(arm, 2)))
  else []
);

// Words are nested to the right, so `a . ?rest` needs no law.
is_first_of_word := proc(pattern, laws)(
  pattern is ?first . ?rest & laws_at(pattern, laws) == [assoc] & ~is_free(first) & ~(first is _ . _) & is_free(rest)
);

// Soups that compute.

is_truth := proc(t)(t == true | t == false);

// The operands that an operator computes with, and how many of them it takes.
COMPUTES := {
  `&`: (is_truth, 1), `|`: (is_truth, 1), `+`: (is_number, 2), `*`: (is_number, 2),
  `++`: (proc(t)(is_list(t) | is_string(t)), 2),
};

/// Whether an operator with laws may compute.
export may_compute := proc(laws)(list::any(laws, proc(law)(map::has(COMPUTES, term::arg(law, 0)))));

// The operands with which a sum computes, if it does.
computed := proc(sum, all, laws)(
  let (is_value, needed) := map::at(COMPUTES, term::head(sum));
  let values := list::filter(all, proc(t)(is_value(t) & ~list::contains(laws_at(sum, laws), unit(t))));
  if list::length(values) >= needed then values else []
);

is_soup := proc(t, laws)(native::core::width(t) == 2 & map::has(COMPUTES, term::head(t)) & laws_at(t, laws) != []);

computes := proc(sum)(string::concat([
  "`", term::head(sum), "` has laws, but still computes with ",
  if sum is (_ & _) | sum is (_ | _) then "`true` and `false`" else if sum is _ ++ _ then "lists and strings"
  else "numbers",
  ", so they do not stay in a soup",
  "\n  wrap such an operand, as in `val(x)`, or use an operator that never computes, such as `||` or `@`",
]));

/// For a transition that looks for operands which its operator would have computed with, or that adds a truth value.
export computing_rule := proc(laws, transition)(
  let rule(_, condition, left, right) := transition;
  let tests := operands(`&`, condition);
  let sample := proc(t)(
    if list::any([is_int, is_number], proc(test)(list::contains(tests, '($test($t))))) then 1 / 2 else t
  );
  let loses := proc(sum)(computed(sum, list::map(operands(term::head(sum), sum), sample), laws) != []);
  let in_left := list::filter(subterms(left), proc(t)(is_soup(t, laws) & loses(t)));
  let in_right := list::filter(built(right), proc(t)(is_soup(t, laws) & (t is (_ & _) | t is (_ | _)) & loses(t)));
  list::map(in_left ++ in_right, computes)
);

// The parts of a right side that are outside its calls and tests.
built := proc(e)(if is_construct(e) then [] else [e, ..list::flat_map(parts(e), built)]);

/// A function that checks a term that is yet to be normalised. A sum of nothing but calculations, such as
/// `size(x) + 1`, is taken for arithmetic.
export computing_state := proc(laws, normal)(
  let (known, normal_operand) := (table::new(), rules::memo(normal));
  let check := proc(t)(
    let remembered := proc(part)(
      if ~table::has(known, part) then table::put(known, part, check(part));
      table::get_or(known, part, [])
    );
    if ~is_soup(t, laws) then return list::flat_map(parts(t), remembered);
    let before := operands(term::head(t), t);
    let after := list::flat_map(before, proc(operand)(operands(term::head(t), normal_operand(operand))));
    let values := computed(t, after, laws);
    let is_lost := values != [] & (values != after | values == before);
    (if is_lost then [computes(t)] else []) ++ list::flat_map(before, remembered)
  );
  check
);

// Goals that no state can meet.

// These can make any symbol.
MAKERS := #{term::symbol, term::parse, term::eval, term::from_bytes};

/// `some(roots)`: the `(symbol, arity)` in some code and in its functions. An arity is `none` if code can apply the
/// symbol to anything. It is `none` if symbols may come from elsewhere.
export vocabulary := proc(code)(
  let all := reach(code);
  if list::any(all, proc(e)(set::has(MAKERS, e) | term::kind(e) == 'handle)) then return none;
  let builds := list::any(all, proc(e)(e == term::build | term::head(e) == `%call` & is_var(term::arg(e, 0))));
  let roots := list::map(list::filter(all, is_named), root);
  let loose := if builds then list::map(roots, rs(name)((name, _) = (name, none))) else [];
  some(set::from_list([(true, 0), (false, 0), (none, 0), (some, 1), ..roots ++ loose]))
);

is_named := proc(e)(
  (is_symbol(e) & e != '_ | term::kind(e) == 'application) & term::head(e) != term::head(((), ())) & ~is_construct(e)
);

/// Whether a vocabulary has the root of a term.
export is_known := proc(roots, t)(set::has(roots, root(t)) | set::has(roots, (term::head(t), none)));

/// For each symbol of a goal's pattern, or of the code of its condition, that is not in a vocabulary.
export strangers := proc(roots, pattern, condition)(
  let in_pattern := list::filter(subterms(pattern), is_named);
  let in_condition := list::filter(terms_in(condition), proc(e)(is_named(e) & is_word(term::head(e))));
  list::map(list::filter(in_pattern ++ in_condition, proc(t)(~is_known(roots, t))), proc(t)(stranger(roots, t)))
);

// What a condition builds and compares, outside the constructs that have names of their own.
terms_in := proc(e)(
  if term::head(e) == `%call` then list::flat_map(list::drop(term::args(e), 1), terms_in)
  else if is_construct(e) then []
  else [e, ..list::flat_map(parts(e), terms_in)]
);

// A word is applied as `f(0, 0)`, and an operator as `0 + 0`.
is_word := proc(symbol)(string::ends_with(term::show(term::build(symbol, [0, 0])), ")") & symbol != `~`);

stranger := proc(roots, t)(
  let (name, arity) := root(t);
  let others := list::filter_map(set::to_list(roots), rs(n)(($name, n) = some(n), _ = none));
  string::concat(
    if others != [] then [
      "the number of arguments of `", name, "` is ", arity, " in a goal, but ", string::join(others, " or "),
      " in the start and the rules",
    ] else [
      "a goal has `", name, "`, which is in neither the start nor any rule\n  ",
      if arity == 0 then string::concat(["correct it, or write ?", name, " for a variable"])
      else if is_word(name) then string::concat(["correct it, or write $", name, " to call a function in a quotation"])
      else "a goal is one pattern; to join goals, use `such_that` or a function",
    ],
  )
);

/// The patterns and terms with which a procedure compares its argument.
export expected_by := proc(function)(
  case native::rules::source(function) of (
    some(`%proc`(`%group`(?state), _, ?body)) = list::flat_map(subterms(body), rs(t)(
      `is`($state, t) = [t],
      $state == t     = built(t),
      $state != t     = built(t),
      _               = [],
    )),
    _ = [],
  )
);
