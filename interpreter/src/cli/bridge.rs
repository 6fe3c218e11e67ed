//! Commands that are written in the language.
//!
//! `aplan NAME ..` calls `main(options)` of the library file that the command names, whose value is the exit code.
//! `options` maps the id of each argument that has a value, as a symbol, to a string, to a list of strings if it may
//! be repeated, to an integer if it is parsed as `u64`, or to a truth value for a switch. `command` maps to the name
//! of the subcommand, as a symbol.

use crate::compile::load::Root;
use crate::compile::program::Origin;
use crate::fault::{Cause, Fault};
use crate::term::{Store, Term};
use crate::{Engine, Error};
use clap::{Arg, ArgAction, ArgMatches, Command};

pub fn run(engine: &mut Engine, entry: &str, command: &Command, matches: &ArgMatches) -> Result<u8, Error> {
    let loaded = engine.load(Root::File(Origin::Library(entry.into())), false)?;
    let outcome = engine.run(|machine| {
        machine.call_each(&loaded.statements)?;
        let mut entries = Vec::new();
        gather(&mut machine.store, command, matches, &mut entries);
        let main = machine.program.modules[loaded.module].exports.get(&machine.store.intern("main")).copied();
        let main = main
            .and_then(|main| machine.global(main))
            .ok_or_else(|| Fault::mistake("the command exports no `main`"))?;
        let options = machine.store.map(&entries);
        let exit_code = machine.call(main, &[options]).map_err(|fault| match *fault.0 {
            // A command that is cut short, as by a closed pipe, has not shown that anything holds.
            Cause::Exit(0) => Fault::exit(3),
            _ => fault,
        })?;
        // As a fault it keeps its value even if the reader of the output has gone away.
        Err(Fault::exit(machine.position(exit_code, 256)? as u8))
    });
    outcome.map_err(|error| match error.exit_code {
        // The code 1 would say that a property fails.
        1 if engine.machine.host.output_is_lost => Error { exit_code: 2, ..error },
        _ => error,
    })
}

/// The option of the commands that can write their results as a page.
pub fn report() -> Arg {
    Arg::new("report").long("report").value_name("FILE.html").help("Also writes the results as one web page")
}

fn gather(store: &mut Store, command: &Command, matches: &ArgMatches, entries: &mut Vec<(Term, Term)>) {
    for argument in command.get_arguments() {
        entries.extend(value(store, argument, matches).map(|value| (store.symbol(argument.get_id().as_str()), value)));
    }
    if let Some((name, matches)) = matches.subcommand() {
        entries.push((store.symbol("command"), store.symbol(name)));
        gather(store, command.find_subcommand(name).unwrap_or(command), matches, entries);
    }
}

fn value(store: &mut Store, argument: &Arg, matches: &ArgMatches) -> Option<Term> {
    let id = argument.get_id().as_str();
    if let Ok(Some(&switch)) = matches.try_get_one::<bool>(id) {
        return Some(Term::boolean(switch));
    }
    let values: Vec<Term> = match matches.try_get_many::<u64>(id) {
        Ok(Some(numbers)) => numbers.map(|&number| store.integer(&number.into())).collect(),
        _ => matches.get_raw(id).into_iter().flatten().map(|text| store.string(text.as_encoded_bytes())).collect(),
    };
    let repeats = matches!(argument.get_action(), ArgAction::Append) || argument.get_value_delimiter().is_some();
    if repeats { Some(store.list(&values)) } else { values.first().copied() }
}
