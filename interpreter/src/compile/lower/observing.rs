//! The hooks by which a trace, the stepper and a profile learn that a rule applies. They are calls of the primitives
//! `observe::..`, and code that is lowered while nobody observes has none.

use super::call::Operand;
use super::matching::{Matching, variables};
use super::{Atom, Destination, Lowerer};
use crate::compile::code::{Reg, Selector, Service};
use crate::compile::expr::{Form, Pattern, Rule};
use crate::syntax::Span;
use crate::syntax::abridge::abridge;
use crate::syntax::print::Style;
use crate::term::{Term, sym};

/// The room for a label or a left side that stands for its rule.
const NAME_WIDTH: usize = 60;

/// Which hooks are wanted.
#[derive(Clone, Copy, Default)]
pub struct Hooks {
    /// Rules are observed at all. The others imply it.
    pub counts: bool,
    /// Each call gives the clock back to the rule that made it.
    pub times: bool,
    /// Each step is told with its terms and its position.
    pub follows: bool,
}

/// A rule as the observer knows it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Description {
    /// The name in the definition of its system.
    pub system: Option<String>,
    pub label: String,
    pub left: String,
    pub span: Span,
    pub has_laws: bool,
}

#[derive(Clone, Copy)]
pub struct Watch {
    /// By which hooks name the rule.
    pub number: usize,
    /// Whether its steps may be told, and not only counted.
    pub may_be_traced: bool,
}

impl Lowerer<'_> {
    /// Calls a hook, whose value takes a new register.
    pub(super) fn hook(&mut self, service: Service, arguments: &[Atom]) -> Atom {
        self.hook_to(service, arguments, Destination::Reg(self.out.free()));
        Atom::Reg(self.out.fresh())
    }

    pub(super) fn notify(&mut self, service: Service, arguments: &[Atom]) {
        self.hook_to(service, arguments, Destination::Nowhere);
    }

    pub(super) fn hook_to(&mut self, service: Service, arguments: &[Atom], destination: Destination) {
        let operands: Vec<Operand> = arguments.iter().copied().map(Operand::Atom).collect();
        self.call_native(service, &operands, destination);
    }

    pub(super) fn number(&mut self, value: usize) -> Atom {
        Atom::Constant(self.linker.store().count(value))
    }

    fn watch(&mut self, rule: &Rule) -> Option<Watch> {
        let (label, left) = (rule.label.get(self.request.pool), self.sketch_pattern(&rule.left));
        let has_laws = self.theory().is_some();
        let store = &*self.linker.store();
        let [label, left] = [label, left].map(|term| abridge(store, term, Style::Sketch, NAME_WIDTH).to_string());
        let system = self.request.definition.name.map(|name| store.name(name).to_owned());
        self.linker.watch(self.request.prototype, Description { system, label, left, span: rule.span, has_laws })
    }

    /// Calls a hook on a rule, its system and these other arguments.
    fn notify_of(&mut self, service: Service, watch: Watch, others: &[Atom]) {
        let leading = [self.number(watch.number), self.evaluate(self.whole_system())];
        self.notify(service, &[&leading, others].concat());
    }

    /// Before the condition of a rule, whose time is the rule's.
    pub(super) fn observe_attempt(&mut self, rule: &Rule, matching: &Matching) {
        if self.request.hooks.times
            && matching.own
            && let Some(watch) = self.watch(rule)
        {
            self.notify_of(Service::Attempt, watch, &[]);
        }
    }

    /// Before the right side of a rule. If it matched a part of a sum, the operands before and after that part are in
    /// the registers from `sides` on.
    pub(super) fn observe_rule(&mut self, rule: &Rule, matching: &Matching, sides: Option<Reg>) {
        if !self.request.hooks.counts || !matching.own {
            return;
        }
        let watch = self.watch(rule);
        if let Some(watch) = watch {
            self.notify_of(Service::Count, watch, &[]);
        }
        // The places below a step of `normalize` matter even if that step is not told.
        let traced = watch.filter(|watch| watch.may_be_traced);
        if self.request.hooks.follows && (traced.is_some() || self.normalizing.system.is_some()) {
            self.scoped(|this| this.follow_rule(rule, matching, sides, traced));
        }
    }

    fn follow_rule(&mut self, rule: &Rule, matching: &Matching, sides: Option<Reg>, traced: Option<Watch>) {
        let (redex, right) = (self.redex(matching), self.sketch(&rule.right));
        if self.normalizing.system.is_some() || self.request.selector == Selector::STEP {
            self.aim(redex);
        }
        if let Some(watch) = traced {
            let arity =
                self.request.selector.as_call().map_or(Atom::Constant(Term::ABSENT), |arity| self.number(arity));
            let result = sides.map_or(right, |sides| self.between(rule, sides, right));
            let arguments = [vec![arity, redex, result], self.bindings(rule)].concat();
            self.notify_of(Service::Step, watch, &arguments);
        }
        // Where a part of a sum ends up is not known until the sum is put in order again.
        if self.normalizing.system.is_some() && sides.is_none() {
            self.aim(right);
            self.focus_on(&rule.right);
        }
    }

    /// The term that the rules were matched against. That of a call is its argument, or the tuple of them.
    fn redex(&mut self, matching: &Matching) -> Atom {
        let functor = match (self.request.selector.as_call(), self.request.selector.as_functor()) {
            (Some(arity), _) if arity != 1 => Some((sym::TUPLE, arity)),
            (_, Some(key)) if matching.anchor.is_none() => self.signature(key),
            _ => None,
        };
        let position = |index: usize| Atom::Reg(matching.positions[index].reg);
        let redex = match functor {
            Some((head, arity)) => {
                self.application(head, &(0..arity).map(position).collect::<Vec<Atom>>(), self.out.free())
            }
            None => position(0),
        };
        self.converted(Service::Plain, redex)
    }

    fn between(&mut self, rule: &Rule, sides: Reg, middle: Atom) -> Atom {
        let Pattern::Modulo { inner, .. } = &rule.left else { return middle };
        let Pattern::Key(key, _) = **inner else { return middle };
        let operator = Atom::Constant(self.head_of(key).map_or(Term::UNIT, Term::symbol));
        let [before, after] = [sides, sides + 1].map(|reg| self.converted(Service::Plain, Atom::Reg(reg)));
        self.hook(Service::SketchJoin, &[operator, before, middle, after])
    }

    /// The name and the value of each variable of the left side. Under laws, one that nothing reads has no value.
    fn bindings(&mut self, rule: &Rule) -> Vec<Atom> {
        let mut atoms = Vec::new();
        for local in variables(rule) {
            if self.theory().is_none()
                || rule.contains(&mut |expr| matches!(expr.form, Form::Local(read) if read == local))
            {
                atoms.push(Atom::Constant(Term::symbol(self.request.definition.locals[local as usize].name)));
                atoms.push(self.converted(Service::Plain, Atom::Reg(self.slots[&local].reg)));
            }
        }
        atoms
    }
}
