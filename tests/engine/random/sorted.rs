//! Annotations, records, comprehensions and the other forms that came with sorts.

use super::expression::number;
use super::{Generator, Type};
use crate::reference::Expression::{self, Build, Constant, Operator};
use crate::reference::{Clause, Collection, Pattern, Procedure, Sort, TUPLE, Value};
use std::rc::Rc;

/// The name of a function that gives its argument, and hides its sort from the checker.
pub const OPAQUE: &str = "opaque";

pub fn opaque() -> Expression {
    let parameters = vec![(Pattern::Bind("v".into()), None)];
    Expression::Procedure(Rc::new(Procedure {
        parameters,
        result: Some(Sort::Any),
        body: Expression::Name("v".into()),
    }))
}

pub fn type_of_field(name: &str) -> Type {
    if name == "size" { Type::Integer } else { Type::Any }
}

impl Generator {
    pub(super) fn annotation(&mut self, kind: Type) -> Option<Sort> {
        (self.uses_sorts && self.one_in(2)).then_some(match kind {
            Type::Integer => Sort::Int,
            Type::Boolean => Sort::Bool,
            Type::List => Sort::Items,
            Type::Parcel => Sort::Parcel,
            Type::Pair => Sort::Pair,
            Type::Chain => Sort::Chain,
            Type::Any | Type::Head(_) => Sort::Any,
        })
    }

    /// What a random pattern is tried on. The checker would refuse one that it knows cannot match.
    pub(super) fn scrutinee(&mut self, kind: Type, depth: usize) -> Expression {
        let subject = self.expression(kind, depth);
        if self.uses_sorts { Expression::Call(OPAQUE.into(), vec![subject]) } else { subject }
    }

    pub(super) fn sort_test(&mut self, depth: usize) -> Expression {
        use Sort::{Bool, Chain, Either, Int, Items, Numbers, Pair, Parcel, Symbol};
        let (kind, sort) =
            (self.data_type(), self.pick(&[Int, Bool, Symbol, Chain, Parcel, Pair, Numbers, Items, Either]));
        Expression::HasSort(Box::new(self.scrutinee(kind, depth)), sort)
    }

    /// The pattern of a parameter or a loop, which every term of the type matches.
    pub(super) fn taking_apart(&mut self, kind: Type, assignable: bool) -> Pattern {
        let is_whole = !matches!(kind, Type::Pair | Type::Parcel) || self.one_in(2);
        let mut bind = |kind| Pattern::Bind(self.declare(kind, assignable));
        match kind {
            _ if is_whole => bind(kind),
            Type::Pair => Pattern::Application(TUPLE, vec![bind(Type::Integer), bind(Type::Any)]),
            _ => Pattern::Record(vec![("size", bind(Type::Integer)), ("item", bind(Type::Any))]),
        }
    }

    pub(super) fn construction(&mut self, kind: Type, depth: usize) -> Expression {
        match kind {
            Type::Pair => Build(TUPLE, vec![self.expression(Type::Integer, depth), self.expression(Type::Any, depth)]),
            Type::Chain => Build("link", vec![self.expression(Type::Integer, depth), self.expression(kind, depth)]),
            _ => {
                let names = self.pick(&[&["size"][..], &["item"], &["size", "item"], &["item", "size"]]);
                let old = (names.len() == 1 || self.one_in(4)).then(|| Box::new(self.expression(kind, depth)));
                Expression::Record(
                    old,
                    names.iter().map(|&name| (name, self.expression(type_of_field(name), depth))).collect(),
                )
            }
        }
    }

    pub(super) fn short_form(&mut self, kind: Type, depth: usize) -> Expression {
        let (name, position) = if kind == Type::Integer { ("size", 0) } else { ("item", 1) };
        let key = |subject, key| Expression::Key(Box::new([subject, key]));
        match (kind, self.below(8)) {
            (Type::Boolean, _) => self.sort_test(depth),
            (Type::List, _) => self.comprehension(Collection::List, depth),
            (Type::Parcel | Type::Pair | Type::Chain, _) => self.construction(kind, depth),
            (Type::Any, 0) => self.comprehension(Collection::Set, depth),
            (Type::Any, 1) => self.comprehension(Collection::Map, depth),
            (Type::Any, 2) => {
                let kinds = self.pick(&[&[Type::Integer][..], &[Type::Boolean, Type::Integer]]);
                Expression::Text(kinds.iter().map(|&kind| self.expression(kind, depth)).collect())
            }
            (Type::Any, 3) => {
                let list = Expression::Cons(Box::new([self.leaf(kind), self.expression(Type::List, depth)]));
                key(list, number(self.pick(&[0, 0, 0, 1])))
            }
            (_, 4) => key(self.expression(Type::Pair, depth), number(position)),
            (_, 5) => key(self.expression(Type::Parcel, depth), Constant(Value::symbol(name))),
            _ => Expression::Field(Box::new(self.expression(Type::Parcel, depth)), name),
        }
    }

    fn comprehension(&mut self, collection: Collection, depth: usize) -> Expression {
        self.scoped(|this| {
            this.context.in_loop = false;
            let mut clauses = Vec::new();
            for index in 0..1 + this.below(3) {
                let (kind, sequence) = match this.below(if index == 0 { 3 } else { 5 }) {
                    0 => (Type::Any, this.expression(Type::List, depth)),
                    1 => (Type::Integer, Operator("..", vec![number(1), number(this.pick(&[0, 2, 3]))])),
                    2 => {
                        let kind = this.data_type();
                        let cons = |rest, first| Expression::Cons(Box::new([first, rest]));
                        (kind, this.several(2, |this| this.leaf(kind)).into_iter().fold(Constant(Value::Nil), cons))
                    }
                    _ => {
                        clauses.push(Clause::If(this.test(depth, &mut Self::comparison)));
                        continue;
                    }
                };
                clauses.push(Clause::For(this.taking_apart(kind, false), sequence));
            }
            let width = if matches!(collection, Collection::Map) { 2 } else { 1 };
            Expression::Gather(collection, this.several(width, |this| this.expression(Type::Any, depth)), clauses)
        })
    }
}
