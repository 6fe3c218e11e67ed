//! The operands of a tree that a pattern may match: those that agree with what is known of it, from the left.

use super::pattern::Node;
use super::search::Search;
use crate::term::{Header, Term, View};
use std::cmp::Ordering;

impl Search<'_> {
    /// The first position to try, and the one after the last.
    pub(super) fn range(&self, mut tree: Term, node: &Node) -> (u32, u32) {
        // Both ends lie the same way until an operand is found between them.
        let mut before = 0;
        while let Some(root) = self.store.branch(tree) {
            let after = || before + root.size - self.store.tree_size(root.right);
            match self.probe(root.operand, node).unwrap_or(Ordering::Equal) {
                Ordering::Less => (tree, before) = (root.right, after()),
                Ordering::Greater => tree = root.left,
                Ordering::Equal => {
                    let first = before + self.boundary(root.left, node, Ordering::Equal);
                    return (first, after() + self.boundary(root.right, node, Ordering::Greater));
                }
            }
        }
        (before, before)
    }

    /// The position of the first operand that is at least `bound`, when compared with what is known of a pattern.
    fn boundary(&self, mut tree: Term, node: &Node, bound: Ordering) -> u32 {
        let mut position = 0;
        while let Some(root) = self.store.branch(tree) {
            if self.probe(root.operand, node).unwrap_or(Ordering::Equal) >= bound {
                tree = root.left;
            } else {
                (tree, position) = (root.right, position + root.size - self.store.tree_size(root.right));
            }
        }
        position
    }

    /// How a term compares with every instance of a pattern, unless that depends on the instance.
    fn probe(&self, term: Term, node: &Node) -> Option<Ordering> {
        let (key, parts) = match node {
            Node::Constant(constant) => return Some(self.store.compare(term, *constant)),
            Node::Variable(variable) => {
                let value = self.state.values[*variable];
                return (value != Term::ABSENT).then(|| self.store.compare(term, value));
            }
            Node::Free(key, parts) => (*key, parts),
            _ => return None,
        };
        if self.store.key(term) == key {
            for (position, &child) in self.store.children(term).iter().enumerate() {
                match self.probe(child, &parts.iter().find(|part| part.0 == position)?.1)? {
                    Ordering::Equal => {}
                    order => return Some(order),
                }
            }
            return Some(Ordering::Equal);
        }
        let (head, arity) = self.store.signature(Header(key))?;
        Some(match self.store.view(term) {
            View::Application(found, arguments) => {
                (self.store.name(found), arguments.len()).cmp(&(self.store.name(head), arity))
            }
            View::Number | View::String(_) | View::Symbol(_) | View::Variable(_) => Ordering::Less,
            _ => Ordering::Greater,
        })
    }
}
