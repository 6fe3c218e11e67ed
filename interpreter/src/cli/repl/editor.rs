//! What the line editor knows of the language: where an entry ends, how to colour it, and the names to complete.

use super::input::{Input, as_command, takes_code};
use super::session::COMMANDS;
use crate::Engine;
use crate::cli::doc;
use crate::compile::library::standard_names;
use crate::syntax::lexer::{Token, tokens};
use crate::term::Store;
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Context, Helper};
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::PathBuf;

pub struct Assistant {
    /// The names in scope, and the members of imported files as `alias::name`.
    names: Vec<String>,
    search_path: Vec<PathBuf>,
}

impl Assistant {
    pub fn new(engine: &Engine) -> Self {
        let (store, program) = (&engine.machine.store, &engine.machine.program);
        let session = &program.modules[engine.session];
        let prelude = program.prelude().into_iter().flat_map(|prelude| prelude.exports.keys());
        let plain = session.names.keys().chain(&session.marks).chain(prelude).map(|&name| store.name(name).to_owned());
        let members = session.aliases.iter().flat_map(|(&alias, &module)| {
            let exports = program.modules[module].exports.keys();
            exports.map(move |&name| format!("{}::{}", store.name(alias), store.name(name)))
        });
        Self { names: plain.chain(members).collect(), search_path: program.search_path.clone() }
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

impl Validator for Assistant {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let mut input = Input::default();
        input.push_line(context.input());
        let complete = input.is_complete(&mut Store::default());
        Ok(if complete { ValidationResult::Valid(None) } else { ValidationResult::Incomplete })
    }
}

const COMMENT: &str = "2";
const COMMAND: &str = "1";

/// The parameters of the terminal's "select graphic rendition" sequence.
fn rendition(token: Token) -> Option<&'static str> {
    match token {
        Token::Keyword => Some("35"),
        Token::Number => Some("36"),
        Token::String | Token::Backticked => Some("32"),
        Token::Question | Token::Quote | Token::Dollar => Some("33"),
        Token::OpenComment => Some(COMMENT),
        Token::Invalid => Some("31"),
        _ => None,
    }
}

fn paint(painted: &mut String, text: &str, rendition: Option<&str>) {
    match rendition.filter(|_| !text.trim().is_empty()) {
        Some(rendition) => painted.extend(["\x1b[", rendition, "m", text, "\x1b[0m"]),
        None => painted.push_str(text),
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        let mut painted = String::new();
        let mut code = line;
        if let Some((name, _)) = as_command(line) {
            let (command, argument) = line.split_at(line.len() - line.trim_start().len() + 1 + name.len());
            paint(&mut painted, command, Some(COMMAND));
            if !takes_code(name) {
                return Cow::Owned(painted + argument);
            }
            code = argument;
        }
        let mut end = 0;
        for (token, range) in tokens(code) {
            paint(&mut painted, &code[end..range.start], Some(COMMENT));
            end = range.end;
            paint(&mut painted, &code[range], rendition(token));
        }
        paint(&mut painted, &code[end..], Some(COMMENT));
        Cow::Owned(painted)
    }

    /// Any character may change the colour of those before it.
    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

impl Hinter for Assistant {
    type Hint = String;
}

impl Helper for Assistant {}
