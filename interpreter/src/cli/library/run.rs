//! One run of a command: its files are checked, its function is called, and whatever stops it becomes an exit code.

use super::Declaration;
use super::parameter::{Kind, Parameter};
use crate::command::Complaint;
use crate::fault::{Cause, Fault, Outcome};
use crate::files::{self, Guard};
use crate::machine::Machine;
use crate::primitives::cli::refuse;
use crate::primitives::system::keep_sources;
use crate::term::Term;
use crate::{Engine, Error};
use clap::ArgMatches;
use std::convert::Infallible;

pub fn run(engine: &mut Engine, declaration: &Declaration, matches: &ArgMatches) -> Result<u8, Error> {
    let Err(error) = engine.run(|machine| -> Outcome<Infallible> {
        // As a fault, the code is kept even if the reader of the output has gone away.
        Err(call(machine, declaration, matches, None).map_or_else(|fault| cut_short(machine, fault), Fault::exit))
    });
    match error.exit_code {
        // The code 1 would say that a property fails.
        1 if engine.machine.host.output_is_lost => Err(Error { exit_code: 2, ..error }),
        _ => Err(error),
    }
}

fn call(machine: &mut Machine, declaration: &Declaration, matches: &ArgMatches, name: Option<&str>) -> Outcome<u8> {
    let (parameters, work) = match declaration {
        Declaration::Single { parameters, work } => (parameters, *work),
        Declaration::Group(members) => {
            let (chosen, matches) = matches.subcommand().expect("a subcommand is required");
            let (.., member) = members.iter().find(|(name, ..)| name == chosen).expect("clap knows only these");
            return call(machine, member, matches, Some(chosen));
        }
    };
    guard_files(machine, parameters, matches).map_err(|complaint| refuse(machine, complaint))?;
    let store = &mut machine.store;
    let mut entries = Vec::from_iter(name.map(|name| (store.symbol("command"), store.symbol(name))));
    for parameter in parameters {
        entries.extend(parameter.value(store, matches).map(|value| (store.symbol(&parameter.key()), value)));
    }
    let given = store.map(&entries);
    match machine.call(machine.roots[work], &[given])? {
        Term::UNIT if machine.host.command.has_failed => Ok(1),
        Term::UNIT => Ok(if machine.budget.stopped.is_some() { 3 } else { 0 }),
        value => (machine.store.as_int(value).and_then(|code| u8::try_from(code).ok()))
            .ok_or_else(|| machine.expected("the command to give `()` or an exit code", value)),
    }
}

/// Creates the folders for output, and makes sure that each output can be written without loss.
fn guard_files(machine: &mut Machine, parameters: &[Parameter], matches: &ArgMatches) -> Result<(), Complaint> {
    let paths = |kind: Kind| {
        let of_kind = parameters.iter().filter(move |parameter| parameter.kind == kind);
        of_kind.flat_map(|parameter| parameter.paths(matches).into_iter().map(move |path| (parameter, path)))
    };
    for (_, folder) in paths(Kind::Folder) {
        std::fs::create_dir_all(&folder).map_err(|error| Complaint::cannot("create", &folder, &error))?;
    }
    let mut guard = Guard::new(paths(Kind::Text).map(|(_, word)| word).collect());
    keep_sources(&mut guard, &machine.program);
    paths(Kind::Input).for_each(|(_, path)| guard.keep(&path));
    for (output, path) in paths(Kind::Output) {
        let replaced = paths(Kind::Input).find(|(input, _)| output.replaces.as_ref() == Some(&input.name));
        guard.reserve(&path, replaced.as_ref().map(|(_, path)| path.as_path())).map_err(|other| {
            let option = output.argument.get_long().map_or(output.name.to_uppercase(), |long| format!("--{long}"));
            Complaint::about(&path, format!("{option} would overwrite {}; give it another file", files::shown(&other)))
        })?;
        files::rehearse(&path).map_err(|error| Complaint::cannot("write", &path, &error))?;
    }
    machine.host.command.guard = Some(guard);
    Ok(())
}

fn cut_short(machine: &mut Machine, fault: Fault) -> Fault {
    let host = &machine.host;
    match *fault.0 {
        // Neither a closed pipe nor a strategy that ends the run has shown that anything holds.
        Cause::Exit(0) if host.reader_is_gone || host.command.has_guest => Fault::exit(3),
        _ => noted(machine, fault),
    }
}

/// Notes the fault for `--json`. A limit and an `io_error` are no mistakes of the program, so they lose their calls.
pub fn noted(machine: &mut Machine, fault: Fault) -> Fault {
    match *fault.0 {
        Cause::Exit(_) | Cause::Rejected(_) => return fault,
        Cause::Limit(_) => return without_chain(machine, fault),
        Cause::Raised(term) => {
            if let Some(complaint) = uncaught_io_error(machine, term) {
                return refuse(machine, complaint);
            }
        }
        _ => {}
    }
    machine.host.command.complaint = Some(Complaint::of(&machine.explain(&fault), &machine.program.sources));
    fault
}

fn uncaught_io_error(machine: &mut Machine, raised: Term) -> Option<Complaint> {
    let head = machine.store.intern("io_error");
    let &[path, why] = machine.store.arguments_of(raised, head)? else { return None };
    let (path, why) = (crate::primitives::io::path(machine, path).ok()?, machine.text(why).ok()?);
    let plain = Complaint::about(&path, format!("{}: {why}", files::shown(&path)));
    let fuller = machine.host.command.file_error.take().filter(|fuller| fuller.message.ends_with(&plain.message));
    Some(fuller.unwrap_or(plain))
}

/// Shows a limit without the place where it happened to strike, and gives its exit. Other faults stay as they are.
pub fn without_chain(machine: &mut Machine, fault: Fault) -> Fault {
    if !matches!(*fault.0, Cause::Limit(_)) {
        return fault;
    }
    let headline = machine.headline(&fault);
    machine.host.complain(headline.render(&machine.program.sources, machine.host.colour).as_bytes());
    machine.host.command.complaint = Some(Complaint::new(headline.message));
    Fault::exit(if machine.host.command.has_failed { 1 } else { 3 })
}
