//! What can be known of a file before it is written.

use super::io::{io_error, path};
use crate::fault::Outcome;
use crate::machine::{Machine, Primitive};
use crate::term::Term;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

pub const PRIMITIVES: &[Primitive] =
    &[Primitive::new("path::is_same", 2, is_same), Primitive::new("path::check_writable", 1, check_writable)];

/// The path without links and `..`. The file itself need not exist.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|error| match (std::path::absolute(path)?.parent(), path.file_name()) {
        (Some(directory), Some(name)) => Ok(fs::canonicalize(directory)?.join(name)),
        _ => Err(error),
    })
}

fn is_same(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let (first, second) = (resolved(&path(machine, arguments[0])?), resolved(&path(machine, arguments[1])?));
    Ok(Term::boolean(first.is_ok_and(|first| second.is_ok_and(|second| first == second))))
}

/// Raises the `io_error` that `io::write` would, as far as it can be foreseen, and changes nothing.
fn check_writable(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let tried = rehearse(&path(machine, arguments[0])?);
    tried.map(|()| Term::UNIT).map_err(|error| io_error(machine, arguments[0], &error))
}

fn rehearse(path: &Path) -> io::Result<()> {
    let names_a_directory = path.to_string_lossy().ends_with(std::path::is_separator);
    match fs::metadata(path) {
        // The reader of a pipe would take its opening and closing for the whole text.
        Ok(found) if !found.is_file() && !found.is_dir() => return Ok(()),
        Ok(_) => drop(File::options().append(true).open(path)?),
        Err(error) if error.kind() != io::ErrorKind::NotFound || names_a_directory => return Err(error),
        Err(_) => {}
    }
    let target = resolved(path)?;
    tempfile::tempfile_in(target.parent().unwrap_or(&target)).map(drop)
}
