// The words that an edit to a site may use. They are its author's own, and comparisons of variables with values.
strict;
marks node, use, variable, var, unreadable, cases, one_of;
import "../smv/encode.apl"::{value, domain_of, is_input};
import "../smv/dependencies.apl"::{reads, name_of};
import "../smv/instances.apl"::{SELECTOR};
import "../smv/tokens.apl"::{tidy};
import "../smv/domains.apl" as domains;
import "edits.apl"::{text_of, written, literal};

MOST_VALUES := 16;
MOST_ATOMS := 120;

/// The values of a domain that are worth trying: all, or those at the ends of a large one.
export sample := proc(domain)(
  let size := domains::size(domain);
  if size <= MOST_VALUES | is_list(domain) then domains::values_of(domain)
  else list::map([0, 1, 2, size - 2, size - 1], proc(code)(domains::decode(domain, code)))
);

is_path := proc(tree)(tree is node("name", _, _) | tree is node(".", _, _) | tree is node("[]", _, _));

parts_of := rs(parts)(node(_, parts, _) = list::filter(parts, proc(part)(part is node(_, _, _))), none = []);

subtrees := proc(tree)(
  if tree == none then [] else if is_path(tree) then [tree] else [tree, ..list::flat_map(parts_of(tree), subtrees)]
);

// `some(flat expression)` for a text at a site.
attempt := proc(read, site, text, is_guard)(
  try some(read(list::get(map::at(site, 'uses), 0), text, is_guard)) catch (unreadable = none)
);

/// The domain of the variable that a text names at a site, or `[]`.
export domain_named := proc(model, read, site, text)(
  case attempt(read, site, text, false) of (
    some(var(?name)) = domain_of(map::at(model, 'encoding), name),
    _                = [],
  )
);

outcomes := rs(arms, parts, e)(
  outcomes(cases(arms))   = list::flat_map(arms, proc(arm)(outcomes(term::arg(arm, 1)))),
  outcomes(one_of(parts)) = list::flat_map(parts, outcomes),
  outcomes(e)             = [e],
);

/// `(results, novel)`: the texts that a site could give as a result, and those that none of its lines gives yet.
export results := proc(model, site, lines)(
  let [use(_, _, target, whole), .._] := map::at(site, 'uses);
  let given := outcomes(whole);
  let is_shared := proc(domain)(is_list(domain) & list::any(given, proc(e)(list::contains(domain, e))));
  let constants :=
    if map::at(site, 'time) != "define" then sample(domain_of(map::at(model, 'encoding), name_of(target)))
    else list::unique(list::flat_map(map::at(model, 'variables), rs(domain)(
      variable(_, _, domain) = if is_shared(domain) then domain else []
    )));
  let title := map::at(site, 'target);
  let unchanged := if map::at(site, 'time) == "next" then [string::slice(title, 5, string::length(title) - 1)] else [];
  let own := list::filter_map(lines, proc(line)(
    let tree := map::at(line, 'result_tree);
    if tree == none | tree is node("case", _, _) then none else some(tidy(map::at(line, 'result)))
  ));
  let spelt := proc(values)(list::map(values, proc(each)(literal(model, each))));
  let novel := list::filter(constants, proc(e)(~list::contains(given, e)));
  (list::unique(spelt(constants) ++ unchanged ++ own), spelt(novel))
);

comparisons := proc(model, name, domain)(
  let with := proc(operator)(list::map(sample(domain), proc(each)(name ++ operator ++ literal(model, each))));
  if domain == [false, true] then [name, "!" ++ name]
  else if is_list(domain) then with(" = ") ++ with(" != ")
  else with(" = ") ++ with(" < ") ++ with(" > ")
);

COMPARISONS := #{"=", "!=", "<", "<=", ">", ">=", "in"};

/// The conditions that a guard at a site could test, as `(text, set of reachable states with inputs)`. Those about
/// the site come first, then those about its `neighbours`. No two have the same set.
export atoms := proc(model, read, reachable, site, neighbours)(
  let (text, encoding, found) := (text_of(model), map::at(model, 'encoding), table::new());
  let [use(scope, _, _, _), .._] := map::at(site, 'uses);
  let may_read := proc(leaf)(leaf is var(?name) & (map::at(site, 'time) == "next" | ~is_input(encoding, name)));
  let offer := proc(candidate)(
    if table::size(found) < MOST_ATOMS & attempt(read, site, candidate, true) is some(?e)
        & list::all(reads(map::at(model, 'tracker), e), may_read) then (
      let holding := bdd::and(reachable, value(encoding, e));
      if holding != false & holding != reachable then table::insert(found, holding, candidate)
    )
  );
  let offer_name := proc(name)(
    let domain := domain_named(model, read, site, name);
    for each in comparisons(model, name, if domain == [] then [false, true] else domain) do offer(each)
  );
  let offer_from := proc(other)(
    let trees := subtrees(map::at(other, 'tree));
    let texts := proc(holds)(list::unique(list::map(list::filter(trees, holds), proc(tree)(written(text, tree)))));
    if table::size(found) < MOST_ATOMS then (
      for each in texts(proc(tree)(set::has(COMPARISONS, term::arg(tree, 0)))) do offer(tidy(each));
      for name in texts(is_path) do offer_name(name)
    )
  );
  offer_from(site);
  for other in neighbours do if map::at(other, 'uses) is [use($scope, _, _, _), .._] then offer_from(other);
  for variable(name, _, _) in map::at(model, 'variables) do
    if table::size(found) < MOST_ATOMS & name != SELECTOR & string::starts_with(name, scope) then
      offer_name(string::slice(name, string::length(scope), string::length(name)));
  list::zip(table::values(found), table::keys(found))
);

/// A guard, made of few atoms, that singles out a situation among the reachable ones as well as all of them could.
export reduced_guard := proc(known, reachable, situation)(
  let true_there := list::filter(known, rs(holding)((_, holding) = bdd::entails(situation, holding)));
  let meet := proc(chosen)(bdd::all([reachable, ..list::map(chosen, rs(holding)((_, holding) = holding))]));
  let (exact, kept) := (meet(true_there), true_there);
  for each in list::reverse(true_there) do (
    let fewer := list::filter(kept, proc(other)(other != each));
    if meet(fewer) == exact then kept := fewer
  );
  string::join(list::map(kept, rs(text)((text, _) = text)), " & ")
);
