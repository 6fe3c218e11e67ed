print(1 => 2, true <-> true, true -> false, 1 || 2, 1 @ 2, 1..2);
// => 1 => 2 true <-> true true -> false 1 || 2 1 @ 2 1..2
