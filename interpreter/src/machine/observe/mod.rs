//! What the hooks of `compile::lower::observing` report to: the rules that are watched, their counts and their times.

mod places;
mod profile;
mod selection;
mod step;

pub use places::{Places, Split};
pub use selection::Selection;
pub use step::Step;

use super::Machine;
use crate::compile::lower::{Description, Hooks, Watch};
use crate::compile::program::GlobalId;
use crate::fault::Outcome;
use crate::term::{Symbol, Term};
use rustc_hash::FxHashMap;
use std::time::{Duration, Instant};

/// Is told of each step of a traced rule.
pub type Listener = Box<dyn FnMut(&mut Machine, &Step) -> Outcome<()> + Send>;

struct Watched {
    rule: Description,
    /// Whether it belongs to the user's program, and not to the library.
    is_users: bool,
    is_traced: bool,
    was_applied: bool,
    /// Since the last report, as is the time.
    count: u64,
    time: Duration,
}

#[derive(Default)]
pub struct Observer {
    trace: Option<Selection>,
    profile: Option<Selection>,
    /// Without one, a step is a line of standard error.
    listener: Option<Listener>,
    pub places: Places,
    rules: Vec<Watched>,
    numbers: FxHashMap<Description, usize>,
    /// For a rule of a system that has no name of its own, the same rule under each name that has held the system.
    aliases: FxHashMap<(usize, Symbol), usize>,
    /// The user's top-level names, among the first `globals_seen`.
    holders: Vec<GlobalId>,
    globals_seen: usize,
    /// The rule that the clock is running for, and since when.
    owner: Option<usize>,
    since: Option<Instant>,
    /// The time for which it ran for no rule.
    elsewhere: Duration,
    has_run: bool,
}

impl Observer {
    pub fn new(trace: Option<Selection>, profile: Option<Selection>) -> Self {
        Self { trace, profile, ..Self::default() }
    }

    /// One that tells a listener of the steps of these rules.
    pub fn with_listener(selection: Selection, listener: Listener) -> Self {
        Self { listener: Some(listener), ..Self::new(Some(selection), None) }
    }

    pub fn traced(&self) -> Option<&Selection> {
        self.trace.as_ref()
    }

    pub fn hooks(&self) -> Hooks {
        let (follows, times) = (self.trace.is_some(), self.profile.is_some());
        Hooks { counts: follows || times, times, follows }
    }

    /// The user's rules are watched even if they are not selected, so that their time is not taken for another's.
    pub(super) fn watch(&mut self, rule: Description, is_users: bool) -> Option<Watch> {
        let selects = |selection: &Option<Selection>| selection.as_ref().is_some_and(|all| all.has(&rule, is_users));
        let is_traced = selects(&self.trace);
        if !(is_users || is_traced || selects(&self.profile)) {
            return None;
        }
        // A system without a name may be held by one that is selected.
        let may_be_traced = is_traced || is_users && rule.system.is_none();
        let number = *self.numbers.entry(rule).or_insert_with_key(|rule| {
            self.rules.push(Watched {
                rule: rule.clone(),
                is_users,
                is_traced,
                was_applied: false,
                count: 0,
                time: Duration::ZERO,
            });
            self.rules.len() - 1
        });
        Some(Watch { number, may_be_traced })
    }

    pub fn owner(&self) -> Option<usize> {
        self.owner
    }

    /// Makes the clock run for this rule from now on, or for none.
    pub fn hand_clock_to(&mut self, rule: Option<usize>) {
        if self.profile.is_some() && (rule != self.owner || self.since.is_none()) {
            self.since = Some(self.settle_clock());
            self.owner = rule.filter(|&rule| rule < self.rules.len());
        }
    }

    /// Stops the clock, and gives the time now.
    fn settle_clock(&mut self) -> Instant {
        let now = Instant::now();
        let account = self.owner.take().map_or(&mut self.elsewhere, |rule| &mut self.rules[rule].time);
        *account += self.since.take().map_or(Duration::ZERO, |since| now - since);
        now
    }

    pub fn count(&mut self, rule: usize) {
        self.rules[rule].count += 1;
        self.rules[rule].was_applied = true;
        self.hand_clock_to(Some(rule));
    }

    pub fn is_traced(&self, rule: usize) -> bool {
        self.rules[rule].is_traced
    }

    /// The machine has stopped, so it is at no place and its time is nobody's.
    pub(super) fn end_call(&mut self) {
        if self.since.is_some() {
            self.settle_clock();
        }
        (self.places, self.has_run) = (Places::default(), true);
    }
}

impl Machine {
    /// The rule that a hook means. A system made at run time goes by the top-level name that holds it.
    pub fn watched_rule(&mut self, number: Term, system: Term) -> Outcome<usize> {
        let number = self.position(number, self.observer.rules.len())?;
        let Watched { rule: Description { system: None, .. }, is_users: true, .. } = self.observer.rules[number] else {
            return Ok(number);
        };
        let Some(name) = self.holder_of(system) else { return Ok(number) };
        if let Some(&alias) = self.observer.aliases.get(&(number, name)) {
            return Ok(alias);
        }
        let system = Some(self.store.name(name).to_owned());
        let named = Description { system, ..self.observer.rules[number].rule.clone() };
        let alias = self.observer.watch(named, true).map_or(number, |watch| watch.number);
        self.observer.aliases.insert((number, name), alias);
        Ok(alias)
    }

    fn holder_of(&mut self, system: Term) -> Option<Symbol> {
        let Self { observer, program, globals, .. } = self;
        // A load that failed takes its names back.
        let seen = observer.globals_seen.min(program.globals.len());
        observer.holders.truncate(observer.holders.partition_point(|&global| (global as usize) < seen));
        let is_users = |&global: &usize| {
            program.sources.get(program.globals[global].span.source).is_some_and(|source| !source.in_library)
        };
        observer.holders.extend((seen..program.globals.len()).filter(is_users).map(|global| global as GlobalId));
        observer.globals_seen = program.globals.len();
        let holder = observer.holders.iter().find(|&&global| globals.get(global as usize) == Some(&system))?;
        Some(program.globals[*holder as usize].name)
    }

    /// Tells of a step of a traced rule.
    pub fn announce(&mut self, step: &Step) -> Outcome<()> {
        // Writing and waiting are no work of the rule's.
        let owner = self.observer.owner;
        self.observer.settle_clock();
        let outcome = match self.observer.listener.take() {
            Some(mut listener) => {
                let outcome = listener(self, step);
                self.observer.listener = Some(listener);
                outcome
            }
            None => self.host.log(step.line(self).as_bytes()),
        };
        self.observer.hand_clock_to(owner);
        outcome
    }

    /// How many handlers are open, which a place notes so that a caught fault can close it.
    pub fn handler_count(&self) -> usize {
        self.stack.handlers.len()
    }

    /// At the end of a run: shows the profile, and warns of the names in a selection that chose no step.
    pub fn report_observations(&mut self) {
        let observer = &self.observer;
        if !observer.has_run {
            return;
        }
        let applied = || observer.rules.iter().filter(|watched| watched.was_applied);
        let mut text = String::new();
        for (option, selection) in [("--trace", &observer.trace), ("--profile", &observer.profile)] {
            for name in selection.iter().flat_map(Selection::names) {
                if !applied().any(|watched| selection::names(name, &watched.rule)) {
                    text += &format!("Warning: {option} names `{name}`, but no such rule was applied\n");
                }
            }
        }
        self.host.complain(text.as_bytes());
        self.report_profile();
    }
}
