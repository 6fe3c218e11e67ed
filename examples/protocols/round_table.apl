// An identity of states for philosophers.bp: states that differ by a turn of the table count as one.
//
//   aplan vfs check philosophers.bp --strategy round_table.apl

export identity := proc(value)(
  let seats := list::map(list::range(0, value("N") - 1), proc(i)(value('(phil($i).state))));
  let turns := list::map(list::range(1, list::length(seats)), proc(k)(list::drop(seats, k) ++ list::take(seats, k)));
  list::get(list::sort(turns), 0)
);
