//! What an entry does: it is code, or one of the commands that start with a colon.

use super::input::as_command;
use super::stepper;
use crate::cli::doc::{self, Definition};
use crate::compile::program::Origin;
use crate::machine::Machine;
use crate::syntax::layout::lay_out;
use crate::syntax::print::{self, Style};
use crate::syntax::{Diagnostic, Severity, read_text};
use crate::term::{Store, Term, View};
use crate::{Engine, Error};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::Instant;

/// The name, the argument and the purpose of each command.
pub const COMMANDS: [(&str, &str, &str); 7] = [
    ("help", "NAME", "shows the documentation of a name, such as list::map, or of a module"),
    ("load", "FILE", "runs a file as if it were typed here"),
    ("reload", "", "runs the loaded files again, and the files that they import"),
    ("time", "CODE", "runs CODE, and shows how long it took"),
    ("why", "TERM, R", "says why each rule of R does not apply to TERM; R may be a theory or space of `search`"),
    ("step", "CODE", "runs CODE one rule at a time; `:step TERM, R` steps through normalize(TERM, R)"),
    ("quit", "", "leaves, as Ctrl-D does"),
];

/// The most of a value that is shown on a terminal, and elsewhere.
const MOST_LINES_SHOWN: usize = 40;
const MOST_BYTES_SHOWN: usize = 1000;
/// The width of a step that goes to no terminal.
const USUAL_WIDTH: usize = 100;

pub struct Session<'a> {
    pub engine: &'a mut Engine,
    /// In the order of their first `:load`.
    files: Vec<PathBuf>,
    /// The latest definition of each name, and the file that it came from.
    definitions: FxHashMap<String, (Definition, Option<PathBuf>)>,
    entries: usize,
    /// The columns of the terminal, if the output goes to one.
    pub width: Option<usize>,
}

impl<'a> Session<'a> {
    pub fn new(engine: &'a mut Engine) -> Result<Self, Error> {
        // Loads the prelude, for completion and `:help`.
        engine.run_text("", "", None)?;
        Ok(Self { engine, files: Vec::new(), definitions: FxHashMap::default(), entries: 0, width: None })
    }

    pub fn enter(&mut self, entry: &str) -> Result<(), Error> {
        let outcome = self.obey(entry);
        self.engine.machine.report_profile_of_entry();
        outcome
    }

    fn obey(&mut self, entry: &str) -> Result<(), Error> {
        match as_command(entry) {
            None => self.evaluate(entry),
            Some(("help" | "h" | "?", "")) => self.engine.write(&summary_of_commands()),
            Some(("help" | "h" | "?", topic)) => self.help(topic).and_then(|text| self.engine.write(&text)),
            Some(("load" | "l", "")) => Err(Error::rejected("`:load` needs the name of a file")),
            Some(("load" | "l", path)) => self.load(Path::new(path.trim_matches('"'))),
            Some(("reload" | "r", "")) => self.reload(),
            Some(("why", arguments)) => self.why(arguments),
            Some(("step", "")) => Err(Error::rejected("`:step` needs code, or a term and a rule system")),
            Some(("step", argument)) => self.step(argument),
            Some(("time", code)) => self.time(code),
            Some(("quit" | "q", "")) => Err(Error { message: String::new(), exit_code: 0 }),
            Some((name @ ("reload" | "r" | "quit" | "q"), _)) => {
                Err(Error::rejected(format!("`:{name}` takes no argument")))
            }
            Some((name, _)) => {
                let error = Diagnostic::new(Severity::Error, format!("there is no command `:{name}`"));
                let error = error.suggest(name, COMMANDS.map(|(name, ..)| name)).hint(":help lists the commands");
                Err(self.engine.rejection(&error))
            }
        }
    }

    fn evaluate(&mut self, code: &str) -> Result<(), Error> {
        let value = self.add_entry(code)?;
        if value == Term::UNIT {
            return Ok(());
        }
        let store = &self.engine.machine.store;
        let (text, is_whole) = match self.width {
            Some(width) => lay_out(store, value, Style::Source, width, MOST_LINES_SHOWN),
            None => print::start(store, value, MOST_BYTES_SHOWN),
        };
        let remark = if is_whole { "" } else { "\n(cut short; print(..) writes a whole value)" };
        self.engine.write(&format!("{text}{remark}\n"))
    }

    fn step(&mut self, argument: &str) -> Result<(), Error> {
        let (observer, has_quit) = stepper::observer(&self.engine.machine, self.width.unwrap_or(USUAL_WIDTH));
        let usual = self.engine.machine.replace_observer(observer);
        let outcome = self.evaluate(&stepper::code(argument));
        self.engine.machine.replace_observer(usual);
        if has_quit.load(Ordering::Relaxed) { Ok(()) } else { outcome }
    }

    fn time(&mut self, code: &str) -> Result<(), Error> {
        let start = Instant::now();
        self.evaluate(code)?;
        self.engine.write(&format!("took {:.3} s\n", start.elapsed().as_secs_f64()))
    }

    fn why(&mut self, arguments: &str) -> Result<(), Error> {
        if !arguments.contains(',') {
            return Err(Error::rejected("`:why` needs a term and a rule system, as in `:why f(a), R`"));
        }
        let verdicts = self.add_entry(&format!("rules::explain({arguments}\n)"))?;
        let machine = &*self.engine.machine;
        let line = |pair: Term| match *machine.store.children(pair) {
            [label, verdict] => format!("rule {}: {}\n", machine.brief(label), describe(machine, verdict)),
            _ => format!("{}\n", machine.brief(pair)),
        };
        let lines: String = machine.store.as_list(verdicts).into_iter().flatten().map(line).collect();
        self.engine.write(&lines)
    }

