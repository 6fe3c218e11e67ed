// The file that `--report` names.
strict;
marks done, stopped, io_error;
import "../system/library.apl" as library;
import "text.apl"::{complain, stopped_early};

/// `run(options)`. `author` is the library file that exports `page(subject, options)`, where `stopped(why)` is the
/// subject for a run with nothing to show. It is loaded only if a page is asked for, so that other runs start sooner.
export preparing := proc(options, author, run)(
  if ~map::has(options, 'report) then return run(options);
  let page := map::at(library::exports(author), 'page);
  let prepared := map::merge(options, {'page: page, 'saved: array::from_list([])});
  // Or the page of an earlier run would pass for this one's.
  case system::within_limits(proc()(run(prepared))) of (
    done(?code)   = code,
    stopped(?why) = (
      if array::to_list(map::at(prepared, 'saved)) is [?code] then return code;
      complain([stopped_early(why)]);
      save(prepared, 3, stopped(why))
    ),
  )
);

/// Writes the page for a subject, if one is asked for, and gives the command's exit code back.
export save := proc(options, code, subject)(
  if ~map::has(options, 'report) then return code;
  let make := proc()(map::at(options, 'page)(subject, options));
  // The verdicts are known, so a limit that strikes now should cost neither them nor the page.
  let text := if system::stopped() == none & cli::within_limits(make) is done(?made) then made else make();
  array::push(map::at(options, 'saved), code);
  try io::write(map::at(options, 'report), text)
  catch (io_error(?path, ?why) = cli::refuse("cannot write " ++ path ++ ": " ++ why));
  code
);
