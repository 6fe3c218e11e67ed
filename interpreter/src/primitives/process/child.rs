//! A child process whose pipes are served by threads, so that talking to it never blocks and cannot deadlock.

use crate::term::Object;
use bstr::ByteSlice;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{self, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::Duration;

/// Only the start of a child's complaints is kept: it is there to explain a failure.
const MOST_ERROR_BYTES: usize = 64 << 10;

pub struct Child {
    process: process::Child,
    guard: Option<process::Child>,
    input: Sender<Vec<u8>>,
    chunks: Receiver<Chunk>,
    output: Vec<u8>,
    /// How much of `output` has been returned as lines.
    consumed: usize,
    /// Where to go on looking for a line end.
    searched: usize,
    errors: Vec<u8>,
}

enum Chunk {
    Output(Vec<u8>),
    Errors(Vec<u8>),
}

pub enum Reply {
    Line(Vec<u8>),
    Pending,
    /// The output has ended. This holds what was written to standard error.
    Closed(Vec<u8>),
}

impl Child {
    pub fn start(program: &Path, arguments: &[PathBuf]) -> io::Result<Child> {
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut guard = guard(&mut command)?;
        let process = command.spawn().inspect_err(|_| release(&mut guard))?;
        let (input, texts) = mpsc::channel::<Vec<u8>>();
        // The bound holds back a child that writes faster than the program reads.
        let (sender, chunks) = mpsc::sync_channel(16);
        let (output, errors) = (Vec::new(), Vec::new());
        let mut child = Child { process, guard, input, chunks, output, consumed: 0, searched: 0, errors };
        let mut stdin = child.process.stdin.take().expect("it is piped");
        serve(move || drop(texts.iter().try_for_each(|text| stdin.write_all(&text))))?;
        forward(child.process.stdout.take().expect("it is piped"), Chunk::Output, sender.clone())?;
        forward(child.process.stderr.take().expect("it is piped"), Chunk::Errors, sender)?;
        Ok(child)
    }

    pub fn write(&self, text: Vec<u8>) {
        // A dead child shows when its output is read.
        let _ = self.input.send(text);
    }

    /// The next line, waiting for at most one chunk and at most `patience`.
    pub fn read_line(&mut self, patience: Duration) -> Reply {
        if let Some(line) = self.take_line() {
            return Reply::Line(line);
        }
        self.output.drain(..self.consumed);
        (self.consumed, self.searched) = (0, self.output.len());
        match self.chunks.recv_timeout(patience) {
            Ok(Chunk::Output(bytes)) => self.output.extend(bytes),
            Ok(Chunk::Errors(bytes)) => self.errors.extend(bytes.iter().take(MOST_ERROR_BYTES - self.errors.len())),
            Err(RecvTimeoutError::Timeout) => return Reply::Pending,
            Err(RecvTimeoutError::Disconnected) if self.output.is_empty() => return Reply::Closed(self.errors.clone()),
            Err(RecvTimeoutError::Disconnected) => self.output.push(b'\n'),
        }
        self.take_line().map_or(Reply::Pending, Reply::Line)
    }

    fn take_line(&mut self) -> Option<Vec<u8>> {
        let end = self.searched + self.output[self.searched..].find_byte(b'\n')?;
        let line = &self.output[self.consumed..end];
        (self.consumed, self.searched) = (end + 1, end + 1);
        Some(line.strip_suffix(b"\r").unwrap_or(line).to_vec())
    }

    pub fn kill(&mut self) {
        release(&mut self.guard);
        // Both fail only if the process is already gone.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
    }
}

impl Object for Child {
    fn noun(&self) -> &'static str {
        "process"
    }

    /// The constant makes the collector care about dead children, which hold threads and descriptors.
    fn bytes(&self) -> usize {
        (256 << 10) + self.output.capacity()
    }
}

fn forward(
    mut pipe: impl Read + Send + 'static,
    wrap: fn(Vec<u8>) -> Chunk,
    sender: SyncSender<Chunk>,
) -> io::Result<()> {
    serve(move || {
        let mut buffer = [0; 16 << 10];
        loop {
            match pipe.read(&mut buffer) {
                Ok(count @ 1..) if sender.send(wrap(buffer[..count].to_vec())).is_ok() => {}
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                _ => return,
            }
        }
    })
}

fn serve(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().stack_size(128 << 10).spawn(work).map(drop).map_err(|_| io::ErrorKind::OutOfMemory.into())
}

/// Puts the command in a process group led by a shell that kills the group when its input ends. The input ends however
/// this process does, even by SIGKILL, so neither the child nor its own children can be left running.
#[cfg(unix)]
fn guard(command: &mut Command) -> io::Result<Option<process::Child>> {
    use std::os::unix::process::CommandExt;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "read line; kill -s KILL 0"]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let leader = shell.process_group(0).spawn()?;
    command.process_group(leader.id() as i32);
    Ok(Some(leader))
}

#[cfg(not(unix))]
fn guard(_: &mut Command) -> io::Result<Option<process::Child>> {
    Ok(None)
}

fn release(guard: &mut Option<process::Child>) {
    // Waiting closes the guard's input first.
    let _ = guard.take().map(|mut leader| leader.wait());
}
