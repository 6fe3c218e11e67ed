//! A marked symbol has no declared arity, but a strict file with sorts seldom means it to have two.

use super::{Linter, code, running};
use crate::syntax::{Diagnostic, Kind, NodeId};
use crate::term::{Symbol, sym};
use rustc_hash::{FxHashMap, FxHashSet};

impl Linter<'_> {
    /// Warns of the one application of a marked symbol whose arity differs from that of all the others.
    pub(super) fn odd_arities(&mut self) {
        let (tree, module) = (self.tree, &self.linker.program().1.modules[self.module]);
        if !module.strict || !module.uses_sorts {
            return;
        }
        let mut applications = FxHashMap::<Symbol, Vec<NodeId>>::default();
        let is_marked = |name: &Symbol| module.marks.contains(name) && !module.names.contains_key(name);
        let mut locals = FxHashSet::default();
        for node in code(self.file).flat_map(|root| running(tree, root)) {
            match tree.kind(node) {
                Kind::Form(sym::CALL, &[callee, ..]) if let Some(name) = tree.as_name(callee).filter(is_marked) => {
                    applications.entry(name).or_default().push(node);
                }
                Kind::Form(sym::LET | sym::FOR | sym::PROC | sym::RS, &[binders, ..]) => {
                    locals.extend(super::names(tree, binders));
                }
                _ => {}
            }
        }
        let arity = |node: NodeId| tree.children(node).len() - 1;
        for (name, all) in applications.into_iter().filter(|(name, _)| !locals.contains(name)) {
            let (like_first, others): (Vec<NodeId>, Vec<NodeId>) =
                all.iter().partition(|&&node| arity(node) == arity(all[0]));
            let (odd, usual) = match (&like_first[..], &others[..]) {
                (&[usual, ..], &[odd]) => (odd, usual),
                (&[odd], &[usual, ..]) if others.iter().all(|&other| arity(other) == arity(usual)) => (odd, usual),
                _ => continue,
            };
            let message =
                format!("`{}` has another number of arguments here than elsewhere in this file", self.text(name));
            let warning = Diagnostic::warning(tree.span(odd), message)
                .label(tree.span(usual), format!("here it has {}", arity(usual)));
            self.warnings.push(warning.hint("if both are meant, declare them in a sort, in place of the mark"));
        }
    }
}
