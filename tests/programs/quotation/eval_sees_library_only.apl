double := proc(x)(2 * x);
print(term::eval('(is_int(list::length([a])))));           // => true
print(term::eval('double(2)), term::eval('($double(2))));  // => double(2) 4
