//! Code and values in the colours of a terminal, and the bracket that matches the one at the cursor.

use super::input::{as_command, takes_code};
use crate::syntax::lexer::{Token, tokens};
use std::ops::Range;

// The parameters of the terminal's "select graphic rendition" sequence.
const FAINT: &str = "2";
const COMMAND: &str = "1";
const PARTNER: &str = "1;4;34";

fn rendition(token: Token) -> Option<&'static str> {
    match token {
        Token::Keyword => Some("35"),
        Token::Number => Some("36"),
        Token::String | Token::Backticked => Some("32"),
        Token::Question | Token::Quote | Token::Dollar => Some("33"),
        Token::OpenComment => Some(FAINT),
        Token::Invalid => Some("31"),
        _ => None,
    }
}

fn painted(text: &str, rendition: Option<&str>) -> String {
    match rendition.filter(|_| !text.trim().is_empty()) {
        Some(rendition) => format!("\x1b[{rendition}m{text}\x1b[0m"),
        None => text.to_owned(),
    }
}

pub fn faint(text: &str) -> String {
    painted(text, Some(FAINT))
}

/// The code from the offset `from` on. What lies between tokens is a comment, if it is anything.
fn code(text: &str, from: usize, rendition: impl Fn(Token, &Range<usize>) -> Option<&'static str>) -> String {
    let (mut result, mut end) = (String::new(), from);
    for (token, range) in tokens(text).filter(|(_, range)| range.end > from) {
        let start = range.start.max(from);
        result.extend([faint(&text[end..start]), painted(&text[start..range.end], rendition(token, &range))]);
        end = range.end;
    }
    result + &faint(&text[end..])
}

/// The part of an entry from the offset `from` on, with a mark on the partner of the bracket at the cursor.
pub fn entry(text: &str, from: usize, cursor: Option<usize>) -> String {
    let marked = cursor.and_then(|cursor| partner(text, cursor));
    let rendition = |token, range: &Range<usize>| match marked.as_ref() == Some(range) {
        true => Some(PARTNER),
        false => rendition(token),
    };
    let Some((name, _)) = as_command(text).filter(|_| from == 0) else { return code(text, from, rendition) };
    let end = text.len() - text.trim_start().len() + 1 + name.len();
    let argument = if takes_code(name) { code(text, end, rendition) } else { text[end..].to_owned() };
    painted(&text[..end], Some(COMMAND)) + &argument
}

/// The text of a value may be cut short or sum up a part, so only what is sure to be whole has a colour.
pub fn value(text: &str) -> String {
    code(text, 0, |token, _| rendition(token).filter(|_| matches!(token, Token::Number | Token::String)))
}

/// The bracket that matches the one just before the cursor, or else the one under it.
pub fn partner(text: &str, cursor: usize) -> Option<Range<usize>> {
    let (mut open, mut pairs) = (Vec::new(), Vec::new());
    for (token, range) in tokens(text) {
        match token {
            Token::OpenRound => open.push((Token::CloseRound, range)),
            Token::OpenSquare => open.push((Token::CloseSquare, range)),
            Token::OpenCurly | Token::OpenSet => open.push((Token::CloseCurly, range)),
            _ if let Some((_, opening)) = open.pop_if(|(closer, _)| *closer == token) => {
                pairs.extend([(opening.clone(), range.clone()), (range, opening)]);
            }
            _ => {}
        }
    }
    let before = pairs.iter().find(|(bracket, _)| bracket.end == cursor);
    before.or(pairs.iter().find(|(bracket, _)| bracket.contains(&cursor))).map(|(_, partner)| partner.clone())
}
