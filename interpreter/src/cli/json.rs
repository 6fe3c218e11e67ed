//! With `--json` the output is one JSON object, even if the command ends before it has printed its own.

use std::ffi::OsString;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

/// Whether JSON is asked for, and nothing has been printed. Any thread may have to end the process.
static IS_OWED: AtomicBool = AtomicBool::new(false);

/// Standard output, which notes that something has been printed.
pub struct Output;

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        IS_OWED.fetch_and(bytes.is_empty(), Ordering::Relaxed);
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// The words are searched and not parsed, since a usage error is owed as JSON too.
pub fn owe_if_asked(words: &[OsString]) {
    IS_OWED.store(words.iter().take_while(|word| *word != "--").any(|word| word == "--json"), Ordering::Relaxed);
}

/// Prints an error, if an object is still owed. It allocates nothing, since the error may be that memory has run out.
pub fn settle(message: &str, file: Option<&str>, line: Option<usize>) {
    let print = |output: &mut io::Stdout| -> io::Result<()> {
        output.write_all(br#"{"error": {"message": "#)?;
        serde_json::to_writer(&mut *output, message)?;
        output.write_all(br#", "file": "#)?;
        serde_json::to_writer(&mut *output, &file)?;
        output.write_all(br#", "line": "#)?;
        serde_json::to_writer(&mut *output, &line)?;
        output.write_all(b"}}\n")
    };
    if IS_OWED.swap(false, Ordering::Relaxed) {
        let _ = print(&mut io::stdout());
    }
}
