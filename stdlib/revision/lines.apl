// The lines of a site, and what a change to one of them means and how it is written.
//
// A change is `guard(text)`, `result(text)`, `remove`, or `add(guard text, result text)`, which goes before the line.
// A right side that is not a `case` is one line with no guard. A line is a map, which extends that of its site:
//   'guard, 'result   texts, or `none`             'arm, 'guard_tree, 'result_tree   their syntax, or `none`
//   'is_last          whether it ends its `case`
//   'views            a `view(use, reached, guard, result, rest)` of flat expressions for each use of the site
strict;
marks node, names, use, view, edit, before, after, guard, result, remove, add, cases, var, next;
marks model_error, syntax_error, unreadable;
import "../smv/expressions.apl"::{span_of};
import "../smv/reader.apl"::{read_expression};
import "../smv/resolve.apl"::{resolve, condition};
import "../smv/tokens.apl"::{tidy};
import "../smv/encode.apl"::{domain_of};
import "../smv/dialect.apl" as dialects;
import "edits.apl"::{text_of, written, literal, about, inserting, appending, removing};

/// The lines of a site, those of inner `case`s too.
export lines_of := proc(model, site)(
  let uses := map::at(site, 'uses);
  let whole := list::map(uses, rs(e)(use(_, _, _, e) = (true, e)));
  let tree := map::at(site, 'tree);
  if is_case(tree) then arms_of(model, site, tree, whole)
  else [line(model, site, none, none, tree, true, list::map(uses, proc(each)(
    view(each, true, true, term::arg(each, 3), [])
  )))]
);

/// Whether a piece of syntax is a `case`.
export is_case := proc(tree)(tree is node("case", _, _));

line := proc(model, site, arm, guard_tree, result_tree, is_last, views)(
  let text := proc(tree)(if tree == none then none else written(text_of(model), tree));
  map::merge(site, {
    'guard: text(guard_tree), 'result: text(result_tree), 'arm: arm, 'guard_tree: guard_tree,
    'result_tree: result_tree, 'is_last: is_last, 'views: views,
  })
);

// `entries` has a `(reached, flat value)` pair for each use.
arms_of := proc(model, site, tree, entries)(
  let (node(_, arms, _), uses, found) := (tree, map::at(site, 'uses), []);
  let remaining := list::map(list::zip(uses, entries), rs(each, reached)(
    (each, (reached, _)) = (reached, list::map(arms, rs(test, outcome)(
      node(_, [test, outcome], _) =
        (condition(map::at(model, 'context), term::arg(each, 0), test), typed(model, each, outcome))
    )))
  ));
  for arm in arms do (
    let node(_, [test, outcome], _) := arm;
    let views := list::map(list::zip(uses, remaining), rs(each, reached, p, e, rest)(
      (each, (reached, [(p, e), ..rest])) = view(each, reached, p, e, rest)
    ));
    found := [line(model, site, arm, test, outcome, arm == list::last(arms), views), ..found];
    if is_case(outcome) then found := list::reverse(arms_of(model, site, outcome, list::map(views, rs(reached, p, e)(
      view(_, reached, p, e, _) = (reached & p, e)
    )))) ++ found;
    remaining := list::map(views, rs(reached, p, rest)(view(_, reached, p, _, rest) = (reached & ~p, rest)))
  );
  list::reverse(found)
);

// The flat value of a result. The old dialect writes booleans as numbers, and the other way round.
typed := proc(model, each, tree)(
  let (use(scope, _, target, _), context) := (each, map::at(model, 'context));
  let names(_, _, _, dialect) := context;
  let given := resolve(context, scope, tree);
  let (e, _) :=
    if ~(target is var(_) | target is next(_)) then given
    else if domain_of(map::at(model, 'encoding), term::arg(target, 0)) == [false, true]
    then dialects::to_boolean(dialect, given, span_of(tree))
    else dialects::to_integer(dialect, given);
  e
);

/// A function `read(use, text, is_guard)` that gives a flat expression of a model, or raises `unreadable`.
export reader := proc(model)(
  let flat := rules::memo(proc(scope, target, text)(
    try (
      let tree := read_expression(text);
      if target == none then condition(map::at(model, 'context), scope, tree)
      else typed(model, use(scope, true, target, ()), tree)
    ) catch (model_error(_, _, _) = unreadable, syntax_error(_, _) = unreadable)
  ));
  proc(each, text, is_guard)(
    let use(scope, _, target, _) := each;
    case flat(scope, if is_guard then none else target, text) of (unreadable = raise(unreadable), ?e = e)
  )
);

/// What a site says after a change to one of its lines: `(active, target, flat value)` for each use.
export meaning := proc(read, changed, change)(
  list::map(map::at(changed, 'views), proc(seen)(
    let view(each, reached, p, e, rest) := seen;
    let use(_, active, target, whole) := each;
    let arms := case change of (
      guard(?text)         = [(read(each, text, true), e), ..rest],
      result(?text)        = [(p, read(each, text, false)), ..rest],
      add(?test, ?outcome) = [(read(each, test, true), read(each, outcome, false)), (p, e), ..rest],
      remove               = rest,
    );
    if arms == [] then raise(unreadable);
    (active, target, cases([(reached, cases(arms)), (true, whole)]))
  ))
);

/// The edit that makes a change to a line.
export to_edit := proc(model, changed, change)(
  let (text, arm, target) := (text_of(model), map::at(changed, 'arm), map::at(changed, 'target));
  let (old_guard, old_result) := (map::at(changed, 'guard), map::at(changed, 'result));
  let entry := proc(test, outcome)(tidy(test) ++ " : " ++ tidy(outcome) ++ ";");
  let replacing := proc(key, new, kind, shown)(
    edit(span_of(map::at(changed, key)), new,
      about(kind, target, shown, if arm == none then tidy(old_result) else entry(old_guard, old_result)))
  );
  case change of (
    old_result == none -> result(?new) = (
      let (statement, what) := (target ++ " := " ++ new ++ ";", about("assign", target, new, ""));
      case map::at(changed, 'anchor) of (
        before(?item)  = inserting(text, item, statement, what),
        after(?module) = appending(text, module, "ASSIGN " ++ statement, what),
      )
    ),
    arm == none -> result(?new) = replacing('result_tree, new, "assign", tidy(new)),
    arm == none -> add(?test, ?outcome) = (
      let new := "case " ++ entry(test, outcome) ++ " " ++ literal(model, true) ++ " : " ++ old_result ++ "; esac";
      replacing('result_tree, new, "assign", tidy(new))
    ),
    result(?new)         = replacing('result_tree, new, "result", entry(old_guard, new)),
    guard(?new)          = replacing('guard_tree, new, "guard", entry(new, old_result)),
    add(?test, ?outcome) = inserting(text, arm, entry(test, outcome), about("add", target, entry(test, outcome), "")),
    remove               = removing(text, arm, about("remove", target, entry(old_guard, old_result), "")),
  )
);
