//! The command line.

mod doc;
mod fmt;
mod json;
mod library;
mod lsp;
mod options;
mod rec;
mod repl;
mod scripts;
mod setup;
mod signals;

use crate::command::Complaint;
pub use crate::term::HugePages;
use crate::{Engine, Error};
use clap::{Arg, ArgMatches, Command, value_parser};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

/// All but the commands of the library.
fn command() -> Command {
    Command::new("aplan")
        .version(env!("CARGO_PKG_VERSION"))
        .about("An APLAN-like rewriting language. With no arguments, a prompt.")
        .override_usage(
            "aplan [OPTIONS] [FILE.apl [ARGS]...]\n       aplan [OPTIONS] -e CODE\n       aplan [OPTIONS] COMMAND ...",
        )
        .args(options::common())
        .arg(
            Arg::new("eval")
                .short('e')
                .value_name("CODE")
                .allow_hyphen_values(true)
                .value_parser(value_parser!(OsString))
                .help("Runs CODE, and prints the value of its last expression"),
        )
        .arg(scripts::script_argument())
        .subcommands(scripts::commands())
        .subcommand(fmt::command())
        .subcommand(doc::command())
        .subcommands(setup::commands())
        .subcommand(lsp::command())
        .subcommand(rec::command())
}

/// Whether no command of the library can have this name.
fn is_reserved(root: &Command, name: &str) -> bool {
    name == "help" || root.find_subcommand(name).is_some()
}

pub fn main() -> ExitCode {
    HugePages::install(signals::end);
    signals::install();
    let words: Vec<OsString> = std::env::args_os().collect();
    ExitCode::from(stacker::grow(HugePages::stack_bytes(), || obey(&words)))
}

/// Which options a command has is known only once its file has run, and that needs an engine. So the options of every
/// command are read first.
fn obey(words: &[OsString]) -> u8 {
    let (root, (common, others)) = (command(), options::set_apart(words));
    let search_path = options::search_path(&common);
    let asks_for_help = others.get(1).is_some_and(|word| word == "help");
    let words = if asks_for_help { &others } else { words };
    let name = others.get(1 + usize::from(asks_for_help)).and_then(|word| word.to_str());
    match name.filter(|name| !is_reserved(&root, name) && library::has(&search_path, name)) {
        Some(name) => obey_library(root, name, words, options::engine(&common)),
        None => obey_built_in(root, words, &search_path),
    }
}

fn obey_library(root: Command, name: &str, words: &[OsString], mut engine: Engine) -> u8 {
    json::owe_if_asked(words);
    signals::obey_termination();
    let outcome = library::declare(&mut engine, name).and_then(|declaration| {
        let parse = |own| root.clone().subcommand(declaration.describe(own)).try_get_matches_from(words);
        // The line of help costs a second reading of the file, so it is looked up only when it may be shown.
        let outline = || library::outline(&engine.machine.program.search_path, name);
        let matches = match parse(library::bare(name)).or_else(|_| parse(outline())) {
            Ok(matches) => matches,
            Err(usage) => return Ok(show_usage(&usage)),
        };
        engine.set_limits(options::limits(&matches));
        if let Some(&time) = matches.get_one("timeout") {
            signals::enforce_timeout(time);
        }
        library::run(&mut engine, &declaration, matches.subcommand_matches(name).unwrap_or(&matches))
    });
    finish(engine, outcome)
}

fn obey_built_in(root: Command, words: &[OsString], search_path: &[PathBuf]) -> u8 {
    // The commands of the library are looked up only when there is help or an error to show.
    let with_outlines = || command().subcommands(library::outlines(search_path, &command()));
    let matches = match root.try_get_matches_from(words) {
        Ok(matches) => matches,
        Err(usage) => {
            json::owe_if_asked(words);
            return show_usage(&with_outlines().try_get_matches_from(words).err().unwrap_or(usage));
        }
    };
    let runs_once = matches
        .subcommand_name()
        .map_or(matches.contains_id("script") || matches.contains_id("eval"), |name| !matches!(name, "test" | "lsp"));
    if runs_once || matches.subcommand_name() == Some("test") {
        signals::obey_termination();
    }
    if runs_once && let Some(&time) = matches.get_one("timeout") {
        signals::enforce_timeout(time);
    }
    let mut engine = options::engine(&matches);
    let outcome = dispatch(&mut engine, &matches);
    finish(engine, outcome)
}

fn dispatch(engine: &mut Engine, matches: &ArgMatches) -> Result<u8, Error> {
    match matches.subcommand() {
        Some(("run", matches)) => scripts::run(engine, matches),
        Some(("check", matches)) => scripts::check(matches),
        Some(("test", matches)) => scripts::test(matches),
        Some(("fmt", matches)) => fmt::run(engine, matches),
        Some(("doc", matches)) => doc::run(engine, matches),
        Some(("stdlib", matches)) => setup::write_library(engine, matches),
        Some(("completions", matches)) => setup::print_completions(engine, &command(), matches),
        Some(("lsp", matches)) => lsp::run(&options::search_path(matches)),
        Some(("rec", matches)) => rec::run(engine, matches),
        _ => match matches.get_one::<OsString>("eval") {
            Some(code) => scripts::evaluate(engine, &code.to_string_lossy(), matches),
            None if matches.contains_id("script") => scripts::run(engine, matches),
            None => repl::run(engine),
        },
    }
}

/// Shows help, or what is wrong with the words.
fn show_usage(usage: &clap::Error) -> u8 {
    let _ = usage.print();
    if !usage.use_stderr() {
        return 0;
    }
    let text = usage.to_string();
    let opening: Vec<&str> = text.lines().map(str::trim).take_while(|line| !line.is_empty()).collect();
    json::settle(opening.join(" ").trim_start_matches("error: "), None, None);
    2
}

fn finish(mut engine: Engine, outcome: Result<u8, Error>) -> u8 {
    let machine = &mut *engine.machine;
    let exit_code = outcome.unwrap_or_else(|error| {
        machine.host.complain(error.message.as_bytes());
        error.exit_code
    });
    if exit_code != 0 {
        let unexplained = || Complaint::new(format!("the command ended with the exit code {exit_code}"));
        let Complaint { message, file, line } = machine.host.command.complaint.take().unwrap_or_else(unexplained);
        json::settle(&message, file.as_deref(), line);
    }
    machine.report_observations();
    exit_code
}
