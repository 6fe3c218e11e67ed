//! The one style of `.apl` and `.bp` files. Only white space changes.
//!
//! It works on tokens, so it keeps every comment and needs no grammar of `.bp`. Where a line ends often tells the
//! reader something, so the author's line breaks stay, and more are added only where they are needed.
//!
//! | file | decides |
//! |---|---|
//! | `words` | the part that each token plays |
//! | `spacing` | the spaces inside a line |
//! | `breaks` | where lines end |
//! | `indent` | where they start |
//! | `page` | what is lined up in columns |

mod breaks;
mod indent;
mod page;
mod spacing;
#[cfg(test)]
mod tests;
mod words;

pub use words::Language;

use crate::syntax::lexer::lexemes;
use crate::syntax::{Diagnostic, Severity, SourceId, parse_past_errors};
use crate::term::Store;

const WIDTH: usize = 120;

/// The text in the one style, with the line ends and the byte order mark that it had, or else its syntax errors.
/// Those of `.bp` are for the caller to find first, with the library's reader.
pub fn format(store: &mut Store, text: &str, source: SourceId, language: Language) -> Result<String, Vec<Diagnostic>> {
    let mut parse = |text: &str| (language == Language::Apl).then(|| parse_past_errors(store, text, source));
    let before = parse(text);
    if let Some(file) = before.as_ref().filter(|file| !file.errors.is_empty()) {
        return Err(file.errors.clone());
    }
    let plain = text.replace("\r\n", "\n").replace('\r', "\n");
    let arranged = arrange(&plain, language);
    let is_like =
        before.zip(parse(&arranged)).is_none_or(|(old, new)| new.errors.is_empty() && old.tree.is_like(&new.tree));
    if !is_like || !spelling(&plain).eq(spelling(&arranged)) {
        return Err(vec![Diagnostic::new(Severity::Error, "formatting would change what this text means")]);
    }
    let mark = if text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let has_crlf = text.find('\n').is_some_and(|end| text[..end].ends_with('\r'));
    Ok(mark.to_owned() + &if has_crlf { arranged.replace('\n', "\r\n") } else { arranged })
}

fn spelling(text: &str) -> impl Iterator<Item = &str> {
    lexemes(text).map(|(_, range)| text[range].trim_end())
}

fn arrange(text: &str, language: Language) -> String {
    let mut words = words::words(text, language);
    spacing::space(&mut words, language);
    for edge in [0, words.len() - 1] {
        words[edge].break_line();
    }
    // A long line may be broken inside a bracket, which then has to be opened above it.
    loop {
        breaks::regularize(&mut words);
        if !indent::indent(&mut words) {
            return page::write(&words);
        }
    }
}
