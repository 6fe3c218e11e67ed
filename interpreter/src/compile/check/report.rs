//! The messages. Those that stand in for the sort of a faulty expression give `Any`.

use super::{Checker, Wanted};
use crate::compile::resolve::Meaning;
use crate::compile::sorts::{Constructor, Fields, Head, Sort, SortId};
use crate::syntax::diagnostic::nearest;
use crate::syntax::{Diagnostic, Kind, NodeId, Severity, Span};
use crate::term::{Symbol, sym};

/// After this many findings in a file, no time is spent on looking for near names.
const MOST_SUGGESTIONS: usize = 50;

/// "takes 1 or 2 arguments, but is given 3".
fn takes(mut counts: Vec<usize>, given: usize) -> String {
    counts.sort_unstable();
    counts.dedup();
    let (plural, texts) =
        (if counts == [1] { "" } else { "s" }, counts.iter().map(usize::to_string).collect::<Vec<_>>());
    format!("takes {} argument{plural}, but is given {given}", texts.join(" or "))
}

impl Checker<'_> {
    pub(super) fn report(&mut self, mut finding: Diagnostic) -> SortId {
        finding.labels.retain(|(span, _)| *span != Span::NOWHERE);
        self.here.findings.push(finding);
        SortId::ANY
    }

    fn error(&self, node: NodeId, message: String) -> Diagnostic {
        Diagnostic::error(self.tree().span(node), message)
    }

    fn show(&self, sort: SortId) -> String {
        self.sorts.show(self.store, sort)
    }

    /// Shows where the sort is declared, or else what asks for it.
    fn with_origin(&self, mut finding: Diagnostic, wanted: Wanted) -> Diagnostic {
        let members =
            if self.sorts[wanted.sort].head == Head::Union { &self.sorts[wanted.sort].parts[..] } else { &[] };
        let origin = members.iter().chain([&wanted.sort]).find_map(|&sort| self.sorts.origin(self.store, sort));
        finding.labels.push(origin.unwrap_or((wanted.asker, "this asks for it".into())));
        finding
    }

    /// Gives the sort that was found, if it may be what is wanted.
    pub(super) fn require(&mut self, node: NodeId, found: SortId, wanted: Wanted) -> SortId {
        if !self.sorts.overlap(found, wanted.sort) {
            return self.misfit(node, found, wanted);
        }
        if self.unit().is_linted && self.sorts.differ_inside(found, wanted.sort) {
            let (found, expected) = (self.show(found), self.show(wanted.sort));
            let message =
                format!("expected the sort `{expected}`, found `{found}`, which fits only if it holds nothing");
            self.report(Diagnostic::warning(self.tree().span(node), message).label(wanted.asker, "this asks for it"));
        }
        found
    }

    pub(super) fn misfit(&mut self, node: NodeId, found: SortId, wanted: Wanted) -> SortId {
        let error =
            self.error(node, format!("expected the sort `{}`, found `{}`", self.show(wanted.sort), self.show(found)));
        self.report(match wanted.asker {
            Span::NOWHERE => self.with_origin(error, wanted),
            asker => error.label(asker, "this asks for it"),
        })
    }

    pub(super) fn unfit_for(&mut self, node: NodeId, sort: SortId, complaint: &str) -> SortId {
        let error = self.error(node, format!("this is of the sort `{}`, which {complaint}", self.show(sort)));
        self.report(self.with_origin(error, Wanted::ANY.with(sort)))
    }

    pub(super) fn never_equal(&mut self, node: NodeId, other: SortId, applied: Option<(Symbol, usize)>) {
        let message = format!("this is compared with a term of the sort `{}`, and equals none", self.show(other));
        let mut warning = Diagnostic::warning(self.tree().span(node), message);
        warning.hints.extend(applied.and_then(|(name, arity)| self.likeness(other, name, arity)));
        self.report(self.with_origin(warning, Wanted::ANY.with(other)));
    }

    pub(super) fn wrong_arity(&mut self, node: NodeId, constructors: &[Constructor], given: usize) {
        let name = self.store.name(constructors[0].name);
        let counts = constructors.iter().map(|constructor| constructor.arity).collect();
        let error = self
            .error(node, format!("`{name}` {}", takes(counts, given)))
            .label(constructors[0].span, "it is declared here");
        self.report(if given == 0 { error.hint(format!("write '{name} for the symbol alone")) } else { error });
    }

    pub(super) fn wrong_count(&mut self, call: NodeId, callee: NodeId, counts: Vec<usize>, is_certain: bool) {
        let tree = self.tree();
        let last = if let Kind::Form(sym::MEMBER | sym::FIELD, &[_, last]) = tree.kind(callee) { last } else { callee };
        let name = tree.as_symbol(last).map_or("this function".into(), |name| format!("`{}`", self.store.name(name)));
        let mut finding = self.error(call, format!("{name} {}", takes(counts, tree.children(call).len() - 1)));
        if let Meaning::Global(global) = self.meaning(callee)
            && let global = &self.globals[global as usize]
            && (global.module == self.unit().module || !self.modules[global.module].is_built_in)
        {
            finding = finding.label(global.span, "it is defined here");
        }
        self.report(Diagnostic { severity: if is_certain { Severity::Error } else { Severity::Warning }, ..finding });
    }

    pub(super) fn wrong_left_side(&mut self, left: NodeId, subject: SortId, given: usize) {
        let message = format!("this function {}", takes(vec![self.sorts[subject].parts.len()], given));
        self.report(Diagnostic::warning(self.tree().span(left), message));
    }

    /// What the sort has that is like this constructor: the same name at other arities, or a near name.
    fn likeness(&mut self, sort: SortId, name: Symbol, arity: usize) -> Option<String> {
        if self.here.findings.len() + self.findings[self.here.unit].len() > MOST_SUGGESTIONS {
            return None;
        }
        let alternatives = self.sorts.alternatives(sort);
        let constructors = alternatives.all.iter().filter_map(|&sort| match self.sorts[sort] {
            Sort { head: Head::Constructor(name), ref parts } => Some((name, parts.len())),
            _ => None,
        });
        let counts: Vec<usize> = constructors.clone().filter(|other| other.0 == name).map(|other| other.1).collect();
        match (name, counts.is_empty()) {
            (sym::TUPLE, _) => None,
            (_, false) => Some(format!("there `{}` {}", self.store.name(name), takes(counts, arity))),
            _ => nearest(self.store.name(name), constructors.map(|other| self.store.name(other.0)))
                .map(|near| format!("did you mean `{near}`?")),
        }
    }

    fn describe(&self, name: Symbol, arity: usize) -> String {
        match (name, arity) {
            (sym::TUPLE, 0) => "`()`".into(),
            (sym::TUPLE, _) => format!("a tuple of {arity}"),
            (_, 0) => format!("`{}`", self.store.name(name)),
            _ => format!("`{}({})`", self.store.name(name), vec!["_"; arity.min(20)].join(", ")),
        }
    }

    pub(super) fn no_such_constructor(&mut self, node: NodeId, name: Symbol, arity: usize, wanted: Wanted) -> SortId {
        let mut error = self.error(
            node,
            format!("expected the sort `{}`, found {}", self.show(wanted.sort), self.describe(name, arity)),
        );
        error.hints.extend(self.likeness(wanted.sort, name, arity));
        self.report(self.with_origin(error, wanted))
    }

    /// A symbol that no sort declares may yet be rewritten. It gets a warning if it is near a constructor.
    pub(super) fn doubt_symbol(&mut self, node: NodeId, name: Symbol, arity: usize, wanted: Wanted) {
        let is_short = self.store.name(name).chars().count() < 3;
        let is_doubtful = self.unit().is_linted && !self.sorts.is_unknown(wanted.sort);
        // A strict file has declared it, and only rules could turn it into a term of the sort.
        let is_certain = is_doubtful
            && self.module().strict
            && self.module().uses_sorts
            && self.here.functions.iter().all(|function| !function.is_system);
        let hint =
            if is_doubtful && !is_short && self.take_doubt() { self.likeness(wanted.sort, name, arity) } else { None };
        if hint.is_some() || is_certain {
            let message = format!("{} is not of the sort `{}`", self.describe(name, arity), self.show(wanted.sort));
            let mut warning = Diagnostic::warning(self.tree().span(node), message);
            warning.hints.extend(hint);
            self.report(self.with_origin(warning, wanted));
        }
    }

    /// Any field may be read of what has no known sort. It gets a warning if no record has it, the file spells it
    /// nowhere else, and some record has one that is nearly the same.
    pub(super) fn doubt_field(&mut self, node: NodeId, name: Symbol) {
        if !self.unit().is_linted
            || !self.module().uses_sorts
            || !self.take_doubt()
            || self.sorts.fields().any(|field| field == name)
        {
            return;
        }
        let (span, name) = (self.tree().span(node), self.store.name(name));
        let is_lone = self
            .sources
            .text(span.source)
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|word| *word == name)
            .count()
            == 1;
        let fields = self.sorts.fields().map(|field| self.store.name(field));
        if let Some(near) =
            nearest(name, fields).filter(|near| is_lone && name.len() > 3 && strsim::osa_distance(name, near) == 1)
        {
            let warning = Diagnostic::warning(span, format!("no record has the field `{name}`"))
                .hint(format!("did you mean `{near}`?"));
            self.report(warning.hint(format!("another key is read with #('{name})")));
        }
    }

    /// Each look for a near name takes time for the whole sort, so there are only so many.
    fn take_doubt(&mut self) -> bool {
        self.doubts += 1;
        self.doubts < 10 * MOST_SUGGESTIONS
    }

    pub(super) fn never_matches(&mut self, pattern: NodeId, subject: SortId, applied: Option<(Symbol, usize)>) {
        // A file without sorts is free to try any pattern on anything but the values of a library's sorts.
        if !self.module().uses_sorts && self.sorts.origin(self.store, subject).is_none() {
            return;
        }
        let mut error =
            self.error(pattern, format!("this pattern matches no term of the sort `{}`", self.show(subject)));
        error.hints.extend(applied.and_then(|(name, arity)| self.likeness(subject, name, arity)));
        self.report(self.with_origin(error, Wanted::ANY.with(subject)));
    }

    /// It is not certain of a record that allows other keys.
    pub(super) fn no_such_field(&mut self, node: NodeId, name: Symbol, sort: SortId, is_certain: bool) -> SortId {
        let (name, alternatives) = (self.store.name(name), self.sorts.alternatives(sort));
        let fields = alternatives.others.iter().flat_map(|&sort| match &self.sorts[sort].head {
            Head::Record(fields) => &fields.names[..],
            _ => &[],
        });
        let mut finding = self.error(node, format!("`{}` has no field `{name}`", self.show(sort)));
        finding = finding.suggest(name, fields.map(|&field| self.store.name(field)));
        if !is_certain {
            finding = Diagnostic { severity: Severity::Warning, ..finding }
                .hint(format!("another key is read with #('{name})"));
        }
        self.report(self.with_origin(finding, Wanted::ANY.with(sort)))
    }

    pub(super) fn require_fields(
        &mut self,
        node: NodeId,
        sort: SortId,
        fields: &Fields,
        is_given: impl Fn(Symbol) -> bool,
    ) {
        if let Some(complaint) = fields.lacking(self.store, is_given) {
            let error = self.error(node, format!("`{}` {complaint}", self.show(sort)));
            self.report(self.with_origin(error, Wanted::ANY.with(sort)));
        }
    }
}
