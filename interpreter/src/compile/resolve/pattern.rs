//! Patterns.
//!
//! What a decision tree cannot test, a sort or the fields of a record, becomes code that follows the match: conditions
//! where a pattern may fail, and statements where that is an error.

use super::{Resolved, Resolver, Role, Usage};
use crate::compile::code::Service;
use crate::compile::expr::{Annotation, Expr, Form, Local, Pattern};
use crate::compile::sorts::SortId;
use crate::syntax::{Diagnostic, Kind, MOST_NESTING, NodeId, Span};
use crate::term::{Header, Symbol, Term, sym};

/// Which identifiers bind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Binders {
    /// `?x`, and the variables that `rs(..)` declares.
    Marked,
    /// Also every identifier that is not a head, as in `let` and `for`.
    Bare,
    /// None: the pattern is quoted.
    Quoted,
}

#[derive(Clone, Copy)]
struct Reading {
    binders: Binders,
    /// The bindings from here on were made by this pattern.
    first: usize,
}

/// What is still to be matched against a local that a pattern binds.
#[derive(Clone, Copy)]
pub(super) enum Sequel {
    Sort(Local, SortId, Span),
    Record(Local, NodeId),
    Annotated(Local, Annotation, NodeId),
}

/// A pattern, and the code that completes its match.
pub(super) type Matched = (Pattern, Vec<Expr>);

