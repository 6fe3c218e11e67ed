//! Reading JSON, and quoting its strings. The library does the rest of the writing.

use super::parse::{syntax_error, unexpected, without_mark};
use super::string::parse_number;
use crate::fault::{Fault, Outcome};
use crate::machine::{Machine, Primitive};
use crate::term::{Store, Term, sym};
use crate::visible::{is_disturbing, visible};
use bstr::ByteSlice;
use serde_core::de::IgnoredAny;
use serde_json::{Deserializer, Value};

pub const PRIMITIVES: &[Primitive] =
    &[Primitive::pure("json::parse", 1, parse), Primitive::pure("json::quote", 1, quote)];

/// A byte that is not UTF-8 is spelt out, so that two names stay apart. JSON itself would let some control characters
/// through to a terminal.
fn quote(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let chunks = <[u8]>::utf8_chunks(machine.bytes(arguments[0])?);
    let text: String = chunks.map(|chunk| chunk.valid().to_owned() + &visible(chunk.invalid())).collect();
    let mut quoted = String::new();
    for character in Value::from(text).to_string().chars() {
        match is_disturbing(character) {
            true => quoted += &format!("\\u{:04x}", u32::from(character)),
            false => quoted.push(character),
        }
    }
    Ok(machine.store.string(quoted))
}

fn parse(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let text = machine.bytes(arguments[0])?.to_vec();
    // A term is far larger than its shortest text.
    machine.store.reserve(text.len() * 16)?;
    let (store, start) = (&mut machine.store, text.len() - without_mark(&text).len());
    // serde checks a value of any depth, but would build it by recursion.
    serde_json::from_slice::<IgnoredAny>(&text[start..]).map_err(|error| located(store, &text, start, &error))?;
    build(store, &text, start)
}

/// The error that serde found in the text from `from` on.
fn located(store: &mut Store, text: &[u8], from: usize, error: &serde_json::Error) -> Fault {
    let lines_before = text[from..].lines_with_terminator().take(error.line().saturating_sub(1));
    let stop = from + lines_before.map(<[u8]>::len).sum::<usize>() + error.column();
    let start = stop.saturating_sub(1);
    let is_odd = |byte: &u8| !byte.is_ascii_graphic() && !byte.is_ascii_whitespace();
    if !error.is_eof() && text.get(start).is_some_and(is_odd) {
        return unexpected(store, text, start);
    }
    syntax_error(store, start..stop, error.to_string().split(" at line ").next().unwrap_or_default())
}

/// The term for a text whose brackets and commas are known to be right.
fn build(store: &mut Store, text: &[u8], mut at: usize) -> Outcome {
    // `open` has, for each bracket that is open, where its members start in `terms`.
    let (mut terms, mut open) = (Vec::new(), Vec::new());
    while let Some(&byte) = text.get(at) {
        match byte {
            b'[' | b'{' => open.push(terms.len()),
            b']' | b'}' => {
                let members = terms.split_off(open.pop().unwrap_or(0));
                terms.push(store.compose(if byte == b']' { sym::LIST } else { sym::MAP }, &members));
            }
            b',' | b':' | b' ' | b'\t' | b'\r' | b'\n' => {}
            _ => terms.push(scalar(store, text, &mut at)?),
        }
        at += 1;
    }
    Ok(terms[0])
}

/// Leaves `at` on its last byte.
fn scalar(store: &mut Store, text: &[u8], at: &mut usize) -> Outcome {
    store.signal.check()?;
    let (start, mut values) = (*at, Deserializer::from_slice(&text[*at..]).into_iter());
    let value = values.next().unwrap_or(Ok(Value::Null)).map_err(|error| located(store, text, start, &error))?;
    *at += values.byte_offset() - 1;
    Ok(match value {
        Value::Bool(truth) => Term::boolean(truth),
        Value::String(text) => store.string(text),
        Value::Number(number) => {
            let too_large = || syntax_error(store, start..*at + 1, format!("the exponent of {number} is too large"));
            let number = parse_number(number.as_str()).ok_or_else(too_large)?;
            store.number(number)
        }
        _ => store.symbol("null"),
    })
}
