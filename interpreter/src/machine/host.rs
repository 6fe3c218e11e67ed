//! What a running program can reach outside the engine.

use super::console::Console;
use crate::command::CommandState;
use crate::fault::{Fault, Outcome};
use std::io::{self, Write};

pub struct Host {
    /// Where `print` writes. It may be buffered: flush it before writing elsewhere or waiting for input.
    pub output: Box<dyn Write + Send>,
    /// Where warnings and reports go.
    pub errors: Box<dyn Write + Send>,
    /// Whether messages are coloured.
    pub colour: bool,
    /// The arguments after the script's name.
    pub arguments: Vec<Vec<u8>>,
    pub console: Console,
    /// Whether a write to `output` has failed, for another reason than that its reader went away.
    pub output_is_lost: bool,
    /// Whether a write has failed because its reader went away.
    pub reader_is_gone: bool,
    pub command: CommandState,
}

impl Default for Host {
    fn default() -> Self {
        Self {
            output: Box::new(io::stdout()),
            errors: Box::new(io::stderr()),
            colour: false,
            arguments: Vec::new(),
            console: Console::default(),
            output_is_lost: false,
            reader_is_gone: false,
            command: CommandState::default(),
        }
    }
}

impl Host {
    pub fn write(&mut self, bytes: &[u8]) -> Outcome<()> {
        self.console.clear_progress();
        self.output.write_all(bytes).map_err(|error| self.lose_output(error))
    }

    pub fn flush(&mut self) -> Outcome<()> {
        self.output.flush().map_err(|error| self.lose_output(error))
    }

    /// Like `complain`, for text of which there may be no end: a failure to write it stops the run.
    pub fn log(&mut self, bytes: &[u8]) -> Outcome<()> {
        self.console.clear_progress();
        self.flush()?;
        self.errors.write_all(bytes).map_err(|error| self.output_fault(error))
    }

    /// Writes to `errors`, after all earlier output. There is nowhere to report a failure to.
    pub fn complain(&mut self, bytes: &[u8]) {
        self.console.clear_progress();
        let _ = self.output.flush();
        let _ = self.errors.write_all(bytes);
    }

    fn lose_output(&mut self, error: io::Error) -> Fault {
        self.output_is_lost |= error.kind() != io::ErrorKind::BrokenPipe;
        self.output_fault(error)
    }

    /// A reader that has gone away ends the run quietly.
    fn output_fault(&mut self, error: io::Error) -> Fault {
        if error.kind() != io::ErrorKind::BrokenPipe {
            return Fault::mistake(format!("cannot write the output: {error}"));
        }
        self.reader_is_gone = true;
        Fault::exit(0)
    }
}
