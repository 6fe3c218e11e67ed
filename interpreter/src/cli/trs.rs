//! The options of `aplan trs`.

use super::bridge;
use crate::{Engine, Error};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

pub fn run(engine: &mut Engine, matches: &ArgMatches) -> Result<u8, Error> {
    bridge::run(engine, "trs/command.apl", &command(), matches)
}

pub fn command() -> Command {
    Command::new("trs")
        .about("Normalises with, checks or completes a rewrite system in the ARI or the older TPDB format")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([normalize(), check(), complete()])
}

fn on_file(name: &'static str, about: &'static str) -> Command {
    Command::new(name).about(about).arg(Arg::new("file").value_name("FILE").required(true).help("The rewrite system"))
}

fn normalize() -> Command {
    on_file("normalize", "Prints the leftmost-innermost normal form of each term").arg(
        Arg::new("terms")
            .value_name("TERM")
            .required(true)
            .action(ArgAction::Append)
            .help("A term, written as in the file. Put -- before one that starts with a minus sign"),
    )
}

fn check() -> Command {
    on_file("check", "Answers yes, no or unknown for termination, local confluence and confluence").args([
        Arg::new("property")
            .long("property")
            .value_name("NAME")
            .action(ArgAction::Append)
            .value_parser(["termination", "local-confluence", "confluence"])
            .help("Checks only this property; may be repeated"),
        Arg::new("json").long("json").action(ArgAction::SetTrue).help("Writes the answers as one JSON object"),
    ])
}

fn complete() -> Command {
    on_file("complete", "Reads the rules as equations, and prints an equivalent terminating, confluent system").args([
        Arg::new("order")
            .long("order")
            .value_name("ORDER")
            .value_parser(["lpo", "kbo"])
            .help("The lexicographic path order or the Knuth-Bendix order [default: tries several]"),
        Arg::new("precedence")
            .long("precedence")
            .value_name("'f > g > ..'")
            .allow_hyphen_values(true)
            .help("Function symbols, greatest first. Those left out are smaller"),
        Arg::new("weight")
            .long("weight")
            .value_name("f=N")
            .action(ArgAction::Append)
            .allow_hyphen_values(true)
            .help("The weight of a symbol in the Knuth-Bendix order, if not 1; may be repeated"),
        Arg::new("max_rules")
            .long("max-rules")
            .value_name("N")
            .default_value("500")
            .value_parser(value_parser!(u64))
            .help("Gives up on an order after making this many rules"),
    ])
}
