// Child processes that are talked to line by line, such as solvers. A child is killed when its handle is collected or
// the program ends.
strict;
marks io_error;

/// A running program.
export sort Child = Handle;

/// What came of waiting for a line.
export sort Reply = line(String) | timeout | closed(String);

/// `find(name)` is `some(path)` of the program that `start` would run, or `none`. A name without a directory is looked
/// up on PATH.
export find: (String) -> Option[String] := native::process::find;

/// `start(program, arguments)` runs a program, without a shell, and returns its handle. It raises
/// `io_error(program, why)` if the program cannot be started.
export start: (String, List[String]) -> Child := native::process::start;

/// `write(child, text)` sends text to the child's standard input. It never waits, and a dead child ignores it.
export write: (Child, String) -> () := native::process::write;

/// `read_line(child, seconds)` waits for a line of the child's standard output. It gives `line(text)` without the line
/// end, `timeout`, or, when the output has ended, `closed(text)` with what the child wrote to standard error.
/// `seconds` may be a fraction. If it is negative, as `deadline - io::clock()` is after the deadline, the answer is
/// `timeout` even if lines are waiting. Ctrl-C and `--timeout` end the wait.
export read_line: (Child, Number) -> Reply := native::process::read_line;

/// `kill(child)` ends the child and the processes that it started. Doing so twice is harmless.
export kill: (Child) -> () := native::process::kill;

test "a conversation" (
  let child := start("cat", []);
  write(child, "one\r\ntw");
  assert(read_line(child, 60) == line("one") & read_line(child, 1 / 100) == timeout);
  write(child, "o\n");
  assert(read_line(child, 60) == line("two"));
  kill(child);
  kill(child);
  write(child, "too late\n");
  assert(read_line(child, 60) == closed(""));
);

test "a child that ends leaves its complaint" (
  let child := start("sh", ["-c", "printf last; printf broken >&2"]);
  assert(read_line(child, 60) == line("last") & read_line(child, 60) == closed("broken"));
);

test "a child that prints for ever does not put off a deadline" (
  for script in ["yes", "yes | tr -d '\\n' | head -c 1000000; sleep 60", "yes >&2"] do (
    let (child, deadline) := (start("sh", ["-c", script]), io::clock() + 1 / 20);
    while read_line(child, deadline - io::clock()) is line(_) do ();
    assert(io::clock() >= deadline);
    kill(child)
  )
);

test "a missing program" (
  assert(find("sh") is some(_) & find("aplan-no-such-program") == none);
  assert((try start("aplan-no-such-program", []) catch (io_error(?program, _) = program)) == "aplan-no-such-program");
);
