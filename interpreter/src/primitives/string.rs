//! Strings, as bytes. Whatever is not UTF-8 passes through unchanged.

use super::math::integer;
use crate::fault::{Fault, Outcome};
use crate::machine::{Machine, Primitive};
use crate::term::{Store, Term};
use crate::visible::visible;
use bstr::ByteSlice;
use dashu_base::BitTest;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use regex::bytes::{Regex, RegexBuilder};
use similar::TextDiff;
use std::cell::Cell;
use unicode_width::UnicodeWidthStr;

pub const PRIMITIVES: &[Primitive] = &[
    Primitive::pure("string::length", 1, |machine, arguments| {
        Ok(machine.store.count(machine.bytes(arguments[0])?.len()))
    }),
    Primitive::pure("string::width", 1, |machine, arguments| {
        Ok(machine.store.count(machine.text(arguments[0])?.width()))
    }),
    Primitive::pure("string::slice", 3, slice),
    Primitive::pure("string::find", 3, find),
    Primitive::pure("string::find_last", 3, find_last),
    Primitive::pure("string::captures", 2, captures),
    Primitive::pure("string::join", 2, join),
    Primitive::pure("string::split", 2, split),
    Primitive::pure("string::lines", 1, |machine, arguments| cut(machine, arguments[0], |text| text.lines().collect())),
    Primitive::pure("string::chars", 1, |machine, arguments| cut(machine, arguments[0], characters)),
    Primitive::pure("string::trim", 1, |machine, arguments| {
        edit(machine, arguments[0], |text| text.trim_ascii().to_vec())
    }),
    Primitive::pure("string::upper", 1, |machine, arguments| edit(machine, arguments[0], ByteSlice::to_uppercase)),
    Primitive::pure("string::lower", 1, |machine, arguments| edit(machine, arguments[0], ByteSlice::to_lowercase)),
    Primitive::pure("string::visible", 1, |machine, arguments| {
        edit(machine, arguments[0], |text| visible(text).into_bytes())
    }),
    Primitive::pure("string::bytes", 1, bytes),
    Primitive::pure("string::from_bytes", 1, from_bytes),
    Primitive::pure("string::to_int", 2, to_int),
    Primitive::pure("string::from_int", 2, from_int),
    Primitive::pure("string::to_number", 1, to_number),
    Primitive::pure("string::diff", 4, diff),
];

/// About what one more element of a list takes in the store.
pub const ELEMENT_BYTES: usize = 32;

/// An offset into `text`, which may be its end.
pub fn offset(machine: &Machine, term: Term, text: &[u8]) -> Outcome<usize> {
    let offset = usize::try_from(machine.int(term)?).ok().filter(|&offset| offset <= text.len());
    offset.ok_or_else(|| machine.expected(&format!("an offset from 0 to {}", text.len()), term))
}

pub fn range(machine: &Machine, start: Term, stop: Term, text: &[u8]) -> Outcome<std::ops::Range<usize>> {
    let (start, stop) = (offset(machine, start, text)?, offset(machine, stop, text)?);
    if start > stop {
        return Err(Fault::mistake(format!("the start, {start}, is after the stop, {stop}")));
    }
    Ok(start..stop)
}

/// A list of strings, as text.
pub fn texts(machine: &Machine, list: Term) -> Outcome<Vec<String>> {
    machine.list(list)?.into_iter().map(|element| Ok(machine.text(element)?.into_owned())).collect()
}

pub fn string_list(store: &mut Store, parts: &[impl AsRef<[u8]>]) -> Outcome {
    store.reserve(parts.len() * ELEMENT_BYTES)?;
    let strings: Vec<Term> = parts.iter().map(|part| store.string(part)).collect();
    Ok(store.list(&strings))
}

fn edit(machine: &mut Machine, string: Term, change: fn(&[u8]) -> Vec<u8>) -> Outcome {
    Ok(machine.store.string(change(machine.bytes(string)?)))
}

fn cut(machine: &mut Machine, string: Term, parts: impl Fn(&[u8]) -> Vec<&[u8]>) -> Outcome {
    let text = machine.bytes(string)?.to_vec();
    string_list(&mut machine.store, &parts(&text))
}

fn characters(text: &[u8]) -> Vec<&[u8]> {
    text.char_indices().map(|(start, stop, _)| &text[start..stop]).collect()
}

fn slice(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let text = machine.bytes(arguments[0])?;
    let part = text[range(machine, arguments[1], arguments[2], text)?].to_vec();
    Ok(machine.store.string(part))
}

fn found(store: &mut Store, offset: Option<usize>) -> Term {
    let offset = offset.map(|offset| store.count(offset));
    store.option(offset)
}

fn find(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let (text, part) = (machine.bytes(arguments[0])?, machine.bytes(arguments[1])?);
    let start = offset(machine, arguments[2], text)?;
    let offset = text[start..].find(part).map(|distance| start + distance);
    Ok(found(&mut machine.store, offset))
}

fn find_last(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let (text, part) = (machine.bytes(arguments[0])?, machine.bytes(arguments[1])?);
    let offset = text[..offset(machine, arguments[2], text)?].rfind(part);
    Ok(found(&mut machine.store, offset))
}

