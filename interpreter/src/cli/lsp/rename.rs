//! The references to a definition, in all the programs of the workspace, and renaming them.

use super::Answer;
use super::analysis::Analysis;
use super::lines::Lines;
use super::navigation::{bytes, text_of};
use super::words::{Role, Word};
use super::workspace::{Workspace, built_in, file_of};
use crate::Engine;
use crate::syntax::lexer::{Token, sole_token};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};
use std::path::{Path, PathBuf};

/// A program that mentions the definition.
struct User {
    path: PathBuf,
    text: String,
    analysis: Analysis,
    /// Each with whether it is the definition itself.
    references: Vec<(Word, bool)>,
}

fn users(workspace: &Workspace, path: &Path, wanted: Word) -> Vec<User> {
    let machine = &*workspace.latest().0.machine;
    let Some(home) = machine.program.sources.get(wanted.definition.source).map(file_of) else { return Vec::new() };
    let (name, stem) = (text_of(machine, wanted.definition), home.file_stem().unwrap_or_default().to_string_lossy());
    // A name or a sort is seen only where its file is named. Fields and constructors travel with their sorts.
    let may_use = |other: &Path, text: &str| {
        let is_near = other == home || stem == "core" || matches!(wanted.role, Role::Field | Role::Constructor);
        text.contains(name) && (is_near || text.contains(&*stem))
    };
    let mut paths = if wanted.role == Role::Local { vec![path.to_owned()] } else { workspace.programs(path) };
    paths.extend(Some(home.clone()).filter(|home| home.is_absolute() && !paths.contains(home)));
    let mut engine = workspace.engine();
    let user = |path: PathBuf| {
        let text = workspace.text(&path).filter(|text| may_use(&path, text))?;
        let analysis = Analysis::new(&mut engine, &path, &text);
        let is_wanted = |word: &&Word| {
            (word.role, word.definition.start) == (wanted.role, wanted.definition.start)
                && engine.machine.program.sources.get(word.definition.source).is_some_and(|at| file_of(at) == home)
        };
        let references = analysis.words.iter().filter(is_wanted).map(|&word| (word, word.span == word.definition));
        let references = references.collect();
        Some(User { path, text, analysis, references })
    };
    paths.into_iter().filter_map(user).collect()
}

pub fn references(workspace: &mut Workspace, path: &Path, offset: usize, with_definition: bool) -> Value {
    workspace.analyse(path);
    let Some(&wanted) = workspace.latest().1.word_at(offset) else { return Value::Null };
    let mut found = Vec::new();
    for user in users(workspace, path, wanted) {
        let (address, lines) = (workspace.address(&user.path), Lines::new(&user.text));
        let words = user.references.iter().filter(|(_, is_definition)| with_definition || !is_definition);
        found.extend(words.map(|(word, _)| json!({"uri": address, "range": lines.range(bytes(word.span))})));
    }
    found.into()
}

/// Refuses, unless every word means afterwards what it did before.
pub fn rename(workspace: &mut Workspace, path: &Path, offset: usize, new: &str) -> Answer {
    workspace.analyse(path);
    let (engine, analysis) = workspace.latest();
    let wanted = *analysis.word_at(offset).ok_or("only a name or a sort can be renamed")?;
    let (old, home) =
        (text_of(&engine.machine, wanted.span), engine.machine.program.sources.get(wanted.definition.source));
    if !matches!(wanted.role, Role::Local | Role::Global | Role::Sort) {
        return Err(format!("only a name or a sort can be renamed, and `{old}` is neither"));
    }
    if home.is_none_or(|home| built_in(home).is_some()) || workspace.is_library_copy(path) {
        return Err(format!("`{old}` belongs to the built-in library"));
    }
    if sole_token(new) != Some(Token::Name) {
        return Err(format!("`{new}` cannot be a name"));
    }
    let mut users = users(workspace, path, wanted);
    let is_doubtful = |user: &&User| user.analysis.has_errors();
    if let Some(user) = users.iter().find(is_doubtful) {
        return Err(format!("{} has errors, which may hide a use of `{old}`", user.path.display()));
    }
    users.retain(|user| !user.references.is_empty());
    let spelling = |word: &Word| word.after_field.map_or(new.to_owned(), |between| format!("{old}{between}{new}"));
    let renamed = |user: &User| {
        let mut text = user.text.clone();
        user.references.iter().rev().for_each(|(word, _)| text.replace_range(bytes(word.span), &spelling(word)));
        (user.path.clone(), text)
    };
    let mut after = workspace.engine();
    after.machine.program.unsaved.extend(users.iter().map(renamed));
    if let Some(user) = users.iter().find(|user| !keeps_its_meaning(&mut after, user)) {
        return Err(format!("`{new}` already means something in {}", user.path.display()));
    }
    let edits = |user: &User| {
        let lines = Lines::new(&user.text);
        let edit =
            |(word, _): &(Word, bool)| json!({"range": lines.range(bytes(word.span)), "newText": spelling(word)});
        (workspace.address(&user.path), user.references.iter().map(edit).collect())
    };
    Ok(json!({"changes": users.iter().map(edits).collect::<Map<String, Value>>()}))
}

fn keeps_its_meaning(after: &mut Engine, user: &User) -> bool {
    let text = after.machine.program.unsaved[&user.path].clone();
    let analysis = Analysis::new(after, &user.path, &text);
    !analysis.has_errors() && sharing(&analysis) == sharing(&user.analysis)
}

/// For each word, the first that has the same definition.
fn sharing(analysis: &Analysis) -> Vec<usize> {
    let mut firsts = FxHashMap::default();
    let words = analysis.words.iter().filter(|word| word.role != Role::Field).enumerate();
    words.map(|(index, word)| *firsts.entry(word.definition).or_insert(index)).collect()
}
