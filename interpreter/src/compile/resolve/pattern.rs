//! Patterns.

use super::{Resolved, Resolver, Role, Usage};
use crate::compile::expr::{Expr, Form, Pattern};
use crate::syntax::{Diagnostic, Kind, MOST_NESTING, NodeId};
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

impl Resolver<'_> {
    /// The variables that it binds stay in scope.
    pub(super) fn pattern(&mut self, node: NodeId, binders: Binders) -> Resolved<Pattern> {
        let first = self.frame().visible.len();
        self.subpattern(node, Reading { binders, first })
    }

    pub(super) fn left_side(&mut self, node: NodeId, own_name: Option<Symbol>) -> Resolved<Pattern> {
        let reading = Reading { binders: Binders::Marked, first: self.frame().visible.len() };
        match self.tree.kind(node) {
            Kind::Form(sym::CALL, &[callee, ref arguments @ ..])
                if own_name.is_some() && self.tree.as_name(callee) == own_name =>
            {
                match *arguments {
                    [only] => self.subpattern(only, reading),
                    _ => self.application(sym::TUPLE, arguments, reading),
                }
            }
            _ => self.subpattern(node, reading),
        }
    }

    fn subpatterns(&mut self, nodes: &[NodeId], reading: Reading) -> Resolved<Vec<Pattern>> {
        nodes.iter().map(|&node| self.subpattern(node, reading)).collect()
    }

    fn subpattern(&mut self, node: NodeId, reading: Reading) -> Resolved<Pattern> {
        match self.tree.kind(node) {
            Kind::Name(_) | Kind::Variable(_) if reading.binders != Binders::Quoted => self.word(node, reading),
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

    fn word(&mut self, node: NodeId, reading: Reading) -> Resolved<Pattern> {
        let (span, name) = (self.tree.span(node), self.tree.as_name(node));
        let spelling = self.spelling(node).ok_or_else(|| self.malformed(node))?;
        if name == Some(sym::WILDCARD) {
            return Ok(Pattern::Any);
        }
        let binds = name.is_none() || reading.binders == Binders::Bare && spelling.as_boolean().is_none();
        let found = self.frame().visible.find(spelling).map(|(index, binding)| (index, binding.role));
        let same = |local| Pattern::Equal(Box::new(Expr::leaf(Form::Local(local), span)));
        Ok(match found {
            Some((index, Role::Local(local) | Role::RuleVariable(local))) if index >= reading.first && binds => {
                same(local)
            }
            Some((_, Role::Declared)) if reading.binders == Binders::Marked => {
                Pattern::Bind(self.new_local(spelling, Role::RuleVariable))
            }
            _ if binds => Pattern::Bind(self.new_local(spelling, Role::Local)),
            Some((_, Role::RuleVariable(local))) => same(local),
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
