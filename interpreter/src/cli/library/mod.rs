//! The commands that are written in the language: `aplan NAME` is the library file `commands/NAME.apl`.
//!
//! The file exports `command`, which the module `cli` makes. A file is run only when its own command is used, or for
//! completions, so a faulty one harms no other.

mod declaration;
mod parameter;
mod run;

use super::doc;
use crate::command::Complaint;
use crate::compile::library::BUILT_IN;
use crate::compile::load::Root;
use crate::compile::program::Origin;
use crate::fault::{Cause, Fault, Outcome};
use crate::machine::Machine;
use crate::primitives::cli::refuse;
use crate::primitives::system::load_now;
use crate::term::{Store, Term};
use crate::{Engine, Error, Limits};
use clap::Command;
pub use declaration::Declaration;
pub use run::{run, without_chain};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const FOLDER: &str = "commands";
/// What a file may take to declare its command, when it is run only for completions.
const STEPS_FOR_COMPLETIONS: u64 = 10_000_000;

fn is_name(word: &str) -> bool {
    word.starts_with(char::is_alphanumeric) && word.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
}

fn built_in<'a>() -> impl Iterator<Item = &'a str> {
    BUILT_IN.iter().filter_map(|(path, _)| path.strip_prefix(FOLDER)?.strip_prefix('/')?.strip_suffix(".apl"))
}

/// Whether the word names a command. A script of that name comes before a user's command, and after a built-in one.
pub fn has(search_path: &[PathBuf], word: &str) -> bool {
    let is_in = |directory: &PathBuf| directory.join(FOLDER).join(format!("{word}.apl")).is_file();
    is_name(word)
        && (built_in().any(|name| name == word) || !Path::new(word).is_file() && search_path.iter().any(is_in))
}

/// The names of all the commands, but for those that `root` has already.
fn names(search_path: &[PathBuf], root: &Command) -> BTreeSet<String> {
    let entries = search_path.iter().filter_map(|directory| directory.join(FOLDER).read_dir().ok()).flatten();
    let users = entries.filter_map(|entry| Some(entry.ok()?.file_name().to_str()?.strip_suffix(".apl")?.to_owned()));
    let is_free = |name: &String| is_name(name) && !super::is_reserved(root, name);
    users.chain(built_in().map(str::to_owned)).filter(is_free).collect()
}

/// The `///` comment of a command. Its first paragraph is the line that help shows.
fn comment(search_path: &[PathBuf], name: &str) -> String {
    let text = doc::module_text(search_path, &format!("{FOLDER}/{name}")).unwrap_or_default();
    doc::find(&mut Store::default(), &text, "command").map(|definition| definition.comment).unwrap_or_default()
}

pub fn bare(name: &str) -> Command {
    Command::new(lasting(name))
}

/// A command with its name and its line of help, for which no file is run.
pub fn outline(search_path: &[PathBuf], name: &str) -> Command {
    let comment = comment(search_path, name);
    let opening = comment.lines().take_while(|line| !line.is_empty()).collect::<Vec<&str>>().join(" ");
    bare(name).about(opening.strip_suffix('.').unwrap_or(&opening).to_owned())
}

pub fn outlines(search_path: &[PathBuf], root: &Command) -> Vec<Command> {
    names(search_path, root).iter().map(|name| outline(search_path, name)).collect()
}

/// The command whose comment mentions the extension of this file, as in "reads `.smv` files".
pub fn reader_of(search_path: &[PathBuf], path: &Path) -> Option<String> {
    let mention = format!("`.{}`", path.extension().filter(|extension| *extension != "apl")?.to_str()?);
    names(search_path, &super::command()).into_iter().find(|name| comment(search_path, name).contains(&mention))
}

/// Every command with all its options. One whose file is faulty has only its name.
pub fn described(search_path: &[PathBuf], root: &Command) -> Vec<Command> {
    let describe = |name: &String| {
        let mut engine = Engine::new();
        search_path.iter().for_each(|directory| engine.add_library(directory));
        engine.set_limits(Limits { steps: Some(STEPS_FOR_COMPLETIONS), ..Limits::default() });
        engine.set_output(std::io::sink());
        engine.machine.host.errors = Box::new(std::io::sink());
        let outline = outline(search_path, name);
        match engine.run(|machine| read(machine, name)) {
            Ok(declaration) => declaration.describe(outline),
            Err(_) => outline,
        }
    };
    names(search_path, root).iter().map(describe).collect()
}

/// Runs the file of a command. The limits are extended, so that a small one strikes in the work and not before it.
pub fn declare(engine: &mut Engine, name: &str) -> Result<Declaration, Error> {
    engine.run(|machine| {
        machine.extend_budget();
        read(machine, name).map_err(|fault| match *fault.0 {
            Cause::Exit(0) => Fault::exit(3),
            _ => run::noted(machine, fault),
        })
    })
}

fn read(machine: &mut Machine, name: &str) -> Outcome<Declaration> {
    let file = format!("{FOLDER}/{name}.apl");
    let value = export(machine, &file, "command")?.ok_or("it does not export `command`".to_owned());
    value.and_then(|value| Declaration::read(machine, value)).map_err(|why| {
        let message = format!("{file} declares no usable command: {why}");
        refuse(machine, Complaint::about(Path::new(&file), message))
    })
}

/// What a library file exports by this name. The file is run, unless it has run already.
fn export(machine: &mut Machine, file: &str, name: &str) -> Outcome<Option<Term>> {
    let loaded = load_now(machine, Root::File(Origin::Library(file.into())))?;
    machine.call_each(&loaded.statements)?;
    let global = machine.program.modules[loaded.module].exports.get(&machine.store.intern(name));
    Ok(global.and_then(|&global| machine.global(global)))
}

/// Calls a function that a library file exports.
pub fn call_export(machine: &mut Machine, file: &str, name: &str, arguments: &[Term]) -> Outcome {
    let height = machine.roots.len();
    machine.roots.extend(arguments);
    let function = export(machine, file, name);
    let arguments = machine.roots.split_off(height);
    machine.call(function?.ok_or_else(|| Fault::mistake(format!("{file} does not export `{name}`")))?, &arguments)
}

/// clap keeps its names for as long as the process lives.
fn lasting(text: &str) -> &'static str {
    text.to_owned().leak()
}
