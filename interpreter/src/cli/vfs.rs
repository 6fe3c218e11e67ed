//! The options of `aplan vfs`.

use super::bridge;
use crate::{Engine, Error};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

pub fn run(engine: &mut Engine, matches: &ArgMatches) -> Result<u8, Error> {
    bridge::run(engine, "vfs/command.apl", &command(), matches)
}

pub fn command() -> Command {
    Command::new("vfs")
        .about("Verifies requirements written as basic protocols")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([check(), prove(), traces(), scenario(), simulate()])
}

fn check() -> Command {
    common("check", "Explores the reachable states: deadlock, range, safety and goals").args([
        symbolic(),
        switch("must", "Explores formulas, applying a protocol only where the state implies its precondition"),
        depth(),
        switch("first", "Stops at the first failure"),
        text("search", "ORDER", "The order of the search [default: breadth]").value_parser([
            "breadth",
            "depth",
            "deepening",
            "random",
            "guided",
        ]),
        number("seed", "The seed of a random search"),
        text("strategy", "FILE.apl", "Uses the `search` or the `identity` of states that this file exports"),
        text("graph", "FILE.dot", "Writes the state graph for Graphviz"),
    ])
}

fn prove() -> Command {
    common("prove", "Checks consistency, completeness and inductive safety, without exploring")
}

fn traces() -> Command {
    common("traces", "Generates traces as test cases").args([
        text("cover", "WHAT", "What the traces must cover [default: protocols]").value_parser([
            "protocols",
            "pairs",
            "goals",
            "transitions",
        ]),
        text("guide", "ITEMS", "Finds a trace with these protocols in order; the last item may be a goal or a formula")
            .conflicts_with("cover"),
        switch("tree", "Joins the traces into one branching scenario"),
        number("orders", "Lists up to N orders in which the actions of each trace may happen"),
        permutability(),
        symbolic(),
        depth(),
    ])
}

fn scenario() -> Command {
    common("scenario", "Tells whether the system can perform a chart or a trace").args([
        Arg::new("scenario").value_name("SCENARIO").required(true).help("A chart written as a process, or JSON"),
        permutability(),
        depth(),
    ])
}

fn simulate() -> Command {
    common("simulate", "Steps through the system, by choice or by seed").args([
        number("seed", "Chooses at random, from this seed"),
        number("steps", "The most steps to take [default with --seed: 20]"),
        symbolic(),
    ])
}

fn common(name: &'static str, about: &'static str) -> Command {
    Command::new(name).about(about).args([
        Arg::new("file").value_name("FILE").required(true).help("The specification, a .bp file"),
        text("define", "NAME=VALUE", "Replaces the value of a constant").short('D').action(ArgAction::Append),
        switch("json", "Prints the report as JSON"),
        bridge::report(),
        text("chart", "FORMAT", "The format of the charts [default: text, or svg with --output]")
            .value_parser(["text", "svg", "mscgen", "mermaid", "z120", "none"]),
        text("output", "DIR", "Writes each chart to a file in this folder").short('o'),
        text("solver", "PROGRAM", "Gives every formula to this z3 or cvc5"),
        Arg::new("solver_timeout")
            .long("solver-timeout")
            .value_name("SECONDS")
            .value_parser(value_parser!(u64).range(1..=1_000_000))
            .help("How long the solver has for one answer [default: 10]"),
    ])
}

fn symbolic() -> Arg {
    switch("symbolic", "Explores formulas in place of valuations")
}

fn depth() -> Arg {
    number("depth", "Looks no further than N steps")
}

fn permutability() -> Arg {
    text("permutability", "FILE.apl", "Uses the relation `permutable` that this file exports")
}

fn text(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

fn number(name: &'static str, help: &'static str) -> Arg {
    text(name, "N", help).value_parser(value_parser!(u64))
}

fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).action(ArgAction::SetTrue).help(help)
}
