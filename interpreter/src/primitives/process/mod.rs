//! Child processes.

mod child;

use super::io::{POLL_INTERVAL, io_error, path};
use super::math::number;
use crate::fault::{Limit, Outcome};
use crate::machine::{Machine, Primitive};
use crate::term::Term;
use child::{Child, Reply};
use std::env;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub const PRIMITIVES: &[Primitive] = &[
    Primitive::new("process::find", 1, find),
    Primitive::new("process::start", 2, start),
    Primitive::new("process::write", 2, write),
    Primitive::new("process::read_line", 2, read_line),
    Primitive::new("process::kill", 1, kill),
];

fn child(machine: &mut Machine, handle: Term) -> Outcome<&mut Child> {
    machine.object_mut(handle, "a process")
}

fn locate(program: &Path) -> Option<PathBuf> {
    if program.components().count() > 1 {
        return is_executable(program).then(|| program.to_owned());
    }
    let mut file = program.as_os_str().to_owned();
    file.push(if program.extension().is_none() { env::consts::EXE_SUFFIX } else { "" });
    env::split_paths(&env::var_os("PATH")?).map(|directory| directory.join(&file)).find(|path| is_executable(path))
}

fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    if rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_err() {
        return false;
    }
    path.is_file()
}

fn find(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let found = locate(&path(machine, arguments[0])?);
    let found = found.map(|path| machine.store.string(path.as_os_str().as_encoded_bytes()));
    Ok(machine.store.option(found))
}

fn start(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let words = machine.list(arguments[1])?.into_iter().map(|word| path(machine, word));
    let started = Child::start(&path(machine, arguments[0])?, &words.collect::<Outcome<Vec<PathBuf>>>()?);
    let child = started.map_err(|error| match error.kind() {
        ErrorKind::OutOfMemory => Limit::Memory.into(),
        _ => io_error(machine, arguments[0], &error),
    })?;
    Ok(machine.store.new_object(child))
}

fn write(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let text = machine.bytes(arguments[1])?.to_vec();
    child(machine, arguments[0])?.write(text);
    Ok(Term::UNIT)
}

fn read_line(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let seconds = number(machine, arguments[1])?.to_f64().value();
    if seconds < 0.0 {
        return Ok(machine.store.symbol("timeout"));
    }
    let (patience, started) = (Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX), Instant::now());
    loop {
        let remaining = patience.saturating_sub(started.elapsed());
        let (head, text) = match child(machine, arguments[0])?.read_line(remaining.min(POLL_INTERVAL)) {
            Reply::Line(line) => ("line", line),
            Reply::Closed(errors) => ("closed", errors),
            Reply::Pending if remaining.is_zero() => return Ok(machine.store.symbol("timeout")),
            Reply::Pending => {
                machine.store.weigh_objects();
                machine.signal.check().and(machine.store.reserve(0))?;
                continue;
            }
        };
        let text = machine.store.string(text);
        return Ok(machine.store.build(head, &[text]));
    }
}

fn kill(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    child(machine, arguments[0])?.kill();
    Ok(Term::UNIT)
}
