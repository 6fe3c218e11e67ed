// Random specifications that mix all the types: integers stand where reals are wanted, also inside lists, tuples and
// indices. Each has two initial states, so the concrete engine can search it from either and a solver from both.

// Each attribute with its type and the values that it may start with.
ATTRIBUTES := [
  ("n", "int", ["0", "-1", "2"]), ("r", "real", ["0", "1 / 2", "-3"]), ("c", "{red, green}", ["red", "green"]),
  ("grid", "(int, int)", ["(0, 0)", "(1, 2)"]), ("spot", "(real, real)", ["(0, 0)", "(1 / 2, 2)"]),
  ("few", "list(int, 2)", ["[]", "[1]", "[0, 2]"]), ("some_reals", "list(real)", ["[]", "[1]", "[1 / 2]"]),
  ("log", "list((real, {red, green}), 2)", ["[]", "[(1, red)]"]),
];

ARRAYS := "attribute count(int): int = -1; attribute weight(real, bool): real = -1 / 2;
  attribute place((real, real)): (real, int) = (1, 0); attribute pile(int): list(real) = [1];";

// For each letter, what may stand for it: first without further letters, and then with them.
GRAMMAR := {
  "I": (["n", "k", "0", "1", "length(few)"], [
    "(I + I)", "(I - 1)", "(I % 2)", "(I div -2)", "count(I)", "head(J)", "length(L)", "(if P then I else I)",
  ]),
  "R": (["r", "n", "k", "1 / 2", "1"], [
    "I", "(R + R)", "(R / 2)", "(2 * R)", "weight(R, P)", "head(L)", "(if P then R else I)",
  ]),
  "G": (["grid", "(k, 2)"], ["(I, I)", "(if P then G else G)"]),
  "S": (["spot", "grid"], ["G", "(R, R)", "place(S)", "(if P then S else G)"]),
  "J": (["few", "[k]"], ["tail(J)", "[I]", "(if P then J else [])"]),
  "L": (["some_reals", "few"], ["J", "(L ++ [R])", "(J ++ L)", "tail(L)", "pile(I)", "(if P then L else J)"]),
  "C": (["c", "red", "green"], ["(if P then C else C)"]),
  "P": (["(c = red)", "(k = 0)", "(n < r)"], [
    "(R < R)", "(R = R)", "(I <= I)", "(S = S)", "(S != G)", "(L = L)", "(L != J)", "(P & P)", "(P | P)", "~P",
    "(log != [] & head(log) = (R, C))",
  ]),
  "A": ([], [
    "n := I", "r := R", "c := C", "grid := G", "spot := S", "few := J", "some_reals := L", "log := log ++ [(R, C)]",
    "count(I) := I", "weight(R, P) := R", "place(S) := (R, I)", "pile(I) := L",
  ]),
};

written := proc(g, template, depth)(string::concat(list::map(string::chars(template), rs(letter)(
  map::get(GRAMMAR, letter) is some((?plain, ?nested)) -> letter = (
    let is_last := plain != [] & (depth <= 0 | random::chance(g, 1 / 4));
    written(g, random::choose(g, if is_last then plain else nested), depth - 1)
  ),
  letter = letter,
))));

/// `(the text of a specification for a solver, a text for the concrete engine for each of its initial states)`.
export mixed := proc(g)(
  let starts := list::map([1, 2], proc(_)(list::map(ATTRIBUTES, rs(name, type, values)(
    (name, type, values) = (name, type, random::choose(g, values)),
  ))));
  let bodies := list::map([1, 2], proc(_)(written(g, random::choose(g, [" & P", ""]) ++ "; post A, A; }", 2)));
  let rest := ARRAYS ++ written(
    g, "const k = 1; safety safe: P | P | P; goal aim: P & P & P; goal far: S = S & n != I;", 2,
  );
  let text := proc(declarations, parameter)(string::join(declarations ++ [rest] ++ list::map(
    list::enumerate(bodies),
    rs(i, body)((i, body) = string::concat(["protocol step", i, "(k: ", parameter, ") { pre 0 <= k & k <= 1", body]))
  ), "\n"));
  let declared := proc(start, with_value)(list::map(start, rs(name, type, value)(
    (name, type, value) = "attribute " ++ name ++ ": " ++ type ++ (if with_value then " = " ++ value else "") ++ ";",
  )));
  let either := string::join(list::map(starts, proc(start)(
    string::join(list::map(start, rs(name, value)((name, _, value) = name ++ " = " ++ value)), " & ")
  )), " | ");
  (
    text(declared(list::get(starts, 0), false) ++ ["init " ++ either ++ ";"], "int"),
    list::map(starts, proc(start)(text(declared(start, true), "0..1"))),
  )
);

/// A map from the name of each result that has a trace in one of the reports to the length of its shortest.
export shortest := proc(reports)(
  let found := {};
  for result in list::flat_map(reports, proc(report)(map::at(report, "results"))) do
    if map::get(result, "trace") is some(?steps) then (
      let (name, length) := (map::at(result, "name"), list::length(steps));
      found := map::put(found, name, math::min(length, map::get_or(found, name, length)))
    );
  found
);
