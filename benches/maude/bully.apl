// Every state of an election among five nodes by the bully algorithm, all but the second of which may call one:
// objects and messages in a multiset.
Equations := rs(kind, i, low, high)(
  modulo(||, assoc, comm, unit(none)),
  low > high -> send(_, _, low, high) = none,
  send(kind, i, low, high)            = message(kind, i, low) || send(kind, i, low + 1, high),
  is_highest(i)                       = i == 5,
);
Election := rs(i, j, status, leader)(
  start: i != 2 -> node(i, idle, leader)                     = node(i, electing, leader) || send(election, i, i + 1, 5),
  answer: message(election, j, i) || node(i, status, leader) = node(i, status, leader) || message(alive, i, j),
  yield: message(alive, _, i) || node(i, _, leader)          = node(i, waiting, leader),
  win: is_highest(i) == true -> node(i, electing, _)         = node(i, leading, i) || send(victory, i, 1, i - 1),
  accept: message(victory, j, i) || node(i, waiting, _)      = node(i, waiting, j),
);
nodes := list::fold([node(i, idle, 0) for i in 2..5], node(1, idle, 0), proc(soup, each)(soup || each));
print(search::count(search::from(nodes, Election, Equations)));  // => 17585
