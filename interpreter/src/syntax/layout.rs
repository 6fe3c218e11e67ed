//! A term's text on lines of a given width. Only white space changes, so it reads back as the same term.

use super::abridge::{Outline, abridge};
use super::print::{Piece, Style};
use crate::term::{Store, Term, deeper};
use unicode_width::UnicodeWidthStr;

const INDENT: usize = 2;
/// Elements no wider than this share their lines. So do the arguments before a last one that is large.
const SHORT: usize = 24;
const NARROWEST: usize = 20;

/// Text that fills at most `lines` lines, and whether it is the whole term.
pub fn lay_out(store: &Store, term: Term, style: Style, width: usize, lines: usize) -> (String, bool) {
    let width = width.max(NARROWEST);
    let mut room = width * lines;
    loop {
        let outline = abridge(store, term, style, room);
        let mut page = Page { text: String::new(), width, column: 0, indent: 0 };
        page.outline(&outline, INDENT, 0);
        if page.text.lines().count() <= lines || room < width {
            return (page.text, outline.is_whole);
        }
        room = room.min(outline.width) * 3 / 4;
    }
}

struct Page {
    text: String,
    width: usize,
    column: usize,
    /// That of the last line.
    indent: usize,
}

type Pieces<'a> = &'a [Piece<Outline>];

fn width_of(pieces: Pieces) -> usize {
    pieces.iter().map(Piece::width).sum()
}

fn is_comma(piece: &Piece<Outline>) -> bool {
    matches!(piece, Piece::Comma)
}

fn is_gap(piece: &Piece<Outline>) -> bool {
    matches!(piece, Piece::Comma | Piece::Operator(_))
}

/// The width up to the first gap, with the sign in that gap. `after` counts if there is none.
fn run_width(pieces: Pieces, after: usize) -> usize {
    match pieces.iter().position(is_gap) {
        Some(gap) => width_of(&pieces[..gap]) + pieces[gap].text().trim_end().width(),
        None => width_of(pieces) + after,
    }
}

impl Page {
    fn fits(&self, width: usize) -> bool {
        self.column + width <= self.width
    }

    /// Deep nesting stops indenting, so that there is always room for text.
    fn new_line(&mut self, indent: usize) {
        self.text.truncate(self.text.trim_end().len());
        self.indent = indent.min(self.width / 2);
        self.column = self.indent;
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n(' ', self.indent));
    }

    /// A line that is full goes on at the indentation `hang`.
    fn word(&mut self, text: &str, hang: usize) {
        let wraps = !self.fits(text.trim_end().width()) && self.column > self.indent;
        if wraps {
            self.new_line(hang);
        }
        let text = if self.column == self.indent { text.trim_start() } else { text };
        self.text.push_str(text);
        self.column += text.width();
    }

    /// `after` is the width of what must follow on the same line.
    fn outline(&mut self, outline: &Outline, hang: usize, after: usize) {
        let (pieces, after) = (&outline.pieces[..], after.min(self.width / 4));
        if self.fits(outline.width + after) {
            return self.word(&outline.to_string(), hang);
        }
        // The last opening bracket, since the subject of `e[u, v]` may have some of its own.
        let opens = |piece: &Piece<Outline>| matches!(piece, Piece::Text(text) if text.ends_with(['(', '[', '{']));
        let opening = pieces.split(is_comma).next().and_then(|first| first.iter().rposition(opens));
        match (opening, pieces.iter().rposition(is_comma)) {
            (Some(opening), Some(comma)) if width_of(&pieces[opening + 1..comma]) > SHORT => {
                let (closing, elements) = (pieces.len() - 1, &pieces[opening + 1..pieces.len() - 1]);
                self.fill(&pieces[..=opening], hang, 0);
                let outer = self.indent;
                self.block(elements, outer + INDENT);
                self.new_line(outer);
                self.word(pieces[closing].text(), hang);
            }
            _ => self.fill(pieces, hang, after),
        }
    }

    /// Elements on lines of their own.
    fn block(&mut self, pieces: Pieces, indent: usize) {
        if pieces.split(is_comma).all(|element| width_of(element) <= SHORT) {
            self.new_line(indent);
            return self.fill(pieces, indent, 0);
        }
        for element in pieces.split_inclusive(is_comma) {
            self.new_line(indent);
            self.fill(element, indent + INDENT, 0);
        }
    }

    /// As much on each line as fits. A line ends in a gap if what follows it would fit on the next, or cannot start here.
    fn fill(&mut self, pieces: Pieces, hang: usize, after: usize) {
        for (index, piece) in pieces.iter().enumerate() {
            let next = run_width(&pieces[index + 1..], after);
            match piece {
                Piece::Part(part) => deeper(|| self.outline(part, hang, next)),
                _ => self.word(piece.text(), hang),
            }
            let is_better = hang.min(self.width / 2) + next <= self.width || !self.fits(SHORT / 2);
            if is_gap(piece) && index + 1 < pieces.len() && !self.fits(next) && is_better {
                self.new_line(hang);
            }
        }
    }
}
