print(test, loc, marks(strict), import(export), as, modulo(1));
// => test loc marks(strict) import(export) as modulo(1)
