//! Reading a file of bounded size, and replacing one whole or not at all.

mod guard;

pub use guard::{Guard, rehearse};

use crate::visible::visible;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::{RwLock, RwLockWriteGuard};

const MOST_BYTES: u64 = 256 << 20;

/// Each thread that has a draft on disk holds this for reading.
static DRAFTS: RwLock<()> = RwLock::new(());

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut content) = (File::open(path)?, Vec::new());
    // A device or a pipe tells no size, and may never end.
    if file.metadata()?.len() > MOST_BYTES || file.take(MOST_BYTES + 1).read_to_end(&mut content)? as u64 > MOST_BYTES {
        return Err(io::Error::other(format!("it is larger than {} megabytes", MOST_BYTES >> 20)));
    }
    Ok(content)
}

/// Writes a new file beside the old one and renames it, so that a reader sees all of one or all of the other.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    // Opening proves the right to write, which renaming would not ask for.
    let (target, permissions) = match File::options().append(true).open(path) {
        Ok(mut file) if !file.metadata()?.is_file() || is_stream(path) => {
            return file.write_all(content);
        }
        Ok(file) => (fs::canonicalize(path)?, Some(file.metadata()?.permissions())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => (std::path::absolute(path)?, None),
        Err(error) => return Err(error),
    };
    let _in_progress = DRAFTS.read();
    let create = |path: &Path| File::create_new(path);
    let mut draft = tempfile::Builder::new().make_in(target.parent().unwrap_or(&target), create)?;
    permissions.map_or(Ok(()), |permissions| draft.as_file().set_permissions(permissions))?;
    draft.as_file_mut().write_all(content)?;
    draft.as_file().sync_all()?;
    Ok(draft.persist(target).map(drop)?)
}

/// `/dev/stdout` may stand for a regular file, which must not be replaced under the stream.
fn is_stream(path: &Path) -> bool {
    path.parent().is_some_and(|directory| directory == Path::new("/dev") || directory == Path::new("/dev/fd"))
}

/// A name for a message, with an escape for each byte that is not UTF-8.
pub fn shown(path: &Path) -> String {
    visible(path.as_os_str().as_encoded_bytes())
}

/// An error in words that can follow a colon.
pub fn reason(error: &io::Error) -> String {
    let text = error.to_string();
    text.split_once(" (os error").map_or_else(|| text.clone(), |(words, _)| words.to_lowercase())
}

/// Waits until no draft is on disk, and keeps it so while the result lives.
pub fn pause_writing() -> Option<RwLockWriteGuard<'static, ()>> {
    DRAFTS.write().ok()
}
