// Files, the standard streams and the surroundings of a script. What can fail for reasons outside the program raises
// `io_error(path, why)`, where both are strings.
strict;
marks io_error;

/// The standard streams.
export sort Stream = stdin | stdout | stderr;

/// `read(path)` is the content of a file, byte for byte. The file may have at most 256 MiB.
export read: (String) -> String := native::io::read;

/// `write(path, text)` makes `text` the content of a file. If it fails, the file stays as it was.
export write: (String, String) -> () := native::io::write;

/// `make_directory(path)` creates a directory and its parents, unless they are there.
export make_directory: (String) -> () := native::io::make_directory;

test "a file that cannot be reached raises io_error" (
  let failing_path := proc(action)(try action() catch (io_error(?path, _) = path));
  assert(failing_path(proc()(read("no/such/file"))) == "no/such/file");
  assert(failing_path(proc()(write("no/such/file", "text"))) == "no/such/file");
  assert(failing_path(proc()(make_directory("/dev/null/directory"))) == "/dev/null/directory");
);

/// `put(text)` writes a string to standard output, byte for byte and with no line end.
export put: (String) -> () := native::io::put;

/// `put_error(text)` writes a string to standard error, byte for byte and with no line end.
export put_error: (String) -> () := native::io::put_error;

/// `read_line()` is `some(line)` from standard input, without its line end, or `none` when the input has ended.
export read_line: () -> Option[String] := native::io::read_line;

/// `is_terminal(stream)` tells whether a stream is a terminal.
export is_terminal: (Stream) -> Bool := native::io::is_terminal;

/// `progress(text)` shows a line about work in progress, in place of the last one, if standard error is a terminal.
/// `progress("")` takes the line away.
export progress: (String) -> () := native::io::progress;

test "streams take strings" (
  for writer in [native::io::put, native::io::put_error, native::io::progress] do
    assert(writer("") == () & system::error_of(proc()(writer(1))) != none);
  for stream in [stdin, stdout, stderr] do assert(list::contains([true, false], is_terminal(stream)));
  assert(system::error_of(proc()(native::io::is_terminal("file"))) != none);
);

/// `arguments()` lists the strings that follow the script's name on the command line.
export arguments: () -> List[String] := native::io::arguments;

/// `environment(name)` is `some(value)` of an environment variable, or `none`.
export environment: (String) -> Option[String] := native::io::environment;

/// `clock()` is the time in seconds since some fixed moment. It never goes back.
export clock: () -> Number := native::io::clock;

/// `exit(code)` ends the program with an exit code from 0 to 255.
export exit := native::io::exit;

test "surroundings" (
  assert(arguments() == []);
  assert(environment("APLAN_NO_SUCH_VARIABLE") == none & environment("PATH") != none);
  assert(clock() <= clock());
  assert(system::error_of(proc()(exit(256))) != none);
);
