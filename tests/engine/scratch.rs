//! A directory of files, and the binary run in it.

use crate::support::{BINARY, Run, command, run};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let scratch = Self(TempDir::new().unwrap());
        for (name, text) in files {
            scratch.write(name, text);
        }
        scratch
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut aplan = command(BINARY, self.path());
        aplan.args(arguments).env("HOME", self.path());
        aplan
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        run(&mut self.command(arguments))
    }

    pub fn run_with_input(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
        run(self.command(arguments).stdin(File::open(self.write("input", input)).unwrap()))
    }
}

impl Run {
    #[track_caller]
    pub fn succeeds_with(&self, output: &str) {
        assert_eq!((self.code, self.output.as_str(), self.errors.as_str()), (Some(0), output, ""));
    }

    /// It ends with this code, and with a short message that holds each of these texts.
    #[track_caller]
    pub fn fails(&self, code: i32, mentions: &[&str]) {
        assert_eq!(self.code, Some(code), "{}", self.errors);
        assert!(mentions.iter().all(|text| self.errors.contains(text)), "no {mentions:?} in:\n{}", self.errors);
        assert!(self.errors.len() < 4000, "the message has {} bytes", self.errors.len());
    }
}
