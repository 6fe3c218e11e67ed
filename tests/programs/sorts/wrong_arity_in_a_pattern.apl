sort Verdict = holds | fails(Int);
f := proc(v)(v is fails(_, _));  // rejected: takes 1 argument
