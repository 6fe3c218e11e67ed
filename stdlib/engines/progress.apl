// The line on a terminal that says what a long check is doing. Only a command turns it on.
strict;

SUBJECT := 0;
DUE := 1;
state := array::from_list([none, 0]);

/// From now on, reports are about this subject. The first comes after a second of work.
export begin := proc(subject: String)(
  if array::get(state, SUBJECT) == none then array::set(state, DUE, io::clock() + 1);
  if io::is_terminal('stderr) then array::set(state, SUBJECT, subject)
);

/// Says what is being done, unless something was said a moment ago.
export tell := proc(doing: String)(
  if array::get(state, SUBJECT) != none & io::clock() >= array::get(state, DUE) then (
    io::progress("\(array::get(state, SUBJECT)): \(doing)");
    array::set(state, DUE, io::clock() + 1 / 10)
  )
);

/// Takes the line away, so that something else can be written.
export clear := proc()(if array::get(state, SUBJECT) != none then io::progress(""));
