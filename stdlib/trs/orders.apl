// The orders that `aplan trs complete` tries, and orders in words.
strict;
marks problem, lpo, kbo, usage;
import "problem.apl"::{symbol, name_of};
import "../completion/orders.apl"::{flaw};
import "../completion/precedence.apl"::{orienting};

/// The orders that the options allow, likeliest first. It raises `usage(message)`.
export allowed := proc(p, options)(
  let problem(_, located, symbols, _, _) := p;
  let roots := list::map(table::entries(symbols), rs(name, arity)((name, arity) = (symbol(name), arity)));
  let weights := map::from_list(list::map(map::get_or(options, 'weight, []), proc(text)(read_weight(text, symbols))));
  let kind := map::get_or(options, 'order, if weights == {} then "any" else "kbo");
  if kind == "lpo" & weights != {} then raise(usage("--weight is for --order kbo"));
  let precedences := case map::get(options, 'precedence) of (
    some(?text) = [read_precedence(text, symbols, roots)],
    none        = guesses(roots, weights),
  );
  let orders := list::flat_map(precedences, proc(precedence)(
    if weights == {} & precedence is [?f, .._] & list::contains(roots, (f, 1))
    then [lpo(precedence), kbo(precedence, weights), kbo(precedence, {f: 0})]
    else [lpo(precedence), kbo(precedence, weights)]
  ));
  // An order that keeps the directions in the file comes first.
  if weights == {} & ~map::has(options, 'precedence) & orienting(list::map(located, rs(r)((r, _) = r))) is some(?order)
  then orders := [order, ..orders];
  orders := list::filter(list::unique(orders), proc(order)(kind == "any" | kind == term::name(term::head(order))));
  let (sound, flawed) := list::partition(orders, proc(order)(flaw(order, roots) == none));
  if sound == [] & flaw(list::get(flawed, 0), roots) is some(?why) then raise(usage(why));
  sound
);

// Inverses, which are unary, usually go on top, and constants at the bottom.
guesses := proc(roots, weights)(
  let keys := [rs(n)((_, 1) = 0, (_, 0) = 2, (_, n) = 1 / n), rs(n)((_, n) = -n), rs()((_, 0) = 1, _ = 0)];
  list::flat_map(keys, proc(key)(list::map([roots, list::reverse(roots)], proc(ordered)(
    let is_first := rs(f)((f, 1) = map::get(weights, f) == some(0), _ = false);
    list::map(list::sort_by(ordered, proc(root)((~is_first(root), key(root)))), rs(f)((f, _) = f))
  ))))
);

known := proc(name, symbols)(
  case list::find([name, "|" ++ name ++ "|"], proc(spelling)(table::has(symbols, spelling))) of (
    some(?spelling) = symbol(spelling),
    none            = raise(usage("the file has no function symbol `" ++ name ++ "`")),
  )
);

// `>` may itself be a symbol, or part of one, so it separates only what is not a name as it stands.
read_precedence := proc(text, symbols, roots)(
  let names := [];
  for word in string::split(text, " ") do
    if word == ">" & list::length(names) % 2 == 1 | word != ">" & ~table::has(symbols, word) then
      for (position, part) in list::enumerate(string::split(word, ">")) do
        names := names ++ (if position > 0 then [none] else []) ++ (if part == "" then [] else [part])
    else names := names ++ [word];
  let listed := list::map(list::filter(names, is_string), proc(name)(known(name, symbols)));
  if list::unique(listed) != listed then raise(usage("--precedence names a symbol twice"));
  list::unique(listed ++ list::map(roots, rs(f)((f, _) = f)))
);

read_weight := proc(text, symbols)(
  case string::captures(text, "^(.+)=([0-9]+)$") of (
    string::to_int(digits, 10) is some(?n) -> some([_, ?name, ?digits]) = (known(name, symbols), n),
    _ = raise(usage("expected --weight SYMBOL=NUMBER, found `" ++ text ++ "`")),
  )
);

/// An order in words.
export described := rs(precedence, weights)(
  described(lpo(precedence)) = "the lexicographic path order" ++ chain(precedence),
  described(kbo(precedence, weights)) = string::concat([
    "the Knuth-Bendix order", chain(precedence), ", where ",
    ..list::map(unusual(weights), rs(f, n)((f, n) = string::concat([name_of(f), " weighs ", n, ", "]))),
  ]) ++ (if unusual(weights) == [] then "everything weighs 1" else "all else 1"),
);

unusual := proc(weights)(list::filter(map::entries(weights), proc(entry)(~(entry is (_, 1)))));

chain := rs(symbols)([] = "", symbols = " with " ++ string::join(list::map(symbols, name_of), " > "));
