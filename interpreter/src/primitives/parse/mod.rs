//! Tokens and located messages, for front ends written in the language.

mod lexer;

use super::string::{ELEMENT_BYTES, range, texts};
use crate::command::Complaint;
use crate::fault::{Fault, Outcome};
use crate::machine::{Machine, Primitive};
use crate::syntax::diagnostic::nearest;
use crate::syntax::text::{line_breaks, stray};
use crate::syntax::{Diagnostic, Severity, Sources, Span};
use crate::term::{Store, Term};
use crate::visible::visible;
use bstr::ByteSlice;
use lexer::{Pattern, Row};
use std::ops::Range;

pub const PRIMITIVES: &[Primitive] = &[
    Primitive::pure("parse::tokenize", 2, tokenize),
    Primitive::pure("parse::landmarks", 1, landmarks),
    Primitive::pure("parse::suggest", 2, suggest),
    Primitive::pure("parse::render", 5, render),
    Primitive::new("parse::report", 5, report),
];

/// The text after its byte order mark, if it has one.
pub fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

fn span(store: &mut Store, range: Range<usize>) -> Term {
    let ends = [store.count(range.start), store.count(range.end)];
    store.tuple(&ends)
}

pub fn syntax_error(store: &mut Store, range: Range<usize>, message: impl AsRef<[u8]>) -> Fault {
    let fields = [span(store, range), store.string(message)];
    Fault::raised(store.build("syntax_error", &fields))
}

fn pair(machine: &Machine, term: Term, wanted: &str) -> Outcome<(Term, Term)> {
    machine.store.as_pair(term).ok_or_else(|| machine.expected(wanted, term))
}

fn row(machine: &Machine, term: Term) -> Outcome<(Term, Pattern)> {
    let (kind, pattern) = pair(machine, term, "a row `(kind, pattern)`")?;
    let pattern = match machine.store.is_list(pattern) {
        true => Pattern::Literals(texts(machine, pattern)?),
        false => Pattern::Expression(machine.text(pattern)?.into_owned()),
    };
    Ok((kind, pattern))
}

fn tokenize(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let text = machine.bytes(arguments[0])?.to_vec();
    let rows = machine.list(arguments[1])?.into_iter().map(|term| row(machine, term));
    let (kinds, patterns): (Vec<Term>, Vec<Pattern>) = rows.collect::<Outcome<_>>()?;
    lexer::with_rows(patterns, |rows| cut(machine, &text, &kinds, rows)).map_err(Fault::mistake)?
}

fn cut(machine: &mut Machine, text: &[u8], kinds: &[Term], rows: &mut [Row]) -> Outcome {
    let store = &mut machine.store;
    let (token, error, skip) = (store.intern("token"), store.intern("error"), store.symbol("skip"));
    let mut tokens = Vec::new();
    let mut add = |store: &mut Store, kind: Term, range: Range<usize>| {
        let fields = [kind, store.string(&text[range.clone()]), span(store, range)];
        tokens.push(store.apply(token, &fields));
        store.reserve(tokens.len() * ELEMENT_BYTES)
    };
    let mut start = text.len() - without_mark(text).len();
    while start < text.len() {
        machine.signal.check()?;
        let (row, stop) = lexer::longest(rows, text, start).ok_or_else(|| unexpected(store, text, start))?;
        if let Some(&[message]) = store.arguments_of(kinds[row], error) {
            if text.get(stop) == Some(&0) {
                return Err(unexpected(store, text, stop));
            }
            let fields = [span(store, start..stop), message];
            return Err(Fault::raised(store.build("syntax_error", &fields)));
        }
        if kinds[row] != skip {
            add(store, kinds[row], start..stop)?;
        }
        start = stop;
    }
    let end = store.symbol("end");
    add(store, end, start..start)?;
    Ok(store.list(&tokens))
}

pub fn unexpected(store: &mut Store, text: &[u8], start: usize) -> Fault {
    let (character, length) = bstr::decode_utf8(&text[start..]);
    let message = match character {
        None if matches!(text, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) => "this is UTF-16; save it as UTF-8".to_string(),
        None => format!("unexpected byte 0x{:02X}, which is not UTF-8", text[start]),
        Some(character) => stray(character),
    };
    syntax_error(store, start..start + length, message)
}

