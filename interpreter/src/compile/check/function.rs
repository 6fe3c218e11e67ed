//! Procedures, rule systems, and the rules of those and of `case`.

use super::{Checker, Wanted};
use crate::compile::resolve::Meaning;
use crate::compile::sorts::{Head, SortId};
use crate::syntax::{Kind, NodeId};
use crate::term::{Symbol, sym};
use rustc_hash::FxHashSet;

/// A function whose body is being checked.
pub(super) struct Enclosing {
    /// As it sees itself.
    pub sort: SortId,
    pub result: Wanted,
    pub returned: Vec<SortId>,
    /// The symbols that its rules rewrite, with their arities.
    rewritten: FxHashSet<(Symbol, usize)>,
    pub with_laws: Vec<Symbol>,
    pub is_system: bool,
}

impl Default for Enclosing {
    fn default() -> Self {
        let (returned, rewritten, with_laws) = Default::default();
        Self { sort: SortId::ANY, result: Wanted::ANY, returned, rewritten, with_laws, is_system: false }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn enclosing(&mut self) -> &mut Enclosing {
        self.here.functions.last_mut().expect("code is checked inside a statement")
    }

    /// Whether an application may become anything as soon as it is made.
    pub(super) fn is_rewritten(&mut self, name: Symbol, arity: usize) -> bool {
        self.enclosing().rewritten.contains(&(name, arity)) || self.enclosing().with_laws.contains(&name)
    }

    /// The arguments of a left side that calls its own system.
    pub(super) fn own_arguments(&self, left: NodeId, name: Option<Symbol>) -> Option<&'a [NodeId]> {
        let Kind::Form(sym::CALL, &[callee, ref arguments @ ..]) = self.tree().kind(left) else { return None };
        (name.is_some() && self.tree().as_name(callee) == name).then_some(arguments)
    }

