//! The warnings that only `aplan check` gives: code that is accepted, but probably not what was meant.
//!
//! They read the syntax of a file that resolution has accepted, and go by spelling, not by scope. Where one name has
//! several meanings they stay silent, so they miss some mistakes and invent none.

mod marks;
mod rules;
mod unused;

use super::Linker;
use super::program::ModuleId;
use crate::syntax::{Diagnostic, File, Item, Kind, NodeId, Tree};
use crate::term::{Symbol, sym};
use rustc_hash::FxHashMap;

struct Linter<'a> {
    linker: &'a mut dyn Linker,
    module: ModuleId,
    file: &'a File,
    tree: &'a Tree,
    /// How often the file has each identifier.
    mentions: Mentions,
    warnings: Vec<Diagnostic>,
}

/// Adds the warnings about one module to the program's.
pub fn lint(linker: &mut dyn Linker, module: ModuleId, file: &File) {
    let mentions = Mentions::of(&file.tree, code(file));
    let mut linter = Linter { linker, module, file, tree: &file.tree, mentions, warnings: Vec::new() };
    linter.unused_imports();
    linter.odd_arities();
    let first_rule_only = linter.systems_that_never_choose();
    for node in code(file).flat_map(|root| running(&file.tree, root)) {
        linter.unused_variables(node);
        match file.tree.kind(node) {
            Kind::Form(sym::CASE | sym::TRY, [_, arms @ ..]) => linter.hidden_rules(arms, &[], None),
            Kind::Form(sym::RS, &[variables, ref rules @ ..]) => {
                linter.missing_variables(node, rules, &names(&file.tree, variables));
                if let Some(&own_name) = first_rule_only.get(&node) {
                    // A variable with a sort hides no more than a constant does.
                    let unsorted = file.tree.children(variables).iter().filter_map(|&node| word(&file.tree, node));
                    linter.hidden_rules(rules, &unsorted.collect::<Vec<Symbol>>(), own_name);
                }
            }
            _ => {}
        }
    }
    let mut warnings = linter.warnings;
    warnings.sort_by_key(|warning| warning.labels[0].0.start);
    linker.program().1.warnings.extend(warnings);
}

impl Linter<'_> {
    fn text(&mut self, symbol: Symbol) -> String {
        self.linker.store().name(symbol).to_owned()
    }
}

/// The statements, tests and sorts of a file.
fn code(file: &File) -> impl Iterator<Item = NodeId> {
    file.items.iter().filter_map(|item| match item {
        Item::Statement { node, .. } | Item::Test { body: node, .. } => Some(*node),
        Item::Sort(declaration) => Some(declaration.body),
        _ => None,
    })
}

/// The nodes outside quotations.
fn running(tree: &Tree, root: NodeId) -> impl Iterator<Item = NodeId> {
    tree.walk(root, |head| !matches!(head, sym::QUOTE | sym::SORT))
}

/// The name in `x` or `?x`.
fn word(tree: &Tree, node: NodeId) -> Option<Symbol> {
    if let Kind::Name(name) | Kind::Variable(name) = tree.kind(node) { Some(name) } else { None }
}

fn names(tree: &Tree, group: NodeId) -> Vec<Symbol> {
    leaves(tree, group).filter_map(|node| word(tree, node)).collect()
}

/// The identifiers of a pattern that are no heads.
fn leaves(tree: &Tree, pattern: NodeId) -> impl Iterator<Item = NodeId> {
    let forms = tree.walk(pattern, |head| !matches!(head, sym::QUOTE | sym::SPLICE | sym::SORT));
    let parts = forms.flat_map(|node| match tree.kind(node) {
        Kind::Form(sym::QUOTE | sym::SPLICE | sym::SORT, _) => &[],
        Kind::Form(sym::CALL, [_, arguments @ ..]) => arguments,
        _ => tree.children(node),
    });
    let is_plain = |name: Symbol| !matches!(name, sym::WILDCARD | sym::TRUE | sym::FALSE);
    std::iter::once(pattern).chain(parts.copied()).filter(move |&node| word(tree, node).is_some_and(is_plain))
}

struct Mentions(FxHashMap<Symbol, usize>);

impl Mentions {
    fn of(tree: &Tree, roots: impl IntoIterator<Item = NodeId>) -> Self {
        let mut mentions = Self(FxHashMap::default());
        roots.into_iter().for_each(|root| mentions.add(tree, root));
        mentions
    }

    fn add(&mut self, tree: &Tree, root: NodeId) {
        for name in tree.walk(root, |_| true).filter_map(|node| word(tree, node)) {
            *self.0.entry(name).or_default() += 1;
        }
    }

    fn count(&self, name: Symbol) -> usize {
        self.0.get(&name).copied().unwrap_or(0)
    }
}
