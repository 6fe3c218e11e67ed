//! Syntax trees. They have the shape of terms, so that any construct can be quoted and any term run.

use super::Span;
use super::operator::is_operation;
use crate::term::{Store, Symbol, Term, View, deeper, sym};

/// How deeply code may nest. Data has no such limit.
pub const MOST_NESTING: usize = 5_000;
/// How many nodes a term may unfold to when it is run as code.
const MOST_NODES: usize = 20_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind<Children> {
    /// An identifier: a name if one is in scope, and otherwise a symbol.
    Name(Symbol),
    Variable(Symbol),
    /// A term that stands for itself.
    Literal(Term),
    /// An operator, a bracket or a construct. An ordinary application is a `sym::CALL`.
    Form(Symbol, Children),
}

/// Nodes, each after its children. The terms in a tree are no roots: it does not outlive a collection.
#[derive(Default)]
pub struct Tree {
    nodes: Vec<(Kind<(u32, u32)>, Span)>,
    children: Vec<NodeId>,
}

impl Tree {
    pub fn with_capacity(nodes: usize) -> Self {
        Self { nodes: Vec::with_capacity(nodes), children: Vec::with_capacity(nodes) }
    }

    pub fn add(&mut self, kind: Kind<&[NodeId]>, span: Span) -> NodeId {
        let kind = match kind {
            Kind::Name(name) => Kind::Name(name),
            Kind::Variable(name) => Kind::Variable(name),
            Kind::Literal(term) => Kind::Literal(term),
            Kind::Form(head, children) => {
                self.children.extend(children);
                Kind::Form(head, ((self.children.len() - children.len()) as u32, children.len() as u32))
            }
        };
        self.nodes.push((kind, span));
        NodeId(self.nodes.len() as u32 - 1)
    }

    pub fn form(&mut self, head: Symbol, children: &[NodeId], span: Span) -> NodeId {
        self.add(Kind::Form(head, children), span)
    }

