print([(a, b) for a in 1..3 if a != 2 for b in 1..a], #{n % 2 for n in 1..5});  // => [(1, 1), (3, 1), (3, 2), (3, 3)] #{0, 1}
print({k: v for (k, x) in [(a, some(1)), (b, none), (a, some(2))] if x is some(?v)});  // => {a: 2}
