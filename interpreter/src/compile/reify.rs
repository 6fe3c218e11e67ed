//! The rules of a system as data: `rule(label, condition, left, right)`, which `rules::make` turns back into an
//! equivalent system. Every local becomes a variable, and every other name is replaced by its value.

use super::expr::{Body, Definition, Expr, Form, Local, Pattern, Rule, System};
use super::program::GlobalId;
use super::sorts::Sorts;
use crate::term::{Header, Store, Symbol, Term, View, deeper, sym};

/// What the machine knows of the functions and names that rules refer to.
pub trait Lookup {
    fn global(&self, global: GlobalId) -> Term;

    fn sorts(&self) -> &Sorts;

    /// A function that reads this name by its number, if the code is to see the values that it gets later.
    fn reader(&self, global: GlobalId) -> Option<Term>;

    /// The definition of a prototype, and its constants.
    fn definition(&self, store: &Store, prototype: Term) -> Option<(std::sync::Arc<Definition>, Vec<Term>)>;
}

struct Reifier<'a> {
    store: &'a mut Store,
    lookup: &'a dyn Lookup,
    definition: &'a Definition,
    pool: &'a [Term],
    /// The code for the function itself, and then for each value that it captured.
    outer: &'a [Term],
    /// The variables of the pattern being written.
    bound: Vec<Local>,
}

/// `None` unless `function` is a system of written or made rules.
pub fn rules(store: &mut Store, lookup: &dyn Lookup, function: Term) -> Option<Vec<Term>> {
    let (definition, pool) = lookup.definition(store, function)?;
    let Body::System(system) = &definition.body else { return None };
    let outer = surroundings(store, function);
    let mut reifier = Reifier { store, lookup, definition: &definition, pool: &pool, outer: &outer, bound: Vec::new() };
    Some(reifier.system(system, sym::MODULO, sym::RULE))
}

/// Code for an equivalent function. `None` unless `function` is a procedure or a system of written or made rules.
pub fn source(store: &mut Store, lookup: &dyn Lookup, function: Term) -> Option<Term> {
    let (definition, pool) = lookup.definition(store, function)?;
    let outer = surroundings(store, function);
    Reifier { store, lookup, definition: &definition, pool: &pool, outer: &outer, bound: Vec::new() }.whole()
}

fn surroundings(store: &mut Store, function: Term) -> Vec<Term> {
    let values = [&[function], &store.children(function)[super::lower::FIRST_CAPTURE..]].concat();
    values.into_iter().map(|value| as_code(store, value)).collect()
}

/// Code whose value is this term.
fn as_code(store: &mut Store, value: Term) -> Term {
    match store.view(value) {
        View::Number | View::String(_) | View::Nil | View::Function | View::Handle => value,
        _ if value.as_boolean().is_some() || value == Term::UNIT => value,
        _ => store.apply(sym::QUOTE, &[value]),
    }
}

