//! The ways in which the engine can run a program. All must give the same results.

use aplan::{Engine, Error};
use std::io::{self, Write};
use std::sync::{Arc, Mutex};

type Switch = fn(&mut Engine);

pub struct Configuration {
    pub name: &'static str,
    switches: &'static [Switch],
    /// At the prompt no name is constant, so the compiler makes other code than for a file.
    at_prompt: bool,
    /// It gets one random program in this many, since some configurations are slow.
    pub stride: u64,
}

const BYTECODE: Switch = Engine::disable_native;
const NATIVE: Switch = Engine::native_at_once;
const COLLECTING: Switch = Engine::collect_always;

pub const CONFIGURATIONS: &[Configuration] = &[
    Configuration { name: "bytecode", switches: &[BYTECODE], at_prompt: false, stride: 1 },
    Configuration { name: "bytecode, collecting", switches: &[BYTECODE, COLLECTING], at_prompt: false, stride: 5 },
    Configuration { name: "native", switches: &[NATIVE], at_prompt: false, stride: 2 },
    Configuration { name: "native, collecting", switches: &[NATIVE, COLLECTING], at_prompt: false, stride: 11 },
    Configuration { name: "at the prompt", switches: &[], at_prompt: true, stride: 3 },
];

/// Far more than any program here takes, so that a wrongly endless one fails and does not hang.
const MOST_STEPS: u64 = 5_000_000;

impl Configuration {
    /// What the program printed, and how it ended.
    pub fn run(&self, program: &str) -> (String, Result<(), Error>) {
        let (mut engine, output, mut limits) = (Engine::new(), Captured::default(), aplan::Limits::default());
        limits.steps = Some(MOST_STEPS);
        engine.set_limits(limits);
        engine.set_output(output.clone());
        self.switches.iter().for_each(|switch| switch(&mut engine));
        let ending = if self.at_prompt {
            engine.eval(program).map(drop)
        } else {
            let mut file = tempfile::NamedTempFile::new().unwrap();
            file.write_all(program.as_bytes()).unwrap();
            engine.run_file(file.path())
        };
        (output.text(), ending)
    }
}

/// Output that can be read while somebody else writes it.
#[derive(Clone, Default)]
pub struct Captured(Arc<Mutex<Vec<u8>>>);

impl Captured {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.0.lock().unwrap()).into_owned()
    }
}

impl Write for Captured {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
