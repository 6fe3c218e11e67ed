// Commands of `aplan`, written in the language. The library file `commands/NAME.apl` exports `command`, and
// `aplan NAME` runs it. Its help, its usage errors and its completions come from what it declares.
strict;
import "system/library.apl" as library;
import "system/options.apl"::{limited_to};

/// `command(parameters, work)` is a command with a list of arguments and options. `work(given)` gets a map from the
/// name of each that has a value, as a symbol with `_` for `-`, to that value. It gives the exit code, or `()` for 0.
export command := proc(parameters, work)({'parameters: parameters, 'work: work});

/// `group([(name, help, command), ..])` is a command with subcommands. The key `command` of `given` holds the name of
/// the chosen one, as a symbol.
export group := proc(members)({'commands: list::map(members, rs(name, help, member)(
  (name, help, member) = {'name: name, 'help: help, 'command: member}
))});

/// `main_of(path)` is the function `main` of a library file. The file is loaded only when the function is called, so
/// that help and the other subcommands need not wait for it.
export main_of := proc(path)(proc(given)(map::at(library::exports(path), 'main)(given)));

/// `argument(name, help)` is a word that must be given. Its value is a string.
export argument := proc(name, help)({'name: name, 'help: help, 'kind: 'text, 'positional: true});

/// `option(name, value, help)` is `--name VALUE`, where `value` is the word that help shows. Its value is a string.
export option := proc(name, value, help)(
  {'name: name, 'help: help, 'kind: 'text, 'positional: false, 'value: value}
);

/// `number(name, default, help)` is `--name N`, for an integer that is not negative. The default may be `none`.
export number := proc(name, default, help)(with(option(name, "N", help), {'kind: 'number, 'default: default}));

/// `switch(name, help)` is `--name`. Its value is `true` or `false`.
export switch := proc(name, help)({'name: name, 'help: help, 'kind: 'switch, 'positional: false});

/// `with(parameter, settings)` changes an argument or an option, by a map with these keys:
///
/// | key | value |
/// |---|---|
/// | `kind` | `text`; `number`; `seconds`, which may have a fraction; an `input` or `output` file; an output `folder` |
/// | `default` | the value if none is given |
/// | `choices` | the strings that a text may be |
/// | `least` | the smallest number |
/// | `short` | a letter, as in `-o` |
/// | `value` | the word for the value in help |
/// | `repeats`, `commas` | `true` if it may be given again, or with commas between values. Its value is then a list |
/// | `hyphens` | `true` if a value may start with `-` |
/// | `excludes` | the name of a parameter that cannot be given with it |
/// | `replaces` | the name of the one input that this output may overwrite |
export with := proc(parameter, settings)(map::merge(parameter, limited_to(settings, SETTINGS)));

SETTINGS := ['kind, 'default, 'choices, 'least, 'short, 'value, 'repeats, 'commas, 'hyphens, 'excludes, 'replaces];

/// `refuse(message)` shows an error, and ends the run with the exit code 2.
export refuse := proc(message)(native::cli::complain(message); native::io::exit(2));

/// `within_limits(work)` is like `system::within_limits`, for all the work of a command. Even if no limit strikes, the
/// rest of the run has at least as long to report as if one had. So no limit falls between the work and its report.
export within_limits := proc(work)(
  system::within_limits(proc()(let result := work(); native::cli::begin_reporting(); result))
);

/// `failed()` notes that a property fails. The exit code is then 1, if `work` gives `()` or a limit ends the run.
export failed := native::cli::failed;

test "settings are checked" (
  assert(map::at(with(switch("all", "Everything"), {'short: "a"}), 'short) == "a");
  assert(system::error_of(proc()(with(switch("all", "Everything"), {'letter: "a"}))) != none);
);
