//! The commands that hand out files: `aplan stdlib` and `aplan completions`.

use super::library;
use crate::compile::library::BUILT_IN;
use crate::{Engine, Error};
use clap::{Arg, ArgMatches, Command, value_parser};
use clap_complete::Shell;
use std::io;
use std::path::{Path, PathBuf};

pub fn commands() -> [Command; 2] {
    let directory = Arg::new("directory").value_name("DIR").required(true).value_parser(value_parser!(PathBuf));
    let shell = Arg::new("shell").value_name("SHELL").required(true).value_parser(value_parser!(Shell));
    [
        Command::new("stdlib").about("Writes the built-in library to DIR, to edit and use with -I DIR").arg(directory),
        Command::new("completions").about("Prints a script that completes aplan's arguments in a shell").arg(shell),
    ]
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    crate::files::replace(path, text.as_bytes())
}

/// Nothing is written if that would replace somebody's changes.
pub fn write_library(engine: &mut Engine, matches: &ArgMatches) -> Result<u8, Error> {
    let directory = matches.get_one::<PathBuf>("directory").cloned().unwrap_or_default();
    let files = BUILT_IN.iter().map(|(name, text)| (directory.join(name), *text));
    let (present, absent): (Vec<_>, Vec<_>) = files.partition(|(path, _)| path.exists());
    let differs =
        |(path, text): &&(PathBuf, &str)| !crate::files::read(path).is_ok_and(|bytes| bytes == text.as_bytes());
    if let Some((path, _)) = present.iter().find(differs) {
        return Err(Error::rejected(format!("`{}` exists and differs, so nothing was written", path.display())));
    }
    for (path, text) in &absent {
        create(path, text).map_err(|error| Error::rejected(format!("cannot write `{}`: {error}", path.display())))?;
    }
    engine.write(&format!("Wrote {} files. Use them with -I {}\n", absent.len(), directory.display())).map(|()| 0)
}

pub fn print_completions(engine: &mut Engine, root: &Command, matches: &ArgMatches) -> Result<u8, Error> {
    let mut script = Vec::new();
    let shell = *matches.get_one::<Shell>("shell").expect("the argument is required");
    // The generator would offer the hidden options too.
    let offered = root.get_arguments().filter(|argument| !argument.is_hide_set()).cloned();
    let mut public = Command::new("aplan").version(env!("CARGO_PKG_VERSION")).args(offered);
    public = public.subcommands(root.get_subcommands().cloned());
    public = public.subcommands(library::described(&engine.machine.program.search_path, root));
    clap_complete::generate(shell, &mut public, "aplan", &mut script);
    engine.write(&String::from_utf8_lossy(&script)).map(|()| 0)
}
