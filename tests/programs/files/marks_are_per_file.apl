import "modules/counter.apl" as counter;               // => loading
print(counter::wrapped(1) == 'unify(1), unify(a, a));  // => true some({})
