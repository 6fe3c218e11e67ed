//! The options that every command takes, and the engine that they describe.

use super::signals;
use crate::machine::{Observer, Selection};
use crate::{Engine, Limits};
use clap::{Arg, ArgAction, ArgMatches, value_parser};
use std::io::{self, BufWriter, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

pub fn common() -> impl Iterator<Item = Arg> {
    let option = |name: &'static str, value: &'static str| Arg::new(name).long(name).value_name(value);
    let switch = |name: &'static str| Arg::new(name).long(name).action(ArgAction::SetTrue);
    let selection = |name| {
        option(name, "NAMES").num_args(0..=1).require_equals(true).value_delimiter(',').action(ArgAction::Append)
    };
    let library = Arg::new("library").short('I').value_name("DIR").action(ArgAction::Append).value_parser(directory);
    [
        library.help("Looks in DIR before APLAN_PATH and the built-in library"),
        option("max-steps", "N")
            .value_parser(value_parser!(u64))
            .help("Stops after N calls, rule applications and turns of loops"),
        option("timeout", "SECONDS").value_parser(seconds).help("Stops after this much time"),
        option("max-memory", "SIZE")
            .value_parser(size)
            .help("Stops at this much memory, such as 500M or 8G [default: 4G]"),
        selection("trace").help("Shows each step of your rules, or of these systems and labels, on standard error"),
        selection("profile").help("Shows at the end how often each of those rules was applied, and its time"),
        switch("no-native").help("Runs bytecode only, and compiles nothing to machine code"),
        switch("native-at-once").hide(true),
        switch("collect-always").hide(true),
    ]
    .into_iter()
    .map(|argument| argument.global(true).help_heading("Options of every command"))
}

fn directory(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such directory")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected seconds, such as 10 or 0.5")
}

fn size(text: &str) -> Result<usize, &'static str> {
    let upper = text.to_ascii_uppercase();
    let bare = upper.trim_end_matches('B').trim_end_matches('I');
    let (number, power) = match "KMGT".find(bare.chars().last().unwrap_or(' ')) {
        Some(index) => (&bare[..bare.len() - 1], index as i32 + 1),
        None => (bare, 0),
    };
    let bytes = number.trim().parse::<f64>().ok().map(|number| number * 1024f64.powi(power));
    bytes.filter(|&bytes| bytes >= 1.0).map(|bytes| bytes as usize).ok_or("expected a size, such as 500M or 8G")
}

pub fn include_directories(matches: &ArgMatches) -> Vec<PathBuf> {
    matches.get_many::<PathBuf>("library").into_iter().flatten().cloned().collect()
}

pub fn engine(matches: &ArgMatches) -> Engine {
    let mut engine = Engine::new();
    let (steps, time) = (matches.get_one("max-steps").copied(), matches.get_one("timeout").copied());
    engine.set_limits(Limits {
        steps,
        time,
        memory: matches.get_one("max-memory").copied().unwrap_or(Limits::default().memory),
    });
    let listed = std::env::var_os("APLAN_PATH").unwrap_or_default();
    let listed = std::env::split_paths(&listed).filter(|path| !path.as_os_str().is_empty());
    include_directories(matches).into_iter().chain(listed).for_each(|directory| engine.add_library(directory));
    if !io::stdout().is_terminal() {
        engine.set_output(BufWriter::with_capacity(1 << 14, io::stdout()));
    }
    if matches.get_flag("native-at-once") {
        engine.native_at_once();
    }
    if matches.get_flag("no-native") {
        engine.disable_native();
    }
    let machine = &mut engine.machine;
    machine.collect_always = matches.get_flag("collect-always");
    machine.host.colour =
        io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let selection = |option| matches.get_many::<String>(option).map(|names| Selection::new(names.cloned().collect()));
    machine.observer = Observer::new(selection("trace"), selection("profile"));
    machine.signal = signals::interrupt();
    engine
}
