print(`while`(`do`));                                   // => `while`(`do`)
print(term::build(+, [a, b, c]), term::build(*, [a]));  // => `+`(a, b, c) `*`(a)
print(term::build(+, [*, a]));                          // => `*` + a
