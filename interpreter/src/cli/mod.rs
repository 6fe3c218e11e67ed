//! The command line.

mod bridge;
mod doc;
mod options;
mod rec;
mod repl;
mod scripts;
mod setup;
mod signals;
mod smv;
mod trs;
mod vfs;

pub use crate::term::HugePages;
use crate::{Engine, Error};
use clap::{Arg, ArgMatches, Command};
use std::process::ExitCode;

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
                .help("Runs CODE, and prints the value of its last expression"),
        )
        .arg(scripts::script_argument())
        .subcommands(scripts::commands())
        .subcommand(doc::command())
        .subcommands(setup::commands())
        .subcommand(rec::command())
        .subcommand(trs::command())
        .subcommand(smv::command())
        .subcommand(vfs::command())
}

fn dispatch(engine: &mut Engine, matches: &ArgMatches) -> Result<u8, Error> {
    match matches.subcommand() {
        Some(("run", matches)) => scripts::run(engine, matches),
        Some(("check", matches)) => scripts::check(matches),
        Some(("test", matches)) => scripts::test(matches),
        Some(("doc", matches)) => doc::run(engine, matches),
        Some(("stdlib", matches)) => setup::write_library(engine, matches),
        Some(("completions", matches)) => setup::print_completions(engine, &command(), matches),
        Some(("rec", matches)) => rec::run(engine, matches),
        Some(("trs", matches)) => trs::run(engine, matches),
        Some(("smv", matches)) => smv::run(engine, matches),
        Some(("vfs", matches)) => vfs::run(engine, matches),
        _ => match matches.get_one::<String>("eval") {
            Some(code) => scripts::evaluate(engine, code, matches),
            None if matches.contains_id("script") => scripts::run(engine, matches),
            None => repl::run(engine),
        },
    }
}

pub fn main() -> ExitCode {
    HugePages::install(signals::end);
    let matches = command().get_matches();
    let runs_once = matches
        .subcommand_name()
        .map_or(matches.contains_id("script") || matches.contains_id("eval"), |name| name != "test");
    signals::install();
    if runs_once || matches.subcommand().is_some() {
        signals::obey_termination();
    }
    if runs_once && let Some(&time) = matches.get_one("timeout") {
        signals::enforce_timeout(time);
    }
    let work = move || {
        let mut engine = options::engine(&matches);
        let exit_code = dispatch(&mut engine, &matches).unwrap_or_else(|error| {
            engine.machine.host.complain(error.message.as_bytes());
            error.exit_code
        });
        engine.machine.report_observations();
        exit_code
    };
    ExitCode::from(stacker::grow(HugePages::stack_bytes(), work))
}
