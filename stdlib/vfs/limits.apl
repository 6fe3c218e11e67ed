// Work that a limit or Ctrl-C may cut short at any step, and that then still reports what it has.
//
// A job is `Job(work, report)`. `work()` keeps what it finds in tables, as it goes. `report(limit)` makes the result
// from those, where `limit` is `some(why)` if the work did not end. It may be cut short too, and called again.
strict;
marks Job, done, steps, time, memory, interrupt;
import "lower.apl" as lower;

/// `some(why)` if a limit has struck in this run, or else `none`.
export limit_reached := proc()(case system::stopped() of (
  none            = none,
  some(interrupt) = some("interrupted"),
  some(steps)     = some("stopped by --max-steps"),
  some(time)      = some("stopped by --timeout"),
  some(memory)    = some("stopped by --max-memory"),
));

/// `some(present(report))` for the job that `prepare()` gives, or `none` if a limit struck before there was one.
/// `within` catches the limit, as `system::within_limits` does.
export presented := proc(within, prepare, present)(
  let (job, is_done) := (array::new(1, none), array::new(1, false));
  let conclude := proc()(
    io::progress("");
    if array::get(job, 0) is Job(_, ?report)
    then some(present(report(if array::get(is_done, 0) then none else limit_reached())))
    else none
  );
  let outcome := within(proc()(
    array::set(job, 0, prepare());
    let Job(work, _) := array::get(job, 0);
    if system::stopped() == none then (work(); array::set(is_done, 0, true));
    conclude()
  ));
  if outcome is done(?result) then result else conclude()
);

/// The report of a job.
export finished := proc(job)(let some(report) := presented(system::within_limits, proc()(job), proc(x)(x)); report);

// After a limit there is time to work out and print about so many values. A step or a state costs as much as
// `OVERHEAD` of them beside its own.
VALUES_IN_TIME := 300000;
OVERHEAD := 50;

/// How many of so many steps or states of a model can still be shown: all, unless a limit has struck.
export affordable := proc(model, count)(
  if system::stopped() == none then count
  else math::min(count, math::max(math::div(VALUES_IN_TIME, list::length(lower::all_cells(model)) + OVERHEAD), 1))
);

/// What stands for a trace that is too long for that.
export LEFT_OUT := "a limit left no time to show the trace";
