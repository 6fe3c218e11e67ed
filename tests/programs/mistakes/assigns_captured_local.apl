f := proc(total)(list::map([1], proc(x)(total := total + x)));  // rejected: total
