import "modules/verdicts.apl"::{decide};
is_good := proc(n: Int): Bool (let verdict := decide(n); verdict);  // rejected: Verdict
