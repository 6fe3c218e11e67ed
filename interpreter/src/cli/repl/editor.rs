//! What the line editor knows of the language: how to colour a line, and the names to complete.

use super::colour;
use super::input::as_command;
use super::session::COMMANDS;
use crate::Engine;
use crate::cli::doc;
use crate::compile::library::standard_names;
use crate::term::Store;
use crate::visible::visible;
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::Validator;
use rustyline::{Context, Helper};
use std::borrow::Cow;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::path::PathBuf;

pub struct Assistant {
    /// The names in scope, and the members of imported files as `alias::name`.
    names: Vec<String>,
    search_path: Vec<PathBuf>,
    /// The lines of the entry before the one that is being edited.
    earlier: String,
    /// Whether the line is being drawn for the last time, when no bracket is to stay marked.
    is_entered: Cell<bool>,
}

impl Assistant {
    pub fn new(engine: &Engine, earlier: &str) -> Self {
        let (store, program) = (&engine.machine.store, &engine.machine.program);
        let session = &program.modules[engine.session];
        let prelude = program.prelude().into_iter().flat_map(|prelude| prelude.exports.keys());
        let plain = session.names.keys().chain(&session.marks).chain(prelude).map(|&name| store.name(name).to_owned());
        let members = session.aliases.iter().flat_map(|(&alias, &module)| {
            let exports = program.modules[module].exports.keys();
            exports.map(move |&name| format!("{}::{}", store.name(alias), store.name(name)))
        });
        Self {
            names: plain.chain(members).collect(),
            search_path: program.search_path.clone(),
            earlier: earlier.into(),
            is_entered: Cell::new(false),
        }
    }

    /// The words that could stand where `word` has been begun.
    fn words(&self, word: &str) -> Vec<String> {
        if word.starts_with(':') {
            return COMMANDS.iter().map(|(name, ..)| format!(":{name}")).collect();
        }
        let mut words = self.names.clone();
        match word.split_once("::") {
            None => words.extend(standard_names().map(|module| format!("{module}::"))),
            Some((module, _)) => {
                let text = doc::module_text(&self.search_path, module).unwrap_or_default();
                let exports = doc::exports(&mut Store::default(), &text);
                words.extend(exports.into_iter().map(|export| format!("{module}::{}", export.name)));
            }
        }
        words
    }
}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(&self, line: &str, position: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        let before = &line[..position];
        let start = before.trim_end_matches(|c: char| c.is_alphanumeric() || matches!(c, '_' | ':')).len();
        if start > 0 && as_command(before).is_some_and(|(name, _)| matches!(name, "load" | "l")) {
            return FilenameCompleter::new().complete_path(line, position);
        }
        let word = &before[start..];
        let fitting: BTreeSet<String> = self.words(word).into_iter().filter(|other| other.starts_with(word)).collect();
        Ok((start, fitting.into_iter().map(|word| Pair { display: word.clone(), replacement: word }).collect()))
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, position: usize) -> Cow<'l, str> {
        let cursor = (!self.is_entered.get()).then_some(self.earlier.len() + position);
        Cow::Owned(colour::entry(&format!("{}{line}", self.earlier), self.earlier.len(), cursor))
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        Cow::Owned(colour::faint(prompt))
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        Cow::Owned(colour::faint(hint))
    }

    /// Any character may change the colour of those before it, and any move the bracket that is marked.
    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        self.is_entered.set(kind == CmdKind::ForcedRefresh);
        true
    }
}

/// Shown after the line. The right arrow does not copy it in, as it would a string.
pub struct Remark(String);

impl Hint for Remark {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant {
    type Hint = Remark;

    /// A bracket of an earlier line cannot be marked, so the text that leads up to it is quoted.
    fn hint(&self, line: &str, position: usize, _: &Context) -> Option<Remark> {
        const MOST_BYTES: usize = 30;
        let partner = colour::partner(&format!("{}{line}", self.earlier), self.earlier.len() + position)?;
        let opening = self.earlier.get(..partner.end)?.lines().next_back()?.trim_start();
        let end = &opening[opening.ceil_char_boundary(opening.len().saturating_sub(MOST_BYTES))..];
        Some(Remark(format!("  closes {}", visible(end.as_bytes()))))
    }
}

impl Validator for Assistant {}

impl Helper for Assistant {}
