// IC3 (Bradley), in the form of property-directed reachability (Eén, Mishchenko and Brayton).
//
// A bad state in the last frame (frames.apl) is an *obligation*: show that the frame before cannot lead to it. If it
// can, the state that does is the next obligation, and one that reaches the start is a counterexample. If it cannot, as
// few of its literals as will do become a lemma. Once two frames are equal, they are an invariant.
strict;
import aig::{Literal};
import "../progress.apl"::{tell};
import "gates.apl"::{Circuit, Run};
import "prover.apl"::{Cube, Progress, Prover, can, in_turns};
import "twins.apl"::{differing, joined, twins};
import "frames.apl" as frame;
import "frames.apl"::{Frames, blocked, exclude, meets_start, pushed};

// From each state of the cube, these inputs lead to what is bad.
sort Obligation = {cube: Cube, run: Run};

sort Search = {
  frames: Frames,
  // The obligations for each frame and for the one after the last, the latest first.
  waiting: Array[List[Obligation]],
  // By literal, how much it has been in lemmas of late.
  activity: Array[Int],
};

// The effort after which twins are looked for, and the most that this may take.
PLAIN_EFFORT := 150000;
EFFORT_FOR_TWINS := 600000;

/// The prover for a circuit. If there is no quick answer and some latches are twins, it starts again with those joined.
export prover := proc(c: Circuit): Prover (
  let plain := searcher(c);
  let second := rules::memo(proc()(case twins(c, EFFORT_FOR_TWINS) of (
    []     = (plain, []),
    ?found = (searcher(joined(c, found)), differing(found)),
  )));
  let first := rules::memo(proc()(plain(PLAIN_EFFORT)));
  proc(budget)(
    if first() != busy then return first();
    let (go_on, known) := second();
    case go_on(budget) of (proved(some(?cubes)) = proved(some(known ++ cubes)), ?other = other)
  )
);

searcher := proc(c: Circuit): Prover (
  let search := rules::memo(proc(meter)(
    let frames := frame::new(c, meter);
    Search{frames, waiting: array::new(3, []), activity: array::new(array::size(frames#after), 0)}
  ));
  in_turns(proc(meter)(advance(search(meter))))
);

advance := proc(s: Search): Progress (
  let (frames, c) := (s#frames, s#frames#circuit);
  let last := frame::last(frames);
  for level in 0..last do if s#waiting#(level) is [?first, .._] then return discharge(s, level, first);
  let asked := frame::solver(frames, last);
  if ~can(frames#meter, asked, [c#bad], none) then return propagate(s);
  let (cube, inputs) := lifted(s, asked, [c#bad, c#invariant]);
  postpone(s, last, Obligation{cube, run: [inputs]});
  busy
);

postpone := proc(s: Search, level: Int, task: Obligation)(array::set(s#waiting, level, [task, ..s#waiting#(level)]));

discharge := proc(s: Search, level: Int, task: Obligation): Progress (
  let (frames, cube, c) := (s#frames, task#cube, s#frames#circuit);
  if meets_start(frames, cube) then return refuted([cube ++ task#run#(0), ..list::drop(task#run, 1)]);
  let reached := level - 1;
  for k in level..frame::last(frames) do if frame::lemma_for(frames, k, cube) != none then reached := k;
  if reached < level then case blocked(frames, level, cube) of (
    none = (
      let targets := [c#invariant, c#step, ..frame::stepped(frames, cube)];
      let (earlier, inputs) := lifted(s, frame::last_asked(frames, level - 1), targets);
      postpone(s, level - 1, Obligation{cube: earlier, run: [inputs, ..task#run]});
      return busy
    ),
    ?part = (reached := learn(s, level, generalised(s, level, part))),
  );
  // The state is still bad, so looking for it in later frames finds long counterexamples early.
  array::set(s#waiting, level, list::drop(s#waiting#(level), 1));
  postpone(s, reached + 1, task);
  busy
);

// A solver has found a state and inputs that make some literals true. This gives the inputs, after a cube of states for
// which they do so too.
lifted := proc(s: Search, asked: Handle, targets: List[Literal]): (Cube, List[Literal]) (
  let (frames, after) := (s#frames, s#frames#after);
  let (inputs, state) := list::partition(sat::solution(asked, targets), proc(f)(after#(f) == none));
  let lifting := frame::solver(frames, none);
  assert(~can(frames#meter, lifting, inputs ++ busiest_first(s, state), [aig::not(f) for f in targets]));
  (list::sort([f for f in sat::core(lifting) if after#(f) != none]), inputs)
);

busiest_first := proc(s: Search, cube: Cube): List[Literal] (
  let activity := s#activity;
  list::sort_by(cube, proc(f)(-activity#(f)))
);

// Excludes a cube from a frame and from as many later ones as it can, and gives the number of the last.
learn := proc(s: Search, level: Int, cube: Cube): Int (
  while level < frame::last(s#frames) & pushed(s#frames, level, cube) is ?part & part != none do (
    level := level + 1;
    cube := part
  );
  exclude(s#frames, level, cube);
  for f in cube do array::set(s#activity, f, s#activity#(f) + 64);
  level
);

// A cube that is blocked too, with as few literals as trying each in turn leaves. Those of a lemma that the frame
// before has for it are kept, so that frames grow alike.
generalised := proc(s: Search, level: Int, cube: Cube): Cube (
  let parent := if level > 1 then frame::lemma_for(s#frames, level - 1, cube) else none;
  let kept := if parent == none then [] else parent;
  for f in list::reverse(busiest_first(s, cube)) do
    if list::contains(cube, f) & ~list::contains(kept, f) & [g for g in cube if g != f] is ?fewer
        & ~meets_start(s#frames, fewer) & blocked(s#frames, level, busiest_first(s, fewer)) is ?part & part != none
    then cube := part;
  cube
);

// Adds a frame, and moves each lemma on to the next frame if it holds there.
propagate := proc(s: Search): Progress (
  let (frames, last) := (s#frames, frame::last(s#frames));
  array::push(frames#lemmas, table::new());
  array::push(s#waiting, []);
  tell("looking for an invariant with \(last) frames");
  for f in 0..array::size(s#activity) - 1 do array::set(s#activity, f, math::div(s#activity#(f), 2));
  for level in 1..last do (
    let lemmas := frames#lemmas#(level);
    for cube in list::sort_by(table::keys(lemmas), list::length) do
      if table::has(lemmas, cube) & pushed(frames, level, cube) is ?part & part != none then
        exclude(frames, level + 1, part);
    if table::size(lemmas) == 0 then
      return proved(some([cube for k in level..last + 1 for (cube, _) in frames#lemmas#(k)]))
  );
  busy
);
