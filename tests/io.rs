//! The parts of `io` and `process` that need files, pipes or signals around them.
#![cfg(unix)]

mod support;

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{Command, Stdio};

use support::{BINARY, command, run};
use tempfile::tempdir;

fn script(directory: &Path, source: &str) -> Command {
    fs::write(directory.join("script.apl"), source).unwrap();
    let mut aplan = command(BINARY, directory);
    aplan.args(["run", "script.apl"]);
    aplan
}

fn output(command: &mut Command) -> String {
    let run = run(command);
    assert_eq!((run.code, run.errors.as_str()), (Some(0), ""));
    run.output
}

#[test]
fn an_edit_keeps_other_bytes_the_link_and_the_permissions() {
    let scratch = tempdir().unwrap();
    let (model, link) = (scratch.path().join("model"), scratch.path().join("link"));
    fs::write(&model, b"-- caf\xE9\r\nold").unwrap();
    fs::set_permissions(&model, Permissions::from_mode(0o640)).unwrap();
    symlink(&model, &link).unwrap();
    output(&mut script(scratch.path(), r#"io::write("link", string::replace(io::read("link"), "old", "new"));"#));
    assert_eq!(fs::read(&model).unwrap(), b"-- caf\xE9\r\nnew");
    assert_eq!(fs::metadata(&model).unwrap().permissions().mode() & 0o777, 0o640);
    assert!(link.is_symlink());
    assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 3);
}

#[test]
fn a_new_file_is_like_any_other() {
    let scratch = tempdir().unwrap();
    output(&mut script(scratch.path(), r#"io::make_directory("a/b"); io::write("a/b/new", "text");"#));
    let permissions = |name: &str| fs::metadata(scratch.path().join(name)).unwrap().permissions();
    assert_eq!(fs::read(scratch.path().join("a/b/new")).unwrap(), b"text");
    assert_eq!(permissions("a/b/new"), permissions("script.apl"));
}

#[test]
fn failures_say_why() {
    let scratch = tempdir().unwrap();
    let source = r#"
        for action in [proc()(io::read(".")), proc()(io::write(".", "")), proc()(io::write("absent/file", ""))] do
          try action() catch (io_error(?path, ?why) = print(path, why));"#;
    let expected = ". is a directory\n. is a directory\nabsent/file no such file or directory\n";
    assert_eq!(output(&mut script(scratch.path(), source)), expected);
}

#[test]
fn lines_arguments_and_environment_arrive() {
    let scratch = tempdir().unwrap();
    fs::write(scratch.path().join("input"), "one\r\n\nlast").unwrap();
    let source = r#"
        while io::read_line() is some(?line) do print([line]);
        print(io::arguments(), io::environment("COLOUR"), io::is_terminal(stdout));"#;
    let mut aplan = script(scratch.path(), source);
    aplan.args(["a b", "--flag"]).env("COLOUR", "blue").stdin(fs::File::open(scratch.path().join("input")).unwrap());
    assert_eq!(output(&mut aplan), "[\"one\"]\n[\"\"]\n[\"last\"]\n[\"a b\", \"--flag\"] some(\"blue\") false\n");
}

#[test]
fn exit_keeps_what_was_written_and_progress_needs_a_terminal() {
    let scratch = tempdir().unwrap();
    let source = r#"io::progress("busy"); io::put("out"); io::put_error("err"); io::exit(7); print(never);"#;
    let run = run(&mut script(scratch.path(), source));
    assert_eq!((run.code, run.output.as_str(), run.errors.as_str()), (Some(7), "out", "err"));
}

#[test]
fn the_time_limit_ends_a_wait_for_input() {
    let scratch = tempdir().unwrap();
    let mut aplan = command(BINARY, scratch.path());
    aplan.args(["--timeout", "0.1", "-e", "io::read_line()"]).stdin(Stdio::piped()).stderr(Stdio::null());
    let mut child = aplan.spawn().unwrap();
    let _open_input = child.stdin.take();
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn no_process_outlives_a_killed_run() {
    let scratch = tempdir().unwrap();
    let pipe = scratch.path().join("pipe");
    output(Command::new("mkfifo").arg(&pipe));
    let source = r#"
        child := process::start("sh", ["-c", "(echo started; sleep 60; echo survived) > pipe & wait"]);
        process::read_line(child, 100);"#;
    let mut aplan = script(scratch.path(), source).spawn().unwrap();
    let mut from_grandchild = BufReader::new(fs::File::open(pipe).unwrap());
    let mut heard = String::new();
    from_grandchild.read_line(&mut heard).unwrap();
    aplan.kill().unwrap();
    aplan.wait().unwrap();
    from_grandchild.read_to_string(&mut heard).unwrap();
    assert_eq!(heard, "started\n");
}

#[test]
fn a_large_exchange_does_not_deadlock() {
    let scratch = tempdir().unwrap();
    let source = r#"
        child := process::start("cat", []);
        for i in 1..100000 do process::write(child, string::concat(["line ", i, "\n"]));
        for i in 1..100000 do assert(process::read_line(child, 60) == line(string::concat(["line ", i])));"#;
    assert_eq!(output(&mut script(scratch.path(), source)), "");
}