fn captures(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    thread_local! {
        // Compiling an expression costs far more than matching a short text, and a loop uses the same one.
        static LAST: Cell<Option<Regex>> = Cell::default();
    }
    let (text, expression) = (machine.bytes(arguments[0])?, machine.text(arguments[1])?);
    let known = LAST.take().filter(|regex| regex.as_str() == expression);
    let regex = known.map_or_else(|| RegexBuilder::new(&expression).unicode(false).build(), Ok);
    let regex = regex.map_err(|error| Fault::mistake(error.to_string()))?;
    let groups = regex.captures(text);
    LAST.set(Some(regex));
    let Some(groups) = groups else { return Ok(Term::NONE) };
    let parts: Vec<Vec<u8>> =
        groups.iter().map(|group| group.map_or(Vec::new(), |part| part.as_bytes().into())).collect();
    let list = string_list(&mut machine.store, &parts)?;
    Ok(machine.store.option(Some(list)))
}

fn join(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let separator = machine.bytes(arguments[1])?;
    let mut text = Vec::new();
    for (index, part) in machine.list(arguments[0])?.into_iter().enumerate() {
        text.extend(if index == 0 { &[] } else { separator });
        match machine.store.as_string(part) {
            Some(bytes) => text.extend(bytes),
            None => text.extend(machine.show(part, true)?),
        }
        machine.store.reserve(3 * text.len())?;
    }
    Ok(machine.store.string(text))
}

fn split(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let separator = machine.bytes(arguments[1])?.to_vec();
    if separator.is_empty() {
        return Err(machine.expected("a string that is not empty", arguments[1]));
    }
    cut(machine, arguments[0], |text| text.split_str(&separator).collect())
}

fn bytes(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let text = machine.bytes(arguments[0])?.to_vec();
    machine.store.reserve(text.len() * ELEMENT_BYTES)?;
    let integers: Vec<Term> = text.into_iter().map(|byte| machine.store.int(byte.into())).collect();
    Ok(machine.store.list(&integers))
}

pub fn byte(machine: &Machine, term: Term) -> Outcome<u8> {
    u8::try_from(machine.int(term)?).map_err(|_| machine.expected("an integer from 0 to 255", term))
}

fn from_bytes(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let bytes =
        machine.list(arguments[0])?.into_iter().map(|term| byte(machine, term)).collect::<Outcome<Vec<u8>>>()?;
    Ok(machine.store.string(bytes))
}

fn base(machine: &Machine, term: Term) -> Outcome<u8> {
    let base = u8::try_from(machine.int(term)?).ok().filter(|base| (2..=36).contains(base));
    base.ok_or_else(|| machine.expected("a base from 2 to 36", term))
}

/// Digits and nothing else: dashu would also take a sign and underscores.
fn unsigned(digits: &str, base: u8) -> Option<UBig> {
    digits.chars().all(|digit| digit.is_digit(base.into())).then(|| UBig::from_str_radix(digits, base.into()).ok())?
}

fn signed(text: &str, base: u8) -> Option<IBig> {
    match text.strip_prefix('-') {
        Some(digits) => unsigned(digits, base).map(|value| -value),
        None => unsigned(text, base).map(IBig::from),
    }
}

fn to_int(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let (text, base) = (machine.text(arguments[0])?.into_owned(), base(machine, arguments[1])?);
    let value = machine.signal.during(text.len(), move || signed(&text, base))?;
    let value = value.map(|value| machine.store.integer(&value));
    Ok(machine.store.option(value))
}

fn from_int(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let (value, base) = (integer(machine, arguments[0])?, base(machine, arguments[1])?);
    let text = machine.signal.during(value.bit_len() / 8, move || value.in_radix(base).to_string())?;
    Ok(machine.store.string(text))
}

/// An exponent beyond this would make a short text stand for a number too large to compute with.
const LARGEST_EXPONENT: u32 = 100_000;

/// The exact value of `-7`, `1.25`, `2e-3` or `1/3`.
pub fn parse_number(text: &str) -> Option<RBig> {
    if let Some((above, below)) = text.split_once('/') {
        return Some(RBig::from_parts(signed(above, 10)?, unsigned(below, 10).filter(|below| !below.is_zero())?));
    }
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent = exponent.parse::<i32>().ok().filter(|exponent| exponent.unsigned_abs() <= LARGEST_EXPONENT)?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    signed(whole, 10).and(unsigned(fraction, 10))?;
    let power = |exponent: usize| UBig::from(10u8).pow(exponent);
    let above = signed(&format!("{whole}{fraction}"), 10)? * power(exponent.max(0) as usize);
    Some(RBig::from_parts(above, power(fraction.len() + (-exponent).max(0) as usize)))
}

fn to_number(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let text = machine.text(arguments[0])?.into_owned();
    let value = machine.signal.during(text.len(), move || parse_number(&text))?;
    let value = value.map(|value| machine.store.number(value));
    Ok(machine.store.option(value))
}

fn diff(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let (old, new) = (machine.bytes(arguments[0])?.to_vec(), machine.bytes(arguments[1])?.to_vec());
    let mut text = format!("--- {}\n+++ {}\n", machine.text(arguments[2])?, machine.text(arguments[3])?).into_bytes();
    if old == new {
        return Ok(machine.store.string(""));
    }
    let text = machine.signal.during(old.len() + new.len(), move || {
        // Hunk by hunk, because the writer for a whole diff goes through `Display` and would replace what is not UTF-8.
        for hunk in TextDiff::from_lines(&old[..], &new[..]).unified_diff().iter_hunks() {
            hunk.to_writer(&mut text).expect("a vector takes everything");
        }
        text
    })?;
    Ok(machine.store.string(text))
}
