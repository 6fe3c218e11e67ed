//! The interface for embedding, which the command line uses too.

use crate::compile::load::{Loaded, Root, load};
use crate::compile::program::{Module, ModuleId, Origin};
use crate::fault::{Cause, Fault, Outcome};
use crate::machine::{Limits, Machine, Policy};
use crate::primitives::MODULES;
use crate::syntax::Diagnostic;
use crate::syntax::print::{self, Style};
use crate::term::Term;
use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};

/// An interpreter with its own terms and definitions. It shares nothing with another, and can move between threads.
pub struct Engine {
    pub(crate) machine: Box<Machine>,
    /// Holds what `eval` defines.
    pub(crate) session: ModuleId,
}

/// A term, for as long as its engine does nothing else. It displays as the language writes it.
pub struct Value<'a> {
    engine: &'a mut Engine,
    term: Term,
}

/// Why a run did not finish. It displays as the command line would show it.
#[derive(Debug)]
pub struct Error {
    pub(crate) message: String,
    pub(crate) exit_code: u8,
}

impl Default for Engine {
    fn default() -> Self {
        let mut machine = Box::new(Machine::new(MODULES));
        machine.program.modules.push(Module { interactive: true, ..Module::default() });
        Self { machine, session: 0 }
    }
}

impl Engine {
    /// An engine with the built-in library and the default limits, which prints to standard output.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the limits for each later call of `eval` or `run_file`.
    pub fn set_limits(&mut self, limits: Limits) {
        self.machine.budget.limits = limits;
    }

    /// Sets where `print` writes.
    pub fn set_output(&mut self, output: impl Write + Send + 'static) {
        self.machine.host.output = Box::new(output);
    }

    /// Looks for library files in this directory before the built-in ones, and after the directories added earlier.
    pub fn add_library(&mut self, directory: impl Into<PathBuf>) {
        self.machine.program.search_path.push(directory.into());
    }

    /// Runs statements, as at the prompt, and gives the value of the last. Their definitions are kept.
    pub fn eval(&mut self, code: &str) -> Result<Value<'_>, Error> {
        let term = self.run_text("<input>", code, None)?;
        Ok(Value { engine: self, term })
    }

    /// Runs a script, unless this engine has run it already.
    pub fn run_file(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let loaded = self.load(Root::File(Origin::File(path.as_ref().into())), false)?;
        self.run(|machine| machine.call_each(&loaded.statements)).map(drop)
    }

    /// Makes the engine run bytecode only, as `--no-native` does.
    pub fn disable_native(&mut self) {
        self.machine.native.policy = Policy::Never;
    }

    /// Makes the engine translate all code to machine code before it first runs. For tests of the engine.
    #[doc(hidden)]
    pub fn native_at_once(&mut self) {
        self.machine.native.policy = Policy::AtOnce;
    }

    /// Makes the code compiled from now on collect garbage after every allocation. For tests of the engine.
    #[doc(hidden)]
    pub fn collect_always(&mut self) {
        self.machine.collect_always = true;
    }

    /// Adds text to the session. Its imports are relative to the file `near`, or else to the working directory.
    pub(crate) fn run_text(&mut self, name: &str, text: &str, near: Option<&Path>) -> Result<Term, Error> {
        let names = self.machine.program.modules[self.session].names.len();
        let loaded = self.load(Root::Text { module: self.session, name, text, near }, false)?;
        if self.machine.program.modules[self.session].names.len() > names {
            self.machine.forget_interactive_code();
        }
        self.run(|machine| machine.call_each(&loaded.statements))
    }

    /// Loads, and shows the warnings.
    pub(crate) fn load(&mut self, root: Root, with_tests: bool) -> Result<Loaded, Error> {
        let loaded = load(&mut *self.machine, root, with_tests);
        self.machine.show_warnings();
        loaded.map_err(|error| self.rejection(&error))
    }

    pub(crate) fn rejection(&self, error: &Diagnostic) -> Error {
        Error { message: error.render(&self.machine.program.sources, self.machine.host.colour), exit_code: 2 }
    }

    /// Does some work within the limits, and flushes the output.
    pub(crate) fn run<T>(&mut self, work: impl FnOnce(&mut Machine) -> Outcome<T>) -> Result<T, Error> {
        self.machine.start_budget();
        let outcome = work(&mut self.machine);
        self.machine.cancel_alarm();
        let flushed = self.machine.host.flush();
        match (outcome, flushed) {
            (Ok(value), Ok(())) => Ok(value),
            // Output that was lost outranks an exit that was asked for; a reader that went away does not.
            (Err(Fault(exit)), Err(lost)) if matches!((&*exit, &*lost.0), (Cause::Exit(_), Cause::Mistake(_))) => {
                Err(self.failure(lost))
            }
            (Err(fault), _) | (_, Err(fault)) => Err(self.failure(fault)),
        }
    }

    /// Writes to the output, and flushes it.
    pub(crate) fn write(&mut self, text: &str) -> Result<(), Error> {
        let host = &mut self.machine.host;
        host.write(text.as_bytes()).and_then(|()| host.flush()).map_err(|fault| self.failure(fault))
    }

    pub(crate) fn failure(&self, fault: Fault) -> Error {
        let exit_code = match *fault.0 {
            Cause::Exit(exit_code) => return Error { message: String::new(), exit_code },
            Cause::Rejected(message) => return Error { message, exit_code: 2 },
            Cause::Limit(_) => 3,
            _ => 1,
        };
        Error { exit_code, ..self.rejection(&self.machine.explain(&fault)) }
    }
}

impl Value<'_> {
    /// Bytes from which `term::from_bytes` rebuilds the term in any engine, unless it holds a function or a handle.
    pub fn to_bytes(&mut self) -> Option<Vec<u8>> {
        self.engine.machine.store.encode(self.term).ok()
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut write = |piece: &[u8]| formatter.write_str(&String::from_utf8_lossy(piece)).map_err(|_| Fault::exit(0));
        print::write(&self.engine.machine.store, self.term, Style::Source, &mut write).map_err(|_| fmt::Error)
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.engine.machine.brief(self.term))
    }
}

impl Error {
    /// A rejection that has no place in a text.
    pub(crate) fn rejected(message: impl fmt::Display) -> Self {
        Self { message: format!("Error: {message}\n"), exit_code: 2 }
    }

    pub(crate) fn unreadable(path: &Path, error: &std::io::Error) -> Self {
        Self::rejected(format!("cannot read `{}`: {error}", crate::files::shown(path)))
    }

    /// The exit code that the command line would give: 1 for an error while running, 2 for rejected code, 3 for a
    /// limit, or the code that the program passed to `io::exit`.
    pub fn exit_code(&self) -> u8 {
        self.exit_code
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
