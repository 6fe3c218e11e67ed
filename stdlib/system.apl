// A program's view of its own run: errors, limits, and files loaded on the way.
strict;
marks oops;

/// What can stop a run from outside.
export sort Limit = steps | time | memory | interrupt;

/// What came of some work: its result, or the limit that struck first.
export sort Outcome[T] = done(T) | `stopped`(Limit);

/// `fail(part, ..)` is an error whose message joins the parts: a string as it is, any other term abridged if it is
/// large. `try` does not catch it.
export fail := native::system::fail;

/// `error_of(work)` calls `work()`, and gives `some(message)` if that is an error, or else `none`. It is for tests.
export error_of := proc(work: () -> Any): Option[String] (
  try (native::system::catch_mistakes(); work(); none) catch (?message = some(message))
);

/// `within_limits(work)` is `done(work())`, or `stopped(why)` if a limit strikes first. The program then has five
/// seconds to report, and the next limit ends it.
export within_limits := proc(work: () -> T): Outcome[T] (
  try (native::system::catch_limits(); done(work())) catch (?why = `stopped`(why))
);

/// `stopped()` is `some(why)` once `within_limits` has caught a limit, and `none` before.
export stopped: () -> Option[Limit] := native::system::stopped;

/// `load(path)` runs a file, unless it has run already, and gives a map from the symbols that it exports to their
/// values. A file that is rejected ends the program with its message and exit code 2.
export load := proc(path: String): Map[Symbol, Any] (
  let (statements, module) := native::system::load(path);
  for statement in statements do statement();
  native::system::exports(module)
);

test "errors" (
  assert(error_of(proc()(fail("no"))) == some("no") & error_of(proc()(1)) == none);
  assert((try error_of(proc()(raise(oops))) catch (oops = 1)) == 1);
);

test "limits" (
  assert(within_limits(proc()(1)) == done(1) & stopped() == none);
);
