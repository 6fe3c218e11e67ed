// Commands of `aplan`, written in the language. The library file `commands/NAME.apl` exports `command`, and
// `aplan NAME` runs it. Its help, its usage errors and its completions come from what it declares.
strict;
import "system/library.apl" as library;
import "system/options.apl"::{limited_to};

/// What a value is. A `text`, an `input` or `output` file and an output `folder` are strings. A `number` is an integer
/// that is not negative, and `seconds` may have a fraction.
export sort Kind = text | `number` | seconds | input | output | folder;

/// What `with` can change.
///
/// | field | says |
/// |---|---|
/// | `default` | the value if none is given |
/// | `choices`, `least` | the strings that a text may be; the smallest number |
/// | `short`, `value` | a letter, as in `-o`; the word for the value in help |
/// | `repeats`, `commas` | that it may be given again, or with commas between values. Its value is then a list |
/// | `hyphens` | that a value may start with `-` |
/// | `excludes` | the name of a parameter that cannot be given with it |
/// | `replaces` | the name of the one input that this output may overwrite |
export sort Settings = {
  kind?: Kind, default?: String | Number | none, choices?: List[String], least?: Int, short?: String, value?: String,
  repeats?: Bool, commas?: Bool, hyphens?: Bool, excludes?: String, replaces?: String,
};

/// An argument or an option. Its fields are not promised.
export sort Parameter = {name: String, help: String, kind: Kind | `switch`, positional: Bool, ..};

/// What a command does. It gets a map from the name of each parameter that has a value, as a symbol with `_` for `-`,
/// to that value. It gives the exit code, or `()` for 0.
export sort Work = (Map[Symbol, Any]) -> Int | ();

/// What a file in `commands/` exports. Its fields are not promised.
export sort Command = Single | Group;

sort Single = {parameters: List[Parameter], work: Work};
sort Group = {commands: List[Member]};
sort Member = {name: String, help: String, command: Command};

/// `command(parameters, work)` is a command with these arguments and options.
export command := proc(parameters: List[Parameter], work: Work): Command (Single{parameters, work});

/// `group([(name, help, command), ..])` is a command with subcommands. Their work finds the name of the chosen one, as
/// a symbol, under the key `command`.
export group := proc(members: List[(String, String, Command)]): Command (
  Group{commands: [Member{name, help, command: member} for (name, help, member) in members]}
);

/// `main_of(path)` is the function `main` of a library file. The file is loaded only when the function is called, so
/// that help and the other subcommands need not wait for it.
export main_of := proc(path: String): Work (proc(given)(library::exports(path)#main(given)));

/// `argument(name, help)` is a word that must be given. Its value is a string.
export argument := proc(name: String, help: String): Parameter (Parameter{name, help, kind: text, positional: true});

/// `option(name, value, help)` is `--name VALUE`, where `value` is the word that help shows. Its value is a string.
export option := proc(name: String, value: String, help: String): Parameter (
  with(Parameter{name, help, kind: text, positional: false}, Settings{value})
);

/// `number(name, default, help)` is `--name N`, for an integer that is not negative.
export number := proc(name: String, default: Int | none, help: String): Parameter (
  with(option(name, "N", help), Settings{kind: `number`, default})
);

/// `switch(name, help)` is `--name`. Its value is `true` or `false`.
export switch := proc(name: String, help: String): Parameter (Parameter{name, help, kind: `switch`, positional: false});

/// `with(parameter, settings)` changes an argument or an option.
export with := proc(parameter: Parameter, settings: Settings): Parameter (
  map::merge(parameter, limited_to(settings, SETTINGS))
);

SETTINGS := ['kind, 'default, 'choices, 'least, 'short, 'value, 'repeats, 'commas, 'hyphens, 'excludes, 'replaces];

/// `refuse(message)` shows an error, and ends the run with the exit code 2.
export refuse := proc(message: String)(native::cli::complain(message); native::io::exit(2));

/// `within_limits(work)` is like `system::within_limits`, for all the work of a command. Even if no limit strikes, the
/// rest of the run has at least as long to report as if one had. So no limit falls between the work and its report.
export within_limits := proc(work: () -> T): system::Outcome[T] (
  system::within_limits(proc()(let result := work(); native::cli::begin_reporting(); result))
);

/// `failed()` notes that a property fails. The exit code is then 1, if `work` gives `()` or a limit ends the run.
export failed: () -> () := native::cli::failed;

test "settings are checked" (
  assert(with(switch("all", "Everything"), Settings{short: "a"})#('short) == "a");
  assert(system::error_of(proc()(with(switch("all", "Everything"), term::parse("{letter: 1}")))) != none);
);
