//! Rules that an earlier one hides, and symbols that were meant to be variables.

use super::{Linter, Mentions, code, leaves, running};
use crate::syntax::{Diagnostic, Item, Kind, NodeId};
use crate::term::{Symbol, Term, deeper, sym};
use rustc_hash::{FxHashMap, FxHashSet};

/// Each rule is compared with this many before it at most, so that a generated system is checked in linear time.
const MOST_COMPARED: usize = 200;

/// The strategies of the prelude that apply only the first rule that fits.
const FIRST_RULE_STRATEGIES: &[&str] = &["applr", "appls", "normalize"];

/// A left side.
#[derive(PartialEq)]
enum Shape {
    Variable(Symbol),
    /// A wildcard. No two are the same.
    Any(NodeId),
    /// What the comparison does not look into.
    Opaque(NodeId),
    Node(Term, Vec<Shape>),
}

/// Whether `general` matches whatever `special` does.
fn covers<'s>(general: &Shape, special: &'s Shape, bound: &mut Vec<(Symbol, &'s Shape)>) -> bool {
    match (general, special) {
        (Shape::Any(_), _) => true,
        (Shape::Variable(name), _) => match bound.iter().find(|(known, _)| known == name) {
            Some((_, earlier)) => *earlier == special,
            None => {
                bound.push((*name, special));
                true
            }
        },
        (Shape::Node(head, parts), Shape::Node(other, others)) if head == other && parts.len() == others.len() => {
            deeper(|| parts.iter().zip(others).all(|(part, other)| covers(part, other, bound)))
        }
        _ => false,
    }
}