/// `(offset, line, column)` for the start of each line, and for places at short intervals within it. The first line
/// starts after a byte order mark.
fn landmarks(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    const INTERVAL: usize = 64;
    let text = machine.bytes(arguments[0])?;
    let starts: Vec<usize> = std::iter::once(text.len() - without_mark(text).len()).chain(line_breaks(text)).collect();
    machine.store.reserve((starts.len() + text.len() / INTERVAL) * 3 * ELEMENT_BYTES)?;
    let mut places = Vec::new();
    for (index, &start) in starts.iter().enumerate() {
        places.push([start, index + 1, 1]);
        let line = &text[start..starts.get(index + 1).copied().unwrap_or(text.len())];
        let later = line.char_indices().enumerate().step_by(INTERVAL).skip(1);
        places.extend(later.map(|(count, (offset, ..))| [start + offset, index + 1, count + 1]));
    }
    let store = &mut machine.store;
    let mut triple = |place: [usize; 3]| {
        let numbers = place.map(|number| store.count(number));
        store.tuple(&numbers)
    };
    let places: Vec<Term> = places.into_iter().map(&mut triple).collect();
    Ok(store.list(&places))
}

fn suggest(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let candidates = texts(machine, arguments[1])?;
    let best = nearest(&machine.text(arguments[0])?, candidates.iter().map(String::as_str));
    let best = best.map(|candidate| machine.store.string(candidate));
    Ok(machine.store.option(best))
}

/// The text with `?` for each byte that is not UTF-8, so that offsets keep their meaning.
fn legible(text: &[u8]) -> String {
    let chunks = <[u8]>::utf8_chunks(text);
    chunks.flat_map(|chunk| std::iter::once(chunk.valid()).chain(chunk.invalid().iter().map(|_| "?"))).collect()
}

/// The message, and what `--json` would say of it if it is an error.
fn rendered(machine: &Machine, arguments: &[Term], colour: bool) -> Outcome<(String, Option<Complaint>)> {
    let severity = match arguments[0].as_symbol().map(|symbol| machine.store.name(symbol)) {
        Some("error") => Severity::Error,
        Some("warning") => Severity::Warning,
        Some("note") => Severity::Note,
        _ => return Err(machine.expected("`error`, `warning` or `note`", arguments[0])),
    };
    let (name, text) = pair(machine, arguments[1], "a pair `(file_name, text)`")?;
    let text = machine.bytes(text)?;
    let mark = text.len() - without_mark(text).len();
    let mut sources = Sources::default();
    let name = visible(machine.bytes(name)?);
    let source = sources.add(&name, legible(&text[mark..]), false);
    let mut diagnostic = Diagnostic::new(severity, machine.text(arguments[2])?);
    for label in machine.list(arguments[3])? {
        let (place, remark) = pair(machine, label, "a label `(span, remark)`")?;
        let (start, stop) = pair(machine, place, "a span `(start, stop)`")?;
        let Range { start, end } = range(machine, start, stop, text)?;
        let remark = Some(machine.text(remark)?).filter(|remark| !remark.is_empty()).unwrap_or("here".into());
        diagnostic = diagnostic.label(Span::new(source, start.saturating_sub(mark)..end.saturating_sub(mark)), remark);
    }
    diagnostic.hints = texts(machine, arguments[4])?;
    let complaint = || Complaint { file: Some(name), ..Complaint::of(&diagnostic, &sources) };
    Ok((diagnostic.render(&sources, colour), (severity == Severity::Error).then(complaint)))
}

fn render(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    Ok(machine.store.string(rendered(machine, arguments, false)?.0))
}

fn report(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let (text, complaint) = rendered(machine, arguments, machine.host.colour)?;
    machine.host.command.complaint = complaint.or(machine.host.command.complaint.take());
    machine.host.complain(text.as_bytes());
    Ok(Term::UNIT)
}
