//! Tokens.

use logos::{Lexer, Logos};
use std::ops::Range;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\f\u{feff}\u{a0}]+")]
pub enum Token {
    #[regex(r"[\p{XID_Start}_]\p{XID_Continue}*")]
    Name,
    #[regex(r"[0-9]+", fraction)]
    Number,
    #[token("\"", string)]
    String,
    #[token("`", backticked)]
    Backticked,
    #[regex(r"=>|<->|->|\||&|=|==|!=|<|<=|>|>=|\.\.|\+|-|\+\+|\|\||\*|/|%|@|\.|~|\^")]
    #[regex(r"[\p{Sm}--[\x00-\x7f\p{XID_Start}]]")]
    #[token("is")]
    Operator,
    #[token("(")]
    OpenRound,
    #[token(")")]
    CloseRound,
    #[token("[")]
    OpenSquare,
    #[token("]")]
    CloseSquare,
    #[token("{")]
    OpenCurly,
    #[token("#{")]
    OpenSet,
    #[token("}")]
    CloseCurly,
    #[token(",")]
    Comma,
    #[token(";")]
    Semicolon,
    #[token(":")]
    Colon,
    #[token("::")]
    Colons,
    #[token(":=")]
    Becomes,
    #[token("?")]
    Question,
    #[token("'")]
    Quote,
    #[token("#")]
    Hash,
    #[token("$")]
    Dollar,
    #[regex("rs|proc|let|if|then|else|while|do|for|in|break|continue|return|case|of|try|catch", priority = 10)]
    Keyword,
    #[regex(r"//[^\r\n]*", allow_greedy = true)]
    #[token("/*", comment)]
    Comment,
    /// A block comment with no end.
    OpenComment,
    /// A character that starts no token, or a string or backticked symbol with no end.
    Invalid,
    End,
}

impl Token {
    /// By how much it changes the number of open brackets.
    pub fn nesting(self) -> isize {
        match self {
            Token::OpenRound | Token::OpenSquare | Token::OpenCurly | Token::OpenSet => 1,
            Token::CloseRound | Token::CloseSquare | Token::CloseCurly => -1,
            _ => 0,
        }
    }
}

/// Takes a point only if a digit follows, since `1..n` and `1.a` hold operators.
fn fraction(lexer: &mut Lexer<Token>) {
    if let Some(rest) = lexer.remainder().strip_prefix('.') {
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        lexer.bump(if digits > 0 { digits + 1 } else { 0 });
    }
}

fn backticked(lexer: &mut Lexer<Token>) -> bool {
    take(lexer, backticked_length(lexer.remainder().as_bytes()))
}

fn string(lexer: &mut Lexer<Token>) -> bool {
    take(lexer, string_length(lexer.remainder().as_bytes(), |_| {}))
}

/// A token with no end takes the rest of the text.
fn take(lexer: &mut Lexer<Token>, length: Option<usize>) -> bool {
    lexer.bump(length.unwrap_or(lexer.remainder().len()));
    length.is_some()
}

fn backticked_length(rest: &[u8]) -> Option<usize> {
    let mut escaped = false;
    let end = rest.iter().position(|&byte| {
        let closes = byte == b'`' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    });
    end.map(|end| end + 1)
}

/// How far a string goes after its opening quote. `found` is given the place of each `(..)` that follows a backslash,
/// in which there may be more strings.
fn string_length(rest: &[u8], mut found: impl FnMut(Range<usize>)) -> Option<usize> {
    // For each string around the code at hand, how many brackets that code has open.
    let (mut open, mut in_string, mut start, mut at) = (Vec::<usize>::new(), true, 0, 0);
    loop {
        let byte = *rest.get(at)?;
        at += 1;
        match (in_string, byte) {
            (true, b'"') if open.is_empty() => return Some(at),
            (_, b'"') => in_string = !in_string,
            (true, b'\\') => {
                if rest.get(at) == Some(&b'(') {
                    start = if open.is_empty() { at } else { start };
                    open.push(1);
                    in_string = false;
                }
                at += 1;
            }
            (false, b'`') => at += backticked_length(&rest[at..])?,
            (false, b'(') => *open.last_mut()? += 1,
            (false, b')') if open.last() != Some(&1) => *open.last_mut()? -= 1,
            (false, b')') => {
                open.pop();
                in_string = true;
                if open.is_empty() {
                    found(start..at);
                }
            }
            _ => {}
        }
    }
}

