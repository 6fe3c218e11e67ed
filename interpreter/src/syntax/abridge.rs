//! The text of a term in a given room, with `…` for what is left out.
//!
//! The room is shared among the parts, so a small one stays whole beside a large one. The work is bounded by the room,
//! and not by the size of the term as a tree.

use super::print::{Piece, Style, pieces};
use crate::term::{Store, Term, deeper};
use rustc_hash::FxHashMap;
use std::fmt;
use std::rc::Rc;
use unicode_width::UnicodeWidthStr;

const ELLIPSIS: &str = "…";
/// An element is left out, with those after it, rather than shown in less room than this.
const LEAST_SHARE: usize = 8;

/// The text of a term, in the pieces between which a line may end.
pub struct Outline {
    pub(super) pieces: Vec<Piece<Outline>>,
    /// On one line.
    pub(super) width: usize,
    pub is_whole: bool,
}

pub fn abridge(store: &Store, term: Term, style: Style, room: usize) -> Outline {
    let (pieces, widths) = Default::default();
    Abridger { store, style, most: room, pieces, widths }.outline(term, room)
}

struct Abridger<'a> {
    store: &'a Store,
    style: Style,
    most: usize,
    pieces: FxHashMap<Term, Rc<[Piece<Term>]>>,
    /// The width of a term, or else a room in which it does not fit.
    widths: FxHashMap<Term, Result<usize, usize>>,
}

impl<P> Piece<P> {
    /// What it shows on one line, unless it is a part.
    pub(super) fn text(&self) -> &str {
        match self {
            Piece::Text(text) | Piece::Atom(text) | Piece::Operator(text) | Piece::Omitted(text) => text,
            Piece::Comma => ", ",
            Piece::Part(_) => "",
        }
    }

    /// Characters that take no column count too, or there would be no end to them.
    fn own_width(&self) -> usize {
        self.text().width().max(self.text().len().div_ceil(4))
    }
}

impl Piece<Outline> {
    pub(super) fn width(&self) -> usize {
        if let Piece::Part(part) = self { part.width } else { self.own_width() }
    }
}

impl Outline {
    fn new(pieces: Vec<Piece<Outline>>) -> Self {
        let is_cut =
            |piece: &Piece<Outline>| matches!(piece, Piece::Omitted(_) | Piece::Part(Outline { is_whole: false, .. }));
        Self { width: pieces.iter().map(Piece::width).sum(), is_whole: !pieces.iter().any(is_cut), pieces }
    }
}

impl fmt::Display for Outline {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.pieces.iter().try_for_each(|piece| match piece {
            Piece::Part(part) => deeper(|| part.fmt(formatter)),
            _ => formatter.write_str(piece.text()),
        })
    }
}

fn omitted<P>() -> Piece<P> {
    Piece::Omitted(ELLIPSIS.into())
}

fn start_of<P>(text: &str, room: usize) -> Piece<P> {
    Piece::Omitted(format!("{}{ELLIPSIS}", &text[..text.floor_char_boundary(room.saturating_sub(1))]))
}

/// The greatest share such that no width above it is granted and all fit in the room.
fn fair_share(mut widths: Vec<usize>, mut room: usize) -> usize {
    widths.sort_unstable();
    for (index, &width) in widths.iter().enumerate() {
        let share = room / (widths.len() - index);
        if width > share {
            return share;
        }
        room -= width;
    }
    usize::MAX
}

impl Abridger<'_> {
    fn pieces_of(&mut self, term: Term) -> Rc<[Piece<Term>]> {
        self.pieces.entry(term).or_insert_with(|| pieces(self.store, term, self.style, self.most).into()).clone()
    }

    /// The width of a term's whole text, if that fits.
    fn measure(&mut self, term: Term, room: usize) -> Option<usize> {
        match self.widths.get(&term) {
            Some(&Ok(width)) => return (width <= room).then_some(width),
            Some(&Err(too_little)) if room <= too_little => return None,
            _ => {}
        }
        let pieces = self.pieces_of(term);
        let own = Some(pieces.iter().map(Piece::own_width).sum()).filter(|&own| own <= room);
        let width = own.and_then(|own| {
            pieces.iter().try_fold(own, |used, piece| match *piece {
                Piece::Part(part) => Some(used + deeper(|| self.measure(part, room - used))?),
                _ => Some(used),
            })
        });
        self.widths.insert(term, width.ok_or(room));
        width
    }

    /// What a piece would take, up to `room + 1`.
    fn wish(&mut self, piece: &Piece<Term>, room: usize) -> usize {
        match *piece {
            Piece::Part(part) => self.measure(part, room).unwrap_or(room + 1),
            _ => piece.own_width(),
        }
    }

    fn outline(&mut self, term: Term, room: usize) -> Outline {
        let mut pieces = self.pieces_of(term).to_vec();
        if self.measure(term, room).is_none() {
            self.drop_elements(&mut pieces, room);
        }
        let (mut fixed, mut wishes) = (0, Vec::new());
        for piece in &pieces {
            match piece {
                Piece::Part(_) | Piece::Atom(_) => wishes.push(self.wish(piece, room)),
                _ => fixed += piece.own_width(),
            }
        }
        if fixed + wishes.len() > room {
            return Outline::new(vec![omitted()]);
        }
        let share = fair_share(wishes, room - fixed).min(room - fixed);
        let shown = pieces.into_iter().map(|piece| match piece {
            Piece::Part(part) => Piece::Part(deeper(|| self.outline(part, share))),
            Piece::Atom(ref text) if piece.own_width() > share => {
                start_of(text, if share < LEAST_SHARE { 0 } else { share })
            }
            Piece::Atom(text) => Piece::Atom(text),
            Piece::Text(text) => Piece::Text(text),
            Piece::Operator(text) => Piece::Operator(text),
            Piece::Omitted(text) => Piece::Omitted(text),
            Piece::Comma => Piece::Comma,
        });
        Outline::new(shown.collect())
    }

    /// Keeps the first elements, as many as can each be whole or have a quarter of the room.
    fn drop_elements(&mut self, pieces: &mut Vec<Piece<Term>>, room: usize) {
        let (share, closing) = (LEAST_SHARE.max(room / 4), pieces.len() - 1);
        let (mut used, mut last_comma) = (", …]".width(), None);
        for index in 0..closing {
            if matches!(pieces[index], Piece::Comma) {
                last_comma = Some(index);
            }
            used += self.wish(&pieces[index], share).min(share);
            if let Some(comma) = last_comma.filter(|_| used > room) {
                pieces.splice(comma + 1..closing, [omitted()]);
                return;
            }
        }
    }
}
