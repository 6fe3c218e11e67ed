// Random terms of a binary `o` and a unary `h`, and every set of laws for `o`.

export random_term := proc(g, leaves, size)(
  if size <= 1 then return random::choose(g, leaves);
  if random::chance(g, 1 / 5) then return h(random_term(g, leaves, size - 1));
  let left := 1 + random::int(g, 0, size - 2);
  o(random_term(g, leaves, left), random_term(g, leaves, size - left))
);

export sum := rs(p, ps)(sum([]) = e, sum([p]) = p, sum([p, ..ps]) = o(p, sum(ps)));

export sublists := rs(p, ps)(
  sublists([])        = [[]],
  sublists([p, ..ps]) = (let others := sublists(ps); others ++ list::map(others, proc(qs)([p, ..qs]))),
);

export for_each_theory := proc(action)(
  for laws in sublists([assoc, comm, unit(e), idem]) do
    if laws != [] then action(term::build(modulo, [o, ..laws]), set::from_list(laws))
);
