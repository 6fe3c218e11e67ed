//! Rule systems as values: making and listing them, and gathering their results.

use super::core::summands;
use super::term::{as_code, compile};
use crate::compile::code::{Selector, Service};
use crate::compile::expr::Body;
use crate::compile::resolve::Setting;
use crate::fault::{Fault, Outcome};
use crate::machine::{Machine, Primitive};
use crate::syntax::{Kind, Span, Tree};
use crate::term::{Term, sym};
use rustc_hash::FxHashSet;

pub const PRIMITIVES: &[Primitive] = &[
    Primitive::variadic("rules::step", only_called).serves(Service::Enters(Selector::STEP)).without_effect(),
    Primitive::variadic("rules::inner_step", only_called)
        .serves(Service::Enters(Selector::INNER_STEP))
        .without_effect(),
    Primitive::variadic("rules::choices", only_called).serves(Service::Enters(Selector::CHOICES)).without_effect(),
    Primitive::variadic("rules::results", only_called).serves(Service::Enters(Selector::RESULTS)).without_effect(),
    Primitive::variadic("rules::reduce", only_called).serves(Service::Enters(Selector::REDUCE)).without_effect(),
    Primitive::new("rules::make", 1, |machine, arguments| make(machine, &machine.list(arguments[0])?, false)),
    Primitive::new("rules::add", 1, |machine, arguments| make(machine, arguments, true)),
    Primitive::pure("rules::list", 1, |machine, arguments| {
        let rules =
            machine.listed_rules(arguments[0]).ok_or_else(|| machine.expected("a rule system", arguments[0]))?;
        Ok(machine.store.list(&rules))
    }),
    Primitive::pure("rules::source", 1, |machine, arguments| {
        let code = machine.source_of(arguments[0]);
        Ok(machine.store.option(code))
    }),
    Primitive::pure("rules::global", 1, |machine, arguments| {
        Ok(machine.global(machine.natural(arguments[0])? as u32).unwrap_or(Term::UNIT))
    })
    .serves(Service::ReadGlobal),
    Primitive::new("rules::custom", 2, |machine, arguments| Ok(machine.custom_function(arguments[0], arguments[1]))),
    Primitive::pure("rules::data", 1, |machine, arguments| Ok(machine.custom_data(arguments[0]).unwrap_or(Term::NONE))),
    Primitive::pure("rules::name", 1, |machine, arguments| {
        let name = machine.name_of(arguments[0]).map(|name| machine.store.symbol(&name));
        Ok(machine.store.option(name))
    }),
    Primitive::pure("rules::is_pure", 1, |machine, arguments| {
        let body = machine.definition(arguments[0]).map(|definition| &definition.body);
        Ok(Term::boolean(matches!(body, Some(Body::System(system)) if system.pure)))
    }),
    Primitive::pure("rules::mark", 0, |machine, _| Ok(machine.store.count(machine.choices.len())))
        .serves(Service::MarkChoices),
    Primitive::pure("rules::drop", 1, |machine, arguments| {
        machine.choices.truncate(machine.natural(arguments[0])?);
        Ok(Term::UNIT)
    })
    .serves(Service::DropChoices),
    Primitive::pure("rules::gathered", 1, |machine, arguments| {
        let mark = machine.position(arguments[0], machine.choices.len() + 1)?;
        let list = machine.store.list(&machine.choices[mark..]);
        machine.choices.truncate(mark);
        Ok(list)
    }),
    Primitive::pure("rules::distinct", 1, |machine, arguments| {
        let mark = distinct(machine, arguments[0])?;
        machine.choices[mark..].reverse();
        Ok(Term::UNIT)
    })
    .serves(Service::DistinctChoices),
    Primitive::pure("rules::sum", 1, |machine, arguments| {
        let (mark, plus) = (distinct(machine, arguments[0])?, machine.store.functor(sym::PLUS, 2));
        Ok(machine
            .choices
            .drain(mark..)
            .reduce(|sum, next| machine.store.node(plus, &[sum, next]))
            .unwrap_or(Term::ZERO))
    }),
];

/// A hash table does not pay for so few terms.
const FEW: usize = 32;

fn only_called(_: &mut Machine, _: &[Term]) -> Outcome {
    Err(Fault::mistake("this can only be called by name, with a rule system and a term"))
}

fn make(machine: &mut Machine, rules: &[Term], open: bool) -> Outcome {
    let (mut tree, mut nodes) = (Tree::default(), Vec::new());
    for &rule in rules {
        if let Some(parts) = machine.store.arguments_of(rule, sym::MODULO).filter(|_| !open) {
            let parts: Vec<_> = parts.iter().map(|&part| tree.add(Kind::Literal(part), Span::NOWHERE)).collect();
            nodes.push(tree.form(sym::LAW, &parts, Span::NOWHERE));
            continue;
        }
        let Some(&[label, condition, left, right]) = machine.store.arguments_of(rule, sym::RULE) else {
            return Err(machine.expected("`rule(label, condition, left, right)`", rule));
        };
        let mut parts = vec![tree.add(Kind::Literal(label), Span::NOWHERE)];
        for part in [condition, left, right] {
            parts.push(as_code(machine, &mut tree, part)?);
        }
        nodes.push(tree.form(sym::ARM, &parts, Span::NOWHERE));
    }
    compile(machine, &tree, &nodes, Setting::Rule, |resolver| resolver.system(&nodes, open))
}

/// Replaces the choices above a mark by their summands, without `0` and without repeats. Gives the mark.
fn distinct(machine: &mut Machine, mark: Term) -> Outcome<usize> {
    let mark = machine.position(mark, machine.choices.len() + 1)?;
    let Machine { store, choices, .. } = machine;
    if choices[mark..].iter().any(|&choice| choice == Term::ZERO || store.arguments_of(choice, sym::PLUS).is_some()) {
        let (mut count, mut sums) = (0, FxHashSet::default());
        let mut is_new = |sum: Term| {
            count += 1;
            count <= FEW || sums.insert(sum)
        };
        for choice in choices.split_off(mark) {
            summands(store, choice, choices, &mut is_new)?;
        }
    }
    let (mut end, mut seen, few) = (mark, FxHashSet::default(), choices.len() - mark <= FEW);
    for index in mark..choices.len() {
        let choice = choices[index];
        if if few { !choices[mark..end].contains(&choice) } else { seen.insert(choice) } {
            choices[end] = choice;
            end += 1;
        }
    }
    choices.truncate(end);
    Ok(mark)
}
