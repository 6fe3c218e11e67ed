// Random finite specifications that use every kind of type, operator and postcondition, and may fail in every way.

DECLARATIONS := "agent a(0..1) { state: {red, green, blue} = red; } agent b;
  attribute x: -1..2 = 0; attribute p: bool = false; attribute f(0..1): 0..2 = 1; attribute q: list(0..1, 2) = [];
  attribute t: (bool, 0..1) = (false, 0);";

// One of the templates, with each `N` in it a number, each `P` a formula, each `L` a list and each `C` a colour.
expanded := proc(g, templates, depth)(string::concat(list::map(string::chars(random::choose(g, templates)), rs(other)(
  "N"   = number(g, depth - 1),
  "P"   = formula(g, depth - 1),
  "L"   = expanded(g, ["q", "q", "q", "tail(q)", "(q ++ [i])", "[]", "[1]"], 0),
  "C"   = expanded(g, ["red", "green", "blue", "a(i).state", "a(0).state"], 0),
  other = other,
))));

number := proc(g, depth)(
  if depth <= 0 | random::chance(g, 1 / 3)
  then random::choose(g, ["0", "1", "2", "x", "y", "i", "i", "f(i)", "f(0)", "length(q)"])
  else expanded(g, [
    "(N + N)", "(N - N)", "(N * N)", "(N % 2)", "(N % 3)", "(N div -2)", "(N % (N - 3))", "(N div N)", "f(N % 2)",
    "f(N)",
    "(if P then N else N)", "(if q = [] then 0 else head(q))", "head(L)", "length(L)", "(-N)",
  ], depth)
);

// A formula that may use the parameter `i`.
formula := proc(g, depth)(
  if depth <= 0 then expanded(g, ["p", "~p", "(N < N)", "(N = N)", "(a(i).state = C)", "(q != [])"], 0)
  else expanded(g, [
    "(P & P)", "(P | P)", "(P -> P)", "(P <-> P)", "~P", "(N <= N)", "(N != N)", "(N > N)", "(N / 2 < N)", "(L = L)",
    "(a(N % 2).state != C)", "(t = (P, N))", "forall(i: 0..1)(P)", "exists(i: 0..1)(P)",
  ], depth)
);

post_item := proc(g)(expanded(g, [
  "x := N % 3", "x := N", "y := N % 3", "p := P", "f(i) := N % 3", "f(N % 2) := N % 3", "a(i).state := C", "q := L",
  "q := if length(q) < 2 then q ++ [N % 2] else tail(q)", "t := (P, N % 2)", "y != old(y)", "x <= old(N)", "f(i) < 2",
  "(p | y = old(N))",
], 2));

/// The text of a specification.
export specification := proc(g)(
  let protocols := list::map(list::range(1, random::int(g, 2, 3)), proc(k)(string::concat([
    "protocol step", k, "(i: 0..1) by a(i) { pre ", formula(g, random::int(g, 0, 2)), "; process b -> a(i): m(",
    number(g, 0), "); post ",
    string::join(list::map(list::range(1, random::int(g, 1, 2)), proc(_)(post_item(g))), ", "), "; }",
  ])));
  string::join([
    DECLARATIONS, "const i = 1;",
    random::choose(g, ["attribute y: 0..2 = 2;", "attribute y: 0..2;", "attribute y: 0..2; init y != 1;"]),
    ..protocols ++ [
      "final " ++ formula(g, 0) ++ ";", "safety safe: " ++ formula(g, 1) ++ " | " ++ formula(g, 1) ++ ";",
      "goal aim: " ++ formula(g, 2) ++ " & " ++ formula(g, 0) ++ ";",
    ],
  ], "\n")
);

/// What two engines or solvers must agree on: each verdict, and the length of each trace.
export outcome := proc(report)(list::map(map::at(report, "results"), proc(result)(
  (map::at(result, "name"), map::at(result, "verdict"), list::length(map::get_or(result, "trace", [])))
)));
