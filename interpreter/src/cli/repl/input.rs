//! Where an entry ends: at the first line after which it lacks nothing.

use crate::syntax::lexer::{Token, tokens};
use crate::syntax::{Sources, parse_file};
use crate::term::Store;

/// The lines of one entry so far.
#[derive(Default)]
pub struct Input {
    text: String,
    /// How much of the text is counted in `open_brackets`, so that a long entry is not read again at each line.
    counted: usize,
    open_brackets: isize,
}

/// The name and the argument of an entry such as `:load file.apl`.
pub fn as_command(entry: &str) -> Option<(&str, &str)> {
    let rest = entry.trim_start().strip_prefix(':')?;
    let (name, argument) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    Some((name, argument.trim()))
}

pub fn takes_code(command: &str) -> bool {
    matches!(command, "search" | "sort" | "step" | "time" | "why")
}

impl Input {
    pub fn push_line(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// What stands before the next line at a terminal.
    pub fn sign(&self) -> &'static str {
        if self.text.is_empty() { "> " } else { "… " }
    }

    /// A faulty entry is complete too, if no further line could mend it.
    pub fn is_complete(&mut self, store: &mut Store) -> bool {
        let start = self.counted;
        if as_command(&self.text).is_some_and(|(name, _)| !takes_code(name)) {
            return true;
        }
        for (token, range) in tokens(&self.text[start..]) {
            self.open_brackets += token.nesting();
            match token {
                Token::OpenComment => return false,
                Token::Invalid if self.text[start + range.start..].starts_with(['"', '`']) => return false,
                _ => {}
            }
            self.counted = start + range.end;
        }
        let code = as_command(&self.text).map_or(self.text.as_str(), |(_, code)| code);
        self.open_brackets <= 0 && !awaits_definition(code) && !breaks_off(code, store)
    }
}

/// Whether the last line is documentation, which belongs to the next.
fn awaits_definition(code: &str) -> bool {
    code.lines().next_back().is_some_and(|line| line.trim_start().starts_with("///"))
}

/// Whether the first syntax error is at the end of the text, as in `1 +` or `if c then`.
fn breaks_off(code: &str, store: &mut Store) -> bool {
    let source = Sources::default().add("", "", false);
    parse_file(store, code, source)
        .is_err_and(|error| error.labels.first().is_some_and(|(span, _)| span.start as usize == code.len()))
}
