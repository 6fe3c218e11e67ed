f := proc(pairs: List[(Int, Int)])(for (a, b, c) in pairs do print(a, b, c));  // rejected: matches no term
