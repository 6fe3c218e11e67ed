//! Functions written in Rust, and how they read their arguments.

use super::Machine;
use crate::compile::code::Service;
use crate::fault::{Fault, Outcome};
use crate::syntax::abridge::abridge;
use crate::syntax::print::{self, Style};
use crate::term::{Object, Term, View};
use std::borrow::Cow;

/// It is given exactly as many arguments as it declares. No collection happens while it runs.
pub type Run = fn(&mut Machine, &[Term]) -> Outcome;

pub struct Primitive {
    /// `module::name`. The library reaches it as `native::module::name`.
    pub name: &'static str,
    /// `None` for any number of arguments.
    pub arity: Option<usize>,
    pub run: Run,
    /// Whether a second call with the same arguments may do or give something else, when nothing has changed between.
    pub has_effect: bool,
    /// Whether a call may give a value.
    pub returns: bool,
    pub service: Option<Service>,
}

impl Primitive {
    pub const fn new(name: &'static str, arity: usize, run: Run) -> Self {
        Self { name, arity: Some(arity), run, has_effect: true, returns: true, service: None }
    }

    /// One that has no effect. It may read what others change.
    pub const fn pure(name: &'static str, arity: usize, run: Run) -> Self {
        Self::new(name, arity, run).without_effect()
    }

    pub const fn variadic(name: &'static str, run: Run) -> Self {
        Self { arity: None, ..Self::new(name, 0, run) }
    }

    pub const fn serves(self, service: Service) -> Self {
        Self { service: Some(service), ..self }
    }

    /// One whose work is to fail.
    pub const fn never_returning(self) -> Self {
        Self { returns: false, ..self }
    }

    pub const fn without_effect(self) -> Self {
        Self { has_effect: false, ..self }
    }
}

impl Machine {
    #[inline(always)]
    pub(super) fn run_primitive(&mut self, id: u32, arguments: &[Term]) -> Outcome {
        let primitive = self.primitives[id as usize];
        self.effects += u64::from(primitive.has_effect);
        (primitive.run)(self, arguments)
    }

    /// A term's text for a message, abridged if it is long.
    pub fn brief(&self, term: Term) -> String {
        abridge(&self.store, term, Style::Source, 200).to_string()
    }

    /// A term's whole text. If `bare`, a string is given as it is, as `print` writes it.
    pub fn show(&self, term: Term, bare: bool) -> Outcome<Vec<u8>> {
        if bare && let Some(bytes) = self.store.as_string(term) {
            return Ok(bytes.to_vec());
        }
        let mut text = Vec::new();
        print::write(&self.store, term, Style::Source, &mut |piece| {
            text.extend(piece);
            self.signal.check().and_then(|()| self.store.reserve(3 * text.len()))
        })?;
        Ok(text)
    }

    /// The error for an argument that is not `wanted`, such as "a list". The primitive's name is added to it.
    #[cold]
    pub fn expected(&self, wanted: &str, found: Term) -> Fault {
        Fault::mistake(format!("expected {wanted}, found `{}`", self.brief(found)))
    }

    #[inline]
    pub fn int(&self, term: Term) -> Outcome<i64> {
        let wanted = || if self.store.is_integer(term) { "a smaller integer" } else { "an integer" };
        self.store.as_int(term).ok_or_else(|| self.expected(wanted(), term))
    }

    #[inline]
    pub fn natural(&self, term: Term) -> Outcome<usize> {
        usize::try_from(self.int(term)?).map_err(|_| self.expected("an integer that is not negative", term))
    }

    /// A position among `size` things, counted from 0.
    #[inline(always)]
    pub fn position(&self, term: Term, size: usize) -> Outcome<usize> {
        let small = term.as_small().and_then(|position| usize::try_from(position).ok());
        small.filter(|&position| position < size).map_or_else(|| self.far_position(term, size), Ok)
    }

    #[cold]
    fn far_position(&self, term: Term, size: usize) -> Outcome<usize> {
        let position = usize::try_from(self.int(term)?).ok().filter(|&position| position < size);
        position.ok_or_else(|| Fault::mistake(format!("there is no position {} in a size of {size}", self.brief(term))))
    }

    pub fn boolean(&self, term: Term) -> Outcome<bool> {
        term.as_boolean().ok_or_else(|| self.expected("`true` or `false`", term))
    }

    pub fn bytes(&self, term: Term) -> Outcome<&[u8]> {
        self.store.as_string(term).ok_or_else(|| self.expected("a string", term))
    }

    pub fn text(&self, term: Term) -> Outcome<Cow<'_, str>> {
        self.bytes(term).map(String::from_utf8_lossy)
    }

    pub fn list(&self, term: Term) -> Outcome<Vec<Term>> {
        self.store.as_list(term).ok_or_else(|| self.expected("a list", term))
    }

    /// `term` itself, if it is a map.
    pub fn map(&self, term: Term) -> Outcome {
        if matches!(self.store.view(term), View::Map) { Ok(term) } else { Err(self.expected("a map", term)) }
    }

    /// `term` itself, if it is a set.
    pub fn set(&self, term: Term) -> Outcome {
        if matches!(self.store.view(term), View::Set) { Ok(term) } else { Err(self.expected("a set", term)) }
    }

    #[inline(always)]
    pub fn object<T: Object>(&self, term: Term, wanted: &str) -> Outcome<&T> {
        self.store.object(term).ok_or_else(|| self.expected(wanted, term))
    }

    #[inline(always)]
    pub fn object_mut<T: Object>(&mut self, term: Term, wanted: &str) -> Outcome<&mut T> {
        if !self.store.is_handle(term) {
            return Err(self.expected(wanted, term));
        }
        self.store.object_mut(term).ok_or_else(|| other_handle(wanted))
    }
}

#[cold]
fn other_handle(wanted: &str) -> Fault {
    Fault::mistake(format!("expected {wanted}, found another kind of handle"))
}
