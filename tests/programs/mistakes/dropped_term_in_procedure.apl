f := proc(x)(x = 1; x);  // rejected: :=
