//! Where lines end. The author's breaks stay, and more are added where the style or the width asks for them.

use super::WIDTH;
use super::spacing::must_follow;
use super::words::{Bracket, Gap, Role, Word, children};
use crate::syntax::lexer::Token;

/// A bracket around less than this many columns is not worth lines of its own.
const SHORTEST_CONTENT: usize = 24;

/// Each declaration gets lines of its own. A bracket that ends a line has a partner that starts one, and then each
/// statement between them has its lines too.
pub fn regularize(words: &mut [Word]) {
    for index in 0..words.len() - 1 {
        let (word, next) = (&words[index], &words[index + 1]);
        let ends_block = || word.role == Role::Close && words[word.partner].role == Role::Open(Bracket::Body);
        match word.role {
            Role::Open(bracket) => {
                let is_broken = |&child: &usize| words[child].role == Role::Separator && words[child + 1].starts_line();
                let has_rows = bracket != Bracket::Plain && children(words, index).iter().any(is_broken);
                let has_clauses =
                    || children(words, index).iter().filter(|&&at| words[at].role == Role::Clause).count() > 1;
                if next.starts_line() || words[word.partner].starts_line() || has_rows || has_clauses() {
                    open(words, index);
                }
            }
            Role::Separator if word.depth == 0 => words[index + 1].break_line(),
            _ if word.depth == 0 && word.text == "}" && ends_block() && next.text != ";" => {
                words[index + 1].break_line()
            }
            _ => {}
        }
    }
}

fn open(words: &mut [Word], opener: usize) {
    let (first, closer) = (opener + 1, words[opener].partner);
    words[first].break_line();
    let first = &mut words[first];
    let gap = first.comments.iter_mut().map(|comment| &mut comment.gap).find(|gap| **gap >= Gap::Line);
    *gap.unwrap_or(&mut first.gap) = Gap::Line;
    words[closer].gap = Gap::Line;
    for child in children(words, opener) {
        if words[child].token == Token::Semicolon {
            words[child + 1].break_line();
        }
    }
}

/// The ways to shorten a line. Among those at one depth of brackets, the first is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cut {
    AfterStatement,
    AfterComma,
    BeforeElse,
    /// Opens the statements or the rules with which the line ends.
    LastBody,
    BeforeClause,
    AtBranch,
    AfterSign,
    /// Before an operator that binds this tightly.
    BeforeOperator(u8),
    Bracket,
}

/// Breaks the line that starts at this word if it is too long and can be broken, and says whether it did.
pub fn shorten(words: &mut [Word], start: usize) -> bool {
    let (mut cuts, mut column, mut shallowest) = (Vec::new(), 0, usize::MAX);
    for index in (start..words.len()).take_while(|&index| index == start || !words[index].starts_line()) {
        let word = &words[index];
        let fits = column <= WIDTH;
        let cut = if index == start { None } else { cut_before(words, index) };
        if let Some(cut) = cut.filter(|&cut| fits || cut <= Cut::AfterComma) {
            cuts.push((word.depth - usize::from(matches!(cut, Cut::LastBody | Cut::Bracket)), cut, index));
        }
        shallowest = shallowest.min(word.depth);
        column = word.end(column);
        if column > WIDTH && !cuts.is_empty() {
            break;
        }
    }
    let has_room = words[start].indent < WIDTH / 2;
    cuts.retain(|&(_, cut, _)| has_room || cut <= Cut::AfterComma);
    let is_loose = |depth: usize| {
        cuts.iter()
            .any(|&(at, cut, _)| at < depth && (Cut::BeforeElse..Cut::Bracket).contains(&cut) && cut != Cut::AfterSign)
    };
    let cost = |&(depth, cut, index): &(usize, Cut, usize)| match cut {
        // It is opened in place of the brackets around it, unless a whole element stands before it.
        Cut::LastBody if !is_loose(depth) => (shallowest, cut, index),
        Cut::Bracket => (depth, cut, usize::MAX - (words[index - 1].partner - index)),
        _ => (depth, cut, usize::MAX - index),
    };
    let Some(&(_, cut, index)) = cuts.iter().filter(|_| column > WIDTH).min_by_key(|cut| cost(cut)) else {
        return false;
    };
    match (cut, words[index].parent) {
        (Cut::LastBody | Cut::Bracket, _) => open(words, index - 1),
        _ => words[index].break_line(),
    }
    if let Some(opener) = words[index].parent.filter(|_| cut == Cut::LastBody) {
        for child in children(words, opener) {
            if words[child].role == Role::Separator {
                words[child + 1].break_line();
            }
        }
    }
    true
}

fn cut_before(words: &[Word], index: usize) -> Option<Cut> {
    let (previous, word) = (&words[index - 1], &words[index]);
    Some(match (previous.role, word.role) {
        (_, Role::Close | Role::Separator) => return None,
        _ if must_follow(words, index) => return None,
        _ if previous.token == Token::Semicolon => Cut::AfterStatement,
        _ if previous.token == Token::Comma => Cut::AfterComma,
        (Role::Open(Bracket::Body | Bracket::Rules), _) if ends_line(words, previous.partner) => Cut::LastBody,
        (Role::Open(_), _) if is_wider(&words[index..previous.partner], SHORTEST_CONTENT) => Cut::Bracket,
        _ if word.is_keyword(&["else", "catch"]) => Cut::BeforeElse,
        _ if word.is_keyword(&["for", "if"]) && previous.ends_operand() => Cut::BeforeClause,
        _ if word.is_keyword(&["then"]) && has_else(words, index) => Cut::AtBranch,
        _ if previous.is_keyword(&["then", "do"]) && !has_else(words, index - 1) => Cut::AtBranch,
        (Role::RuleSign, _) if fits_alone(words, index) => Cut::AfterSign,
        (_, Role::Infix) if previous.ends_operand() => {
            let levels: [&[&str]; 4] = [&["=>", "<->"], &["|"], &["&"], &["+", "-", "++", "||"]];
            Cut::BeforeOperator(levels.iter().position(|level| level.contains(&word.text))? as u8)
        }
        _ => return None,
    })
}

/// Whether only closing brackets and separators follow on the line.
fn ends_line(words: &[Word], closer: usize) -> bool {
    let mut rest = words[closer + 1..].iter().take_while(|word| !word.starts_line()).take(WIDTH);
    rest.all(|word| matches!(word.role, Role::Close | Role::Separator))
}

fn is_wider(words: &[Word], width: usize) -> bool {
    words.iter().try_fold(0, |column, word| Some(word.end(column)).filter(|&end| end <= width)).is_none()
}

/// Whether the rest of the line would fit on the next.
fn fits_alone(words: &[Word], index: usize) -> bool {
    let length = words[index..].iter().take_while(|word| !word.starts_line()).take(WIDTH).count();
    !is_wider(&words[index..index + length], WIDTH - 4 - 2 * words[index].depth.min(WIDTH / 4))
}

/// Whether an `else` follows this `then` soon, in the same statement.
fn has_else(words: &[Word], then: usize) -> bool {
    let depth = words[then].depth;
    let inside = words[then..].iter().take(WIDTH).take_while(|word| word.depth >= depth);
    let mut statement = inside.filter(|word| word.depth == depth).take_while(|word| word.role != Role::Separator);
    words[then].text == "then" && statement.any(|word| word.is_keyword(&["else"]))
}
