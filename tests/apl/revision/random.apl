// Random small models. A repair is confirmed without BDDs, and `impossible` by trying every way to assign `x`.
import "../smv/explicit.apl"::{structure_of, is_satisfied};
import "../../../stdlib/model/evaluate.apl"::{value_in};

ATOMS := ["x", "!x", "y", "!y", "(x & y)", "(x | y)", "(x = y)", "(x & !y)"];

formula := proc(generator, depth)(
  let inner := proc()(formula(generator, depth - 1));
  case if depth == 0 then 0 else random::int(generator, 1, 8) of (
    0 = random::choose(generator, ATOMS),
    1 = "(" ++ inner() ++ random::choose(generator, [" & ", " | ", " -> ", " <-> "]) ++ inner() ++ ")",
    2 = random::choose(generator, ["E", "A", "!E", "!A"]) ++ " [" ++ inner() ++ " U " ++ inner() ++ "]",
    3 = "!(" ++ inner() ++ ")",
    4 = "(" ++ random::choose(generator, ["EBF", "ABF", "EBG", "ABG"]) ++ " 1..2 (" ++ inner() ++ "))",
    _ = "(" ++ random::choose(generator, ["EX", "AX", "EF", "AF", "EG", "AG", "AG"]) ++ " " ++ inner() ++ ")",
  )
);

// `y` is open in at most one state, which keeps the ways to assign `x` few.
random_model := proc(generator)(
  let pick := proc(texts)(random::choose(generator, texts));
  let atom := proc()(pick(ATOMS));
  string::concat([
    "MODULE main\nIVAR i : boolean;\nVAR x : boolean; y : boolean;\nASSIGN\n",
    "init(x) := ", pick(["TRUE", "FALSE"]), ";\ninit(y) := ", pick(["TRUE", "FALSE", "FALSE", "{TRUE, FALSE}"]), ";\n",
    "next(x) := case\n", atom(), " : ", pick(["{TRUE, FALSE}", ..ATOMS]), ";\nTRUE : ", atom(), ";\nesac;\n",
    "next(y) := case ", pick(["x & y", "!x & !y", "FALSE"]), " : ", pick(["i", "{TRUE, FALSE}"]), "; TRUE : ", atom(),
    "; esac;\n", pick(["", "", "", "FAIRNESS " ++ atom(), "INVAR x | !y"]),
    "\nSPEC ", formula(generator, 2), "\nSPEC AG ", formula(generator, random::int(generator, 0, 2)), "\n",
    pick(["", "INVARSPEC " ++ atom(), "LTLSPEC G (" ++ atom() ++ " -> X " ++ atom() ++ ")"]), "\n",
  ])
);

is_repair := proc(k, specs)(~kripke::holds(k, false) & list::all(specs, proc(each)(is_satisfied(k, each))));

// Whether some choice of values for `x`, given the state before and the new value of `y`, is a repair.
has_repair := proc(model, specs)(
  let ([i, x, y], system) := ([each#variable for each in model#model#signature#declarations], model#model#system);
  let all_hold := proc(conditions, values)(list::all(conditions, proc(e)(value_in(values, e))));
  let states := set::to_list(revision::worlds({x: [false, true], y: [false, true]}));
  let allowed := [state for state in states if all_hold(system#invariants, state)];
  let by_y := proc(targets)(list::map(list::group_by(targets, proc(state)(state#(y))), rs(a, b)(
    (_, [a, b]) = [[a], [b], [a, b]]
  )));
  let starts := by_y([state for state in states if all_hold([Among(y, system#starts#(y))], state)]);
  let moves := list::flat_map(allowed, proc(from)(
    let can_follow := proc(to)(list::any([false, true], proc(input)(
      all_hold([Among(to#(y), system#actions#(0)#updates#(y))], map::put(from, i, input))
    )));
    list::map(by_y(list::filter(states, can_follow)), proc(choices)(list::map(choices, proc(targets)(
      list::filter_map(targets, proc(to)(if list::contains(allowed, to) then some((from, go, to)) else none))
    ))))
  ));
  let fairness := [proc(state, _)(value_in(state, e)) for e in system#justice];
  list::any(list::product(starts), proc(initial)(list::any(list::product(moves), proc(edges)(
    let roots := list::filter(list::concat(initial), proc(state)(list::contains(allowed, state)));
    let k := kripke::from_edges(roots, list::concat(edges));
    is_repair(kripke::with_fairness(k, [proc(_, label)(label == go), ..fairness]), specs)
  ))))
);

/// Revises this many random models, and gives a table of how often each outcome was confirmed.
export confirm := proc(count)(
  let outcomes := table::new();
  random::trials(count, proc(generator)(
    let model := smv::read(random_model(generator));
    let (result, specs) := (revision::repair(model, {only: ["x"]}), model#model#specs);
    let ending := map::at(result, outcome);
    if ending == "repaired" then assert(is_repair(structure_of(smv::read(map::at(result, 'text))), specs));
    if ending == "impossible" then assert(~has_repair(model, specs));
    // The exhaustive search must be able to say yes.
    if ending == "repaired" & table::get_or(outcomes, ending, 0) < 5 then assert(has_repair(model, specs));
    table::put(outcomes, ending, table::get_or(outcomes, ending, 0) + 1)
  ));
  outcomes
);

test "repairs and proofs" (
  let outcomes := confirm(16);
  assert(table::has(outcomes, "repaired") & table::has(outcomes, "impossible"));
);
