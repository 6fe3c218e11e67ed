//! The prompt. It reads from a terminal with a line editor, if it can, and otherwise line by line.

mod colour;
mod editor;
mod input;
mod last;
mod session;
mod sort;
mod stepper;
mod summary;
mod why;

use crate::primitives::io::next_line;
use crate::{Engine, Error};
use editor::Assistant;
use input::Input;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Behavior, ColorMode, CompletionType, Config, Editor};
use session::Session;
use std::io::{self, IsTerminal};

const HISTORY_FILE: &str = ".aplan_history";
const HISTORY_ENTRIES: usize = 2000;

pub fn run(engine: &mut Engine) -> Result<u8, Error> {
    let mut session = Session::new(engine)?;
    match io::stdin().is_terminal() {
        true if is_plain_terminal() => from_plain_terminal(&mut session),
        true => from_terminal(&mut session),
        false => from_pipe(&mut session),
    }
}

/// On these the line editor only waits for a line, and would not notice Ctrl-C.
fn is_plain_terminal() -> bool {
    let name = std::env::var("TERM").unwrap_or_default();
    ["dumb", "cons25", "emacs"].iter().any(|plain| name.eq_ignore_ascii_case(plain))
}

fn greet(session: &mut Session) {
    let greeting = format!("aplan {}. :help lists the commands, and Ctrl-D leaves.\n", env!("CARGO_PKG_VERSION"));
    session.engine.machine.host.complain(greeting.as_bytes());
}

/// Runs an entry that somebody has typed, and makes ready for the next.
fn answer(session: &mut Session, entry: &str) -> Result<(), Error> {
    let outcome = session.enter(entry);
    // While the signal stays raised, the next Ctrl-C would end the process.
    session.engine.machine.signal.clear();
    session.engine.machine.host.console.clear_progress();
    survive(session, outcome).map(drop)
}

/// Shows the error of an entry and gives its exit code. An exit that the program asked for is passed on.
fn survive(session: &mut Session, outcome: Result<(), Error>) -> Result<u8, Error> {
    match outcome {
        Ok(()) => Ok(0),
        Err(exit) if exit.message.is_empty() => Err(exit),
        Err(error) => {
            session.engine.machine.host.complain(error.message.as_bytes());
            Ok(error.exit_code)
        }
    }
}

/// The exit code is that of the first entry that failed, since nobody may be watching the messages.
fn from_pipe(session: &mut Session) -> Result<u8, Error> {
    let (mut input, mut exit_code) = (Input::default(), 0);
    loop {
        let machine = &mut *session.engine.machine;
        if machine.signal.check().is_err_and(|fault| fault.is_interrupt()) {
            return Ok(3);
        }
        machine.signal.clear();
        let line = next_line(machine).map_err(|fault| session.engine.failure(fault))?;
        if let Some(line) = &line {
            input.push_line(&String::from_utf8_lossy(line));
            if !input.is_complete(&mut session.engine.machine.store) {
                continue;
            }
        }
        let outcome = session.enter(std::mem::take(&mut input).text());
        let failure = survive(session, outcome)?;
        exit_code = if exit_code == 0 { failure } else { exit_code };
        if line.is_none() {
            return Ok(exit_code);
        }
    }
}

fn from_plain_terminal(session: &mut Session) -> Result<u8, Error> {
    greet(session);
    let mut input = Input::default();
    loop {
        let machine = &mut *session.engine.machine;
        machine.host.complain(input.sign().as_bytes());
        match next_line(machine) {
            Ok(None) => return Ok(0),
            Ok(Some(line)) => {
                input.push_line(&String::from_utf8_lossy(&line));
                if input.is_complete(&mut machine.store) {
                    answer(session, std::mem::take(&mut input).text())?;
                }
            }
            Err(fault) if fault.is_interrupt() => {
                machine.signal.clear();
                machine.host.complain(b"\n");
                input = Input::default();
            }
            Err(fault) => return Err(session.engine.failure(fault)),
        }
    }
}

fn from_terminal(session: &mut Session) -> Result<u8, Error> {
    let unreadable = |error: ReadlineError| Error::rejected(format!("cannot read from the terminal: {error}"));
    let config = Config::builder()
        .behavior(if io::stdout().is_terminal() { Behavior::Stdio } else { Behavior::PreferTerm })
        .color_mode(if session.engine.machine.host.colour { ColorMode::Enabled } else { ColorMode::Disabled })
        .completion_type(CompletionType::List)
        .max_history_size(HISTORY_ENTRIES);
    let mut editor: Editor<Assistant, FileHistory> =
        config.and_then(|config| Editor::with_config(config.build())).map_err(unreadable)?;
    // The prompt works without a home directory, or with one that cannot be written: only the history is lost.
    let history = std::env::home_dir().map(|home| home.join(HISTORY_FILE));
    let _ = history.as_ref().map(|path| editor.load_history(path));
    greet(session);
    let mut input = Input::default();
    loop {
        editor.set_helper(Some(Assistant::new(session.engine, input.text())));
        let is_given_up = match editor.readline(input.sign()) {
            Ok(line) => {
                input.push_line(&line);
                if !input.is_complete(&mut session.engine.machine.store) {
                    continue;
                }
                false
            }
            Err(ReadlineError::Eof) if input.text().is_empty() => return Ok(0),
            Err(ReadlineError::Interrupted | ReadlineError::Eof) => true,
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                session.engine.machine.host.complain(b"Error: the terminal sent text that is not UTF-8\n");
                continue;
            }
            Err(error) => return Err(unreadable(error)),
        };
        // An entry that is given up is remembered too: the up arrow then brings all its lines back to be edited.
        let entry = std::mem::take(&mut input);
        if editor.add_history_entry(entry.text().trim_end()).is_ok_and(|added| added) {
            let _ = history.as_ref().map(|path| editor.append_history(path));
        }
        session.width = editor.dimensions().filter(|_| io::stdout().is_terminal()).map(|(columns, _)| columns.into());
        if !is_given_up {
            answer(session, entry.text())?;
        }
    }
}