/// Where a string token has code, with the brackets around it.
pub fn interpolations(string: &str) -> Vec<Range<usize>> {
    let mut places = Vec::new();
    string_length(&string.as_bytes()[1..], |place| places.push(place.start + 1..place.end + 1));
    places
}

fn comment(lexer: &mut Lexer<Token>) -> bool {
    take(lexer, lexer.remainder().find("*/").map(|end| end + 2))
}

/// The tokens and the comments of `text`, with their ranges. What lies between them is white space.
pub fn lexemes(text: &str) -> impl Iterator<Item = (Token, Range<usize>)> {
    let faulty =
        |range: &Range<usize>| if text[range.clone()].starts_with("/*") { Token::OpenComment } else { Token::Invalid };
    Token::lexer(text).spanned().map(move |(token, range)| (token.unwrap_or_else(|()| faulty(&range)), range))
}

/// The same without the comments.
pub fn tokens(text: &str) -> impl Iterator<Item = (Token, Range<usize>)> {
    lexemes(text).filter(|(token, _)| *token != Token::Comment)
}

/// The token that is all of `text`.
pub fn sole_token(text: &str) -> Option<Token> {
    tokens(text).next().filter(|(_, range)| *range == (0..text.len())).map(|(token, _)| token)
}

/// The bytes that the inside of a string or a backticked symbol stands for, or the offset of a faulty character.
pub fn unescape(inside: &str) -> Result<Vec<u8>, usize> {
    let (mut bytes, mut rest) = (Vec::with_capacity(inside.len()), inside);
    while let Some(index) = rest.find(['\\', '\r', char::REPLACEMENT_CHARACTER]) {
        bytes.extend(&rest.as_bytes()[..index]);
        rest = &rest[index..];
        let faulty = inside.len() - rest.len();
        let hex = |digits: Option<&str>| {
            let digits = digits.filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
            digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).ok_or(faulty)
        };
        let (byte, length) = match rest.as_bytes() {
            [b'\r', b'\n', ..] | [b'\\', b'n', ..] => (b'\n', 2),
            [b'\r', ..] => (b'\n', 1),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', b'r', ..] => (b'\r', 2),
            [b'\\', b'0', ..] => (0, 2),
            [b'\\', byte @ (b'\\' | b'"' | b'`' | b'\''), ..] => (*byte, 2),
            [b'\\', b'x', ..] => (hex(rest.get(2..4))? as u8, 4),
            [b'\\', b'u', b'{', ..] => {
                let end = rest.find('}').ok_or(faulty)?;
                let character = char::from_u32(hex(rest.get(3..end))?).ok_or(faulty)?;
                bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes());
                rest = &rest[end + 1..];
                continue;
            }
            _ => return Err(faulty),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    bytes.extend(rest.as_bytes());
    Ok(bytes)
}

/// Writes `bytes` between delimiters, so that `unescape` reads them back.
pub fn escape(bytes: &[u8], delimiter: char, out: &mut Vec<u8>) {
    let mut text = String::from(delimiter);
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\n' | '\t' | '\r' | '\\' => text.extend(character.escape_default()),
                _ if character == delimiter => text.extend(['\\', delimiter]),
                _ if crate::visible::is_disturbing(character) || character == char::REPLACEMENT_CHARACTER => {
                    text.extend(character.escape_unicode());
                }
                _ => text.push(character),
            }
        }
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    text.push(delimiter);
    out.extend(text.as_bytes());
}
