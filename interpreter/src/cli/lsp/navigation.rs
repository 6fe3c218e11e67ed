//! Hover, definition, and the symbols of a file.

use super::lines::Lines;
use super::words::{Role, Word, global_word, sort_word};
use super::workspace::Workspace;
use crate::machine::Machine;
use crate::syntax::lexer::{Token, tokens};
use crate::syntax::{Item, Kind, NodeId, Span};
use crate::term::sym;
use serde_json::{Value, json};
use std::ops::Range;
use std::path::Path;

pub fn bytes(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

pub fn text_of(machine: &Machine, span: Span) -> &str {
    machine.program.sources.text(span.source).get(bytes(span)).unwrap_or_default()
}

fn word_at(workspace: &Workspace, offset: usize) -> Option<Word> {
    let (_, analysis) = workspace.latest();
    analysis.word_at(offset).copied().or_else(|| by_spelling(workspace, offset).filter(|_| analysis.has_errors()))
}

/// In a statement that cannot be read, a word is taken for the top-level name or the sort that it spells.
fn by_spelling(workspace: &Workspace, offset: usize) -> Option<Word> {
    let (engine, analysis) = workspace.latest();
    let Machine { store, program, .. } = &*engine.machine;
    let text = program.sources.text(analysis.source);
    let before: Vec<(Token, Range<usize>)> = tokens(text).take_while(|(_, range)| range.start <= offset).collect();
    let (_, range) = before.last().filter(|(token, range)| *token == Token::Name && offset <= range.end)?;
    let (own, span) = (&program.modules[analysis.module], Span::new(analysis.source, range.clone()));
    let spells = |range: &Range<usize>, name| store.name(name) == &text[range.clone()];
    let (names, sorts) = match &before[..] {
        [.., (_, qualifier), (Token::Colons, _), _] => {
            let (_, &module) =
                own.aliases.iter().chain(&program.standard).find(|(name, _)| spells(qualifier, **name))?;
            (vec![&program.modules[module].exports], &program.modules[module].exported_sorts)
        }
        _ => (vec![&own.names, &program.prelude()?.exports], &own.sorts),
    };
    let global = names.into_iter().flatten().find(|(name, _)| spells(range, **name));
    global.map(|(_, &global)| global_word(store, program, span, global)).or_else(|| {
        sorts.iter().find(|(name, _)| spells(range, **name)).map(|(_, &sort)| sort_word(store, program, span, sort))
    })
}

/// The comment lines right above a definition that starts its line, without their marks. For a module, its first ones.
pub fn comment(machine: &Machine, word: &Word) -> String {
    let text = machine.program.sources.text(word.definition.source).trim_start_matches('\u{feff}');
    let bare = |line: &str| {
        let rest = line.trim().strip_prefix("//")?.trim_start_matches('/');
        Some(format!("{}\n", rest.strip_prefix(' ').unwrap_or(rest)))
    };
    if word.role == Role::Module {
        return text.lines().map_while(bare).collect();
    }
    let whole = machine.program.sources.text(word.definition.source);
    let before = whole.get(whole.len() - text.len()..word.definition.start as usize).unwrap_or_default();
    let mut lines = before.rsplit('\n');
    let is_first = |word: &str| matches!(word, "export" | "sort" | "let" | "|");
    if !lines.next().is_some_and(|start| start.split_whitespace().all(is_first)) {
        return String::new();
    }
    lines.map_while(bare).collect::<Vec<String>>().into_iter().rev().collect()
}

/// How the word would be declared.
pub fn signature(machine: &Machine, word: &Word, name: &str) -> String {
    let sorts = &machine.program.sorts;
    let holds_it =
        |span: Span| span.source == word.definition.source && bytes(span).contains(&(word.definition.start as usize));
    match word.role {
        Role::Local | Role::Global | Role::Field => format!("{name}: {}", sorts.show(&machine.store, word.sort)),
        Role::Module => name.to_owned(),
        Role::Sort | Role::Constructor => {
            let declaration = sorts.declarations.iter().find(|declaration| holds_it(declaration.span));
            declaration.map_or(name, |declaration| text_of(machine, declaration.span)).to_owned()
        }
    }
}

pub fn hover(workspace: &mut Workspace, path: &Path, offset: usize) -> Value {
    workspace.analyse(path);
    let Some(word) = word_at(workspace, offset) else { return Value::Null };
    let machine = &*workspace.latest().0.machine;
    let signature = signature(machine, &word, text_of(machine, word.span));
    json!({
        "contents": {"kind": "markdown", "value": format!("```aplan\n{signature}\n```\n{}", comment(machine, &word))},
        "range": Lines::new(&workspace.documents[path].text).range(bytes(word.span)),
    })
}

pub fn definition(workspace: &mut Workspace, path: &Path, offset: usize) -> Value {
    workspace.analyse(path);
    let sources = &workspace.latest().0.machine.program.sources;
    word_at(workspace, offset).and_then(|word| workspace.location(sources, word.definition)).unwrap_or_default()
}

// The protocol's kinds of symbol.
const METHOD: u8 = 6;
const FUNCTION: u8 = 12;
const VARIABLE: u8 = 13;
const STRUCT: u8 = 23;

/// The definitions, the sorts and the tests.
pub fn symbols(workspace: &mut Workspace, path: &Path) -> Value {
    workspace.analyse(path);
    let (engine, analysis) = workspace.latest();
    let (tree, lines) = (&analysis.file.tree, Lines::new(&workspace.documents[path].text));
    let symbol = |name: &str, kind: u8, whole: Span, heading: Span| {
        let (whole, heading) = (lines.range(bytes(whole)), lines.range(bytes(heading)));
        json!({"name": name, "kind": kind, "range": whole, "selectionRange": heading})
    };
    let named =
        |node: NodeId, kind, whole| symbol(text_of(&engine.machine, tree.span(node)), kind, whole, tree.span(node));
    let of_item = |item: &Item| match item {
        Item::Statement { node, .. } => {
            let Kind::Form(sym::ASSIGN | sym::LET, &[name, value, ..]) = tree.kind(*node) else { return None };
            let kind = if matches!(tree.kind(value), Kind::Form(sym::PROC | sym::RS, _)) { FUNCTION } else { VARIABLE };
            tree.as_name(name).map(|_| named(name, kind, tree.span(*node)))
        }
        Item::Sort(declaration) => Some(named(declaration.name, STRUCT, declaration.span)),
        Item::Test { name, body } => Some(symbol(&format!("test {name}"), METHOD, tree.span(*body), tree.span(*body))),
        _ => None,
    };
    analysis.file.items.iter().filter_map(of_item).collect()
}
