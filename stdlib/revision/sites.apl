// The places where a model may be edited. A site is the right side of an assignment or a `DEFINE`, or an assignment
// that is missing. It is a map:
//   'target  such as "next(light)"      'time  "init", "next", "always" or "define"      'tree  its syntax, or `none`
//   'depth   how many assignments lie between it and the formula
//   'uses    a `use(scope, active, target, value)` for each instance: while `active`, `target` is in the flat `value`
//   'anchor  for a missing assignment, `before(item)` or `after(module)`
strict;
marks node, assignment, constraint, spec, origin, variable, names, definition, use, before, after;
marks var, next, row;
import "../smv/formulas.apl"::{atoms};
import "../smv/instances.apl"::{running};
import "../smv/resolve.apl"::{resolve};
import "../smv/evaluate.apl"::{is_value};
import "../smv/tokens.apl"::{tidy};
import "edits.apl"::{text_of, written};

/// The sites that can matter to a formula. `only` is `none`, or `some(set)` of the variables that may be assigned.
export sites := proc(model, formula, only)(
  let depths := influences(model, atoms(formula) ++ constraints(model));
  let is_permitted := proc(name)(case only of (some(?chosen) = set::has(chosen, name), none = true));
  let all := assigned(model, is_permitted) ++ missing(model, is_permitted) ++
    if only == none then defined(model) else [];
  let depth := rs(name, other)(
    use(_, _, next(name), _) = depth_in(depths, var(name)),
    use(_, _, other, _)      = depth_in(depths, other),
  );
  list::sort_by(list::filter_map(all, proc(site)(
    case list::sort(list::flat_map(map::at(site, 'uses), depth)) of (
      [?least, .._] = some(map::put(site, 'depth, least)),
      []            = none,
    )
  )), proc(site)(map::at(site, 'depth)))
);

depth_in := proc(depths, e)(case table::get(depths, e) of (some(?depth) = [depth], none = []));

/// The flat conditions of a model's constraints.
export constraints := proc(model)(list::map(map::at(model, 'constraints), rs(e)(constraint(_, e, _) = e)));

note_subterms := proc(seen, e, depth)(
  if table::insert(seen, e, depth) then (
    if e is next(?name) then table::insert(seen, var(name), depth);
    for part in term::args(e) do note_subterms(seen, part, depth)
  )
);

// A table of all the flat expressions that the given ones depend on, with the number of assignments in between.
influences := proc(model, roots)(
  let (depths, place) := (table::new(), 0);
  let by_name := map::from_list(list::group_by(map::at(model, 'assignments), rs(name)(
    assignment(_, name, _, _, _) = name
  )));
  note_subterms(depths, roots, 0);
  while place < table::size(depths) do (
    if table::key_at(depths, place) is var(?name) then
      for assignment(_, _, e, _, _) in map::get_or(by_name, name, []) do
        note_subterms(depths, e, table::value_at(depths, place) + 1);
    place := place + 1
  );
  depths
);

leaf := proc(time, name)(if time == "next" then next(name) else var(name));

titled := proc(time, name)(if time == "always" then name else time ++ "(" ++ name ++ ")");

// All instances of a module share its text, so it may be edited only if all their variables may.
assigned := proc(model, is_permitted)(
  let by_item := list::group_by(map::at(model, 'assignments), rs(item)(assignment(_, _, _, _, origin(_, item)) = item));
  list::filter_map(by_item, proc(entry)(
    let (node(time, [target, tree], _), group) := entry;
    let uses := list::map(group, rs(name, e, process, scope)(
      assignment(_, name, e, process, origin(scope, _)) =
        use(scope, time != "next" | map::at(model, 'processes) == [] | running(process), leaf(time, name), e)
    ));
    let is_array := list::length(list::group_by(uses, proc(each)(term::arg(each, 0)))) < list::length(uses);
    if is_array | ~list::all(group, proc(each)(is_permitted(term::arg(each, 1)))) then none
    else some({'target: titled(time, tidy(written(text_of(model), target))), 'time: time, 'tree: tree, 'uses: uses})
  ))
);

// A `DEFINE` that a specification or a constraint reads is a part of it, and so is not a site.
defined := proc(model)(
  let (context, protected) := (map::at(model, 'context), table::new());
  let names(entities, _, _, _) := context;
  note_subterms(protected, [constraints(model), list::map(map::at(model, 'specs), rs(p)(spec(_, p, _, _) = p))], 0);
  let definitions := list::filter(table::values(entities), proc(entity)(entity is (definition(_, _), _)));
  list::filter_map(list::group_by(definitions, rs(tree, span)((definition(tree, _), span) = (tree, span))), proc(entry)(
    let ((tree, (start, stop)), group) := entry;
    let uses := list::map(group, rs(scope)(
      (definition(_, scope), _) = (let (e, _) := resolve(context, scope, tree); use(scope, true, e, e))
    ));
    let is_fixed := rs(e)(use(_, _, e, _) = table::has(protected, e) | is_value(e) | e is row(_) | e is var(_));
    if list::any(uses, is_fixed) then none
    else some({'target: string::slice(text_of(model), start, stop), 'time: "define", 'tree: tree, 'uses: uses})
  ))
);

missing := proc(model, is_permitted)(
  let names(entities, _, _, _) := map::at(model, 'context);
  let given := set::from_list(list::map(map::at(model, 'assignments), rs(time, name)(
    assignment(time, name, _, _, _) = (time, name)
  )));
  let declarations := list::filter_map(map::at(model, 'variables), rs(name, kind)(
    kind != "IVAR" & table::get(entities, name) is some((_, ?span)) -> variable(name, kind, _) = (
      let scope := scope_of(name, string::slice(text_of(model), term::arg(span, 0), term::arg(span, 1)));
      some(((span, kind, string::slice(name, string::length(scope), string::length(name))), scope))
    ),
    _ = none,
  ));
  list::flat_map(list::group_by(declarations, rs(key)((key, _) = key)), proc(entry)(
    let ((span, kind, local), group) := entry;
    let scopes := list::map(group, rs(scope)((_, scope) = scope));
    let is_open := proc(time)(list::all(scopes, proc(scope)(
      let name := scope ++ local;
      is_permitted(name) & ~set::has(given, (time, name)) & ~set::has(given, ("always", name))
    )));
    list::map(list::filter(if kind == "VAR" then ["init", "next"] else ["init"], is_open), proc(time)({
      'target: titled(time, local), 'time: time, 'tree: none, 'anchor: anchor(model, span),
      'uses: list::map(scopes, proc(scope)(use(scope, true, leaf(time, scope ++ local), leaf(time, scope ++ local)))),
    }))
  ))
);

scope_of := proc(name, declared)(
  case string::find_last(name, declared, string::length(name)) of (some(?at) = string::slice(name, 0, at), none = "")
);

anchor := proc(model, declaration)(
  let (offset, _) := declaration;
  let some(module) := list::find(map::at(model, 'tree), rs(stop)(node(_, _, (_, stop)) = offset < stop));
  let node(_, [_, _, items], _) := module;
  case list::find(items, rs(form)(node(form, _, _) = list::contains(["init", "next", "always"], form))) of (
    some(?item) = before(item),
    none        = after(module),
  )
);
