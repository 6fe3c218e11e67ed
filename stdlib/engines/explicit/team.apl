// A crew (crew.apl) of many workers. Each state has one owner, by its hash, and only the leader has the queue.
//
// In a round, the leader cuts the front of the queue into runs, one for each worker in order. The workers expand them
// and offer the successors to their owners, who hear the workers in that same order and say which are new. Those go
// back to the leader, and are thus numbered as one worker would number them.
strict;
marks expand, learn, finish;
import rows::{Rows, Field};
import parallel::{Failure, Share, Source, Team};
import "../../solve/solver.apl"::{Surrender};
import "../scale.apl"::{Scale};
import "expansion.apl"::{Expander, expander};
import "crew.apl"::{Crew};
import "exploration.apl" as exploration;
import "sweep.apl"::{Job};

// What is exchanged with one worker, beside the successors: a term, some states, and their origins.
sort Tray = {note: Rows, states: Rows, origins: Rows};

sort Member = {e: Expander, share: Share, trays: List[Tray], run: Rows};

member := proc(team: Team, e: Expander): Member (Member{
  e, share: parallel::share(team, e#shape), run: rows::new(e#shape),
  trays: [
    Tray{note: rows::new(any), states: rows::new(e#shape), origins: rows::new(8)} for _ in 1..parallel::size(team)
  ],
});

swap := proc(Member{share, trays})(parallel::swap(share#team, [[t#note, t#states, t#origins] for t in trays]));

// Each worker's part of a round, once the leader has filled its trays. Tells whether more rounds will come.
take_part := proc(m: Member): Bool (
  swap(m);
  let Tray{note, states, origins} := m#trays#(0);
  let order := rows::next(note);
  rows::clear(m#run);
  rows::copy(states, m#run);
  for used in [note, states] do rows::clear(used);
  case order of (
    expand(?first, ?known) = (
      let account := m#e#expand(m#run, first, rows::size(m#run), known);
      rows::sift(m#e#found, parallel::admit(m#share, m#e#found), states, origins);
      rows::push(note, (account, rows::memory(m#share#members)));
      swap(m)
    ),
    learn  = parallel::admit(m#share, m#run),
    finish = rows::clear(m#share#members),
  );
  order != finish
);

/// What each worker but the leader does.
export work := proc(team: Team, Job{system, watched, properties, options})(
  let search := exploration::prepare(exploration::machine(system, watched, options), properties, options);
  let m := member(team, expander(search#machine, search#questions));
  while take_part(m) do ()
);

/// The crew of the cluster, or else of new workers. It and its functions raise `GaveUp(why)` if a worker is lost.
export crew := proc(scale: Scale, job: Job, e: Expander): Crew (
  let guarded := proc(action)(try action() catch (lost(?why) = raise(GaveUp(why))));
  if array::get(scale#is_busy, 0) & scale#cluster != none then raise(GaveUp("the cluster was lost"));
  let team := guarded(proc()(if scale#cluster is some(?joined) then joined else parallel::open(scale#workers)));
  let (m, queue, held) := (member(team, e), rows::new(e#shape), array::new(1, 0));
  // `order(k)` is for the worker `k`, who also gets the next `each` rows of the source.
  let round := proc(source, each, order)(guarded(proc()(
    for (k, t) in list::enumerate(m#trays) do (
      for used in map::values(t) do rows::clear(used);
      rows::move(source, t#states, each(k));
      rows::push(t#note, order(k))
    );
    take_part(m)
  )));
  let start_of := proc(k, count)(math::div(k * count, parallel::size(team)));
  let part_of := proc(count)(proc(k)(start_of(k + 1, count) - start_of(k, count)));
  array::set(scale#is_busy, 0, true);
  guarded(proc()(parallel::enlist(team, library("engines/explicit/team.apl"), job)));
  Crew{
    size: parallel::size(team), queue, memory: proc()(array::get(held, 0) + rows::memory(queue)),
    learn: proc(states)(rows::copy(states, queue); round(states, part_of(rows::size(states)), proc(_)(learn))),
    advance: proc(first, count, known, fresh, origins)(
      round(queue, part_of(count), proc(k)(expand(first + start_of(k, count), known)));
      for t in m#trays do (rows::copy(t#states, queue); rows::copy(t#states, fresh); rows::copy(t#origins, origins));
      let notes := [rows::next(t#note) for t in m#trays];
      array::set(held, 0, list::sum([bytes for (_, bytes) in notes]));
      [account for (account, _) in notes]
    ),
    release: proc()(
      rows::clear(queue);
      // A loss can no longer spoil what has been found.
      try (
        round(queue, part_of(0), proc(_)(finish));
        array::set(scale#is_busy, 0, false);
        if scale#cluster == none then guarded(proc()(parallel::dismiss(team)))
      ) catch (GaveUp(_) = parallel::abandon(team))
    ),
  }
);
