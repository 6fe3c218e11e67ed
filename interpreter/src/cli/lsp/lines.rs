//! From offsets in bytes to the protocol's positions, which count lines and units of UTF-16, and back.

use crate::syntax::text::line_breaks;
use serde_json::{Value, json};
use std::ops::Range;

pub struct Lines<'a> {
    text: &'a str,
    /// The first line starts after a byte order mark, which no editor counts.
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let first = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
        Self { text, starts: std::iter::once(first).chain(line_breaks(text.as_bytes())).collect() }
    }

    fn position(&self, offset: usize) -> Value {
        let offset = self.text.floor_char_boundary(offset).max(self.starts[0]);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        json!({"line": line, "character": self.text[self.starts[line]..offset].encode_utf16().count()})
    }

    pub fn range(&self, range: Range<usize>) -> Value {
        json!({"start": self.position(range.start), "end": self.position(range.end)})
    }

    /// A position past the end of its line means that end, and one past the last line the end of the text.
    pub fn offset(&self, position: &Value) -> usize {
        let number = |key: &str| position[key].as_u64().unwrap_or(0) as usize;
        let Some(&start) = self.starts.get(number("line")) else { return self.text.len() };
        let mut units = 0;
        let fits = |character: &char| {
            units += character.len_utf16();
            units <= number("character") && !matches!(character, '\r' | '\n')
        };
        start + self.text[start..].chars().take_while(fits).map(char::len_utf8).sum::<usize>()
    }
}
