//! Rules to decision trees.
//!
//! The plain meaning is: try each rule in turn. A tree meets the same rules in the same order, but looks at each
//! position of the subject once. Such a tree can be exponential in the rules; where it would be, the rules are split
//! in two halves with a tree each.

use super::expr::{Local, Pattern};
use crate::term::deeper;
use rustc_hash::FxHashMap;

/// A subterm of the subject. The given ones are numbered from 0, and the children found by each test on the way
/// down get the next numbers.
pub type Position = usize;

pub enum Decision<'a> {
    /// Each of these in turn, until a rule applies.
    Sequence(Vec<Decision<'a>>),
    /// A rule whose left side fits, but for its deferred parts.
    Rule(Row<'a>),
    Switch {
        position: Position,
        arms: Vec<Arm<'a>>,
        otherwise: Box<Decision<'a>>,
    },
}

pub struct Arm<'a> {
    pub key: u32,
    pub children: usize,
    pub then: Decision<'a>,
}

/// What is left to do for one rule.
#[derive(Clone)]
pub struct Row<'a> {
    pub rule: usize,
    /// Whether the rules after it are still tried once its left side fits.
    falls_through: bool,
    /// The next one is last.
    tests: Vec<(Position, u32, &'a [Pattern])>,
    pub bindings: Vec<(Local, Position)>,
    /// The patterns that no switch can decide.
    pub deferred: Vec<(Position, &'a Pattern)>,
}

impl<'a> Row<'a> {
    /// A rule whose patterns are for the positions from 0 on.
    pub fn new(rule: usize, patterns: &'a [Pattern], falls_through: bool) -> Self {
        let mut row = Self { rule, falls_through, tests: Vec::new(), bindings: Vec::new(), deferred: Vec::new() };
        row.add(patterns, 0);
        row
    }

    /// Also matches `pattern` at a position that was not given to `new`.
    pub fn with(mut self, position: Position, pattern: &'a Pattern) -> Self {
        self.add(std::slice::from_ref(pattern), position);
        self
    }

    fn add(&mut self, patterns: &'a [Pattern], first: Position) {
        for (index, pattern) in patterns.iter().enumerate().rev() {
            match pattern {
                Pattern::Any => {}
                Pattern::Bind(local) => self.bindings.push((*local, first + index)),
                Pattern::Key(key, parts) => self.tests.push((first + index, *key, parts)),
                Pattern::Equal(_) | Pattern::Head(_) | Pattern::Modulo { .. } => {
                    self.deferred.push((first + index, pattern))
                }
            }
        }
    }

    pub fn is_final(&self) -> bool {
        !self.falls_through && self.deferred.is_empty()
    }
}

impl Decision<'_> {
    pub fn is_empty(&self) -> bool {
        matches!(self, Decision::Sequence(steps) if steps.is_empty())
    }

    pub fn for_each_row(&self, action: &mut impl FnMut(&Row)) {
        deeper(|| match self {
            Decision::Sequence(steps) => steps.iter().for_each(|step| step.for_each_row(action)),
            Decision::Rule(row) => action(row),
            Decision::Switch { arms, otherwise, .. } => {
                arms.iter().map(|arm| &arm.then).chain([&**otherwise]).for_each(|step| step.for_each_row(action));
            }
        });
    }
}

/// The tree for these rows, when `known` positions are given.
pub fn plan<'a>(rows: &[Row<'a>], known: usize) -> Decision<'a> {
    let mut copies_left = 4 * rows.len() + 32;
    tree(rows.to_vec(), known, &mut copies_left).unwrap_or_else(|| {
        let (first, second) = rows.split_at(rows.len() / 2);
        Decision::Sequence(vec![plan(first, known), plan(second, known)])
    })
}

/// `None` if rows would have to be copied too often.
fn tree<'a>(rows: Vec<Row<'a>>, known: usize, copies_left: &mut usize) -> Option<Decision<'a>> {
    let (mut steps, mut rows) = (Vec::new(), rows.into_iter().peekable());
    while let Some(row) = rows.next_if(|row| row.tests.is_empty()) {
        let is_final = row.is_final();
        steps.push(Decision::Rule(row));
        if is_final {
            return Some(Decision::Sequence(steps));
        }
    }
    if let Some(&(position, ..)) = rows.peek().and_then(|row| row.tests.last()) {
        steps.push(deeper(|| switch(rows.collect(), position, known, copies_left))?);
    }
    Some(Decision::Sequence(steps))
}

fn switch<'a>(rows: Vec<Row<'a>>, position: Position, known: usize, copies_left: &mut usize) -> Option<Decision<'a>> {
    let mut groups: Vec<(u32, usize, Vec<Row>)> = Vec::new();
    let mut group_of: FxHashMap<u32, usize> = FxHashMap::default();
    // The rows that do not look at this position belong to every group.
    let mut indifferent: Vec<Row> = Vec::new();
    for mut row in rows {
        let Some(test) = row.tests.iter().rposition(|test| test.0 == position) else {
            *copies_left = copies_left.checked_sub(groups.len())?;
            groups.iter_mut().for_each(|group| group.2.push(row.clone()));
            indifferent.push(row);
            continue;
        };
        let (_, key, parts) = row.tests.remove(test);
        row.add(parts, known);
        let group = *group_of.entry(key).or_insert(groups.len());
        if group == groups.len() {
            *copies_left = copies_left.checked_sub(indifferent.len())?;
            groups.push((key, parts.len(), indifferent.clone()));
        }
        groups[group].2.push(row);
    }
    // A recursion meets compound terms more often than the constants that end it, so they are tested first.
    groups.sort_by_key(|group| group.1 == 0);
    let arm = |(key, children, rows)| Some(Arm { key, children, then: tree(rows, known + children, copies_left)? });
    let arms = groups.into_iter().map(arm).collect::<Option<Vec<Arm>>>()?;
    Some(Decision::Switch { position, arms, otherwise: Box::new(tree(indifferent, known, copies_left)?) })
}
