// The file that `--report` names.
strict;
marks io_error, done, stopped;
import "text.apl"::{complain, stopped_early};

// The options that name a file which the page must not replace.
OTHER_FILES := ['file, 'scenario, 'strategy, 'permutability, 'solver, 'output, 'graph];

/// `run(options)`, or the exit code 2 if the options ask for a page that cannot be written. `author` is the library
/// file that exports `page(subject, options)`, where `stopped(why)` is the subject for a run with nothing to show. It
/// is loaded only now, so that other runs start sooner.
export preparing := proc(options, author, run)(
  if ~map::has(options, 'report) then return run(options);
  let path := map::at(options, 'report);
  for other in list::filter_map(OTHER_FILES, proc(key)(map::get(options, key))) do
    if native::path::is_same(path, other) then (
      complain(["error: the report would overwrite ", other, "; give --report another file"]);
      return 2
    );
  if ~succeeds(path, proc()(native::path::check_writable(path))) then return 2;
  let (statements, module) := native::system::load_library(author);
  for statement in statements do statement();
  let prepared := map::put(options, 'page, map::at(native::system::exports(module), 'page));
  // Or the page of an earlier run would pass for this one's.
  case system::within_limits(proc()(run(prepared))) of (
    done(?code)   = code,
    stopped(?why) = (complain([stopped_early(why)]); save(prepared, 3, stopped(why))),
  )
);

/// Writes the page for a subject, if one is asked for. It gives the command's exit code, or 2 if the writing fails.
export save := proc(options, code, subject)(
  if ~map::has(options, 'report) then return code;
  let (path, make) := (map::at(options, 'report), proc()(map::at(options, 'page)(subject, options)));
  // The verdicts are known, so a limit that strikes now should cost neither them nor the page.
  let text := if system::stopped() == none & system::within_limits(make) is done(?made) then made else make();
  if succeeds(path, proc()(io::write(path, text))) then code else 2
);

succeeds := proc(path, work)(
  try (work(); true) catch (io_error(_, ?why) = (complain(["error: cannot write ", path, ": ", why]); false))
);
