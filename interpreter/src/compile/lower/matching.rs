//! Patterns and decision trees, as instructions.

use super::modulo::Context;
use super::test::Exits;
use super::{Atom, Destination, Lowerer, Slot};
use crate::compile::code::{Instruction, NO_TARGET, Reg, Target, case_slot};
use crate::compile::decision::{self, Arm, Decision, Row};
use crate::compile::expr::{Expr, Form, Local, Pattern, Rule};
use crate::term::{Term, deeper, sym};
use rustc_hash::FxHashMap;

/// With more keys than this, a table is faster than a test for each.
const MOST_TESTS: usize = 4;

/// What is done with the right side of a rule that applies.
#[derive(Clone, Copy)]
pub(super) enum Use {
    /// It goes here, as a normal form if asked, and no other rule is tried.
    First(Destination, bool),
    /// It is yielded, with its label if asked, and the other rules are tried.
    Every { labelled: bool },
}

/// The matching of some rules against one subject.
pub(super) struct Matching<'r> {
    pub rules: &'r [Rule],
    pub usage: Use,
    /// Whether these are the rules of the running system, not the arms of a `case`.
    pub own: bool,
    pub positions: Vec<Slot>,
    /// Whether the subterms found by tests are normal.
    pub normal_below: bool,
    pub done: Target,
    /// The number of the operator whose sum is being normalised, and the register of its anchor; see `modulo`.
    pub anchor: Option<(usize, Reg)>,
    /// The right sides that several leaves share. Their variables are passed in the registers from `passed` on.
    shared: FxHashMap<usize, Target>,
    passed: Reg,
}

impl<'r> Matching<'r> {
    pub fn new(rules: &'r [Rule], usage: Use, own: bool, positions: Vec<Slot>, normal_below: bool) -> Self {
        Self {
            rules,
            usage,
            own,
            positions,
            normal_below,
            done: NO_TARGET,
            anchor: None,
            shared: FxHashMap::default(),
            passed: 0,
        }
    }

    pub fn row(&self, index: usize, patterns: &'r [Pattern]) -> Row<'r> {
        Row::new(index, patterns, self.rules[index].condition.is_some() || matches!(self.usage, Use::Every { .. }))
    }

    /// These rules, whose left sides have one functor, with its arguments matched against the positions.
    pub fn functor_rows(&self, indices: &[u32]) -> Vec<Row<'r>> {
        let row = |&index: &u32| match &self.rules[index as usize].left {
            Pattern::Key(_, parts) => Some(self.row(index as usize, parts)),
            _ => None,
        };
        indices.iter().filter_map(row).collect()
    }

    /// Every rule, matched against the first position.
    pub fn whole_rows(&self) -> Vec<Row<'r>> {
        self.rules.iter().enumerate().map(|(index, rule)| self.row(index, std::slice::from_ref(&rule.left))).collect()
    }
}

pub(super) fn variables(rule: &Rule) -> Vec<Local> {
    let mut locals = Vec::new();
    rule.left.for_each_local(&mut |local| locals.push(local));
    locals
}

