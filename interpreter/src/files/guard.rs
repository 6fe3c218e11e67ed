//! Keeps a command from writing over a file that it reads, or over another that it writes.

use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// What all the names of a file have in common.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    /// The numbers of its device and of its node.
    #[cfg(unix)]
    Node(u64, u64),
    /// Its path without links and `..`.
    Place(PathBuf),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It is an input, or an output that has been written.
    Kept,
    /// An option names it as an output. It may be written once, under that name.
    Awaited,
    /// The same, and it may be the input too.
    Replaceable,
    /// The program chose the name, and may read and write the file under that name as often as it likes.
    Own,
}

/// The files that one run has used so far, each with the name under which it first did.
pub struct Guard {
    files: FxHashMap<Identity, (PathBuf, Role)>,
    /// The words of the command line.
    given: Vec<PathBuf>,
}

impl Guard {
    pub fn new(given: Vec<PathBuf>) -> Self {
        let output = identity(Path::new("/dev/stdout")).map(|file| (file, ("the standard output".into(), Role::Kept)));
        Self { files: output.into_iter().collect(), given }
    }

    /// Notes an input.
    pub fn keep(&mut self, path: &Path) {
        let Some(file) = identity(path) else { return };
        let known = self.files.entry(file).or_insert((path.into(), Role::Kept));
        if known.1 != Role::Replaceable {
            *known = (path.into(), Role::Kept);
        }
    }

    /// Notes a file that the program reads.
    pub fn read(&mut self, path: &Path) {
        let Some(file) = identity(path) else { return };
        let is_own = self.files.get(&file).is_none_or(|known| known.1 == Role::Own) && !self.is_given(path);
        if is_own { _ = self.files.entry(file).or_insert((path.into(), Role::Own)) } else { self.keep(path) }
    }

    /// Notes an output that is still to be written. The error is the name of the file that it would overwrite.
    pub fn reserve(&mut self, path: &Path, may_replace: Option<&Path>) -> Result<(), PathBuf> {
        let Some(file) = target(path) else { return Ok(()) };
        let is_allowed = may_replace.and_then(identity).as_ref() == Some(&file);
        match self.files.entry(file) {
            Entry::Vacant(entry) => _ = entry.insert((path.into(), Role::Awaited)),
            Entry::Occupied(mut entry) if is_allowed => _ = entry.insert((path.into(), Role::Replaceable)),
            Entry::Occupied(entry) => return Err(entry.get().0.clone()),
        }
        Ok(())
    }

    /// Replaces a file, unless that would lose another of the run.
    pub fn write(&mut self, path: &Path, content: &[u8]) -> io::Result<()> {
        let before = target(path);
        let role = match before.as_ref().and_then(|file| self.files.get(file)) {
            Some((name, role)) if name != path || *role == Role::Kept => {
                let name = super::shown(name);
                return Err(io::Error::other(format!("it would overwrite {name}, which this run also uses")));
            }
            None | Some((_, Role::Own)) => Role::Own,
            Some(_) => Role::Kept,
        };
        super::replace(path, content)?;
        // The name now stands for a new node, and the number of the old one may be used again.
        before.and_then(|file| self.files.remove(&file));
        self.files.extend(target(path).map(|file| (file, (path.into(), role))));
        Ok(())
    }

    fn is_given(&self, path: &Path) -> bool {
        self.given.iter().any(|word| word == path)
    }
}

/// A device or a pipe has none, since writing to it loses nothing.
fn identity(path: &Path) -> Option<Identity> {
    match fs::metadata(path) {
        Ok(found) if !found.is_file() => None,
        #[cfg(unix)]
        Ok(found) => {
            use std::os::unix::fs::MetadataExt;
            Some(Identity::Node(found.dev(), found.ino()))
        }
        _ => resolved(path).ok().map(Identity::Place),
    }
}

/// The file that a write would replace.
fn target(path: &Path) -> Option<Identity> {
    identity(path).filter(|_| !super::is_stream(path))
}

/// The path without links and `..`. The file itself need not exist.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|error| match (std::path::absolute(path)?.parent(), path.file_name()) {
        (Some(directory), Some(name)) if error.kind() == io::ErrorKind::NotFound => match fs::read_link(path) {
            Ok(onward) => resolved(&directory.join(onward)),
            Err(_) => Ok(fs::canonicalize(directory)?.join(name)),
        },
        _ => Err(error),
    })
}

/// Gives the error that a write would, as far as it can be foreseen, and changes nothing.
pub fn rehearse(path: &Path) -> io::Result<()> {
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
