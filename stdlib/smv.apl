// SMV models, checked with BDDs.
//
// A *set of states* is a BDD, so the module `bdd` joins and compares them. A *state* is a map from the names of
// variables to values: `true`, `false`, integers, strings for symbolic constants, and `word(signed, width, bits)`.
//
// A *formula* is SMV text, or a term whose atoms are such texts or sets of states: `AG("ask" -> AF(served))`. Its
// operators are those of the module `kripke`. Text is read in the scope of `main`.
//
// A faulty model or formula raises `rejected((name, text), message, labels, hints)`, whose parts suit `parse::report`.
strict;
marks spec, holds;
import "kripke/logic.apl"::{well_formed};
import "smv/model.apl"::{from_text, with_text, machine, read_formula};
import "smv/check.apl"::{decide, decide_on};
import "smv/report.apl"::{spec_text, spec_line};
import "smv/machine.apl" as machines;
import "smv/explore.apl" as explore;
import "smv/ctl.apl" as ctl;

/// `load(path)` is the model in a file.
export load := proc(file)(from_text(file, io::read(file)));

/// `read(text)` is the model in a text.
export read := proc(text)(from_text("the model", text));

/// `reread(model, text)` is the model in a changed text. If it declares the same variables as `model`, their sets of
/// states can be mixed, and only what changed is encoded again.
export reread := proc(model, text)(with_text(model, text));

/// `check(model)` lists the results of its own specifications. Each is a map with the keys `kind`, `text`, `line`,
/// `verdict` (`holds`, `fails`, or the value of a `COMPUTE`) and `trace`, which is as `counterexample` gives it.
export check := proc(model)(
  list::map(map::at(model, 'specs), proc(property)(
    let spec(kind, formula, _, _) := property;
    let (verdict, evidence) := decide(model, kind, formula);
    {
      'kind: kind, 'text: spec_text(model, property), 'line: spec_line(model, property), 'verdict: verdict,
      'trace: if verdict == holds then none else evidence(),
    }
  ))
);

with_text_read := proc(model, kind, formula)(
  let texts_read := proc(p)(if is_string(p) then read_formula(model, kind, p) else term::map_args(p, texts_read));
  let is_atom := proc(p)(is_string(p) | term::kind(p) == 'handle);
  texts_read(well_formed(formula, kind, is_atom, "a text or a set of states"))
);

refutation := proc(model, kind, formula)(
  let (verdict, evidence) := decide_on(model, machine(model), kind, with_text_read(model, kind, formula));
  if verdict == holds then none else evidence()
);

/// `counterexample(model, formula)` is `none` if a CTL formula holds, and otherwise `some(trace(steps, loop))`. Each
/// step is a state, with the inputs of the move out of it. `loop` is `none`, or `some(position)` of the step that
/// follows the last.
export counterexample := proc(model, formula)(refutation(model, "CTL", formula));

/// `ltl_counterexample(model, formula)` is like `counterexample`, for an LTL formula.
export ltl_counterexample := proc(model, formula)(refutation(model, "LTL", formula));

/// `states(model, formula)` is the set of the reachable states that start a fair path and satisfy a CTL formula.
export states := proc(model, formula)(ctl::states(machine(model), with_text_read(model, "CTL", formula)));

/// `initial(model)` is the set of the initial states.
export initial := proc(model)(map::at(machine(model), 'initial));

/// `reachable(model)` is the set of the reachable states.
export reachable := proc(model)(machines::reachable(machine(model)));

/// `image(model, set)` is the set that one step leads to from the reachable states of a set.
export image := proc(model, from)(machines::image(machine(model), bdd::and(from, reachable(model))));

/// `preimage(model, set)` is the set of the reachable states with a step into a set.
export preimage := proc(model, to)(machines::preimage(machine(model), bdd::and(to, reachable(model)), true));

/// `count(model, set)` is the number of reachable states in a set.
export count := proc(model, some_states)(machines::count(machine(model), bdd::and(some_states, reachable(model))));

/// `enumerate(model, set)` lists the reachable states in a set.
export enumerate := proc(model, some_states)(
  explore::enumerate(machine(model), bdd::and(some_states, reachable(model)), map::at(machine(model), 'states))
);

/// `graph(model)` is the reachable graph, for the module `kripke`. Its labels are maps of inputs. It has no fairness.
export graph := explore::to_kripke;

COUNTER := "MODULE main IVAR up : boolean; VAR n : 0..3;\n" ++
  "ASSIGN init(n) := 0; next(n) := up & n < 2 ? n + 1 : n;\n" ++
  "SPEC AG n < 2 COMPUTE MIN [n = 0, n = 2]";

test "a model's own specifications" (
  let [first, second] := check(read(COUNTER));
  assert(map::at(first, 'text) == "AG n < 2" & map::at(first, 'line) == 3 & map::at(first, 'verdict) == 'fails);
  assert(map::at(first, 'trace) == some('trace($([{"n": 0, "up": true}, {"n": 1, "up": true}, {"n": 2}]), none)));
  assert(map::at(second, 'verdict) == 2);
  assert(try (load("no such file.smv"); false) catch (?problem = term::head(problem) == 'io_error));
);

test "sets of states" (
  let model := read(COUNTER);
  assert(count(model, true) == 3 & enumerate(model, initial(model)) == [{"n": 0}]);
  assert(enumerate(model, image(model, initial(model))) == [{"n": 0}, {"n": 1}]);
  assert(preimage(model, states(model, "n = 2")) == states(model, "n > 0"));
  assert(states(model, '(EF($(states(model, "n = 1"))))) == states(model, "n < 2"));
  assert(reachable(reread(model, string::replace(COUNTER, "n < 2 ?", "n < 1 ?"))) == states(model, "n < 2"));
  assert(list::length(kripke::states(graph(model))) == 3);
);

test "formulas beside the model's own" (
  let model := read(COUNTER);
  assert(counterexample(model, "AG EF n = 2") == none & ltl_counterexample(model, "G (n = 2 -> O up)") == none);
  assert(ltl_counterexample(model, '(F("n = 1"))) == some('trace($([{"n": 0, "up": false}]), some(0))));
  assert(system::error_of(proc()(counterexample(model, 'ABG("n = 1", 2, 1)))) != none);
);