impl Lowerer<'_> {
    /// A register that holds the value for as long as its parts are in use, and whether the value is normal.
    pub(super) fn subject(&mut self, expr: &Expr) -> (Reg, bool) {
        let atom = self.atom(expr, false);
        let changes =
            matches!(expr.form, Form::Local(local) if self.request.definition.locals[local as usize].assigned);
        (if changes { self.out.copy(atom) } else { self.out.in_register(atom) }, self.is_normal(expr))
    }

    pub(super) fn match_value(
        &mut self,
        expr: &Expr,
        pattern: &Pattern,
        mismatch: impl FnOnce(&mut Self, Reg) -> Target,
    ) {
        let top = self.out.top;
        let (subject, normal) = self.subject(expr);
        match pattern {
            Pattern::Bind(local) if u32::from(subject) >= top => {
                let normal = normal && !self.request.definition.locals[*local as usize].assigned;
                self.slots.insert(*local, Slot { reg: subject, normal });
            }
            _ => {
                let mismatch = mismatch(self, subject);
                self.match_pattern(subject, pattern, normal, mismatch);
            }
        }
    }

    pub(super) fn bind(&mut self, local: Local, slot: Slot) {
        let assigned = self.request.definition.locals[local as usize].assigned;
        let slot = if assigned { Slot { reg: self.out.copy(Atom::Reg(slot.reg)), normal: false } } else { slot };
        self.slots.insert(local, slot);
    }

    pub(super) fn match_pattern(&mut self, from: Reg, pattern: &Pattern, normal: bool, mismatch: Target) {
        self.match_all(vec![(Slot { reg: from, normal }, pattern)], mismatch);
    }

    /// Equalities come last, when every variable that they may name is bound.
    fn match_all(&mut self, mut pending: Vec<(Slot, &Pattern)>, otherwise: Target) {
        let mut equalities = Vec::new();
        while let Some((slot, pattern)) = pending.pop() {
            let (first, parts) = match pattern {
                Pattern::Any => continue,
                Pattern::Modulo { .. } => unreachable!("a matcher takes such a pattern"),
                Pattern::Bind(local) => {
                    self.bind(*local, slot);
                    continue;
                }
                Pattern::Equal(value) => {
                    equalities.push((slot.reg, value));
                    continue;
                }
                Pattern::Key(key, parts) => (self.match_key(slot.reg, *key, parts.len(), otherwise), parts),
                Pattern::Head(parts) => {
                    let to = self.out.reserve(parts.len());
                    self.out.emit(Instruction::MatchHead {
                        from: slot.reg,
                        to,
                        count: parts.len() as u16 - 1,
                        otherwise,
                    });
                    (to, parts)
                }
            };
            let below = slot.normal;
            let is_head = |index: usize| index == 0 && matches!(pattern, Pattern::Head(_));
            let child = |index: usize| Slot { reg: first.wrapping_add(index as Reg), normal: below && !is_head(index) };
            pending.extend(parts.iter().enumerate().rev().map(|(index, part)| (child(index), part)));
        }
        for (reg, value) in equalities {
            self.scoped(|this| {
                let value = this.atom(value, false);
                this.jump_on_equality(Atom::Reg(reg), value, false, otherwise);
            });
        }
    }

    /// Tests a key, and loads the children into new registers. Gives the first of them.
    fn match_key(&mut self, from: Reg, key: u32, children: usize, otherwise: Target) -> Reg {
        let to = self.out.reserve(children);
        self.out.emit(match children {
            0 => Instruction::JumpImmediate { when: false, a: from, term: Term::from_bits(key), target: otherwise },
            1 => Instruction::Match1 { from, to, key, otherwise },
            2 => Instruction::Match2 { from, to, key, otherwise },
            _ => Instruction::Match { from, to, count: children as u16, key, otherwise },
        });
        to
    }

    /// The arms of `case` or `catch`.
    pub(super) fn arms(
        &mut self,
        arms: &[Rule],
        subject: Reg,
        known: bool,
        unmatched: Target,
        to: Destination,
        normal: bool,
    ) {
        let matching =
            Matching::new(arms, Use::First(to, normal), false, vec![Slot { reg: subject, normal: known }], known);
        self.match_rules(&matching.whole_rows(), matching, unmatched);
    }

    /// Goes to `unmatched` when no rule is left to try.
    pub(super) fn match_rules<'r>(&mut self, rows: &[Row<'r>], mut matching: Matching<'r>, unmatched: Target) {
        let tree = decision::plan(rows, matching.positions.len());
        let mut leaves: FxHashMap<usize, usize> = FxHashMap::default();
        tree.for_each_row(&mut |row| *leaves.entry(row.rule).or_default() += usize::from(row.is_final()));
        let shared: Vec<usize> =
            rows.iter().map(|row| row.rule).filter(|rule| leaves.get(rule).is_some_and(|&count| count > 1)).collect();
        matching.shared = shared.iter().map(|&rule| (rule, self.out.label())).collect();
        matching.done = self.out.label();
        matching.passed =
            self.out.reserve(shared.iter().map(|&rule| variables(&matching.rules[rule]).len()).max().unwrap_or(0));
        self.scoped(|this| this.decide(&tree, &mut matching, unmatched));
        for index in shared {
            let rule = &matching.rules[index];
            self.out.place(matching.shared[&index]);
            self.scoped(|this| {
                let normal = matching.normal_below && !matches!(rule.left, Pattern::Bind(_));
                for (offset, local) in variables(rule).into_iter().enumerate() {
                    this.bind(local, Slot { reg: matching.passed.wrapping_add(offset as Reg), normal });
                }
                this.right_side(rule, &matching);
            });
        }
        self.out.place(matching.done);
    }

    fn decide(&mut self, decision: &Decision, matching: &mut Matching, unmatched: Target) {
        match decision {
            Decision::Sequence(steps) => {
                let Some((last, earlier)) = steps.split_last() else { return self.out.jump(unmatched) };
                for step in earlier {
                    let next = self.out.label();
                    match step {
                        Decision::Rule(_) => self.decide(step, matching, next),
                        _ => self.scoped(|this| this.decide(step, matching, next)),
                    }
                    self.out.place(next);
                }
                self.decide(last, matching, unmatched);
            }
            Decision::Rule(row) => self.leaf(row, matching, unmatched),
            Decision::Switch { position, arms, otherwise } => {
                let from = matching.positions[*position].reg;
                let default = if otherwise.is_empty() { unmatched } else { self.out.label() };
                deeper(|| self.switch(from, arms, default, matching, unmatched));
                if default != unmatched {
                    self.out.place(default);
                    deeper(|| self.decide(otherwise, matching, unmatched));
                }
            }
        }
    }

    fn switch(&mut self, from: Reg, arms: &[Arm], default: Target, matching: &mut Matching, unmatched: Target) {
        let labels: Vec<Target> = arms.iter().map(|_| self.out.label()).collect();
        if arms.len() > MOST_TESTS {
            self.jump_table(from, arms.iter().map(|arm| arm.key).zip(labels.iter().copied()).collect(), default);
        }
        for (index, arm) in arms.iter().enumerate() {
            self.out.place(labels[index]);
            self.scoped(|this| {
                let first = match arms.len() > MOST_TESTS {
                    true => this.unpack(from, arm.children),
                    false => {
                        this.match_key(from, arm.key, arm.children, labels.get(index + 1).copied().unwrap_or(default))
                    }
                };
                let (known, normal) = (matching.positions.len(), matching.normal_below);
                matching
                    .positions
                    .extend((0..arm.children).map(|index| Slot { reg: first.wrapping_add(index as Reg), normal }));
                this.decide(&arm.then, matching, unmatched);
                matching.positions.truncate(known);
            });
        }
    }

    pub(super) fn unpack(&mut self, from: Reg, count: usize) -> Reg {
        let to = self.out.reserve(count);
        if count > 0 {
            self.out.emit(Instruction::Unpack { from, to, count: count as u16 });
        }
        to
    }

    pub(super) fn jump_table(&mut self, from: Reg, cases: Vec<(u32, Target)>, otherwise: Target) {
        let size = (2 * cases.len() + 2).next_power_of_two();
        // An empty slot needs a key that no subject has. Zero is the key of strings.
        let (bits, mut table) = (size.trailing_zeros() as u8, vec![(Term::ABSENT.bits(), NO_TARGET); size]);
        for case in cases {
            let mut slot = case_slot(case.0, bits);
            while table[slot].1 != NO_TARGET {
                slot = (slot + 1) % size;
            }
            table[slot] = case;
        }
        self.out.emit(Instruction::Switch { bits, from, otherwise });
        table.into_iter().for_each(|(key, target)| self.out.emit(Instruction::Case { key, target }));
    }

    fn leaf(&mut self, row: &Row, matching: &Matching, unmatched: Target) {
        let rule = &matching.rules[row.rule];
        if let Some(&shared) = matching.shared.get(&row.rule) {
            let order = variables(rule);
            for &(local, position) in &row.bindings {
                let offset = order.iter().position(|&other| other == local).unwrap_or(0);
                self.out.load(Atom::Reg(matching.positions[position].reg), matching.passed.wrapping_add(offset as Reg));
            }
            return self.out.jump(shared);
        }
        self.enter_rule(rule, matching);
        if rule.condition.is_some() || self.needs_matcher(row, matching) {
            self.observe_attempt(rule, matching);
        }
        let kept = self.out.top;
        for &(local, position) in &row.bindings {
            self.bind(local, matching.positions[position]);
        }
        if self.needs_matcher(row, matching) {
            self.scoped(|this| this.match_modulo(row, matching, unmatched));
            self.out.top = kept;
            return;
        }
        if let Some(condition) = &rule.condition
            && row.deferred.is_empty()
        {
            self.share_condition(condition);
        }
        // What the condition shares stays for the rules that follow.
        let (shares, computed) = (
            self.normalizing.computed.last().is_some_and(|&(_, reg)| u32::from(reg) >= kept),
            self.normalizing.computed.len(),
        );
        let kept = if shares { self.out.top } else { kept };
        self.match_all(
            row.deferred.iter().map(|&(position, pattern)| (matching.positions[position], pattern)).collect(),
            unmatched,
        );
        if let Some(condition) = &rule.condition {
            self.test(condition, Exits { when: false, target: unmatched, other: unmatched, guards_rule: matching.own });
        }
        self.right_side(rule, matching);
        if matches!(matching.usage, Use::Every { .. }) {
            self.out.jump(unmatched);
        }
        self.out.top = kept;
        self.normalizing.computed.truncate(computed);
    }

    fn enter_rule(&mut self, rule: &Rule, matching: &Matching) {
        self.out.at(rule.span);
        if matching.own {
            self.out.site.rule = rule.label.get(self.request.pool).as_symbol();
        }
    }

    fn right_side(&mut self, rule: &Rule, matching: &Matching) {
        self.enter_rule(rule, matching);
        if matching.own && self.theory().is_some() {
            return self.result_modulo(rule, matching, Context::Empty, None);
        }
        self.observe_rule(rule, matching, None);
        match matching.usage {
            Use::First(destination, normal) => {
                self.share_repeats(&rule.right);
                self.put(&rule.right, destination, normal);
                self.out.jump(matching.done);
            }
            Use::Every { labelled } => {
                let (mut from, exit) = (self.out.free(), self.out.label());
                self.around.rule_exit = Some((from, exit));
                self.put(&rule.right, Destination::Reg(from), false);
                self.out.fresh();
                self.out.place(exit);
                if labelled {
                    let pair = self.application(
                        sym::TUPLE,
                        &[Atom::Constant(rule.label.get(self.request.pool)), Atom::Reg(from)],
                        from,
                    );
                    from = self.out.in_register(pair);
                }
                self.out.emit(Instruction::Yield { from });
            }
        }
    }
}
