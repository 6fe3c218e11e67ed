random::trials(100, proc(g)(
  assert(random::int(g, 1, 6) != 6)  // error: With seed
));
