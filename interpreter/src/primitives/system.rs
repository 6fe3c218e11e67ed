//! A program's view of its own run.

use crate::command::Complaint;
use crate::compile::load::{Loaded, Root, library_text, load};
use crate::compile::program::{Origin, Program};
use crate::fault::{Cause, Fault, Outcome};
use crate::files::Guard;
use crate::machine::{Catches, Machine, Primitive};
use crate::term::Term;
use std::path::PathBuf;

pub const PRIMITIVES: &[Primitive] = &[
    Primitive::variadic("system::fail", |machine, arguments| {
        let text = |&part: &Term| machine.text(part).map_or_else(|_| machine.brief(part), Into::into);
        Err(Fault::mistake(arguments.iter().map(text).collect::<String>()))
    })
    .never_returning(),
    Primitive::new("system::catch_limits", 0, |machine, _| {
        machine.redirect_handler(Catches::Limits);
        Ok(Term::UNIT)
    }),
    Primitive::new("system::catch_mistakes", 0, |machine, _| {
        machine.redirect_handler(Catches::Mistakes);
        Ok(Term::UNIT)
    }),
    Primitive::new("system::stopped", 0, |machine, _| {
        let limit = machine.budget.stopped.map(|limit| machine.store.symbol(limit.word()));
        Ok(machine.store.option(limit))
    }),
    Primitive::new("system::load", 1, |machine, arguments| {
        machine.host.command.has_guest = true;
        load_from(machine, arguments[0], Origin::File)
    }),
    Primitive::new("system::load_library", 1, |machine, arguments| load_from(machine, arguments[0], Origin::Library)),
    Primitive::new("system::swap_steps", 1, |machine, arguments| {
        let left = machine.swap_steps(machine.natural(arguments[0])? as u64);
        Ok(machine.store.int(left.try_into().unwrap_or(i64::MAX)))
    }),
    Primitive::new("system::library_text", 1, |machine, arguments| {
        let path = PathBuf::from(machine.text(arguments[0])?.into_owned());
        let (_, text) = library_text(&machine.program, &path)
            .map_err(|why| Fault::mistake(format!("cannot read `{}`: {why}", path.display())))?;
        Ok(machine.store.string(text))
    }),
    Primitive::new("system::exports", 1, exports),
];

/// The statements that are still to be run, and the number of the module.
fn load_from(machine: &mut Machine, path: Term, origin: fn(PathBuf) -> Origin) -> Outcome {
    let loaded = load_now(machine, Root::File(origin(super::io::path(machine, path)?)))?;
    let parts = [machine.store.list(&loaded.statements), machine.store.count(loaded.module)];
    Ok(machine.store.tuple(&parts))
}

/// Loads in the middle of a run, which a faulty file ends.
pub fn load_now(machine: &mut Machine, root: Root) -> Outcome<Loaded> {
    let loaded = load(machine, root, false);
    machine.show_warnings();
    let Machine { program, host, .. } = machine;
    host.command.guard.iter_mut().for_each(|guard| keep_sources(guard, program));
    loaded.map_err(|error| {
        host.command.complaint = Some(Complaint::of(&error, &program.sources));
        Cause::Rejected(error.render(&program.sources, host.colour)).into()
    })
}

/// The files of the program are inputs too.
pub fn keep_sources(guard: &mut Guard, program: &Program) {
    for origin in program.loaded.keys() {
        match origin {
            Origin::File(path) => guard.keep(path),
            Origin::Library(path) => {
                let copies = program.search_path.iter().map(|directory| directory.join(path));
                copies.filter(|copy| copy.is_file()).for_each(|copy| guard.keep(&copy));
            }
        }
    }
}

fn exports(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let module = &machine.program.modules[machine.position(arguments[0], machine.program.modules.len())?];
    let entries: Vec<(Term, Term)> = module
        .exports
        .iter()
        .filter_map(|(&name, &global)| Some((Term::symbol(name), machine.global(global)?)))
        .collect();
    Ok(machine.store.map(&entries))
}
