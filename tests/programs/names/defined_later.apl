first := proc()(second());
second := proc()(found);
print(first());  // => found
