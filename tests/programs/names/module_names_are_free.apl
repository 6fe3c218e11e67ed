print(list(map), term, list::length([set]));  // => list(map) term 1
