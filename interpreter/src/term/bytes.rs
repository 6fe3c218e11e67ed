//! Terms as bytes that another engine can read.
//!
//! After the magic bytes comes a record for each distinct subterm, parts first and the whole term last. A record is a
//! tag and a count, then that many bytes of text or numbers of earlier records. Counts and numbers are 32 bits,
//! little-endian. An application's first part is its head.

use super::{Store, Term, View, sym};
use crate::fault::{Fault, Outcome};
use dashu_int::IBig;
use dashu_ratio::RBig;

const MAGIC: &[u8] = b"aplan term 1\n";

struct Writer {
    bytes: Vec<u8>,
    records: u32,
}

impl Writer {
    fn record(&mut self, tag: u8, count: usize, body: &[u8]) -> u32 {
        self.bytes.push(tag);
        self.bytes.extend((count as u32).to_le_bytes());
        self.bytes.extend(body);
        self.records += 1;
        self.records - 1
    }

    fn text(&mut self, tag: u8, text: &[u8]) -> u32 {
        self.record(tag, text.len(), text)
    }

    fn compound(&mut self, tag: u8, parts: &[u32]) -> u32 {
        self.record(tag, parts.len(), &parts.iter().flat_map(|part| part.to_le_bytes()).collect::<Vec<u8>>())
    }
}

impl Store {
    pub fn encode(&mut self, term: Term) -> Outcome<Vec<u8>> {
        let mut writer = Writer { bytes: MAGIC.to_vec(), records: 0 };
        self.summarise(term, |store, term, parts: &[u32]| {
            Ok(match store.view(term) {
                View::Number => {
                    let (above, below) = store.as_number(term).unwrap_or_default().into_parts();
                    let above = writer.text(b'i', &above.to_le_bytes());
                    if below.is_one() {
                        return Ok(above);
                    }
                    let below = writer.text(b'i', &IBig::from(below).to_le_bytes());
                    writer.compound(b'/', &[above, below])
                }
                View::String(text) => writer.text(b't', text),
                View::Symbol(symbol) => writer.text(b's', store.name(symbol).as_bytes()),
                View::Variable(name) => writer.text(b'v', store.name(name).as_bytes()),
                View::Application(head, _) => {
                    let head = writer.text(b's', store.name(head).as_bytes());
                    writer.compound(b'(', &[&[head], parts].concat())
                }
                View::Nil | View::Cons(..) => writer.compound(b'[', parts),
                View::Map => writer.compound(b'{', parts),
                View::Set => writer.compound(b'#', parts),
                View::Function | View::Handle => {
                    return Err(Fault::mistake("a function or a handle cannot be written as bytes"));
                }
            })
        })?;
        Ok(writer.bytes)
    }

    /// The term, unless the bytes are not what `encode` writes.
    pub fn decode(&mut self, bytes: &[u8]) -> Option<Term> {
        let mut rest = bytes.strip_prefix(MAGIC)?;
        let mut terms: Vec<Term> = Vec::new();
        while let Some((&tag, after_tag)) = rest.split_first() {
            let (count, after_count) = after_tag.split_first_chunk()?;
            let width = if tag.is_ascii_alphabetic() { 1 } else { 4 };
            let body;
            (body, rest) = after_count.split_at_checked(u32::from_le_bytes(*count) as usize * width)?;
            let term = match tag {
                b'i' => self.integer(&IBig::from_le_bytes(body)),
                b't' => self.string(body),
                b's' => self.symbol(str::from_utf8(body).ok()?),
                b'v' => Term::variable(self.intern(str::from_utf8(body).ok()?)),
                _ => {
                    let earlier = |number: &[u8; 4]| terms.get(u32::from_le_bytes(*number) as usize).copied();
                    self.decode_compound(tag, &body.as_chunks().0.iter().map(earlier).collect::<Option<Vec<Term>>>()?)?
                }
            };
            terms.push(term);
        }
        terms.pop()
    }

    fn decode_compound(&mut self, tag: u8, parts: &[Term]) -> Option<Term> {
        Some(match (tag, parts) {
            (b'/', &[above, below]) if below != Term::ZERO => {
                self.number(RBig::from_parts_signed(self.as_integer(above)?, self.as_integer(below)?))
            }
            (b'(', [head, arguments @ ..]) => self.apply(head.as_symbol()?, arguments),
            (b'[', []) => Term::NIL,
            (b'[', &[first, rest]) => self.cons(first, rest),
            (b'{', _) if parts.len().is_multiple_of(2) => self.compose(sym::MAP, parts),
            (b'#', _) => self.set(parts),
            _ => return None,
        })
    }
}
