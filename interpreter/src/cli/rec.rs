//! `aplan rec`: a problem of the Rewrite Engines Competition, run as an ordinary rule system.

use super::library::without_chain;
use super::options::include_directories;
use crate::compile::load::{Loaded, Root};
use crate::fault::Outcome;
use crate::machine::Machine;
use crate::syntax::print::Style;
use crate::syntax::rec;
use crate::{Engine, Error};
use clap::{Arg, ArgMatches, Command, value_parser};
use std::path::PathBuf;

pub fn command() -> Command {
    Command::new("rec")
        .about("Prints the normal form of each EVAL term of a file in the Rewrite Engines Competition's format")
        .arg(Arg::new("file").value_name("FILE.rec").required(true).value_parser(value_parser!(PathBuf)))
}

pub fn run(engine: &mut Engine, matches: &ArgMatches) -> Result<u8, Error> {
    let text = "(rules::make, normalize)";
    let loaded = engine.load(Root::Text { module: engine.session, name: "rec", text, near: None }, false)?;
    let machine = &mut *engine.machine;
    let path = matches.get_one::<PathBuf>("file").cloned().unwrap_or_default();
    let read = rec::read(&mut machine.store, &mut machine.program.sources, &path, &include_directories(matches));
    let specification = read.map_err(|error| engine.rejection(&error))?;
    if specification.goals.is_empty() {
        engine
            .machine
            .host
            .complain(format!("Warning: `{}` has no EVAL term\n", crate::files::shown(&path)).as_bytes());
    }
    engine.run(|machine| {
        print_normal_forms(machine, &loaded, &specification).map_err(|fault| without_chain(machine, fault))
    })
}

fn print_normal_forms(machine: &mut Machine, loaded: &Loaded, specification: &rec::Specification) -> Outcome<u8> {
    machine.roots = vec![machine.store.list(&specification.rules), machine.store.list(&specification.goals)];
    let functions = machine.call_each(&loaded.statements)?;
    let (make, normalize) = (machine.store.children(functions)[0], machine.store.children(functions)[1]);
    let rules = std::mem::replace(&mut machine.roots[0], normalize);
    let system = machine.call(make, &[rules])?;
    machine.roots.push(system);
    while let Some((goal, rest)) = machine.store.as_cons(machine.roots[1]) {
        machine.roots[1] = rest;
        let normal = machine.call(machine.roots[0], &[goal, machine.roots[2]])?;
        machine.print(normal, Style::Prefix)?;
        machine.host.write(b"\n")?;
    }
    Ok(0)
}
