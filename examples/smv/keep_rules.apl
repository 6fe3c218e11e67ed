// A strategy for `aplan smv revise --strategy`: the lines that the author wrote are requirements, so none is changed or
// removed, and a new line may test only one thing. Initial values may change.

export candidates := proc(line, size)(
  if map::at(line, 'time) == "init" then revision::candidates(line, size)
  else if size == 2 then list::filter(revision::candidates(line, size), proc(change)(change is add(_, _)))
  else []
);
