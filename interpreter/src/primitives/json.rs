//! Reading JSON, and quoting its strings. The library does the rest of the writing.

use super::parse::{syntax_error, unexpected, without_mark};
use super::string::parse_number;
use crate::fault::Outcome;
use crate::machine::{Machine, Primitive};
use crate::syntax::diagnostic::{is_disturbing, visible};
use crate::term::{Store, Term};
use bstr::ByteSlice;
use serde_json::Value;

pub const PRIMITIVES: &[Primitive] =
    &[Primitive::new("json::parse", 1, parse), Primitive::new("json::quote", 1, quote)];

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
    let whole = machine.bytes(arguments[0])?.to_vec();
    let text = without_mark(&whole);
    // A value in serde's tree is far larger than its shortest text.
    machine.store.reserve(text.len() * 16)?;
    let store = &mut machine.store;
    match serde_json::from_slice(text) {
        Ok(value) => term(store, &value)
            .map_err(|number| syntax_error(store, 0..whole.len(), format!("the exponent of {number} is too large"))),
        Err(error) => {
            let lines_before = text.lines_with_terminator().take(error.line().saturating_sub(1));
            let stop = whole.len() - text.len() + lines_before.map(<[u8]>::len).sum::<usize>() + error.column();
            let start = stop.saturating_sub(1);
            let is_odd = |byte: &u8| !byte.is_ascii_graphic() && !byte.is_ascii_whitespace();
            if !error.is_eof() && whole.get(start).is_some_and(is_odd) {
                return Err(unexpected(store, &whole, start));
            }
            let message =
                error.to_string().replace("recursion limit exceeded", "this is nested 128 levels deep or more");
            let message = message.split(" at line ").next().unwrap_or_default();
            Err(syntax_error(store, start..stop, message))
        }
    }
}

/// The error is a number that is refused. serde limits the depth.
fn term<'a>(store: &mut Store, value: &'a Value) -> Result<Term, &'a str> {
    Ok(match value {
        Value::Null => store.symbol("null"),
        Value::Bool(truth) => Term::boolean(*truth),
        Value::Number(number) => store.number(parse_number(number.as_str()).ok_or(number.as_str())?),
        Value::String(text) => store.string(text),
        Value::Array(values) => {
            let elements = values.iter().map(|value| term(store, value)).collect::<Result<Vec<_>, _>>()?;
            store.list(&elements)
        }
        Value::Object(members) => {
            let entries = members.iter().map(|(key, value)| Ok((store.string(key), term(store, value)?)));
            let entries = entries.collect::<Result<Vec<_>, &str>>()?;
            store.map(&entries)
        }
    })
}