    fn add_entry(&mut self, code: &str) -> Result<Term, Error> {
        self.entries += 1;
        self.add_text(&format!("<{}>", self.entries), code, None)
    }

    fn add_text(&mut self, name: &str, text: &str, file: Option<&Path>) -> Result<Term, Error> {
        let session = self.engine.session;
        let machine = &mut *self.engine.machine;
        let defined = doc::definitions(&mut machine.store, text);
        // A name that its file no longer defines must be a symbol again, as it is when the file runs alone.
        let is_dropped = |(name, (_, origin)): &(&String, &(Definition, Option<PathBuf>))| {
            origin.as_deref() == file && defined.iter().all(|definition| definition.name != **name)
        };
        let dropped: Vec<_> = (file.iter().flat_map(|_| &self.definitions).filter(is_dropped))
            .filter_map(|(name, _)| machine.program.modules[session].names.remove_entry(&machine.store.intern(name)))
            .collect();
        let outcome = self.engine.run_text(name, text, file);
        let module = &mut self.engine.machine.program.modules[session];
        // `strict;` holds for its own text only.
        module.strict = false;
        if outcome.as_ref().is_err_and(|error| error.exit_code == 2) {
            module.names.extend(dropped);
        } else {
            let entry = |definition: Definition| (definition.name.clone(), (definition, file.map(Path::to_owned)));
            self.definitions.extend(defined.into_iter().map(entry));
        }
        outcome
    }

    /// A faulty file is remembered too, so that `:reload` tries it again.
    fn load(&mut self, path: &Path) -> Result<(), Error> {
        let text = read_text(path).map_err(|error| Error::unreadable(path, &error))?;
        if !self.files.iter().any(|known| known == path) {
            self.files.push(path.into());
        }
        self.add_text(&path.display().to_string(), &text, Some(path)).map(drop)
    }

    fn reload(&mut self) -> Result<(), Error> {
        if self.files.is_empty() {
            return Err(Error::rejected("no file has been loaded"));
        }
        self.engine.machine.program.loaded.retain(|origin, _| matches!(origin, Origin::Library(_)));
        self.files.clone().iter().try_for_each(|path| self.load(path))
    }

    fn help(&mut self, topic: &str) -> Result<String, Error> {
        let machine = &mut *self.engine.machine;
        let (store, program) = (&mut machine.store, &machine.program);
        let session = &program.modules[self.engine.session];
        let (names, name) = match topic.split_once("::") {
            Some((alias, name)) => {
                (session.aliases.get(&store.intern(alias)).map(|&module| &program.modules[module].exports), name)
            }
            None => (Some(&session.names), topic),
        };
        let Some(&global) = names.and_then(|names| names.get(&store.intern(name))) else {
            return doc::library_topic(self.engine, topic);
        };
        let global = &program.globals[global as usize];
        let found = match global.module == self.engine.session {
            true => self.definitions.get(name).map(|(definition, _)| definition.clone()),
            false => doc::find(store, program.sources.text(global.span.source), name),
        };
        Ok(found.map_or_else(|| format!("`{name}` has no documentation\n"), |definition| definition.help()))
    }
}

/// A verdict of `rules::explain`, in words.
fn describe(machine: &Machine, verdict: Term) -> String {
    let View::Application(head, parts) = machine.store.view(verdict) else { return machine.brief(verdict) };
    let texts: Vec<String> = parts.iter().map(|&part| machine.brief(part)).collect();
    match (machine.store.name(head), &texts[..]) {
        ("mismatch", [path, pattern, subterm]) => {
            let place = if parts[0] == Term::NIL { String::new() } else { format!(", at position {path}") };
            let remark = arities(&machine.store, parts[1], parts[2])
                .map(|(wanted, found)| format!(": the number of arguments is {found}, not {wanted}"));
            format!("{pattern} does not match {subterm}{place}{}", remark.unwrap_or_default())
        }
        ("inside", [subterm]) => format!("applies inside, to {subterm}"),
        ("frozen", [subterm]) => format!("would apply to {subterm}, but that is in a frozen argument"),
        ("unequal", [variable, first, second]) => format!("{variable} cannot be both {first} and {second}"),
        ("fails", [conjunct]) => format!("the condition {conjunct} does not hold"),
        ("fails", [conjunct, computed]) => format!("the condition {conjunct} does not hold: it comes to {computed}"),
        ("depends", [_, _]) => {
            format!("in one step, {}; under normalize, {}", describe(machine, parts[0]), describe(machine, parts[1]))
        }
        _ => machine.brief(verdict),
    }
}

/// How many arguments two terms give the same symbol, if that differs.
fn arities(store: &Store, first: Term, second: Term) -> Option<(usize, usize)> {
    let root = |term: Term| match store.view(term) {
        View::Application(head, parts) => Some((head, parts.len())),
        _ => term.as_symbol().map(|head| (head, 0)),
    };
    let (first, second) = (root(first)?, root(second)?);
    (first.0 == second.0 && first.1 != second.1).then_some((first.1, second.1))
}

fn summary_of_commands() -> String {
    let line = |(name, argument, purpose)| format!("  {:13} {purpose}\n", format!(":{name} {argument}"));
    let lines: String = COMMANDS.into_iter().map(line).collect();
    format!("Type an expression or a definition. Tab completes a name, and Ctrl-C stops a computation.\n{lines}")
}
