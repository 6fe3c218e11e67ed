//! The options that every command takes, and the engine that they describe.

use super::{json, signals};
use crate::machine::{Observer, Selection};
use crate::{Engine, Limits};
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use std::ffi::OsString;
use std::io::{self, BufWriter, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

pub fn common() -> impl Iterator<Item = Arg> {
    let option = |name: &'static str, value: &'static str| Arg::new(name).long(name).value_name(value);
    let switch = |name: &'static str| Arg::new(name).long(name).action(ArgAction::SetTrue);
    let selection = |name| {
        option(name, "NAMES").num_args(0..=1).require_equals(true).value_delimiter(',').action(ArgAction::Append)
    };
    let library = Arg::new("library").short('I').value_name("DIR").action(ArgAction::Append);
    let library = library.value_parser(PathBufValueParser::new().try_map(directory));
    [
        library.help("Looks in DIR before APLAN_PATH and the built-in library"),
        option("max-steps", "N")
            .value_parser(value_parser!(u64))
            .help("Stops after N calls, rule applications and turns of loops"),
        option("timeout", "SECONDS").value_parser(seconds).help("Stops after this much time"),
        option("max-memory", "SIZE")
            .value_parser(size)
            .help("Stops at this much memory, such as 500M or 8G [default: 4G, and what the computer has for states]"),
        selection("trace").help("Shows each step of your rules, or of these systems and labels, on standard error"),
        selection("profile").help("Shows at the end how often each of those rules was applied, and its time"),
        switch("check-sorts").help("Tests annotations as the program runs"),
        switch("no-native").help("Runs bytecode only, and compiles nothing to machine code"),
        switch("native-at-once").hide(true),
        switch("collect-always").hide(true),
    ]
    .into_iter()
    .map(|argument| argument.global(true).help_heading("Options of every command"))
}

fn directory(path: PathBuf) -> Result<PathBuf, &'static str> {
    Some(path).filter(|path| path.is_dir()).ok_or("there is no such directory")
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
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

/// The options of every command, wherever they stand, and the other words. What is wrong with them is not reported.
pub fn set_apart(words: &[OsString]) -> (ArgMatches, Vec<OsString>) {
    let parser = Command::new("aplan").no_binary_name(true).ignore_errors(true).args(common());
    let (mut found, mut others, mut rest) = (Vec::new(), Vec::new(), words.iter());
    while let Some(word) = rest.next() {
        let text = word.to_string_lossy();
        let attachment = |option: &Arg| match option.get_long() {
            Some(long) => {
                text.strip_prefix("--")?.strip_prefix(long).filter(|end| end.is_empty() || end.starts_with('='))
            }
            None => text.strip_prefix('-')?.strip_prefix(option.get_short()?),
        };
        match parser.get_arguments().find_map(|option| Some((option, attachment(option)?))) {
            Some((option, "")) if option.get_action().takes_values() && !option.is_require_equals_set() => {
                found.extend([word].into_iter().chain(rest.next()))
            }
            Some(_) => found.push(word),
            None if word == "--" => others.extend([word].into_iter().chain(rest.by_ref()).cloned()),
            None => others.push(word.clone()),
        }
    }
    (parser.get_matches_from(found), others)
}

pub fn search_path(matches: &ArgMatches) -> Vec<PathBuf> {
    let listed = std::env::var_os("APLAN_PATH").unwrap_or_default();
    let listed = std::env::split_paths(&listed).filter(|path| !path.as_os_str().is_empty());
    include_directories(matches).into_iter().chain(listed).collect()
}

pub fn limits(matches: &ArgMatches) -> Limits {
    let (steps, time) = (matches.get_one("max-steps").copied(), matches.get_one("timeout").copied());
    let memory = matches.get_one("max-memory").copied();
    Limits { steps, time, memory: memory.unwrap_or(Limits::default().memory), has_free_rows: memory.is_none() }
}

pub fn engine(matches: &ArgMatches) -> Engine {
    let mut engine = Engine::new();
    engine.set_limits(limits(matches));
    search_path(matches).into_iter().for_each(|directory| engine.add_library(directory));
    match io::stdout().is_terminal() {
        true => engine.set_output(json::Output),
        false => engine.set_output(BufWriter::with_capacity(1 << 14, json::Output)),
    }
    let is_set = |switch| matches.get_one(switch) == Some(&true);
    if is_set("native-at-once") {
        engine.native_at_once();
    }
    if is_set("no-native") {
        engine.disable_native();
    }
    let machine = &mut engine.machine;
    machine.program.check_sorts = is_set("check-sorts");
    machine.collect_always = is_set("collect-always");
    machine.host.colour =
        io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let selection = |option| matches.get_many::<String>(option).map(|names| Selection::new(names.cloned().collect()));
    machine.observer = Observer::new(selection("trace"), selection("profile"));
    machine.signal = signals::interrupt();
    engine
}
