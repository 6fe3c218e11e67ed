//! `aplan fmt`.

use super::library::call_export;
use super::scripts;
use crate::fault::{Cause, Outcome};
use crate::files::{self, shown};
use crate::format::{Language, format};
use crate::machine::Machine;
use crate::syntax::{Diagnostic, SourceId, Span};
use crate::{Engine, Error};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use std::path::{Path, PathBuf};

pub fn command() -> Command {
    let paths = Arg::new("paths").value_name("PATH").num_args(1..).required(true).value_parser(value_parser!(PathBuf));
    let check = Arg::new("check").long("check").action(ArgAction::SetTrue);
    Command::new("fmt").about("Puts programs and protocols in the one style").args([
        paths.help("Files, and directories to search for .apl and .bp files"),
        check.help("Writes nothing, lists the files that would change, and exits with 1 if there are any"),
    ])
}

/// A faulty file is left alone, and the others are still formatted.
pub fn run(engine: &mut Engine, matches: &ArgMatches) -> Result<u8, Error> {
    let mut exit_code = 0;
    for path in scripts::files(matches, &["apl", "bp"])? {
        engine.machine.signal.check().map_err(|fault| engine.failure(fault))?;
        let outcome = changed(engine, &path).and_then(|text| match text {
            None => Ok(0),
            Some(_) if matches.get_flag("check") => engine
                .write(&format!("{}\n", shown(&path)))
                .or_else(|error| if error.exit_code == 0 { Ok(()) } else { Err(error) })
                .map(|()| 1),
            Some(text) => files::replace(&path, text.as_bytes()).map(|()| 0).map_err(|error| {
                Error::rejected(format!("cannot write `{}`: {}", shown(&path), files::reason(&error)))
            }),
        });
        exit_code = exit_code.max(outcome.unwrap_or_else(|error| {
            engine.machine.host.complain(error.message.as_bytes());
            error.exit_code
        }));
    }
    Ok(exit_code)
}

/// The formatted text of a file, if it differs.
fn changed(engine: &mut Engine, path: &Path) -> Result<Option<String>, Error> {
    let bytes = files::read(path).map_err(|error| Error::unreadable(path, &error))?;
    let language = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("apl") => Language::Apl,
        Some("bp") => Language::Bp,
        _ => return Err(Error::rejected(format!("`{}` is neither an .apl nor a .bp file", shown(path)))),
    };
    let text = String::from_utf8_lossy(&bytes);
    let source = engine.machine.program.sources.add(shown(path), &*text, false);
    let mistake = match str::from_utf8(&bytes) {
        Err(error) => {
            let error = Diagnostic::error(
                Span::new(source, error.valid_up_to()..error.valid_up_to()),
                "this is not UTF-8 text",
            );
            Some(error.hint("save the file as UTF-8"))
        }
        Ok(text) if language == Language::Bp => engine.run(|machine| protocol_mistake(machine, text, source))?,
        Ok(_) => None,
    };
    match mistake.map_or_else(|| format(&mut engine.machine.store, &text, source, language), |error| Err(vec![error])) {
        Ok(formatted) => Ok((formatted != text).then_some(formatted)),
        Err(errors) => {
            let messages: String = errors.iter().map(|error| engine.rejection(error).message).collect();
            Err(Error { message: format!("{messages}  `{}` is left as it is\n", shown(path)), exit_code: 2 })
        }
    }
}

/// The first syntax error that the library's reader finds in a `.bp` text.
fn protocol_mistake(machine: &mut Machine, text: &str, source: SourceId) -> Outcome<Option<Diagnostic>> {
    let text = machine.store.string(text);
    let Err(fault) = call_export(machine, "protocols/reader.apl", "specification", &[text]) else { return Ok(None) };
    if let Cause::Raised(error) = *fault.0
        && let &[place, message] = machine.store.children(error)
        && let Some((start, end)) = machine.store.as_pair(place)
    {
        let span = Span::new(source, machine.natural(start)?..machine.natural(end)?);
        return Ok(Some(Diagnostic::error(span, machine.text(message)?)));
    }
    Err(fault)
}
