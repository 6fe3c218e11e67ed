f := proc()(total := 1);  // rejected: total
