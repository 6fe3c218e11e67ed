//! Variables and imports that nothing mentions. A variable whose name starts with `_` may go unused.

use super::{Linter, Mentions, code, leaves, word};
use crate::syntax::{Diagnostic, Item, Kind, NodeId};
use crate::term::sym;
use rustc_hash::FxHashSet;

impl Linter<'_> {
    pub(super) fn unused_imports(&mut self) {
        let tree = self.tree;
        let qualifier = |node| match tree.kind(node) {
            Kind::Form(sym::MEMBER, &[module, _]) => tree.as_name(module),
            _ => None,
        };
        let qualifiers: FxHashSet<_> =
            code(self.file).flat_map(|root| tree.walk(root, |_| true)).filter_map(qualifier).collect();
        for item in &self.file.items {
            let Item::Import(import) = item else { continue };
            let alias = import.alias.filter(|alias| !qualifiers.contains(alias)).map(|alias| (alias, import.span));
            let names = import.names.iter().filter_map(|&node| Some((tree.as_name(node)?, tree.span(node))));
            let program = self.linker.program().1;
            // A sort may be imported for its constructors.
            let is_mentioned = |name| self.mentions.count(name) > 0;
            let gives_constructor = |name| {
                let Some(&sort) = program.modules[self.module].sorts.get(&name) else { return false };
                let declarations = program.sorts.with_subsorts(vec![sort]);
                declarations.flat_map(|sort| &sort.constructors).any(|constructor| is_mentioned(constructor.name))
            };
            let unused: Vec<_> =
                names.filter(|&(name, _)| !is_mentioned(name) && !gives_constructor(name)).chain(alias).collect();
            for (name, span) in unused {
                let message = format!("`{}` is imported and never used", self.text(name));
                self.warnings.push(Diagnostic::warning(span, message));
            }
        }
    }

    pub(super) fn unused_variables(&mut self, node: NodeId) {
        let tree = self.tree;
        match tree.kind(node) {
            Kind::Form(sym::RS, &[declared, ref scope @ ..])
            | Kind::Form(sym::PROC, &[_, declared, ref scope @ ..])
                if !tree.children(declared).is_empty() =>
            {
                let later = Mentions::of(tree, scope.iter().copied());
                self.unused(leaves(tree, declared), &later, 0, "remove it");
            }
            Kind::Form(sym::BLOCK, statements) => {
                let Some(first) =
                    statements.iter().position(|&node| matches!(tree.kind(node), Kind::Form(sym::LET, _)))
                else {
                    return;
                };
                let mut later = Mentions::of(tree, []);
                for &statement in statements[first..].iter().rev() {
                    if let Kind::Form(sym::LET, &[pattern, _, ..]) = tree.kind(statement) {
                        self.unused(leaves(tree, pattern), &later, 0, "remove it, or write `_` in its place");
                    }
                    later.add(tree, statement);
                }
            }
            Kind::Form(sym::ARM, &[_, _, left, _]) => {
                let marked = leaves(tree, left).filter(|&leaf| matches!(tree.kind(leaf), Kind::Variable(_)));
                self.unused(marked, &Mentions::of(tree, [node]), 1, "write `_` in its place");
            }
            _ => {}
        }
    }

    /// Warns of the binders whose names are mentioned only `own` times.
    fn unused(&mut self, binders: impl Iterator<Item = NodeId>, mentions: &Mentions, own: usize, hint: &str) {
        for binder in binders {
            let Some(name) = word(self.tree, binder).filter(|&name| mentions.count(name) == own) else { continue };
            let name = self.text(name);
            if !name.starts_with('_') {
                let warning = Diagnostic::warning(self.tree.span(binder), format!("`{name}` is never used"));
                self.warnings.push(warning.hint(hint));
            }
        }
    }
}
