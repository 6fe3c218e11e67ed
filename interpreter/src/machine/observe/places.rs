//! Where in the whole term the work is going on: a stack of places, from a root down to the innermost one.
//!
//! A place holds the term that stands there now. Work on a term that is not at the innermost place starts another root,
//! so a position is never a guess.

use crate::term::{Store, Term, View, sym};

/// How many earlier terms a place remembers, since a strategy that fails goes back to one of them.
const MOST_EARLIER: usize = 16;

/// How a traversal takes a term apart.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Split {
    /// As `Store::parts` does.
    #[default]
    Parts,
    /// As `term::args` does.
    Arguments,
    /// The same, by strategies, whose results are `some(term)` or `none`.
    Attempts,
}

struct Place {
    term: Term,
    earlier: Vec<Term>,
    /// The term's parts as they are now, once it has been taken apart.
    parts: Vec<Term>,
    split: Split,
    visited: usize,
    /// Which part of the place below it is. A root is none.
    index: Option<usize>,
    /// Whether it is the rest of a list, whose elements go on counting.
    is_rest: bool,
    /// How many roots there are below its own, and where the path from its own starts.
    level: usize,
    start: usize,
    /// The length and the last index of the path before it was opened.
    before: (usize, Option<usize>),
    handlers: usize,
}

#[derive(Default)]
pub struct Places {
    stack: Vec<Place>,
    /// The positions of the roots' innermost places, one after another.
    path: Vec<usize>,
}

/// Closes what was opened: the height of the stack, and then two flags.
type Token = usize;
const PUSHED: Token = 1;
const OPTIONAL: Token = 2;

impl Places {
    pub(in crate::machine) fn terms(&mut self) -> impl Iterator<Item = &mut Term> {
        self.stack
            .iter_mut()
            .flat_map(|place| place.earlier.iter_mut().chain(&mut place.parts).chain([&mut place.term]))
    }

    pub(in crate::machine) fn bytes(&self) -> usize {
        self.stack.len() * (size_of::<Place>() + 64)
    }

    fn token(&self, flags: Token) -> Token {
        self.stack.len() << 2 | flags
    }

    /// Whether the innermost place holds this term, or did lately.
    fn holds(&self, term: Term) -> bool {
        self.stack.last().is_some_and(|place| place.term == term || place.earlier.contains(&term))
    }

    /// How many terms are being worked on around this one, and its position if it has one.
    pub fn locate(&self, term: Term) -> (usize, Option<&[usize]>) {
        match self.stack.last() {
            Some(place) if self.holds(term) => (place.level, Some(&self.path[place.start..])),
            other => (other.map_or(0, |place| place.level + 1), None),
        }
    }

    /// Puts a term at the innermost place.
    pub fn aim(&mut self, term: Term) {
        let Some(place) = self.stack.last_mut() else { return };
        place.parts.clear();
        if place.term != term {
            if place.earlier.len() == MOST_EARLIER {
                place.earlier.remove(1);
            }
            place.earlier.push(std::mem::replace(&mut place.term, term));
        }
    }

    fn push(&mut self, term: Term, index: Option<usize>, handlers: usize) -> &mut Place {
        let (level, start) = match (self.stack.last(), index) {
            (Some(below), Some(_)) => (below.level, below.start),
            (below, _) => (below.map_or(0, |below| below.level + 1), self.path.len()),
        };
        let (earlier, parts, split) = Default::default();
        let before = (self.path.len(), self.path.last().copied());
        let place =
            Place { term, earlier, parts, split, visited: 0, index, is_rest: false, level, start, before, handlers };
        self.stack.push_mut(place)
    }

    fn pop(&mut self) -> Option<Place> {
        let place = self.stack.pop()?;
        self.path.truncate(place.before.0.saturating_sub(1));
        self.path.extend(place.before.1);
        Some(place)
    }

    pub fn aside(&mut self, term: Term, handlers: usize) -> Token {
        self.push(term, None, handlers);
        self.token(PUSHED)
    }

    /// Work on a term begins.
    pub fn on(&mut self, term: Term, handlers: usize) -> Token {
        if !self.holds(term) {
            return self.aside(term, handlers);
        }
        self.aim(term);
        self.token(0)
    }

