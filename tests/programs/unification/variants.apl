print(term::is_variant(f(?x, ?y), f(?y, ?x)), term::is_variant(f(?x, ?y), f(?z, ?z)));  // => true false
print(term::is_variant(f(?z, ?z), f(?x, ?y)), term::is_variant(f(?x), f(a)));           // => false false
