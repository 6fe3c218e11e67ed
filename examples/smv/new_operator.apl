// A temporal operator that CTL lacks: on some path, `p` holds at every second step.
// It is the greatest set of `p` states from which two steps lead back into the set.
model := smv::read("MODULE main VAR n : 0..5; ASSIGN init(n) := 0; next(n) := n < 5 ? n + 1 : 2;");

every_other := proc(p)(
  let shrink := proc(kept)(
    let fewer := bdd::and(kept, smv::preimage(model, smv::preimage(model, kept)));
    if fewer == kept then kept else shrink(fewer)
  );
  shrink(smv::states(model, p))
);

print(smv::enumerate(model, every_other("n != 5")));  // => [{"n": 0}, {"n": 2}, {"n": 4}]

// Its result is a set of states, which can stand in a formula.
print(smv::counterexample(model, AG(AF(every_other("n != 5")))));  // => none