impl Resolver<'_> {
    /// The variables that it binds stay in scope.
    pub(super) fn pattern(&mut self, node: NodeId, binders: Binders) -> Resolved<Matched> {
        self.whole(binders, |this, reading| this.subpattern(node, reading))
    }

    pub(super) fn left_side(&mut self, node: NodeId, own_name: Option<Symbol>) -> Resolved<Matched> {
        self.whole(Binders::Marked, |this, reading| match this.tree.kind(node) {
            Kind::Form(sym::CALL, &[callee, ref arguments @ ..])
                if own_name.is_some() && this.tree.as_name(callee) == own_name =>
            {
                match *arguments {
                    [only] => this.subpattern(only, reading),
                    _ => this.application(sym::TUPLE, arguments, reading),
                }
            }
            _ => this.subpattern(node, reading),
        })
    }

    fn whole(
        &mut self,
        binders: Binders,
        read: impl FnOnce(&mut Self, Reading) -> Resolved<Pattern>,
    ) -> Resolved<Matched> {
        let (reading, first) = (Reading { binders, first: self.frame().visible.len() }, self.sequels.len());
        let (pattern, mut code, mut next) = (read(self, reading)?, Vec::new(), first);
        while let Some(&sequel) = self.sequels.get(next) {
            self.sequel(sequel, reading, &mut code)?;
            next += 1;
        }
        self.sequels.truncate(first);
        Ok((pattern, code))
    }

    fn sequel(&mut self, sequel: Sequel, reading: Reading, code: &mut Vec<Expr>) -> Resolved<()> {
        let must_match = reading.binders == Binders::Bare;
        let matching = |pattern: Pattern, value: Expr| {
            let form = if must_match { Form::Let(pattern) } else { Form::Is(pattern) };
            Expr { form, span: value.span, parts: vec![value] }
        };
        match sequel {
            Sequel::Sort(local, sort, span) => {
                let value = Expr::leaf(Form::Local(local), span);
                if !must_match {
                    code.push(Expr { form: Form::HasSort(sort), parts: vec![value], span });
                } else if let annotation @ Some(_) = self.if_tested(Annotation { sort, span }) {
                    code.push(matching(Pattern::Any, value.checked(annotation)));
                }
            }
            Sequel::Annotated(local, annotation, inner) => {
                let value = Expr::leaf(Form::Local(local), annotation.span).checked(Some(annotation));
                code.push(matching(self.subpattern(inner, reading)?, value));
            }
            Sequel::Record(local, node) => {
                let record = self.read_record(node)?;
                if let Some(old) = record.old {
                    let error = Diagnostic::error(self.tree.span(old), "a record in a pattern has no `..`");
                    return Err(error.hint("just leave out the other fields").into());
                }
                self.sequel(Sequel::Sort(local, record.sort, self.tree.span(node)), reading, code)?;
                for entry in record.entries {
                    let span = self.tree.span(entry.value);
                    let (subject, pattern) = (
                        Expr::leaf(Form::Local(local), span),
                        match entry.is_alone {
                            true => self.word(entry.value, reading, true)?,
                            false => self.subpattern(entry.value, reading)?,
                        },
                    );
                    code.push(if entry.is_optional && !must_match {
                        let key = Expr::immediate(Term::symbol(entry.name), span);
                        let present = Pattern::Key(self.linker.store().key_of(sym::SOME, 1), vec![pattern]);
                        matching(present, self.call_primitive(Service::MapGet, vec![subject, key], span))
                    } else {
                        matching(pattern, Expr { form: Form::Field(entry.name), parts: vec![subject], span })
                    });
                }
            }
        }
        Ok(())
    }

    fn leave_for_later(&mut self, purpose: &str, sequel: impl FnOnce(Local) -> Sequel) -> Pattern {
        let local = self.hidden_local(purpose);
        self.sequels.push(sequel(local));
        Pattern::Bind(local)
    }

    fn subpatterns(&mut self, nodes: &[NodeId], reading: Reading) -> Resolved<Vec<Pattern>> {
        nodes.iter().map(|&node| self.subpattern(node, reading)).collect()
    }

    fn subpattern(&mut self, node: NodeId, reading: Reading) -> Resolved<Pattern> {
        match self.tree.kind(node) {
            Kind::Name(_) | Kind::Variable(_) if reading.binders != Binders::Quoted => self.word(node, reading, false),
            Kind::Form(head, children) => self.nested(node, |this| this.compound(node, head, children, reading)),
            _ => Ok(self.exactly(node)),
        }
    }

    fn exactly(&mut self, node: NodeId) -> Pattern {
        match self.tree.to_term(node, self.linker.store()) {
            term if term.is_node() => Pattern::Equal(Box::new(self.constant(term, self.tree.span(node)))),
            term => Pattern::Key(term.bits(), Vec::new()),
        }
    }

    /// If `is_field`, it is a name alone in a record, which binds as `?name` would.
    fn word(&mut self, node: NodeId, reading: Reading, is_field: bool) -> Resolved<Pattern> {
        let (span, name) = (self.tree.span(node), self.tree.as_name(node));
        let spelling = self.spelling(node).ok_or_else(|| self.malformed(node))?;
        if name == Some(sym::WILDCARD) {
            return Ok(Pattern::Any);
        }
        let binds = name.is_none() || is_field || reading.binders == Binders::Bare && spelling.as_boolean().is_none();
        let found = self.frame().visible.find(spelling).map(|(index, binding)| (index, binding.role));
        let same = |this: &mut Self, local| {
            this.note_local(node, spelling);
            Pattern::Equal(Box::new(Expr::leaf(Form::Local(local), span)))
        };
        Ok(match found {
            Some((index, Role::Local(local) | Role::RuleVariable(local))) if index >= reading.first && binds => {
                same(self, local)
            }
            Some((_, Role::Declared(sort))) if reading.binders == Binders::Marked => {
                let local = self.binder(node, spelling, Role::RuleVariable, sort);
                self.sequels.extend(sort.map(|sort| Sequel::Sort(local, sort, span)));
                Pattern::Bind(local)
            }
            _ if binds => Pattern::Bind(self.binder(node, spelling, Role::Local, None)),
            Some((_, Role::RuleVariable(local))) => same(self, local),
            _ => {
                let name = name.unwrap_or(sym::WILDCARD);
                match self.find_local(spelling) {
                    Some((level, binding)) => {
                        let serial = binding.map_or(u32::MAX - level as u32, |(_, serial)| serial);
                        self.doubtful.push((Usage::Local(serial), name, span));
                    }
                    None => match self.find_global(name) {
                        Some(global) => self.doubtful.push((Usage::Global(global), name, span)),
                        None => self.check_marked(name, span)?,
                    },
                }
                Pattern::Key(spelling.bits(), Vec::new())
            }
        })
    }

    fn compound(&mut self, node: NodeId, head: Symbol, children: &[NodeId], reading: Reading) -> Resolved<Pattern> {
        let (span, quoted) = (self.tree.span(node), reading.binders == Binders::Quoted);
        match (head, children) {
            (sym::SPLICE, &[value]) => Ok(Pattern::Equal(Box::new(self.expression(value)?))),
            (sym::QUOTE, &[inner]) if !quoted => {
                self.subpattern(inner, Reading { binders: Binders::Quoted, ..reading })
            }
            (sym::RECORD, _) if !quoted => Ok(self.leave_for_later("record", |local| Sequel::Record(local, node))),
            (sym::SORTED, &[inner, sort]) if !quoted => match self.annotation(Some(&sort))? {
                Some(annotation) => {
                    Ok(self.leave_for_later("value", |local| Sequel::Annotated(local, annotation, inner)))
                }
                None => self.subpattern(inner, reading),
            },
            (sym::CALL, &[callee, ref arguments @ ..]) if let Some(head) = self.as_constructor(callee) => {
                self.application(head, arguments, reading)
            }
            (sym::CALL, &[callee, ref arguments @ ..]) => {
                let binders = if quoted { Binders::Quoted } else { Binders::Marked };
                let callee = self.subpattern(callee, Reading { binders, ..reading })?;
                match callee {
                    Pattern::Key(key, _) => match Term::from_bits(key).as_symbol() {
                        Some(head) => self.application(head, arguments, reading),
                        None if quoted => self.application(head, children, reading),
                        None => Err(Diagnostic::error(span, "the head of a pattern is a symbol or a variable").into()),
                    },
                    _ => Ok(Pattern::Head(
                        std::iter::once(callee).chain(self.subpatterns(arguments, reading)?).collect(),
                    )),
                }
            }
            (sym::LIST | sym::OPEN_LIST, _) if children.len() > MOST_NESTING => {
                Err(Diagnostic::error(span, format!("a list in a pattern may have {MOST_NESTING} elements at most"))
                    .into())
            }
            (sym::LIST | sym::OPEN_LIST, _) => {
                let mut elements = self.subpatterns(children, reading)?;
                let rest = if head == sym::OPEN_LIST { elements.pop() } else { None };
                let rest = rest.unwrap_or(Pattern::Key(Term::NIL.bits(), Vec::new()));
                Ok(elements.into_iter().rfold(rest, |rest, first| Pattern::Key(Header::CONS.0, vec![first, rest])))
            }
            (sym::MAP | sym::SET, _) => {
                let mut constant = true;
                for part in self.subpatterns(children, reading)? {
                    constant &= is_constant(&part);
                }
                if !constant {
                    let error = Diagnostic::error(span, "a map or a set in a pattern must be constant");
                    return Err(error
                        .hint("bind it to a variable, and look inside with `map::get` or `set::has`")
                        .into());
                }
                Ok(self.exactly(node))
            }
            _ if head.is_construct() && !quoted => Err(Diagnostic::error(span, "this is not a pattern")
                .hint("`$(..)` matches the value of an expression")
                .into()),
            _ => self.application(head, children, reading),
        }
    }

    /// A constructor of a sort is that at the head of a pattern even where it is a name too, but for a rule variable.
    fn as_constructor(&mut self, head: NodeId) -> Option<Symbol> {
        let name = self.tree.as_name(head)?;
        let role = self.frame().visible.find(Term::symbol(name)).map(|(_, binding)| binding.role);
        let is_variable = matches!(role, Some(Role::Declared(_) | Role::RuleVariable(_)));
        (!is_variable && self.module()?.constructors.contains_key(&name)).then_some(name)
    }

    fn application(&mut self, head: Symbol, arguments: &[NodeId], reading: Reading) -> Resolved<Pattern> {
        Ok(Pattern::Key(self.linker.store().key_of(head, arguments.len()), self.subpatterns(arguments, reading)?))
    }
}

fn is_constant(pattern: &Pattern) -> bool {
    match pattern {
        Pattern::Key(_, parts) => crate::term::deeper(|| parts.iter().all(is_constant)),
        Pattern::Equal(value) => matches!(value.form, Form::Constant(_)),
        _ => false,
    }
}
