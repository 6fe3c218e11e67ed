// What work on BDDs costs, in the kernel's own units.
strict;
marks too_costly;

/// `nodes(manager)`: the number of decision nodes that the manager holds, some of which may be garbage.
export nodes := native::bdd::nodes;

/// `effort(manager)`: the steps that its operations have taken so far. Unlike a time, it is the same in every run.
export effort := native::bdd::effort;

/// `some(work())`, or `none` if the manager's operations in it take much more than this many steps. It lets a program
/// try another way. Calls may nest, and the outer allowance counts too.
export within := proc(owner, steps, work)(
  let outer := native::bdd::limit_effort(owner, effort(owner) + steps);
  if outer != none & outer < effort(owner) + steps then native::bdd::limit_effort(owner, outer);
  let restore := proc()(native::bdd::limit_effort(owner, outer));
  try (let result := work(); restore(); some(result))
  catch (outer == none | effort(owner) <= outer -> too_costly = (restore(); none), ?other = (restore(); raise(other)))
);

test "costly work can be given up" (
  let m := bdd::manager();
  let bits := bdd::variables(m, 28);
  let build := proc()(bdd::all(list::map(list::zip(bits, list::drop(bits, 14)), rs(a, b)((a, b) = bdd::iff(a, b)))));
  assert(within(m, 1000, build) == none & effort(m) < 10000);
  assert(within(m, 1000, proc()(within(m, 1000000, build))) == none);
  assert(within(m, 1000000, build) == some(build()) & nodes(m) > 0);
);
