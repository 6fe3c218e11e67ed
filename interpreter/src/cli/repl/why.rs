//! `:why`: what `rules::explain` gives, in words.

use crate::machine::Machine;
use crate::term::{Store, Term, View};

/// A line for each pair of a label and a verdict.
pub fn lines(machine: &Machine, verdicts: Term) -> String {
    let line = |pair: Term| match *machine.store.children(pair) {
        [label, verdict] => format!("rule {}: {}\n", machine.brief(label), describe(machine, verdict)),
        _ => format!("{}\n", machine.brief(pair)),
    };
    machine.store.as_list(verdicts).into_iter().flatten().map(line).collect()
}

fn describe(machine: &Machine, verdict: Term) -> String {
    let View::Application(head, parts) = machine.store.view(verdict) else { return machine.brief(verdict) };
    let texts: Vec<String> = parts.iter().map(|&part| machine.brief(part)).collect();
    match (machine.store.name(head), &texts[..]) {
        ("mismatch", [path, pattern, subterm]) => {
            let place = if parts[0] == Term::NIL { String::new() } else { format!(", at position {path}") };
            let remark = arities(&machine.store, parts[1], parts[2])
                .map(|(wanted, found)| format!(": the number of arguments is {found}, not {wanted}"));
            format!("{pattern} does not match {subterm}{place}{}", remark.unwrap_or_default())
        }
        ("inside", [subterm]) => format!("applies inside, to {subterm}"),
        ("frozen", [subterm]) => format!("would apply to {subterm}, but that is in a frozen argument"),
        ("unequal", [variable, first, second]) => format!("{variable} cannot be both {first} and {second}"),
        ("fails", [conjunct]) => format!("the condition {conjunct} does not hold"),
        ("fails", [conjunct, computed]) => format!("the condition {conjunct} does not hold: it comes to {computed}"),
        ("depends", [_, _]) => {
            format!("in one step, {}; under normalize, {}", describe(machine, parts[0]), describe(machine, parts[1]))
        }
        _ => machine.brief(verdict),
    }
}

/// How many arguments two terms give the same symbol, if that differs.
fn arities(store: &Store, first: Term, second: Term) -> Option<(usize, usize)> {
    let root = |term: Term| match store.view(term) {
        View::Application(head, parts) => Some((head, parts.len())),
        _ => term.as_symbol().map(|head| (head, 0)),
    };
    let (first, second) = (root(first)?, root(second)?);
    (first.0 == second.0 && first.1 != second.1).then_some((first.1, second.1))
}
