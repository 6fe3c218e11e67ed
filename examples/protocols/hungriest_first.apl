// A search for philosophers.bp: it goes first where the most philosophers hold one fork, and so straight to the
// deadlock.
//
//   aplan vfs check philosophers.bp -D N=50 --first --strategy hungriest_first.apl

export search := proc(space)(vfs::best_first(space, proc(state)(
  let seats := list::range(0, vfs::value(space, state, "N") - 1);
  -list::length(list::filter(seats, proc(i)(vfs::value(space, state, '(phil($i).state = has_left)))))
)));
