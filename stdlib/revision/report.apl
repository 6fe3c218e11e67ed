// The result of a repair (repair.apl), in words and as JSON.
strict;
marks edit, object, premise, unfair;
import "../smv/report.apl"::{spec_text, spec_line, line_of};
import "../smv/errors.apl"::{quoted};
import "../report/text.apl"::{counted, stopped_early, say, put_data};
import "edits.apl"::{text_of, edited, literal};

/// The `about` of each edit of a repair (edits.apl) with its 'line, in the order in which they are told.
export changes := proc(model, repair)(
  let told := list::filter_map(map::at(repair, 'edits), rs(span, about)(
    edit(_, _, none)     = none,
    edit(span, _, about) = some(map::put(about, 'line, line_of(model, span))),
  ));
  list::map(list::sort_by(told, proc(each)(map::get_or(each, 'number, 0))), proc(each)(map::remove(each, 'number)))
);

/// The best repair of a result, or one without edits.
export best_of := proc(result)(case map::at(result, 'repairs) of ([?first, .._] = first, [] = {'edits: []}));

/// The text of a model after a repair.
export repaired_text := proc(model, repair)(edited(text_of(model), map::at(repair, 'edits)));

diff := proc(model, repair)(
  let (name, text) := map::at(model, 'source);
  string::diff(text, repaired_text(model, repair), name, name)
);

titled := proc(model, place)(
  let property := list::get(map::at(model, 'specs), place);
  string::concat([term::arg(property, 0), " ", spec_text(model, property), "  (line ", spec_line(model, property), ")"])
);

/// One of the `changes` as a sentence.
export in_words := proc(change)(
  let (target, text, before) := (map::at(change, 'target), quoted(map::at(change, 'text)), map::at(change, 'before));
  string::concat(["line ", map::at(change, 'line), ": ", ..case map::at(change, 'kind) of (
    "add"    = ["add ", text, " to ", target],
    "remove" = ["remove ", text, " from ", target],
    "assign" = ["set ", target, " to ", text, if before == "" then "" else " instead of " ++ quoted(before)],
    _        = ["change ", quoted(before), " to ", text, " in ", target],
  )])
);

equation := rs(model, name, each)(equation(model, (name, each)) = quoted(name ++ " = " ++ literal(model, each)));

/// What a repair gives up, as sentences.
export warnings := proc(model, repair)(
  list::map(map::at(repair, 'hollow), rs(place)(
    premise(place) = "this makes a premise unreachable in " ++ titled(model, place),
    unfair         = "this leaves some states with no fair path, and no specification sees those",
  )) ++
  list::filter_map(changes(model, repair), proc(change)(
    let target := map::at(change, 'target);
    if map::at(change, 'kind) == "assign" & map::at(change, 'before) == "" & string::starts_with(target, "next(")
    then some("this assigns " ++ quoted(target) ++ ", which was free and may stand for the environment") else none
  )) ++
  list::map(map::get_or(repair, 'broken, []), proc(place)("this breaks " ++ titled(model, place))) ++
  case list::map(map::at(repair, 'lost), proc(pair)(equation(model, pair))) of (
    []    = [],
    ?lost = ["no reachable state now has " ++ string::join(list::take(lost, 4), " or ") ++
      if list::length(lost) > 4 then ", among others" else ""],
  )
);

/// Prints a result.
export print_result := proc(model, result)(
  let list_specs := proc(key)(for place in map::at(result, key) do say("  " ++ titled(model, place)));
  let say_caveats := proc()(
    for place in map::at(result, 'unchosen) do
      say("note: false in the given model, and not aimed at: " ++ titled(model, place));
    if map::at(result, 'limit) is some(?why) then
      say("warning: " ++ stopped_early(why) ++ "; a better repair may exist")
  );
  case map::at(result, 'outcome) of (
    "nothing to do" = (say("nothing to do: no specification that was asked for fails"); say_caveats()),
    "impossible" = (
      say("impossible: it is proved that no assignments to the permitted variables satisfy" ++
        if map::at(result, 'conflict) is [_] then "" else " all of");
      list_specs('conflict)
    ),
    map::at(result, 'limit) is some(?why) -> "unknown" = (
      say("unknown: " ++ stopped_early(why));
      say("a repair may exist" ++ if map::at(result, 'chosen) == [] then "" else " for");
      list_specs('chosen)
    ),
    "unknown" = (
      say("unknown: found no repair, and no proof that there is none, for");
      list_specs('chosen);
      if map::at(model, 'constraints) != [] then say("constraints, such as `INIT` and `TRANS`, are not edited");
      if map::at(result, 'checked) > 0 then
        say("the search gave up after checking " ++ counted(map::at(result, 'checked), "candidate") ++
          "; `--effort` widens it")
    ),
    "repaired" = (say("repaired:"); list_specs('chosen)),
  );
  for (place, repair) in list::enumerate(map::at(result, 'repairs)) do (
    let told := changes(model, repair);
    if place > 0 then io::put(string::concat(["\nalternative ", place, ", "]));
    say("with " ++ counted(list::length(told), "edit") ++ ":");
    for (number, change) in list::enumerate(told) do say(string::concat(["  ", number + 1, ") ", in_words(change)]));
    for each in warnings(model, repair) do say("warning: " ++ each);
    if place == 0 then say_caveats();
    put_data("\n" ++ diff(model, repair))
  )
);

/// A result as a JSON object.
export result_object := proc(model, result)(
  let members := proc(repair)([
    ("edits", list::map(changes(model, repair), proc(change)(
      object(list::map(['kind, 'line, 'target, 'text], proc(key)((term::name(key), map::at(change, key)))))
    ))),
    ("warnings", warnings(model, repair)), ("diff", diff(model, repair)),
  ]);
  let conflict := list::map(map::at(result, 'conflict), proc(place)(
    let property := list::get(map::at(model, 'specs), place);
    object([("kind", term::arg(property, 0)), ("text", spec_text(model, property)),
      ("line", spec_line(model, property))])
  ));
  let (best, others) := case map::at(result, 'repairs) of (
    [?first, ..?rest] = (members(first), list::map(rest, proc(each)(object(members(each))))),
    []                = ([("edits", []), ("warnings", []), ("diff", "")], []),
  );
  object([("outcome", map::at(result, 'outcome)), ..best] ++ [("alternatives", others), ("conflict", conflict)]
    ++ if map::at(result, 'limit) is some(?why) then [("stopped", why)] else [])
);
