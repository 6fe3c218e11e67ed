print(proc(x)(x := 1)(0));  // => ()