    /// The condition and both sides of each rule.
    pub(super) fn sides(&self, rules: &'a [NodeId]) -> impl Iterator<Item = [NodeId; 3]> + use<'a> {
        let tree = self.tree();
        rules.iter().filter_map(move |&rule| match tree.kind(rule) {
            Kind::Form(sym::ARM, &[_, condition, left, right]) => Some([condition, left, right]),
            _ => None,
        })
    }

    /// The sort of a value that is given a name, as far as annotations and the form of a function tell.
    pub(super) fn signature(&mut self, value: NodeId, name: Option<Symbol>, annotation: Option<Wanted>) -> SortId {
        let written = annotation.map(|annotation| annotation.sort);
        match (self.tree().kind(value), written) {
            (Kind::Form(sym::RS, _), Some(sort)) if let Some((parameters, result)) = self.sorts.as_arrow(sort) => {
                self.sorts.make(Head::Equations, &[parameters, vec![result]].concat())
            }
            (_, Some(sort)) => sort,
            _ => self.function_sort(value, name, SortId::ANY),
        }
    }

    /// `inferred` is the sort of the result, unless that is annotated.
    fn function_sort(&mut self, node: NodeId, name: Option<Symbol>, inferred: SortId) -> SortId {
        let tree = self.tree();
        match tree.kind(node) {
            Kind::Form(sym::PROC, &[parameters, _, _, ref result @ ..]) => {
                let parameter =
                    |&node: &NodeId| self.written(tree.unsorted(node).1).map_or(SortId::ANY, |written| written.sort);
                let result = self.written(result.first()).map_or(inferred, |written| written.sort);
                let parts: Vec<SortId> = tree.children(parameters).iter().map(parameter).chain([result]).collect();
                self.sorts.make(Head::Arrow, &parts)
            }
            Kind::Form(sym::RS, [_, rules @ ..]) => {
                let arity = |[_, left, _]: [NodeId; 3]| {
                    self.own_arguments(left, name).map(<[NodeId]>::len).filter(|&count| count > 1)
                };
                let arities: Option<FxHashSet<usize>> = self.sides(rules).map(arity).collect();
                let arities = arities.filter(|arities| !arities.is_empty()).unwrap_or(FxHashSet::from_iter([1]));
                let equations = |arity: usize| {
                    self.sorts.make(Head::Equations, &[vec![SortId::ANY; arity], vec![inferred]].concat())
                };
                let sorts: Vec<SortId> = arities.into_iter().map(equations).collect();
                self.sorts.join(&sorts)
            }
            _ => SortId::ANY,
        }
    }

    /// Checks a value that is given a name, and gives the sort of that name, with its parameters.
    pub(super) fn defined(&mut self, value: NodeId, name: Option<Symbol>, annotation: Option<Wanted>) -> SortId {
        let wanted = annotation.map_or(Wanted::ANY, |annotation| annotation.with(self.sorts.erase(annotation.sort)));
        let tree = self.tree();
        let is_system = |node: &NodeId| matches!(tree.kind(*node), Kind::Form(sym::RS, _));
        let found = match tree.kind(value) {
            Kind::Form(sym::PROC | sym::RS, _) => self.function(value, name, wanted, annotation.is_some()),
            // As in `rules::memo(rs(..)(..))`, where the rules may apply the name, and are the function if it is.
            Kind::Form(sym::CALL, [callee, arguments @ ..]) if arguments.iter().any(is_system) => {
                let is_wrapped = arguments.len() == 1 && self.is_memo(*callee);
                for part in tree.children(value) {
                    match is_system(part) {
                        true => self.function(*part, name, if is_wrapped { wanted } else { Wanted::ANY }, is_wrapped),
                        false => self.argument(*part, Wanted::ANY),
                    };
                }
                SortId::ANY
            }
            _ if let Meaning::Global(global) = self.meaning(value) => {
                self.expression(value, wanted);
                self.global(global)
            }
            _ => self.expression(value, wanted),
        };
        if annotation.is_some() { self.signature(value, name, annotation) } else { found }
    }

    fn is_memo(&self, callee: NodeId) -> bool {
        let Meaning::Global(global) = self.meaning(callee) else { return false };
        let global = &self.globals[global as usize];
        self.store.name(global.name) == "memo" && self.modules[global.module].in_library
    }

    /// The sort of a `proc` or an `rs`, with its parameters. If `is_annotated`, what is wanted is its own annotation.
    pub(super) fn function(
        &mut self,
        node: NodeId,
        name: Option<Symbol>,
        wanted: Wanted,
        is_annotated: bool,
    ) -> SortId {
        let outline = self.function_sort(node, name, SortId::ANY);
        let fits = self.require(node, outline, wanted) == outline;
        let expected = self.sorts.as_arrow(wanted.sort).filter(|_| fits);
        let unit = self.sorts.tuple(&[]);
        let result = expected.as_ref().map(|expected| expected.1).filter(|&result| is_annotated || result != unit);
        let sort = if is_annotated && fits { self.signature(node, name, Some(wanted)) } else { outline };
        self.here.functions.push(Enclosing {
            sort,
            result: wanted.with(result.unwrap_or(SortId::ANY)),
            ..Enclosing::default()
        });
        let parameters = expected.map(|expected| expected.0);
        let value = match self.tree().kind(node) {
            Kind::Form(sym::PROC, parts) => self.procedure(parts, parameters, wanted, is_annotated),
            _ => self.system(node, name, parameters, is_annotated),
        };
        let mut results = self.here.functions.pop().map_or(Vec::new(), |function| function.returned);
        results.push(value);
        let result = self.sorts.join(&results);
        self.function_sort(node, name, result)
    }

    fn procedure(
        &mut self,
        parts: &[NodeId],
        expected: Option<Vec<SortId>>,
        wanted: Wanted,
        is_annotated: bool,
    ) -> SortId {
        let (tree, &[parameters, locals, body, ref result @ ..]) = (self.tree(), parts) else { return SortId::ANY };
        let parameters = tree.children(parameters);
        for (index, &parameter) in parameters.iter().chain(tree.children(locals)).enumerate() {
            let (pattern, annotation) = tree.unsorted(parameter);
            let given = expected.as_ref().and_then(|sorts| sorts.get(index)).map(|&sort| wanted.with(sort));
            match self.annotation(annotation).or(given.filter(|_| is_annotated)) {
                Some(annotation) => self.bind_annotated(pattern, annotation),
                None if index >= parameters.len() => self.pattern(pattern, SortId::NEVER),
                None => self.pattern(pattern, given.map_or(SortId::ANY, |given| given.sort)),
            }
        }
        if let Some(result) = self.annotation(result.first()) {
            self.enclosing().result = result;
        }
        let wanted = self.enclosing().result;
        self.expression(body, wanted)
    }

    fn system(
        &mut self,
        node: NodeId,
        name: Option<Symbol>,
        parameters: Option<Vec<SortId>>,
        is_annotated: bool,
    ) -> SortId {
        let tree = self.tree();
        let rules = &tree.children(node)[1..];
        self.enclosing().is_system = !is_annotated;
        for &rule in rules {
            if let Kind::Form(sym::LAW, &[operator, ..]) = tree.kind(rule) {
                self.enclosing().with_laws.extend(tree.as_symbol(operator));
            }
        }
        // An annotated system is a function, whose right sides are not rewritten again.
        for [_, left, _] in self.sides(rules).filter(|_| !is_annotated) {
            if self.own_arguments(left, name).is_none() {
                let root = self.as_application(left).map(|(name, arguments)| (name, arguments.len()));
                self.enclosing().rewritten.extend(root);
            }
        }
        let subject = parameters.map_or(SortId::ANY, |parameters| self.sorts.tuple(&parameters));
        let (wanted, first) = (self.enclosing().result, self.here.findings.len());
        let result = self.rules(rules, name, subject, wanted);
        if is_annotated && self.here.findings.len() == first {
            self.check_coverage(node, rules, name, subject);
        }
        result
    }

    pub(super) fn case(&mut self, node: NodeId, subject: NodeId, arms: &'a [NodeId], wanted: Wanted) -> SortId {
        let (sort, was_tested) = (self.expression(subject, Wanted::ANY), self.note_test(subject));
        let first = self.here.findings.len();
        let result = self.rules(arms, None, sort, wanted);
        if !was_tested && !self.is_written_out(subject) && self.here.findings.len() == first {
            self.check_coverage(node, arms, None, sort);
        }
        result
    }

    /// The union of the right sides.
    pub(super) fn rules(
        &mut self,
        rules: &'a [NodeId],
        name: Option<Symbol>,
        subject: SortId,
        wanted: Wanted,
    ) -> SortId {
        let mut results = Vec::new();
        for [condition, left, right] in self.sides(rules) {
            match self.own_arguments(left, name) {
                Some(&[only]) if self.takes_several(subject) && !self.is_tuple_pattern(only) => {
                    self.wrong_left_side(left, subject, 1);
                    self.pattern(only, SortId::ANY);
                }
                Some(&[only]) => self.pattern(only, subject),
                Some(arguments) => self.application_pattern(left, sym::TUPLE, arguments, subject),
                None => self.pattern(left, subject),
            }
            results.push(self.scoped(|this| {
                this.condition(condition);
                this.expression(right, wanted)
            }));
        }
        self.sorts.join(&results)
    }

    /// Whether the running system is annotated with several parameters.
    fn takes_several(&mut self, subject: SortId) -> bool {
        let own = self.enclosing().sort;
        subject != SortId::ANY && self.sorts[own].head == Head::Equations && self.sorts[own].parts.len() > 2
    }

    fn is_tuple_pattern(&self, pattern: NodeId) -> bool {
        matches!(self.tree().kind(pattern), Kind::Form(sym::TUPLE, _))
    }
}
