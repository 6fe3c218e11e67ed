//! A program's view of its own run.

use crate::compile::load::{Root, load};
use crate::compile::program::Origin;
use crate::fault::{Cause, Fault, Outcome};
use crate::machine::{Catches, Machine, Primitive};
use crate::term::Term;
use std::path::PathBuf;

pub const PRIMITIVES: &[Primitive] = &[
    Primitive::variadic("system::fail", |machine, arguments| {
        let text = |&part: &Term| machine.text(part).map_or_else(|_| machine.brief(part), Into::into);
        Err(Fault::mistake(arguments.iter().map(text).collect::<String>()))
    }),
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
    Primitive::new("system::load", 1, |machine, arguments| load_from(machine, arguments[0], Origin::File)),
    Primitive::new("system::load_library", 1, |machine, arguments| load_from(machine, arguments[0], Origin::Library)),
    Primitive::new("system::exports", 1, exports),
];

/// The statements that are still to be run, and the number of the module.
fn load_from(machine: &mut Machine, path: Term, origin: fn(PathBuf) -> Origin) -> Outcome {
    let origin = origin(machine.text(path)?.into_owned().into());
    let loaded = load(machine, Root::File(origin), false)
        .map_err(|error| Cause::Rejected(error.render(&machine.program.sources, machine.host.colour)))?;
    machine.show_warnings();
    let parts = [machine.store.list(&loaded.statements), machine.store.count(loaded.module)];
    Ok(machine.store.tuple(&parts))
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
