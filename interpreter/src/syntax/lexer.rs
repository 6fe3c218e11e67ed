//! Tokens.

use logos::{FilterResult, Lexer, Logos};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\f\u{feff}\u{a0}]+")]
#[logos(skip(r"//[^\r\n]*", allow_greedy = true))]
pub enum Token {
    #[regex(r"[\p{XID_Start}_]\p{XID_Continue}*")]
    Name,
    #[regex(r"[0-9]+", fraction)]
    Number,
    #[token("\"", |lexer| closing(lexer, b'"'))]
    String,
    #[token("`", |lexer| closing(lexer, b'`'))]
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
    #[token("$")]
    Dollar,
    #[regex("rs|proc|let|if|then|else|while|do|for|in|break|continue|return|case|of|try|catch", priority = 10)]
    Keyword,
    /// A block comment with no end. A closed one is skipped.
    #[token("/*", comment)]
    OpenComment,
    /// A character that starts no token, or a string or backticked symbol with no end.
    Invalid,
    End,
}

/// Takes a point only if a digit follows, since `1..n` and `1.a` hold operators.
fn fraction(lexer: &mut Lexer<Token>) {
    if let Some(rest) = lexer.remainder().strip_prefix('.') {
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        lexer.bump(if digits > 0 { digits + 1 } else { 0 });
    }
}

fn closing(lexer: &mut Lexer<Token>, delimiter: u8) -> bool {
    let mut escaped = false;
    let end = lexer.remainder().bytes().position(|byte| {
        let closes = byte == delimiter && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    });
    lexer.bump(end.map_or(lexer.remainder().len(), |end| end + 1));
    end.is_some()
}

fn comment(lexer: &mut Lexer<Token>) -> FilterResult<(), ()> {
    let end = lexer.remainder().find("*/");
    lexer.bump(end.map_or(lexer.remainder().len(), |end| end + 2));
    if end.is_some() { FilterResult::Skip } else { FilterResult::Emit(()) }
}

/// The tokens of `text` with their ranges. What lies between them is white space and comments.
pub fn tokens(text: &str) -> impl Iterator<Item = (Token, std::ops::Range<usize>)> {
    Token::lexer(text).spanned().map(|(token, range)| (token.unwrap_or(Token::Invalid), range))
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
                _ if super::diagnostic::is_disturbing(character) || character == char::REPLACEMENT_CHARACTER => {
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