    /// Whether the two differ in nothing but their places.
    pub fn is_like(&self, other: &Tree) -> bool {
        self.nodes().map(|node| self.kind(node)).eq(other.nodes().map(|node| other.kind(node)))
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    pub fn kind(&self, node: NodeId) -> Kind<&[NodeId]> {
        match self.nodes[node.0 as usize].0 {
            Kind::Name(name) => Kind::Name(name),
            Kind::Variable(name) => Kind::Variable(name),
            Kind::Literal(term) => Kind::Literal(term),
            Kind::Form(head, (start, count)) => Kind::Form(head, &self.children[start as usize..][..count as usize]),
        }
    }

    pub fn span(&self, node: NodeId) -> Span {
        self.nodes[node.0 as usize].1
    }

    pub fn children(&self, node: NodeId) -> &[NodeId] {
        if let Kind::Form(_, children) = self.kind(node) { children } else { &[] }
    }

    pub fn as_name(&self, node: NodeId) -> Option<Symbol> {
        if let Kind::Name(name) = self.kind(node) { Some(name) } else { None }
    }

    /// The symbol that is written here, whether or not it could be a name.
    pub fn as_symbol(&self, node: NodeId) -> Option<Symbol> {
        if let Kind::Literal(term) = self.kind(node) { term.as_symbol() } else { self.as_name(node) }
    }

    pub fn as_small(&self, node: NodeId) -> Option<i32> {
        if let Kind::Literal(term) = self.kind(node) { term.as_small() } else { None }
    }

    /// A parameter or a variable without its annotation, and the annotation.
    pub fn unsorted(&self, node: NodeId) -> (NodeId, Option<&NodeId>) {
        if let Kind::Form(sym::SORTED, [inner, sort]) = self.kind(node) { (*inner, Some(sort)) } else { (node, None) }
    }

    /// The node and all below it, parents first, without the insides of forms that `enter` refuses.
    pub fn walk(&self, node: NodeId, enter: impl Fn(Symbol) -> bool) -> impl Iterator<Item = NodeId> {
        let mut pending = vec![node];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            if let Kind::Form(head, children) = self.kind(next)
                && enter(head)
            {
                pending.extend(children.iter().rev());
            }
            Some(next)
        })
    }

    /// Whether its quotation depends on where it stands: it has a splice, or a sort.
    pub fn is_template(&self, node: NodeId) -> bool {
        self.walk(node, |_| true).any(|node| matches!(self.kind(node), Kind::Form(sym::SPLICE | sym::SORT, _)))
    }

    /// The tree as a term, with nothing evaluated.
    pub fn to_term(&self, node: NodeId, store: &mut Store) -> Term {
        let mut values: Vec<Term> = Vec::new();
        // The positions of the values that hold a splice, so that no quotation has to be searched for one.
        let mut spliced: Vec<usize> = Vec::new();
        for node in self.walk(node, |_| true).collect::<Vec<NodeId>>().into_iter().rev() {
            let value = match self.kind(node) {
                Kind::Name(name) => Term::symbol(name),
                Kind::Variable(name) => Term::variable(name),
                Kind::Literal(term) => term,
                Kind::Form(head, children) => {
                    let start = values.len() - children.len();
                    values[start..].reverse();
                    let below = spliced.partition_point(|&position| position < start);
                    let has_splice = head == sym::SPLICE || below < spliced.len();
                    spliced.truncate(below);
                    spliced.extend(has_splice.then_some(start));
                    let head = if head == sym::QUOTE && has_splice { sym::TEMPLATE } else { head };
                    let value = quoted_form(store, head, &values[start..]);
                    values.truncate(start);
                    value
                }
            };
            values.push(value);
        }
        values[0]
    }

    /// The code that a term stands for, unless it is too deep or too large.
    pub fn add_term(&mut self, term: Term, store: &Store) -> Option<NodeId> {
        self.add_nested(term, store, 0)
    }

    fn add_nested(&mut self, term: Term, store: &Store, depth: usize) -> Option<NodeId> {
        if depth > MOST_NESTING || self.nodes.len() > MOST_NODES {
            return None;
        }
        let (head, parts): (Symbol, Vec<Term>) = match store.view(term) {
            View::Symbol(head) if head.is_construct() || head == sym::TUPLE => (head, Vec::new()),
            View::Symbol(name) => return Some(self.add(Kind::Name(name), Span::NOWHERE)),
            View::Variable(name) => return Some(self.add(Kind::Variable(name), Span::NOWHERE)),
            View::Application(sym::QUOTE, &[data]) => return Some(self.add(Kind::Literal(data), Span::NOWHERE)),
            View::Application(sym::TEMPLATE, parts) => (sym::QUOTE, parts.to_vec()),
            View::Application(head, parts) if is_form(store, head, parts.len()) => (head, parts.to_vec()),
            View::Application(head, parts) => (sym::CALL, [&[Term::symbol(head)], parts].concat()),
            View::Cons(..) => match store.open_list(term) {
                (elements, Term::NIL) => (sym::LIST, elements),
                (elements, rest) => (sym::OPEN_LIST, [elements, vec![rest]].concat()),
            },
            View::Map => (sym::MAP, store.parts(term).into_owned()),
            View::Set => (sym::SET, store.parts(term).into_owned()),
            _ => return Some(self.add(Kind::Literal(term), Span::NOWHERE)),
        };
        let children: Option<Vec<NodeId>> =
            deeper(|| parts.into_iter().map(|part| self.add_nested(part, store, depth + 1)).collect());
        Some(self.form(head, &children?, Span::NOWHERE))
    }
}

fn is_form(store: &Store, head: Symbol, arity: usize) -> bool {
    head.is_construct() || matches!(head, sym::TUPLE | sym::INDEX) || is_operation(store, head, arity)
}

/// The term for a form whose children are these terms.
pub fn quoted_form(store: &mut Store, head: Symbol, parts: &[Term]) -> Term {
    match (head, parts) {
        (sym::CALL, [callee, arguments @ ..]) if !arguments.is_empty() && callee.as_symbol().is_some() => {
            store.apply(callee.as_symbol().unwrap_or(head), arguments)
        }
        _ => store.compose(head, parts),
    }
}
