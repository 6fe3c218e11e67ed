//! The options of `aplan smv`.

use super::bridge;
use crate::{Engine, Error};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

pub fn run(engine: &mut Engine, matches: &ArgMatches) -> Result<u8, Error> {
    let entry = match matches.subcommand_name() {
        Some("revise") => "revision/command.apl",
        _ => "smv/command.apl",
    };
    bridge::run(engine, entry, &command(), matches)
}

pub fn command() -> Command {
    let check = on_model("check", "Decides the specifications of a model")
        .arg(switch("reachable", "Also counts the reachable states"))
        .arg(switch("witnesses", "Also shows a path for each existential CTL specification that holds"))
        .args([json(), bridge::report()]);
    let simulate = on_model("simulate", "Prints a random run of a model")
        .arg(number("steps", "10", "How many steps to take"))
        .arg(number("seed", "1", "Chooses the run"))
        .args([json(), bridge::report()]);
    let graph = on_model("graph", "Prints the reachable states of a model as a Graphviz graph")
        .arg(number("max_states", "500", "Refuses a model with more reachable states").long("max-states"));
    Command::new("smv")
        .about("Checks and repairs models written in the language of NuSMV")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([check, simulate, graph, revise()])
}

fn revise() -> Command {
    let option = |name: &'static str, value, help| Arg::new(name).long(name).value_name(value).help(help);
    let numbers = value_parser!(u64).range(1..);
    on_model("revise", "Edits a model so that its CTL specifications hold")
        .arg(
            option("spec", "N,..", "The CTL specifications to make true, numbered from 1 [default: all that fail]")
                .value_delimiter(',')
                .value_parser(numbers),
        )
        .arg(option("only", "VAR,..", "Edits only the assignments to these variables").value_delimiter(','))
        .arg(option("output", "OUT", "Writes the repaired model to this file").short('o'))
        .arg(option("method", "METHOD", "How to search").value_parser(["minimal", "paper"]).default_value("minimal"))
        .arg(number("alternatives", "0", "How many further repairs to list"))
        .arg(number("effort", "1", "Multiplies the budget of the search").value_parser(numbers))
        .arg(option("strategy", "FILE.apl", "Takes `distance`, `cost` or `candidates` from this program"))
        .arg(number("seed", "1", "Makes the random choices of the paper's method"))
        .args([json(), bridge::report()])
}

fn on_model(name: &'static str, about: &'static str) -> Command {
    Command::new(name).about(about).arg(Arg::new("file").value_name("FILE").required(true).help("The model"))
}

fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).action(ArgAction::SetTrue).help(help)
}

fn json() -> Arg {
    switch("json", "Prints one JSON object")
}

fn number(name: &'static str, default: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name("N").value_parser(value_parser!(u64)).default_value(default).help(help)
}
