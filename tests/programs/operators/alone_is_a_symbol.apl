print(term::build(+, [a, b]), term::head(a * b) == (*), is_symbol(->));        // => a + b true true
print(list::map([+, -], proc(operator)(can(term::build(operator, [5, 3])))));  // => [8, 2]
