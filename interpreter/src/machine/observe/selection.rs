//! Which rules a trace or a profile is about.

use crate::compile::lower::Description;

/// Stands for every rule, the library's too.
const EVERYTHING: &str = "*";

/// Systems, labels, and rules as `System.label`. With none, it is the rules of the user's program.
#[derive(Clone, Default)]
pub struct Selection(Vec<String>);

impl Selection {
    pub fn new(mut names: Vec<String>) -> Self {
        names.retain(|name| !name.is_empty());
        Self(names)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub(super) fn has(&self, rule: &Description, is_users: bool) -> bool {
        self.0.is_empty() && is_users || self.names().any(|name| names(name, rule))
    }
}

pub(super) fn system_name(rule: &Description) -> &str {
    rule.system.as_deref().unwrap_or("rs")
}

pub(super) fn rule_name(rule: &Description) -> String {
    format!("{}.{}", system_name(rule), rule.label)
}

/// A number names a rule only after its system, since every system has a first rule.
pub(super) fn names(name: &str, rule: &Description) -> bool {
    let is_label = name == rule.label && name.parse::<u64>().is_err();
    name == EVERYTHING || is_label || name == system_name(rule) || name == rule_name(rule)
}
