//! What is remembered while a command of the library runs, so that it can end properly wherever it is stopped.

use crate::files::{self, Guard};
use crate::syntax::text::line_breaks;
use crate::syntax::{Diagnostic, Sources};
use std::path::Path;

#[derive(Default)]
pub struct CommandState {
    /// A script has none.
    pub guard: Option<Guard>,
    /// The last error that was shown.
    pub complaint: Option<Complaint>,
    /// What to say if the last `io_error` of a file is not caught.
    pub file_error: Option<Complaint>,
    /// Whether a property is known to fail.
    pub has_failed: bool,
    /// Whether the work is over, and the limits have been extended for reporting it.
    pub is_reporting: bool,
    /// Whether `system::load` has brought in a file, which may end the run before anything is shown.
    pub has_guest: bool,
}

/// An error as `--json` gives it.
pub struct Complaint {
    pub message: String,
    pub file: Option<String>,
    pub line: Option<usize>,
}

impl Complaint {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), file: None, line: None }
    }

    pub fn about(path: &Path, message: String) -> Self {
        Self { file: Some(files::shown(path)), ..Self::new(message) }
    }

    /// `verb` says what could not be done with the file.
    pub fn cannot(verb: &str, path: &Path, error: &std::io::Error) -> Self {
        Self::about(path, format!("cannot {verb} {}: {}", files::shown(path), files::reason(error)))
    }

    pub fn of(diagnostic: &Diagnostic, sources: &Sources) -> Self {
        let place = diagnostic.labels.first().and_then(|(span, _)| Some((sources.get(span.source)?, span.start)));
        let breaks = |text: &str, offset| line_breaks(text.as_bytes()).take_while(|&start| start <= offset).count();
        Self {
            message: diagnostic.message.clone(),
            file: place.map(|(source, _)| source.name.clone()),
            line: place.map(|(source, offset)| 1 + breaks(&source.text, offset as usize)),
        }
    }
}
