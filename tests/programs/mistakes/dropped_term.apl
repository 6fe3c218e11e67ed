print(nothing_runs);
prnt(1);  // rejected: print
