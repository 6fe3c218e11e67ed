f := proc(list)(list::length(list));
print(f([1, 2]));  // => 2
