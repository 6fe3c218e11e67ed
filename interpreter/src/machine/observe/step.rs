//! One application of a rule, and its line in a trace.

use super::selection::{rule_name, system_name};
use crate::compile::lower::Description;
use crate::machine::Machine;
use crate::syntax::abridge::abridge;
use crate::syntax::print::{Style, verbatim};
use crate::term::Term;

/// The room for each of the two terms of a line.
const TERM_WIDTH: usize = 80;
/// A longer position shows this many indices at each end.
const END_INDICES: usize = 6;
const DEEPEST_INDENT: usize = 10;

/// Its terms are valid until the machine runs on.
pub struct Step {
    rule: usize,
    /// How many terms are being worked on around its own.
    level: usize,
    /// A call has none, unless its argument stands at a place.
    position: Option<String>,
    /// What the left side matched, or the call.
    pub redex: Term,
    /// The sketch of the right side.
    pub result: Term,
    /// The names of the variables, and their values.
    pub bindings: Vec<(Term, Term)>,
    /// Whether it happens at the innermost place.
    is_placed: bool,
}

fn position_text(path: &[usize]) -> String {
    let listed = |indices: &[usize]| indices.iter().map(usize::to_string).collect::<Vec<String>>().join(", ");
    match path.len().saturating_sub(2 * END_INDICES) {
        0..=2 => format!("[{}]", listed(path)),
        more => format!("[{}, … {more} more, {}]", listed(&path[..END_INDICES]), listed(&path[END_INDICES + more..])),
    }
}

impl Step {
    /// For a call, `arity` is the number of its arguments, and `subject` is the only one or their tuple.
    pub fn new(machine: &mut Machine, rule: usize, arity: Option<usize>, subject: Term, result: Term) -> Self {
        let Machine { store, observer, .. } = machine;
        let (level, path) = observer.places.locate(subject);
        let redex = arity.map_or(subject, |arity| {
            let arguments = if arity == 1 { vec![subject] } else { store.parts(subject).into_owned() };
            let callee = verbatim(store, system_name(&observer.rules[rule].rule));
            callee.as_symbol().map_or(subject, |callee| store.apply(callee, &arguments))
        });
        let position = path.or(arity.is_none().then_some(&[])).map(position_text);
        Self { rule, level, position, redex, result, bindings: Vec::new(), is_placed: path.is_some() }
    }

    pub fn description<'a>(&self, machine: &'a Machine) -> &'a Description {
        &machine.observer.rules[self.rule].rule
    }

    /// Such as `Peano.2 at [0]`.
    pub fn heading(&self, machine: &Machine) -> String {
        let name = rule_name(self.description(machine));
        self.position.iter().fold(name, |name, position| format!("{name} at {position}"))
    }

    pub(super) fn line(&self, machine: &Machine) -> String {
        let [redex, result] =
            [self.redex, self.result].map(|term| abridge(&machine.store, term, Style::Sketch, TERM_WIDTH));
        format!(
            "{:indent$}{}: {redex} → {result}\n",
            "",
            self.heading(machine),
            indent = 2 * self.level.min(DEEPEST_INDENT)
        )
    }

    /// The whole term after the step. Under laws it is not known, since a sum is normalised an operand at a time.
    pub fn whole(&self, machine: &mut Machine) -> Option<Term> {
        let is_known = self.is_placed && !self.description(machine).has_laws;
        is_known.then(|| machine.observer.places.whole(&mut machine.store, self.result))
    }

    /// Whether it rewrites another term than the outermost one, as a step in a condition does.
    pub fn is_aside(&self) -> bool {
        self.level > 0
    }
}
