//! The options of `aplan smv`, which `stdlib/smv/command.apl` carries out.

use clap::{Arg, ArgAction, Command, value_parser};

pub fn command() -> Command {
    let check = on_model("check", "Decides the specifications of a model")
        .arg(switch("reachable", "Also counts the reachable states"))
        .arg(switch("witnesses", "Also shows a path for each existential CTL specification that holds"))
        .arg(json());
    let simulate = on_model("simulate", "Prints a random run of a model")
        .arg(number("steps", "10", "How many steps to take"))
        .arg(number("seed", "1", "Chooses the run"))
        .arg(json());
    let graph = on_model("graph", "Prints the reachable states of a model as a Graphviz graph")
        .arg(number("max_states", "500", "Refuses a model with more reachable states").long("max-states"));
    Command::new("smv")
        .about("Checks models written in the language of NuSMV")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([check, simulate, graph])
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
