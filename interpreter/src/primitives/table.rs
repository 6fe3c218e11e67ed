//! Mutable hash tables.

use crate::fault::Outcome;
use crate::machine::{Machine, Primitive};
use crate::term::{Hashed, Table, Term};

pub const PRIMITIVES: &[Primitive] = &[
    Primitive::new("table::new", 0, |machine, _| Ok(machine.store.new_object(Table::default()))),
    Primitive::pure("table::get", 2, |machine, arguments| {
        get(machine, arguments).map(|value| machine.store.option(value))
    }),
    Primitive::pure("table::get_or", 3, |machine, arguments| Ok(get(machine, arguments)?.unwrap_or(arguments[2]))),
    Primitive::pure("table::has", 2, |machine, arguments| Ok(Term::boolean(get(machine, arguments)?.is_some()))),
    Primitive::new("table::put", 3, |machine, arguments| {
        let (table, key) = entry(machine, arguments)?;
        table.insert(key, arguments[2], true);
        Ok(Term::UNIT)
    }),
    Primitive::new("table::insert", 3, |machine, arguments| {
        let (table, key) = entry(machine, arguments)?;
        Ok(Term::boolean(table.insert(key, arguments[2], false)))
    }),
    Primitive::new("table::remove", 2, |machine, arguments| {
        let (table, key) = entry(machine, arguments)?;
        Ok(Term::boolean(table.remove(key)))
    }),
    Primitive::pure("table::index_of", 2, |machine, arguments| {
        let (table, key) = entry(machine, arguments)?;
        let position = table.position(key).map_or(-1, |position| position as i64);
        Ok(machine.store.int(position))
    }),
    Primitive::pure("table::size", 1, |machine, arguments| Ok(machine.store.count(size(machine, arguments[0])?))),
    Primitive::new("table::clear", 1, |machine, arguments| {
        *table(machine, arguments[0])? = Table::default();
        Ok(Term::UNIT)
    }),
    Primitive::pure("table::keys", 1, |machine, arguments| {
        let keys = table(machine, arguments[0])?.columns().0.to_vec();
        Ok(machine.store.list(&keys))
    }),
    Primitive::pure("table::values", 1, |machine, arguments| {
        let values = table(machine, arguments[0])?.columns().1.to_vec();
        Ok(machine.store.list(&values))
    }),
    Primitive::pure("table::key_at", 2, |machine, arguments| {
        let position = machine.position(arguments[1], size(machine, arguments[0])?)?;
        Ok(table(machine, arguments[0])?.entry_at(position).0)
    }),
    Primitive::pure("table::value_at", 2, |machine, arguments| {
        let position = machine.position(arguments[1], size(machine, arguments[0])?)?;
        Ok(table(machine, arguments[0])?.entry_at(position).1)
    }),
];

#[inline]
fn table(machine: &mut Machine, handle: Term) -> Outcome<&mut Table> {
    machine.object_mut(handle, "a table")
}

#[inline]
fn size(machine: &Machine, handle: Term) -> Outcome<usize> {
    machine.object(handle, "a table").map(Table::len)
}

#[inline]
fn entry<'a>(machine: &'a mut Machine, arguments: &[Term]) -> Outcome<(&'a mut Table, Hashed)> {
    let key = machine.store.hashed_key(arguments[1]);
    Ok((table(machine, arguments[0])?, key))
}

#[inline]
fn get(machine: &mut Machine, arguments: &[Term]) -> Outcome<Option<Term>> {
    let key = machine.store.hashed_key(arguments[1]);
    Ok(machine.object::<Table>(arguments[0], "a table")?.get(key))
}
