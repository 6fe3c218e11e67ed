//! The hooks that code has when it is lowered for a trace, the stepper or a profile; see `compile::lower::observing`.

use super::term::args;
use crate::compile::code::Service;
use crate::fault::{Fault, Outcome};
use crate::machine::observe::{Split, Step};
use crate::machine::{Machine, Primitive};
use crate::term::{Term, View, sym};

/// A sketch leaves higher powers as they are.
const MOST_EXPONENT: u32 = 64;

pub const PRIMITIVES: &[Primitive] = &[
    // Keeps a system that the library has made for its own use out of the user's traces.
    Primitive::pure("observe::internal", 1, |machine, arguments| {
        machine.mark_internal(arguments[0]);
        Ok(arguments[0])
    }),
    // Gives a system that has just been made the name of the one that it stands for.
    Primitive::pure("observe::name_after", 2, |machine, arguments| {
        machine.name_after(arguments[0], arguments[1]);
        Ok(arguments[0])
    }),
    // Counts and times.
    Primitive::pure("observe::count", 2, |machine, arguments| {
        let rule = machine.watched_rule(arguments[0], arguments[1])?;
        machine.observer.count(rule);
        Ok(Term::UNIT)
    })
    .serves(Service::Count),
    Primitive::pure("observe::attempt", 2, |machine, arguments| {
        let rule = machine.watched_rule(arguments[0], arguments[1])?;
        machine.observer.hand_clock_to(Some(rule));
        Ok(Term::UNIT)
    })
    .serves(Service::Attempt),
    Primitive::pure("observe::owner", 0, |machine, _| {
        let owner = machine.observer.owner();
        machine.observer.hand_clock_to(owner);
        Ok(owner.map_or(Term::NONE, |rule| machine.store.count(rule)))
    })
    .serves(Service::ClockOwner),
    Primitive::pure("observe::resume", 1, |machine, arguments| {
        machine.observer.hand_clock_to(arguments[0].as_small().map(|rule| rule as usize));
        Ok(Term::UNIT)
    })
    .serves(Service::ResumeClock),
    // Steps, and the sketches of their right sides.
    Primitive::variadic("observe::step", step).serves(Service::Step).without_effect(),
    Primitive::variadic("observe::operate", operate).serves(Service::SketchOperator).without_effect(),
    Primitive::variadic("observe::call", call).serves(Service::SketchCall).without_effect(),
    Primitive::pure("observe::global", 2, |machine, arguments| {
        let is_data = |&value: &Term| !matches!(machine.store.view(value), View::Function | View::Handle);
        Ok(machine.global(machine.natural(arguments[0])? as u32).filter(is_data).unwrap_or(arguments[1]))
    })
    .serves(Service::SketchGlobal),
    Primitive::pure("observe::join", 4, |machine, arguments| {
        let operator = arguments[0].as_symbol().unwrap_or(sym::PLUS);
        let operands = arguments[1..].iter().copied().filter(|&operand| operand != Term::ABSENT);
        Ok(operands.reduce(|sum, next| machine.store.apply(operator, &[sum, next])).unwrap_or(Term::UNIT))
    })
    .serves(Service::SketchJoin),
    // Places. Those that open one give the token for `leave`.
    Primitive::pure("observe::aim", 1, |machine, arguments| {
        machine.observer.places.aim(arguments[0]);
        Ok(Term::UNIT)
    })
    .serves(Service::Aim),
    Primitive::pure("observe::on", 1, |machine, arguments| {
        let handlers = machine.handler_count();
        Ok(machine.store.count(machine.observer.places.on(arguments[0], handlers)))
    })
    .serves(Service::On),
    Primitive::pure("observe::aside", 1, |machine, arguments| {
        let handlers = machine.handler_count();
        Ok(machine.store.count(machine.observer.places.aside(arguments[0], handlers)))
    })
    .serves(Service::Aside),
    Primitive::pure("observe::part", 1, |machine, arguments| {
        let (index, handlers) = (machine.natural(arguments[0])?, machine.handler_count());
        let token = machine.observer.places.part(&machine.store, index, handlers);
        Ok(machine.store.count(token))
    })
    .serves(Service::Part),
    Primitive::pure("observe::leave", 2, |machine, arguments| {
        let token = machine.natural(arguments[0])?;
        machine.observer.places.leave(&mut machine.store, token, arguments[1]);
        Ok(arguments[1])
    })
    .serves(Service::Leave),
    // The markers. The library passes one more argument, the work itself, which the compiler takes away.
    Primitive::variadic("observe::parts", |machine, arguments| among(machine, arguments, Split::Parts))
        .serves(Service::AmongParts)
        .without_effect(),
    Primitive::variadic("observe::arguments", |machine, arguments| among(machine, arguments, Split::Arguments))
        .serves(Service::AmongArguments)
        .without_effect(),
    Primitive::variadic("observe::attempts", |machine, arguments| among(machine, arguments, Split::Attempts))
        .serves(Service::AmongAttempts)
        .without_effect(),
    Primitive::variadic("observe::next", |machine, _| {
        let handlers = machine.handler_count();
        let token = machine.observer.places.next(&machine.store, handlers);
        Ok(machine.store.count(token))
    })
    .serves(Service::NextPart)
    .without_effect(),
];

fn misused() -> Fault {
    Fault::mistake("only the compiler calls this")
}

fn among(machine: &mut Machine, arguments: &[Term], split: Split) -> Outcome {
    let &[term] = arguments else { return Err(misused()) };
    let (handlers, store) = (machine.handler_count(), &mut machine.store);
    let parts = if split == Split::Parts { store.parts(term).into_owned() } else { args(store, term) };
    Ok(store.count(machine.observer.places.among(term, parts, split, handlers)))
}

fn step(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let [rule, system, arity, subject, result, ref bindings @ ..] = *arguments else { return Err(misused()) };
    let rule = machine.watched_rule(rule, system)?;
    if machine.observer.is_traced(rule) {
        let mut step = Step::new(machine, rule, arity.as_small().map(|arity| arity as usize), subject, result);
        let pairs = bindings.chunks_exact(2).map(|pair| (pair[0], pair[1]));
        step.bindings = pairs.filter(|&(_, value)| value != Term::ABSENT).collect();
        machine.announce(&step)?;
    }
    Ok(Term::UNIT)
}

/// An operator is computed only on numbers and truth values, since any other operand may be a sketch itself.
fn operate(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let (operator, operands) = arguments.split_first().ok_or_else(misused)?;
    let (operator, store) = (operator.as_symbol().ok_or_else(misused)?, &mut machine.store);
    let is_low = |exponent: &Term| exponent.as_small().is_some_and(|value| value.unsigned_abs() <= MOST_EXPONENT);
    let computes = operands.iter().all(|&operand| store.is_number(operand) || operand.as_boolean().is_some())
        && (operator != sym::POWER || operands.last().is_some_and(is_low));
    // The right side itself will report a division by zero, if it gets that far.
    let value = if computes { store.fold(operator, operands).unwrap_or(None) } else { None };
    Ok(value.unwrap_or_else(|| store.apply(operator, operands)))
}

/// The arguments are the text of the callee, its value, and what it is given.
fn call(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let [text, callee, ref given @ ..] = *arguments else { return Err(misused()) };
    let head = match machine.name_of(callee) {
        Some(name) => machine.store.intern(&name),
        None => callee.as_symbol().or(text.as_symbol()).ok_or_else(misused)?,
    };
    Ok(machine.store.apply(head, given))
}
