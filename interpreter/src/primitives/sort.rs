//! What the code for sorts, `#` and interpolation calls.

use crate::compile::code::Service;
use crate::compile::sorts::SortId;
use crate::fault::{Fault, Outcome};
use crate::machine::{Machine, Primitive};
use crate::syntax::diagnostic::nearest;
use crate::term::{Array, Table, Term, View};

pub const PRIMITIVES: &[Primitive] = &[
    Primitive::pure("core::has_sort", 2, |machine, arguments| {
        let sort = sort(machine, arguments[1])?;
        Ok(Term::boolean(machine.program.sorts.contains(&mut machine.store, sort, arguments[0])))
    })
    .serves(Service::HasSort),
    Primitive::pure("core::check_sort", 2, |machine, arguments| {
        let (term, sort) = (arguments[0], sort(machine, arguments[1])?);
        let belongs = machine.program.sorts.contains(&mut machine.store, sort, term);
        if belongs { Ok(term) } else { Err(misfit(machine, term, sort)) }
    })
    .serves(Service::CheckSort),
    Primitive::pure("core::at", 2, |machine, arguments| at(machine, arguments[0], arguments[1])).serves(Service::At),
    Primitive::variadic("core::interpolate", |machine, arguments| {
        let mut text = Vec::new();
        for &part in arguments {
            text.extend(machine.show(part, true)?);
            machine.store.reserve(3 * text.len())?;
        }
        Ok(machine.store.string(text))
    })
    .serves(Service::Interpolate)
    .without_effect(),
];

#[inline]
fn sort(machine: &Machine, number: Term) -> Outcome<SortId> {
    let sort = number.as_small().and_then(|number| machine.program.sorts.numbered(number));
    sort.ok_or_else(|| machine.expected("the number of a sort", number))
}

#[cold]
fn misfit(machine: &mut Machine, term: Term, sort: SortId) -> Fault {
    let (part, wanted) = machine.program.sorts.culprit(&mut machine.store, sort, term);
    let record = machine.program.sorts.as_record(wanted).filter(|_| machine.map(part).is_ok());
    let name = |sort: SortId| machine.program.sorts.show(&machine.store, sort);
    let mut message = format!("expected the sort `{}`, found `{}`", name(sort), machine.brief(term));
    if part != term {
        message += &format!(", in which `{}` is not of the sort `{}`", machine.brief(part), name(wanted));
    }
    if let Some((key, is_present)) = record.and_then(|(fields, _)| fields.wrong_key(&machine.store, part)) {
        let fault = if is_present { "has the extra key" } else { "lacks the field" };
        message += &format!(": it {fault} `{}`", machine.brief(key));
    }
    Fault::mistake(message)
}

/// `subject#(key)`.
fn at(machine: &mut Machine, subject: Term, key: Term) -> Outcome {
    let store = &machine.store;
    let is_position = store.is_integer(key);
    match store.view(subject) {
        View::Map => store.map_get(subject, key).ok_or_else(|| no_key(machine, subject, key)),
        View::Nil | View::Cons(..) if is_position => {
            let cells = std::iter::successors(store.as_cons(subject), |&(_, rest)| store.as_cons(rest));
            match usize::try_from(machine.int(key)?).ok().and_then(|position| cells.clone().nth(position)) {
                Some((element, _)) => Ok(element),
                None => machine.position(key, cells.count()).map(|_| key),
            }
        }
        View::Application(_, arguments) if is_position => Ok(arguments[machine.position(key, arguments.len())?]),
        _ if is_position && let Some(array) = store.object::<Array>(subject) => {
            Ok(array.terms()[machine.position(key, array.terms().len())?])
        }
        _ if store.object::<Table>(subject).is_some() => {
            let hashed = machine.store.hashed_key(key);
            let value = machine.store.object::<Table>(subject).and_then(|table| table.get(hashed));
            value.ok_or_else(|| Fault::mistake(format!("the table has no key `{}`", machine.brief(key))))
        }
        _ => {
            let wanted = if is_position { "a list, an application, an array, a map" } else { "a record, a map" };
            Err(machine.expected(&format!("{wanted} or a table to read `{}` from", machine.brief(key)), subject))
        }
    }
}

#[cold]
fn no_key(machine: &Machine, map: Term, key: Term) -> Fault {
    let name = |term: Term| term.as_symbol().map(|symbol| machine.store.name(symbol));
    let near = name(key).and_then(|key| nearest(key, machine.store.map_keys(map).into_iter().filter_map(name)));
    let hint = near.map_or(String::new(), |near| format!("; did you mean `{near}`?"));
    Fault::mistake(format!("the map has no key `{}`{hint}", machine.brief(key)))
}
