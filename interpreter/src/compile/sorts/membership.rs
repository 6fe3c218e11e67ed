//! Whether a term is of a sort.
//!
//! A term belongs if, for one of the sort's alternatives, it has the right outermost layer and its parts belong to
//! theirs. The search keeps its own stack, since terms may be of any depth. An answer that took some work is remembered
//! with its node, so asking again, or asking of a term built from known ones, takes a few steps.

use super::{Fields, Head, Sort, SortId, Sorts};
use crate::term::{Array, Store, Table, Term, View, sym};

/// An answer is remembered if it took this many steps. Fewer are as quick as a look-up, and take no memory.
const WORTH_REMEMBERING: u32 = 4;

#[derive(Clone, Copy)]
struct Goal {
    term: Term,
    sort: SortId,
    /// Whether the term is a node inside a map or a set, all of whose entries are to fit the sort of that collection.
    is_inner: bool,
}

impl Goal {
    fn new(term: Term, sort: SortId) -> Self {
        Self { term, sort, is_inner: false }
    }

    fn question(self) -> u32 {
        self.sort.0 << 1 | u32::from(self.is_inner)
    }
}

/// A goal that is still to be tried, or one that holds if the steps above it do.
pub(super) struct Step {
    goal: Goal,
    /// The alternative to go on with if they do not, and the count of steps when the goal was first tried.
    tried: Option<(u32, u32)>,
}

impl Sorts {
    pub fn contains(&mut self, store: &mut Store, sort: SortId, term: Term) -> bool {
        let goal = Goal::new(term, sort);
        self.known(store, goal).unwrap_or_else(|| self.holds(store, goal))
    }

    fn holds(&mut self, store: &mut Store, goal: Goal) -> bool {
        let (mut agenda, mut holds, mut steps) = (std::mem::take(&mut self.agenda), true, 0u32);
        agenda.push(Step { goal, tried: None });
        while let Some(Step { goal, tried }) = agenda.pop() {
            match tried {
                None if !holds => {}
                None if let Some(answer) = self.known(store, goal) => (holds, steps) = (answer, steps + 1),
                None => {
                    holds = self.attempt(store, goal, (0, steps), &mut agenda);
                    steps += 1;
                }
                Some(tried) if !holds && self.attempt(store, goal, tried, &mut agenda) => holds = true,
                Some((_, start)) if steps - start >= WORTH_REMEMBERING && goal.term.is_node() => {
                    store.remember(goal.term, goal.question(), holds);
                    steps = start + 1;
                }
                Some(_) => {}
            }
        }
        self.agenda = agenda;
        holds
    }

    #[inline]
    fn known(&self, store: &Store, goal: Goal) -> Option<bool> {
        match self[goal.sort].head {
            Head::Any | Head::Parameter(_) => Some(true),
            Head::Int => Some(store.is_integer(goal.term)),
            Head::Symbol => Some(goal.term.as_symbol().is_some()),
            _ => goal.term.is_node().then(|| store.fact(goal.term, goal.question()))?,
        }
    }

    /// Finds the next alternative that fits the outermost layer, and adds the goals that it leaves.
    fn attempt(&mut self, store: &Store, goal: Goal, (first, start): (u32, u32), agenda: &mut Vec<Step>) -> bool {
        self.prepare(goal.sort);
        let Some(alternatives) = &self.alternatives[goal.sort.0 as usize] else { return false };
        let constructors = match store.view(goal.term) {
            _ if alternatives.is_any => return true,
            View::Symbol(name) => alternatives.constructors(name, 0),
            View::Application(name, arguments) => alternatives.constructors(name, arguments.len()),
            _ => &[],
        };
        let height = agenda.len();
        for (index, &sort) in constructors.iter().chain(&alternatives.others).enumerate().skip(first as usize) {
            agenda.push(Step { goal, tried: Some((index as u32 + 1, start)) });
            if self.premises(store, Goal { sort, ..goal }, &mut |goal| agenda.push(Step { goal, tried: None })) {
                return true;
            }
            agenda.truncate(height);
        }
        false
    }

