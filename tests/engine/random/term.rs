//! Terms and patterns, over so few symbols that they often match.

use super::{Generator, Type, Variable, sorted};
use crate::reference::{DECLARED, Name, Pattern, Rule, SORTED, TUPLE, Value};

pub const SYMBOLS: [(&str, usize); 13] = [
    ("a", 0),
    ("b", 0),
    ("c", 0),
    ("f", 1),
    ("f", 2),
    ("g", 2),
    ("h", 3),
    ("h", 6),
    ("s", 1),
    ("t", 2),
    ("p", 1),
    ("q", 2),
    (TUPLE, 2),
];
const OPERATORS: [(&str, usize); 6] = [("+", 2), ("+", 2), ("*", 2), (".", 2), ("-", 1), ("++", 2)];
/// These stand only below the root of a left side.
const TESTS: [(&str, usize); 5] = [("&", 2), ("|", 2), ("~", 1), ("==", 2), ("<", 2)];

/// The variables of the pattern that is being made.
struct Binders {
    /// Whether they are those that `rs` declares.
    declared: bool,
    bound: Vec<Variable>,
}

impl Generator {
    /// Often next to a power of two, where the engine changes its representation.
    pub fn integer(&mut self) -> Value {
        let near = self.below(5) as i128 - 2;
        match self.below(8) {
            0 => {
                Value::integer((1i128 << self.pick(&[15, 16, 29, 30, 30, 30, 31, 32, 63])) * self.pick(&[1, -1]) + near)
            }
            1 => Value::integer(near),
            _ => Value::integer(self.below(4)),
        }
    }

    pub(super) fn atom(&mut self) -> Value {
        match self.below(12) {
            0..4 => self.integer(),
            4 => Value::String(self.pick(&["", "text"]).into()),
            5 => Value::Nil,
            6 => Value::boolean(self.one_in(2)),
            _ => Value::symbol(self.pick(&["a", "b", "c"])),
        }
    }

    fn functor(&mut self, at_root: bool) -> (&'static str, usize) {
        match self.below(10) {
            0..2 => self.pick(&OPERATORS),
            2 if !at_root => self.pick(&TESTS),
            _ => self.pick(&SYMBOLS),
        }
    }

    pub fn term(&mut self, kind: Type, depth: usize) -> Value {
        let inner = |this: &mut Self| this.term(Type::Any, depth.saturating_sub(1));
        match (kind, self.below(12)) {
            (Type::Integer, _) => self.integer(),
            (Type::Boolean, choice) => Value::boolean(choice < 6),
            (Type::List, choice) => Value::list(self.several(choice % 4, inner), Value::Nil),
            (Type::Parcel, _) => {
                Value::map([[Value::symbol("size"), self.integer()], [Value::symbol("item"), inner(self)]])
            }
            (Type::Pair, _) => Value::Application(TUPLE, vec![self.integer(), inner(self)]),
            (Type::Chain, ..6) => Value::symbol("end"),
            (Type::Chain, _) => Value::Application("link", vec![self.integer(), self.term(kind, depth)]),
            (_, 4 | 5) if self.uses_sorts && depth > 0 => {
                let kind = self.data_type();
                self.term(kind, depth)
            }
            (_, 0) if self.one_in(3) => Value::Variable(self.pick(&["x", "u"])),
            (_, choice) if depth == 0 || choice < 3 => self.atom(),
            (_, 3) => self.term(Type::List, depth),
            _ => {
                let (head, arity) = self.functor(false);
                Value::Application(head, self.several(arity, inner))
            }
        }
    }

    /// A term that some left side matches, or nearly.
    pub fn subject(&mut self, system: &[Rule], depth: usize) -> Value {
        let left = &system[self.below(system.len())].left;
        let filler = |this: &mut Self| match this.below(3) {
            0 if depth > 0 => this.subject(system, depth - 1),
            1 => this.integer(),
            _ => this.term(Type::Any, depth),
        };
        let usual = filler(self);
        self.instance(left, &mut |this| if this.one_in(2) { usual.clone() } else { filler(this) })
    }

    fn instance(&mut self, pattern: &Pattern, filler: &mut dyn FnMut(&mut Self) -> Value) -> Value {
        let mut all = |this: &mut Self, parts: &[Pattern]| parts.iter().map(|it| this.instance(it, filler)).collect();
        match pattern {
            Pattern::Constant(value) if !self.one_in(8) => value.clone(),
            Pattern::Application(head, parts) => Value::Application(head, all(self, parts)),
            Pattern::VariableHead(_, parts) => Value::Application(self.pick(&["f", "s", "t"]), all(self, parts)),
            Pattern::Cons(parts) => {
                let (first, rest) = (self.instance(&parts[0], filler), self.instance(&parts[1], filler));
                Value::list(vec![first], if rest.elements().is_some() { rest } else { self.term(Type::List, 0) })
            }
            Pattern::Record(_) => self.term(Type::Parcel, 0),
            _ => filler(self),
        }
    }