impl Reifier<'_> {
    fn variable(&self, local: Local) -> Term {
        Term::variable(self.definition.locals[local as usize].name)
    }

    fn system(&mut self, system: &System, law: Symbol, rule: Symbol) -> Vec<Term> {
        let theory = system.theory.as_deref().unwrap_or(&[]);
        let mut all: Vec<Term> = theory.iter().map(|operator| operator.declaration(self.store, law)).collect();
        all.extend(system.rules.iter().map(|written| self.rule(rule, written)));
        all
    }

    fn rule(&mut self, head: Symbol, rule: &Rule) -> Term {
        let left = self.whole_pattern(&rule.left);
        let condition = rule.condition.as_ref().map_or(Term::TRUE, |condition| self.code(condition));
        let parts = [rule.label.get(self.pool), condition, left, self.code(&rule.right)];
        self.store.apply(head, &parts)
    }

    fn whole_pattern(&mut self, pattern: &Pattern) -> Term {
        self.bound.clear();
        self.pattern(pattern)
    }

    fn pattern(&mut self, pattern: &Pattern) -> Term {
        let mut parts =
            |patterns: &[Pattern]| -> Vec<Term> { deeper(|| patterns.iter().map(|part| self.pattern(part)).collect()) };
        match pattern {
            Pattern::Any => Term::symbol(sym::WILDCARD),
            Pattern::Bind(local) => {
                self.bound.push(*local);
                self.variable(*local)
            }
            Pattern::Key(key, patterns) if patterns.is_empty() => match Term::from_bits(*key) {
                term if term.as_variable().is_some() || term == Term::symbol(sym::WILDCARD) => {
                    self.store.apply(sym::QUOTE, &[term])
                }
                term => term,
            },
            Pattern::Key(key, patterns) => {
                let parts = parts(patterns);
                self.store.node(Header(*key), &parts)
            }
            Pattern::Modulo { inner, .. } => self.pattern(inner),
            Pattern::Head(patterns) => {
                let parts = parts(patterns);
                self.store.apply(sym::CALL, &parts)
            }
            Pattern::Equal(value) => {
                let code = self.code(value);
                match value.form {
                    Form::Local(local) if self.bound.contains(&local) => code,
                    _ if self.store.is_number(code) || self.store.as_string(code).is_some() => code,
                    _ => self.store.apply(sym::SPLICE, &[code]),
                }
            }
        }
    }

    fn code(&mut self, expr: &Expr) -> Term {
        if let Form::Quoted(_) = expr.form {
            let template = self.template(expr);
            return self.store.apply(sym::TEMPLATE, &[template]);
        }
        let mut parts: Vec<Term> = deeper(|| expr.parts.iter().map(|part| self.code(part)).collect());
        let head = match &expr.form {
            Form::Constant(constant) => return as_code(self.store, constant.get(self.pool)),
            Form::Local(local) => return self.variable(*local),
            Form::Captured(index) => return self.outer[1 + *index as usize],
            Form::Plain { .. } | Form::Canonical | Form::Checked(_) => return parts[0],
            Form::Itself => return self.outer[0],
            Form::Global(global) => match self.lookup.reader(*global) {
                Some(reader) => {
                    parts = vec![reader, self.store.count(*global as usize)];
                    sym::CALL
                }
                None => return as_code(self.store, self.lookup.global(*global)),
            },
            Form::Closure(prototype) => return self.function(prototype.get(self.pool), parts),
            Form::Collection(sym::MAP) => return self.store.compose(sym::MAP, &parts),
            Form::Apply(head) | Form::Collection(head) | Form::Quoted(head) | Form::Operator(head) => *head,
            Form::Is(pattern) => {
                parts.push(self.whole_pattern(pattern));
                sym::IS
            }
            Form::HasSort(sort) => {
                parts.push(self.lookup.sorts().quoted(self.store, *sort));
                sym::IS
            }
            Form::Field(name) => {
                parts.push(Term::symbol(*name));
                sym::FIELD
            }
            Form::Let(pattern) | Form::For(pattern) => {
                parts.insert(0, self.whole_pattern(pattern));
                if parts.len() == 2 { sym::LET } else { sym::FOR }
            }
            Form::SetLocal(local) => {
                parts.insert(0, self.variable(*local));
                sym::ASSIGN
            }
            Form::SetGlobal(global) => {
                parts.insert(0, self.store.count(*global as usize));
                sym::ASSIGN
            }
            Form::Case(arms) | Form::Try(arms) => {
                parts.extend(arms.iter().map(|arm| self.rule(sym::ARM, arm)));
                if matches!(expr.form, Form::Case(_)) { sym::CASE } else { sym::TRY }
            }
            Form::Call => sym::CALL,
            Form::Block => sym::BLOCK,
            Form::If => sym::IF,
            Form::While => sym::WHILE,
            Form::Break => sym::BREAK,
            Form::Continue => sym::CONTINUE,
            Form::Return => sym::RETURN,
        };
        self.store.compose(head, &parts)
    }

    fn template(&mut self, expr: &Expr) -> Term {
        match expr.form {
            Form::Constant(constant) => constant.get(self.pool),
            Form::Quoted(head) => {
                let parts: Vec<Term> = deeper(|| expr.parts.iter().map(|part| self.template(part)).collect());
                crate::syntax::quoted_form(self.store, head, &parts)
            }
            _ => {
                let code = self.code(expr);
                self.store.apply(sym::SPLICE, &[code])
            }
        }
    }

    /// A nested function, given the code for what it captures.
    fn function(&mut self, prototype: Term, captured: Vec<Term>) -> Term {
        let Some((definition, pool)) = self.lookup.definition(self.store, prototype) else { return prototype };
        let outer = [vec![definition.name.map_or(prototype, Term::variable)], captured].concat();
        let mut inner = Reifier {
            store: self.store,
            lookup: self.lookup,
            definition: &definition,
            pool: &pool,
            outer: &outer,
            bound: Vec::new(),
        };
        inner.whole().unwrap_or(prototype)
    }

    fn whole(&mut self) -> Option<Term> {
        let definition = self.definition;
        match &definition.body {
            Body::Procedure { arity, body } => {
                let empty = definition.locals.iter().filter(|variable| variable.starts_empty).count();
                let declared: Vec<Term> = (0..arity + empty).map(|local| self.variable(local as Local)).collect();
                let body = self.code(body);
                let parts = [
                    self.store.apply(sym::GROUP, &declared[..*arity]),
                    self.store.apply(sym::GROUP, &declared[*arity..]),
                    body,
                ];
                Some(self.store.apply(sym::PROC, &parts))
            }
            Body::System(system) => {
                let rules = self.system(system, sym::LAW, sym::ARM);
                let parts: Vec<Term> = std::iter::once(Term::symbol(sym::GROUP)).chain(rules).collect();
                Some(self.store.apply(sym::RS, &parts))
            }
            _ => None,
        }
    }
}