    /// Whether the outermost layer fits an alternative. `require` is given what the parts must then be.
    fn premises(&self, store: &Store, goal: Goal, require: &mut impl FnMut(Goal)) -> bool {
        let (Sort { head, parts }, term) = (&self[goal.sort], goal.term);
        let mut each = |terms: &[Term], sorts: &[SortId]| {
            terms.iter().zip(sorts).rev().for_each(|(&term, &sort)| require(Goal::new(term, sort)));
            true
        };
        match (head, store.view(term)) {
            _ if goal.is_inner
                && let Some((key, value)) = store.as_entry(term) =>
            {
                each(&[key, value], parts)
            }
            (Head::Map, _) if let Some(entries) = store.as_record(term) => {
                entries.iter().all(|entry| each(entry, parts))
            }
            (head, view)
                if goal.is_inner || matches!((head, view), (Head::Map, View::Map) | (Head::Set, View::Set)) =>
            {
                if parts.iter().any(|&part| !matches!(self[part].head, Head::Any | Head::Parameter(_))) {
                    let nodes = store.children(term).iter().filter(|child| child.is_node());
                    nodes.for_each(|&term| require(Goal { term, is_inner: true, ..goal }));
                }
                true
            }
            (Head::Constructor(_), View::Application(_, arguments)) => each(arguments, parts),
            (Head::Tuples, View::Application(sym::TUPLE, elements @ [_, _, ..])) => {
                elements.rchunks(1).all(|element| each(element, parts))
            }
            (Head::List, View::Cons(first, rest)) => each(&[first, rest], &[parts[0], goal.sort]),
            (Head::Record(fields), View::Map) => {
                let mut present = 0;
                for (index, &name) in fields.names.iter().enumerate() {
                    match store.map_get(term, Term::symbol(name)) {
                        Some(value) => present += usize::from(each(&[value], &parts[index..])),
                        None if fields.optional[index] => {}
                        None => return false,
                    }
                }
                fields.open || present == store.map_size(term)
            }
            (Head::Int, _) => store.is_integer(term),
            (Head::Integer(value), _) => term.as_small() == Some(*value),
            (Head::Array, _) => store.object::<Array>(term).is_some(),
            (Head::Table, _) => store.object::<Table>(term).is_some(),
            (Head::Number, View::Number)
            | (Head::String, View::String(_))
            | (Head::Symbol | Head::Constructor(_) | Head::Arrow, View::Symbol(_))
            | (Head::Variable, View::Variable(_))
            | (Head::Function | Head::Arrow, View::Function)
            | (Head::Handle, View::Handle)
            | (Head::List, View::Nil) => true,
            _ => false,
        }
    }

    /// For a term that is not of a sort: the smallest part that is surely to blame, and the sort that it is not of.
    pub fn culprit(&mut self, store: &mut Store, sort: SortId, term: Term) -> (Term, SortId) {
        let mut goal = Goal::new(term, sort);
        loop {
            let alternatives = self.alternatives(goal.sort);
            let constructors = match store.view(goal.term) {
                View::Application(name, arguments) => alternatives.constructors(name, arguments.len()),
                _ => &[],
            };
            let mut fitting = constructors.iter().chain(&alternatives.others).filter_map(|&sort| {
                let mut goals = Vec::new();
                self.premises(store, Goal { sort, ..goal }, &mut |goal| goals.push(goal)).then_some(goals)
            });
            let (Some(goals), None) = (fitting.next(), fitting.next()) else { return (goal.term, goal.sort) };
            match goals.into_iter().rev().find(|&goal| !self.holds(store, goal)) {
                Some(failing) => goal = failing,
                None => return (goal.term, goal.sort),
            }
        }
    }
}

impl Fields {
    /// A key that keeps a map from being such a record, and whether the map has it.
    pub fn wrong_key(&self, store: &Store, map: Term) -> Option<(Term, bool)> {
        let required = self.names.iter().zip(&self.optional).filter(|(_, optional)| !**optional);
        let lacking = required.map(|(&name, _)| Term::symbol(name)).find(|&key| store.map_get(map, key).is_none());
        let is_other = |key: &Term| !self.open && key.as_symbol().is_none_or(|name| !self.names.contains(&name));
        lacking.map(|key| (key, false)).or_else(|| Some((store.map_keys(map).into_iter().find(is_other)?, true)))
    }
}