    fn binder(&mut self, kind: Type, binders: &mut Binders) -> Name {
        let name = match (binders.declared, kind) {
            (true, Type::Any) if self.uses_sorts && self.one_in(3) => self.pick(&SORTED).0.into(),
            (true, Type::Any) => self.pick(&DECLARED[..4]).into(),
            (true, Type::Head(_)) => DECLARED[4].into(),
            (_, Type::Any) if self.one_in(4) && !binders.bound.is_empty() => return self.pick(&binders.bound).name,
            _ => self.fresh_name(),
        };
        binders.bound.push(Variable { name: name.clone(), kind, assignable: false });
        name
    }

    fn application(&mut self, at_root: bool, depth: usize, binders: &mut Binders) -> Pattern {
        let (head, arity) = self.functor(at_root);
        Pattern::Application(head, self.several(arity, |this| this.subpattern(Type::Any, depth, binders)))
    }

    fn variable_head(&mut self, depth: usize, binders: &mut Binders) -> Pattern {
        let arity = 1 + self.below(2);
        let name = self.binder(Type::Head(arity), binders);
        Pattern::VariableHead(name, self.several(arity, |this| this.subpattern(Type::Any, depth, binders)))
    }

    fn subpattern(&mut self, kind: Type, depth: usize, binders: &mut Binders) -> Pattern {
        let inner = depth.saturating_sub(1);
        match (kind, self.below(14)) {
            (_, 0) => Pattern::Any,
            (_, 1) if let Some(variable) = self.variable(|variable| variable.kind == kind) => {
                Pattern::ValueOf(variable.name)
            }
            (Type::Parcel, 4..) | (Type::Any, 10) if self.uses_sorts && depth > 0 => {
                let fields = self.pick(&[&["size"][..], &["item"], &["size", "item"]]);
                let field = |&name| (name, self.subpattern(sorted::type_of_field(name), inner, binders));
                Pattern::Record(fields.iter().map(field).collect())
            }
            (Type::Pair, 4..) => Pattern::Application(
                TUPLE,
                [Type::Integer, Type::Any].map(|kind| self.subpattern(kind, inner, binders)).into(),
            ),
            (Type::Chain, 2..5) => Pattern::Application("end", Vec::new()),
            (Type::Chain, 5..) if depth > 0 => Pattern::Application(
                "link",
                [Type::Integer, kind].map(|kind| self.subpattern(kind, inner, binders)).into(),
            ),
            (Type::List, 2..5) => Pattern::Constant(Value::Nil),
            (Type::List, 5..) | (Type::Any, 5) if depth > 0 => Pattern::Cons(Box::new([
                self.subpattern(Type::Any, inner, binders),
                self.subpattern(Type::List, inner, binders),
            ])),
            (Type::Integer | Type::Boolean, 4..) => Pattern::Constant(self.term(kind, 0)),
            (Type::Any, 2 | 3) => Pattern::Constant(self.atom()),
            (Type::Any, 6..9) if depth > 0 => self.application(false, inner, binders),
            (Type::Any, 9) if depth > 0 => self.variable_head(inner, binders),
            _ => Pattern::Bind(self.binder(kind, binders)),
        }
    }

    /// A pattern for `is`, `case` or `catch`. Its variables come into scope.
    pub(super) fn pattern(&mut self, kind: Type) -> Pattern {
        let mut binders = Binders { declared: false, bound: Vec::new() };
        let pattern = self.subpattern(kind, 2, &mut binders);
        self.context.variables.extend(binders.bound);
        pattern
    }

    /// In a general system, a left side need not apply one fixed symbol.
    pub(super) fn left_side(&mut self, is_general: bool) -> (Pattern, Vec<Variable>) {
        let (mut binders, depth) = (Binders { declared: true, bound: Vec::new() }, self.below(3));
        let left = match self.below(if is_general { 16 } else { 1 }) {
            1..4 => self.variable_head(depth, &mut binders),
            4 => Pattern::Bind(self.binder(Type::Any, &mut binders)),
            5 => Pattern::Constant(self.integer()),
            6 => {
                Pattern::Cons(Box::new([Type::Any, Type::List].map(|kind| self.subpattern(kind, depth, &mut binders))))
            }
            _ => self.application(true, depth, &mut binders),
        };
        (left, binders.bound)
    }
}