    /// A traversal of these parts of a term begins.
    pub fn among(&mut self, term: Term, parts: Vec<Term>, split: Split, handlers: usize) -> Token {
        let token = self.on(term, handlers);
        if let Some(place) = self.stack.last_mut() {
            (place.parts, place.split, place.visited) = (parts, split, 0);
        }
        token | if split == Split::Attempts { OPTIONAL } else { 0 }
    }

    /// The traversal goes into its next part.
    pub fn next(&mut self, store: &Store, handlers: usize) -> Token {
        let Some(place) = self.stack.last_mut() else { return self.aside(Term::UNIT, handlers) };
        let (index, split) = (place.visited, place.split);
        place.visited += 1;
        self.enter(store, index, handlers) | if split == Split::Attempts { OPTIONAL } else { 0 }
    }

    /// Work on one of the `Store::parts` of the innermost term begins.
    pub fn part(&mut self, store: &Store, index: usize, handlers: usize) -> Token {
        if let Some(place) = self.stack.last_mut().filter(|place| place.parts.is_empty()) {
            (place.parts, place.split) = (store.parts(place.term).into_owned(), Split::Parts);
        }
        self.enter(store, index, handlers)
    }

    /// Positions count as `term::arg` does, whichever way the term was split.
    fn enter(&mut self, store: &Store, index: usize, handlers: usize) -> Token {
        let Some((whole, &term)) = self.stack.last().and_then(|place| Some((place, place.parts.get(index)?))) else {
            return self.aside(Term::UNIT, handlers);
        };
        let (view, by_parts, in_rest) = (store.view(whole.term), whole.split == Split::Parts, whole.is_rest);
        let is_list = matches!(view, View::Cons(..));
        self.push(term, Some(index), handlers).is_rest = is_list && by_parts && index == 1;
        match view {
            View::Map if by_parts => self.path.extend([index / 2, index % 2]),
            _ if is_list && in_rest => self.path.last_mut().into_iter().for_each(|last| *last += index),
            _ => self.path.push(index),
        }
        self.token(PUSHED)
    }

    /// The work has this result, or `ABSENT` for none.
    pub fn leave(&mut self, store: &mut Store, token: Token, result: Term) {
        // `return` and `break` leave places open.
        while self.stack.len() > token >> 2 {
            self.pop();
        }
        let result = match token & OPTIONAL {
            0 => Some(result).filter(|&result| result != Term::ABSENT),
            _ => store.arguments_of(result, sym::SOME).map(|parts| parts[0]),
        };
        let Some(place) = self.stack.last() else { return };
        let has_failed = result.is_none() && token & OPTIONAL != 0;
        let term = result.unwrap_or_else(|| if has_failed { place.term } else { place.assembled(store, None) });
        self.aim(term);
        if token & PUSHED != 0
            && let Some(index) = self.pop().and_then(|place| place.index).filter(|_| !has_failed)
            && let Some(part) = self.stack.last_mut().and_then(|whole| whole.parts.get_mut(index))
        {
            *part = term;
        }
    }

    /// Closes the places that were opened inside the handler with this number.
    pub(in crate::machine) fn unwind(&mut self, handler: usize) {
        while self.stack.last().is_some_and(|place| place.handlers > handler) {
            self.pop();
        }
    }

    /// The term at the innermost root, with `term` at the innermost place.
    pub fn whole(&self, store: &mut Store, mut term: Term) -> Term {
        for pair in self.stack.windows(2).rev() {
            let Some(index) = pair[1].index else { break };
            term = pair[0].assembled(store, Some((index, term)));
        }
        term
    }
}

impl Place {
    /// Its term with its parts as they are now, and perhaps one of them replaced.
    fn assembled(&self, store: &mut Store, replaced: Option<(usize, Term)>) -> Term {
        let part = |(index, &part): (usize, &Term)| replaced.filter(|new| new.0 == index).map_or(part, |new| new.1);
        let parts: Vec<Term> = self.parts.iter().enumerate().map(part).collect();
        match store.view(self.term) {
            _ if parts.is_empty() => self.term,
            View::Cons(..) if self.split != Split::Parts => {
                let is_open = store.as_list(self.term).is_none();
                store.compose(if is_open { sym::OPEN_LIST } else { sym::LIST }, &parts)
            }
            View::Map if self.split != Split::Parts => {
                store.map(&parts.iter().filter_map(|&pair| store.as_pair(pair)).collect::<Vec<_>>())
            }
            _ => store.with_parts(self.term, &parts),
        }
    }
}