impl Linter<'_> {
    /// The systems whose later rules `ndcs` and its like never reach, with the names that they define. Those are the
    /// functions written as equations, and those that this file alone uses, by calls and first-rule strategies.
    pub(super) fn systems_that_never_choose(&mut self) -> FxHashMap<NodeId, Option<Symbol>> {
        let tree = self.tree;
        let (mut systems, mut plain_uses) = (FxHashMap::default(), Mentions::of(tree, []));
        let mut defined = Vec::new();
        for node in code(self.file).flat_map(|root| running(tree, root)) {
            let used = match tree.kind(node) {
                Kind::Form(sym::CALL, &[callee, _, system]) if self.applies_first_rule(callee) => system,
                Kind::Form(sym::CALL, &[callee, ..]) => callee,
                Kind::Form(sym::ASSIGN | sym::LET, &[target, value, ..]) => {
                    defined.extend(tree.as_name(target).map(|name| (name, value)));
                    target
                }
                _ => continue,
            };
            match tree.kind(used) {
                Kind::Name(_) => plain_uses.add(tree, used),
                Kind::Form(sym::RS, _) => drop(systems.insert(used, None)),
                _ => {}
            }
        }
        let exported: FxHashSet<NodeId> = (self.file.items.iter())
            .filter_map(|item| {
                if let Item::Statement { node, exported: true } = item { Some(tree.children(*node)[1]) } else { None }
            })
            .collect();
        for (name, value) in defined {
            let Kind::Form(sym::RS, [_, rules @ ..]) = tree.kind(value) else { continue };
            let is_function = self.arms(rules).any(|[_, left, _]| self.own_arguments(left, Some(name)).is_some());
            if is_function || !exported.contains(&value) && plain_uses.count(name) == self.mentions.count(name) {
                systems.insert(value, Some(name));
            }
        }
        systems
    }

    fn applies_first_rule(&mut self, callee: NodeId) -> bool {
        let (tree, store) = (self.tree, self.linker.store());
        match tree.kind(callee) {
            Kind::Name(name) => FIRST_RULE_STRATEGIES.contains(&store.name(name)),
            Kind::Form(sym::MEMBER, &[module, _]) => {
                tree.as_name(module).is_some_and(|name| store.name(name) == "strategy")
            }
            _ => false,
        }
    }

    /// The condition and both sides of each rule.
    fn arms(&self, rules: &[NodeId]) -> impl Iterator<Item = [NodeId; 3]> + use<> {
        let parts = |&rule: &NodeId| match self.tree.kind(rule) {
            Kind::Form(sym::ARM, &[_, condition, left, right]) => Some([condition, left, right]),
            _ => None,
        };
        rules.iter().filter_map(parts).collect::<Vec<_>>().into_iter()
    }

    /// The arguments, if the left side applies the name of its own system.
    fn own_arguments(&self, left: NodeId, own_name: Option<Symbol>) -> Option<&[NodeId]> {
        let Kind::Form(sym::CALL, &[callee, ref arguments @ ..]) = self.tree.kind(left) else { return None };
        (own_name.is_some() && self.tree.as_name(callee) == own_name).then_some(arguments)
    }

    fn shape(&self, node: NodeId, variables: &[Symbol]) -> Shape {
        let parts =
            |nodes: &[NodeId]| deeper(|| nodes.iter().map(|&part| self.shape(part, variables)).collect::<Vec<_>>());
        match self.tree.kind(node) {
            Kind::Name(sym::WILDCARD) => Shape::Any(node),
            Kind::Name(name) if !variables.contains(&name) => Shape::Node(Term::symbol(name), Vec::new()),
            Kind::Name(name) | Kind::Variable(name) => Shape::Variable(name),
            Kind::Literal(term) => Shape::Node(term, Vec::new()),
            Kind::Form(sym::QUOTE | sym::SPLICE, _) => Shape::Opaque(node),
            Kind::Form(head @ (sym::LIST | sym::OPEN_LIST), nodes) => {
                let mut elements = parts(nodes);
                let rest = if head == sym::OPEN_LIST { elements.pop() } else { None };
                let cons = |rest, first| Shape::Node(Term::NIL, vec![first, rest]);
                elements.into_iter().rfold(rest.unwrap_or(Shape::Node(Term::NIL, Vec::new())), cons)
            }
            Kind::Form(head, nodes) => Shape::Node(Term::symbol(head), parts(nodes)),
        }
    }

    pub(super) fn hidden_rules(&mut self, rules: &[NodeId], variables: &[Symbol], own_name: Option<Symbol>) {
        let mut unconditional: Vec<(NodeId, Shape)> = Vec::new();
        for [condition, left, _] in self.arms(rules) {
            let shape = match self.own_arguments(left, own_name) {
                Some(&[only]) => self.shape(only, variables),
                Some(several) => {
                    Shape::Node(Term::UNIT, several.iter().map(|&part| self.shape(part, variables)).collect())
                }
                None => self.shape(left, variables),
            };
            let mut earlier = unconditional.iter().rev().take(MOST_COMPARED);
            if let Some((hiding, _)) = earlier.find(|(_, general)| covers(general, &shape, &mut Vec::new())) {
                let warning = Diagnostic::warning(self.tree.span(left), "this rule can never fire")
                    .label(self.tree.span(*hiding), "this one comes first, and matches all that it does");
                self.warnings.push(warning.hint("rules are tried in the order written: put the special case first"));
            } else if matches!(self.tree.kind(condition), Kind::Literal(Term::TRUE) | Kind::Name(sym::TRUE)) {
                unconditional.push((left, shape));
            }
        }
    }

    /// Warns of a symbol that is spelt and used as a variable would be: it is short, a rule carries it from its left
    /// side to its right, no rule makes it, and the rest of the file never mentions it.
    pub(super) fn missing_variables(&mut self, system: NodeId, rules: &[NodeId], variables: &[Symbol]) {
        let tree = self.tree;
        let (mut carried, mut made) = (Vec::new(), FxHashSet::default());
        for [condition, left, right] in self.arms(rules) {
            let (matched, read) = (Mentions::of(tree, [left]), Mentions::of(tree, [condition, right]));
            made.extend(read.0.keys().filter(|&&name| matched.count(name) == 0));
            let symbols =
                leaves(tree, left).filter(|&leaf| leaf != left).filter_map(|leaf| Some((tree.as_name(leaf)?, leaf)));
            carried.extend(symbols.filter(|&(name, _)| !variables.contains(&name) && read.count(name) > 0));
        }
        if carried.is_empty() {
            return;
        }
        let inside = Mentions::of(tree, [system]);
        for (name, leaf) in carried {
            let is_known = self.linker.program().1.modules[self.module].declares(name);
            let text = self.text(name);
            let is_short = text.trim_end_matches(|c: char| c.is_ascii_digit()).chars().count() <= 2;
            if is_short && !is_known && inside.count(name) == self.mentions.count(name) && made.insert(name) {
                let warning =
                    Diagnostic::warning(tree.span(leaf), format!("`{text}` here matches only the symbol `{text}`"));
                self.warnings.push(
                    warning.hint(format!("list it in `rs(..)` to make it a variable, or declare `marks {text};`")),
                );
            }
        }
    }
}
