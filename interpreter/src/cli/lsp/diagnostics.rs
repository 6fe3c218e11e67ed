//! The mistakes of a text: those of `aplan check` for a program, and those of the library's readers for the rest.

use super::lines::Lines;
use super::navigation::bytes;
use super::workspace::{Language, Workspace};
use crate::cli::library::call_export;
use crate::fault::Outcome;
use crate::machine::Machine;
use crate::syntax::{Diagnostic, Import, ImportSource, Item, Severity, SourceId, Sources, Span};
use crate::term::Term;
use crate::{Engine, Limits};
use serde_json::{Value, json};
use std::path::Path;
use std::time::Duration;

const PROTOCOLS: &str = "editor/protocols.apl";
/// The editor waits for every other answer while a model is read.
const READING_TIME: Duration = Duration::from_secs(3);

/// The engine that runs the readers. It has the built-in library only, since a replaced file is the user's code.
#[derive(Default)]
pub struct Readers(Option<Engine>);

pub fn of_document(workspace: &mut Workspace, readers: &mut Readers, path: &Path) -> Value {
    let file = match workspace.documents[path].language {
        Language::Program => return of_program(workspace, path),
        Language::Protocols => PROTOCOLS,
        Language::Smv => "editor/smv.apl",
    };
    let (mut sources, text) = (Sources::default(), &workspace.documents[path].text);
    let source = sources.add(path.display().to_string(), text, false);
    let finding = readers.read((file, "mistakes"), path, text, source);
    finding.iter().map(|finding| converted(workspace, &sources, finding, Span::new(source, 0..0))).collect()
}

fn of_program(workspace: &mut Workspace, path: &Path) -> Value {
    workspace.analyse(path);
    let (engine, analysis) = workspace.latest();
    let sources = &engine.machine.program.sources;
    // A mistake in another file is shown at the import of that file, or else at the start.
    let import_of = |finding: &Diagnostic| {
        let name = Path::new(&sources.get(finding.labels.first()?.0.source)?.name);
        let mut imports = analysis.file.items.iter().filter_map(|item| match item {
            Item::Import(Import { source: ImportSource::Path(written), span, .. }) => Some((written, *span)),
            _ => None,
        });
        imports.find(|(written, _)| name.ends_with(written)).map(|(_, span)| span)
    };
    let is_own = |finding: &Diagnostic| finding.labels.first().is_some_and(|(span, _)| span.source == analysis.source);
    let shown = analysis.findings.iter().filter(|finding| is_own(finding) || finding.severity == Severity::Error);
    let start = Span::new(analysis.source, 0..0);
    shown.map(|finding| converted(workspace, sources, finding, import_of(finding).unwrap_or(start))).collect()
}

/// `otherwise` is where to show a finding that has no place in the same text.
fn converted(workspace: &Workspace, sources: &Sources, finding: &Diagnostic, otherwise: Span) -> Value {
    let first = finding.labels.first().map(|(span, _)| *span);
    let own = first.filter(|span| span.source == otherwise.source);
    let elsewhere = first.filter(|_| own.is_none()).and_then(|span| sources.position(span));
    let heading = elsewhere.map_or(finding.message.clone(), |position| format!("{position}: {}", finding.message));
    let message: Vec<String> = std::iter::once(heading).chain(finding.hints.iter().cloned()).collect();
    let related = |(span, remark): &(Span, String)| {
        Some(json!({"location": workspace.location(sources, *span)?, "message": remark}))
    };
    json!({
        "range": Lines::new(sources.text(otherwise.source)).range(bytes(own.unwrap_or(otherwise))),
        "severity": match finding.severity { Severity::Error => 1, Severity::Warning => 2, Severity::Note => 3 },
        "source": "aplan",
        "message": message.join("\n"),
        "relatedInformation": finding.labels.iter().skip(own.iter().len()).filter_map(related).collect::<Value>(),
    })
}

impl Readers {
    pub fn accept_protocols(&mut self, path: &Path, text: &str) -> bool {
        self.read((PROTOCOLS, "syntax_errors"), path, text, Span::NOWHERE.source).is_none()
    }

    /// The first mistake of the text. An engine that was stopped is not used again, since a file may be half run.
    fn read(
        &mut self,
        (file, function): (&str, &str),
        path: &Path,
        text: &str,
        source: SourceId,
    ) -> Option<Diagnostic> {
        let mut engine = self.0.take().unwrap_or_else(|| {
            let mut engine = Engine::new();
            engine.set_output(std::io::sink());
            engine.machine.host.errors = Box::new(std::io::sink());
            engine.set_limits(Limits { time: Some(READING_TIME), ..Limits::default() });
            engine
        });
        let outcome = engine.run(|machine| {
            let arguments = [machine.store.string(path.as_os_str().as_encoded_bytes()), machine.store.string(text)];
            let found = call_export(machine, file, function, &arguments)?;
            machine.list(found)?.first().map(|&mistake| as_diagnostic(machine, mistake, source)).transpose()
        });
        self.0 = outcome.is_ok().then_some(engine);
        outcome.unwrap_or_else(|error| {
            let why = error.message.lines().next().unwrap_or_default().trim_start_matches("Error: ").to_owned();
            Some(Diagnostic::new(Severity::Note, format!("this text was not read to its end: {why}")))
        })
    }
}

/// From `(message, labels, hints)`, as `parse::report` takes them.
fn as_diagnostic(machine: &Machine, mistake: Term, source: SourceId) -> Outcome<Diagnostic> {
    let pair = |term| machine.store.as_pair(term).ok_or_else(|| machine.expected("a pair", term));
    let &[message, labels, hints] = machine.store.children(mistake) else {
        return Err(machine.expected("a mistake", mistake));
    };
    let mut diagnostic = Diagnostic::new(Severity::Error, machine.text(message)?);
    for label in machine.list(labels)? {
        let (place, remark) = pair(label)?;
        let (start, end) = pair(place)?;
        diagnostic =
            diagnostic.label(Span::new(source, machine.natural(start)?..machine.natural(end)?), machine.text(remark)?);
    }
    machine.list(hints)?.into_iter().try_fold(diagnostic, |diagnostic, hint| Ok(diagnostic.hint(machine.text(hint)?)))
}
