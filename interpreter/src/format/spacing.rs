//! The spaces inside a line.

use super::words::{Bracket, Gap, Language, Role, Word, children};
use crate::syntax::lexer::{Token, lexemes};

/// Sets each gap that is no line break. A line never starts with a separator, unless a comment forces it to.
pub fn space(words: &mut [Word], language: Language) {
    let gap = |index: usize| match &words[index] {
        word if !word.comments.is_empty() => word.gap,
        word if word.starts_line() && !matches!(word.text, "," | ";") && !must_follow(words, index) => word.gap,
        _ if is_tight(words, index, language) && stay_apart(&words[index - 1], &words[index]) => Gap::None,
        _ => Gap::Space,
    };
    let gaps: Vec<Gap> = (1..words.len()).map(gap).collect();
    words[1..].iter_mut().zip(gaps).for_each(|(word, gap)| word.gap = gap);
    for opener in 0..words.len() {
        if language == Language::Bp && words[opener].role == Role::Open(Bracket::Body) {
            align_clauses(words, opener);
        }
    }
}

/// Whether a word belongs on the line of the one before it.
pub fn must_follow(words: &[Word], index: usize) -> bool {
    let (previous, word) = (&words[index - 1], &words[index]);
    matches!(previous.role, Role::Prefix | Role::Clause)
        || matches!(previous.token, Token::Hash | Token::Colons)
        || previous.is_keyword(&["proc", "rs", "let", "if", "for", "while", "case"])
        || matches!(word.token, Token::Hash | Token::Colons | Token::Colon | Token::Becomes)
        || word.role == Role::Close && word.partner == index - 1
        || matches!(word.role, Role::Open(_)) && previous.ends_operand()
        || matches!(word.role, Role::Open(Bracket::Body | Bracket::Rules))
            && matches!(previous.role, Role::Keyword | Role::RuleSign)
}

fn is_tight(words: &[Word], index: usize, language: Language) -> bool {
    let (previous, word) = (&words[index - 1], &words[index]);
    let is_braced = |opener: &Word| opener.role == Role::Open(Bracket::Body) && opener.text == "{";
    match (previous.role, word.role) {
        (Role::Open(_), Role::Close) | (Role::Prefix, _) => true,
        (Role::Open(_), _) => !is_braced(previous),
        (_, Role::Close) => !is_braced(&words[word.partner]),
        (_, Role::Separator | Role::Punctuation) => word.token != Token::Becomes,
        _ if matches!(previous.token, Token::Hash | Token::Colons) => true,
        _ if is_tight_operator(words, index - 1) || is_tight_operator(words, index) => true,
        (_, Role::Open(Bracket::Body)) if word.text == "(" && previous.ends_operand() => {
            let head = words[..previous.partner].last().filter(|_| previous.role == Role::Close);
            head.is_some_and(|head| matches!(head.text, "proc" | "loc"))
        }
        (_, Role::Open(_)) if word.token == Token::OpenCurly => previous.ends_operand() && language == Language::Apl,
        (_, Role::Open(_)) if word.token != Token::OpenSet => {
            previous.ends_operand() || previous.is_keyword(&["proc", "rs"])
        }
        _ => false,
    }
}

/// `1/3` is a number and `1 / 3` a division, so there the spaces stay as they are.
fn is_tight_operator(words: &[Word], index: usize) -> bool {
    let (Role::Infix, [.., previous], [operator, next, ..]) = (words[index].role, &words[..index], &words[index..])
    else {
        return false;
    };
    let [after_number, before_number] = [previous, next].map(|word| word.token == Token::Number);
    previous.ends_operand()
        && match operator.text {
            "." => !(after_number && before_number),
            "/" => after_number && (before_number || next.text == "-") && [operator.gap, next.gap] == [Gap::None; 2],
            text => matches!(text, ".." | "^"),
        }
}

/// Whether two words are still two when nothing stands between them.
fn stay_apart(first: &Word, second: &Word) -> bool {
    lexemes(&[first.text, second.text].concat()).next().is_some_and(|(_, range)| range.end == first.text.len())
}

/// What follows `pre`, `process` and `post` starts in one column.
fn align_clauses(words: &mut [Word], opener: usize) {
    let mut clauses = children(words, opener);
    clauses.retain(|&index| words[index].role == Role::Clause);
    let widest = clauses.iter().map(|&index| words[index].text.len()).max().unwrap_or(0);
    for index in clauses {
        words[index + 1].padding = widest - words[index].text.len();
    }
}
