//! The commands that take programs: `run`, `-e`, `check` and `test`.

use super::{library, options};
use crate::compile::load::Root;
use crate::compile::program::Origin;
use crate::files::shown;
use crate::syntax::print::Style;
use crate::term::Term;
use crate::{Engine, Error};
use clap::{Arg, ArgMatches, Command, value_parser};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub fn script_argument() -> Arg {
    Arg::new("script")
        .value_name("FILE.apl ARGS")
        .num_args(1..)
        .trailing_var_arg(true)
        .value_parser(value_parser!(OsString))
        .help("A script, and its arguments")
}

pub fn commands() -> [Command; 3] {
    let paths = Arg::new("paths").value_name("PATH").num_args(1..).required(true).value_parser(value_parser!(PathBuf));
    let paths = paths.help("Files, and directories to search for .apl files");
    [
        Command::new("run").about("Runs a script").arg(script_argument().required(true)),
        Command::new("check").about("Reports the mistakes in programs, and runs nothing").arg(paths.clone()),
        Command::new("test").about("Runs the tests in programs").arg(paths),
    ]
}

fn words(matches: &ArgMatches) -> impl Iterator<Item = OsString> {
    matches.get_many::<OsString>("script").into_iter().flatten().cloned()
}

/// A program that caught a limit and then ended normally has still not finished its work.
fn exit_code(engine: &Engine) -> u8 {
    if engine.machine.budget.stopped.is_some() { 3 } else { 0 }
}

/// Points to the right command, if the file that was rejected as a program is named like another kind.
fn redirected(engine: &Engine, mut error: Error, path: &Path) -> Error {
    let command = match path.extension() {
        _ if error.exit_code != 2 || error.message.is_empty() || !path.is_file() => None,
        Some(extension) if extension == "rec" => Some("rec".to_owned()),
        _ => library::reader_of(&engine.machine.program.search_path, path),
    };
    if let Some(command) = command {
        error.message += &format!("  Help: this was read as a program; `aplan {command}` reads files of its kind\n");
    }
    error
}

pub fn run(engine: &mut Engine, matches: &ArgMatches) -> Result<u8, Error> {
    engine.machine.host.arguments = words(matches).skip(1).map(OsString::into_encoded_bytes).collect();
    let path = PathBuf::from(words(matches).next().unwrap_or_default());
    engine.run_file(&path).map_err(|error| redirected(engine, error, &path))?;
    Ok(exit_code(engine))
}

pub fn evaluate(engine: &mut Engine, code: &str, matches: &ArgMatches) -> Result<u8, Error> {
    engine.machine.host.arguments = words(matches).map(OsString::into_encoded_bytes).collect();
    engine.machine.program.modules[engine.session].interactive = false;
    let loaded = engine.load(Root::Text { module: engine.session, name: "-e", text: code, near: None }, false)?;
    engine.run(|machine| match machine.call_each(&loaded.statements)? {
        Term::UNIT => Ok(()),
        value => {
            match machine.store.as_string(value) {
                Some(bytes) => machine.host.write(bytes)?,
                None => machine.print(value, Style::Source)?,
            }
            machine.host.write(b"\n")
        }
    })?;
    Ok(exit_code(engine))
}

fn gather(path: &Path, extensions: &[&str], files: &mut Vec<PathBuf>) -> std::io::Result<()> {
    let mut entries = path.read_dir()?.collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_key(|entry| entry.path());
    for entry in entries {
        match entry.path() {
            path if entry.file_type()?.is_dir() => gather(&path, extensions, files)?,
            path if path.extension().is_some_and(|own| extensions.iter().any(|&wanted| own == wanted)) => {
                files.push(path)
            }
            _ => {}
        }
    }
    Ok(())
}

/// The files among the paths, and those in the directories that have one of the extensions.
pub fn files(matches: &ArgMatches, extensions: &[&str]) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for path in matches.get_many::<PathBuf>("paths").into_iter().flatten() {
        let unreadable = |error| Error::unreadable(path, &error);
        if path.is_dir() { gather(path, extensions, &mut files).map_err(unreadable)? } else { files.push(path.clone()) }
    }
    Ok(files)
}

pub fn check(matches: &ArgMatches) -> Result<u8, Error> {
    let mut exit_code = 0;
    for path in files(matches, &["apl"])? {
        let mut engine = options::engine(matches);
        engine.machine.program.lints = true;
        if let Err(error) = engine.load(Root::File(Origin::File(path.clone())), true) {
            let error = redirected(&engine, error, &path);
            engine.machine.host.complain(error.message.as_bytes());
            exit_code = error.exit_code;
        }
    }
    Ok(exit_code)
}

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
    /// Rejection outranks failure, which outranks a limit.
    exit_code: u8,
}

impl Tally {
    fn fail(&mut self, engine: &mut Engine, what: &str, error: &Error) {
        engine.machine.host.complain(format!("FAILED {what}\n{error}").as_bytes());
        self.failed += 1;
        let exit_codes = [self.exit_code, error.exit_code];
        self.exit_code = [2, 1, 3].into_iter().find(|code| exit_codes.contains(code)).unwrap_or(1);
    }
}

pub fn test(matches: &ArgMatches) -> Result<u8, Error> {
    let mut tally = Tally::default();
    for path in files(matches, &["apl"])? {
        let mut engine = options::engine(matches);
        engine.machine.program.check_sorts = true;
        let outcome = test_file(&mut engine, &path, &mut tally);
        if let Some(error) = outcome.err().filter(|error| !is_closed_pipe(&engine, error)) {
            tally.fail(&mut engine, &shown(&path), &error);
        }
        engine.machine.report_observations();
        if engine.machine.host.reader_is_gone {
            // Some tests have not run, so this is no success.
            return Ok(if tally.failed > 0 { tally.exit_code } else { 3 });
        }
        if engine.machine.signal.check().is_err_and(|fault| fault.is_interrupt()) {
            break;
        }
    }
    let mut engine = options::engine(matches);
    match engine.write(&format!("{} passed, {} failed\n", tally.passed, tally.failed)) {
        Err(error) if !is_closed_pipe(&engine, &error) => Err(error),
        _ => Ok(tally.exit_code),
    }
}

fn is_closed_pipe(engine: &Engine, error: &Error) -> bool {
    engine.machine.host.reader_is_gone && error.exit_code == 0
}

/// A file runs, before its tests, only if it has any.
fn test_file(engine: &mut Engine, path: &Path, tally: &mut Tally) -> Result<(), Error> {
    let loaded = engine.load(Root::File(Origin::File(path.into())), true)?;
    if loaded.tests.is_empty() {
        return Ok(());
    }
    engine.machine.roots.extend(loaded.tests.iter().map(|(_, body)| *body));
    engine.run(|machine| machine.call_each(&loaded.statements))?;
    for (index, (name, _)) in loaded.tests.iter().enumerate() {
        match engine.run(|machine| machine.call(machine.roots[index], &[])) {
            Ok(_) => tally.passed += 1,
            Err(error) if engine.machine.signal.check().is_err_and(|fault| fault.is_interrupt()) => return Err(error),
            Err(error) if is_closed_pipe(engine, &error) => return Err(error),
            Err(error) => tally.fail(engine, &format!("{}: {name}", shown(path)), &error),
        }
    }
    Ok(())
}
