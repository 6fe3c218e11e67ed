//! A full disk, an unwritable output, a closed pipe, a killed solver, Ctrl-C and SIGTERM leave every file whole and no
//! process behind.
#![cfg(target_os = "linux")]

mod support;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use support::{BINARY, command, root, run};
use tempfile::TempDir;

/// Only a solver can decide this property.
const OPEN: &str = "attribute n: int; init n > 0; safety square: n * n >= n;";

struct Folder(TempDir);

impl Folder {
    fn new() -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        for path in ["smv/light.smv", "protocols/philosophers.bp", "trs/group.ari"] {
            folder.write(
                path.split_once('/').unwrap().1,
                &fs::read_to_string(root().join("examples").join(path)).unwrap(),
            );
        }
        folder.write("open.bp", OPEN);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Another process writes the script: a file that a thread here had open could not be run while it forks.
    fn solver(&self, script: &str) {
        self.write("script", &format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(self.0.path().join("script"), fs::Permissions::from_mode(0o755)).unwrap();
        assert_eq!(run(&mut self.shell("cp script solver && rm -f pipe && mkfifo pipe")).code, Some(0));
    }

    fn shell(&self, line: &str) -> Command {
        let mut shell = command("sh", self.0.path());
        shell.args(["-c", line]).env("APLAN", BINARY);
        shell
    }

    fn aplan(&self, words: &str) -> Command {
        let mut aplan = command(BINARY, self.0.path());
        aplan.args(words.split(' '));
        aplan
    }

    fn spawn(&self, words: &str) -> Child {
        self.aplan(words).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// Every file, with a checksum of its content.
    fn contents(&self) -> String {
        run(&mut self.shell("find . -type f | sort | xargs cksum")).output
    }
}

fn send(child: &Child, signal: Signal) {
    kill(Pid::from_raw(child.id() as i32), signal).unwrap();
}

fn ended(child: Child) -> (Option<i32>, String) {
    let result = child.wait_with_output().unwrap();
    (result.status.code(), String::from_utf8_lossy(&[result.stdout, result.stderr].concat()).into_owned())
}

const PRINTERS: [&str; 5] = [
    "smv check light.smv",
    "smv check light.smv --json",
    "smv revise light.smv --only light",
    "vfs check philosophers.bp",
    "trs check group.ari",
];

#[test]
fn a_report_that_is_lost_is_not_a_verdict() {
    let folder = Folder::new();
    for words in PRINTERS {
        let run = run(folder.aplan(words).stdout(File::options().write(true).open("/dev/full").unwrap()));
        assert_eq!(run.code, Some(2), "{words}: {}", run.errors);
        assert!(run.errors.contains("cannot write the output: No space left"), "{words}: {}", run.errors);
    }
}

#[test]
fn a_closed_pipe_is_quiet_and_never_a_success_for_a_model_that_fails() {
    let folder = Folder::new();
    for words in ["smv check light.smv", "vfs check philosophers.bp"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = run(folder.aplan(words).stdout(writer));
        assert!(matches!(run.code, Some(1 | 3)) && !run.errors.contains("rror"), "{words}: {}", run.errors);
    }
}

#[test]
fn a_file_that_does_not_fit_leaves_the_old_one() {
    let folder = Folder::new();
    folder.write("old", "precious");
    let before = folder.contents();
    for words in [
        "smv revise light.smv --only light -o light.smv",
        "smv revise light.smv --only light -o new",
        "vfs check philosophers.bp --graph old",
        "vfs check philosophers.bp -o .",
    ] {
        // One block, so that the write fails part of the way through.
        let run = run(&mut folder.shell(&format!("ulimit -f 1; exec \"$APLAN\" {words}")));
        assert_eq!(run.code, Some(2), "{words}: {}", run.errors);
        assert!(run.errors.contains("file too large"), "{words}: {}", run.errors);
        assert_eq!(folder.contents(), before, "{words}");
    }
    let run = run(&mut folder.shell("ulimit -f 0; exec \"$APLAN\" stdlib library"));
    assert!(run.code == Some(2) && run.errors.contains("File too large"), "{}", run.errors);
    assert_eq!(folder.contents(), before);
}

#[test]
fn an_output_that_cannot_be_written_is_named() {
    let folder = Folder::new();
    let before = folder.contents();
    for option in ["smv revise light.smv --only light -o", "vfs check philosophers.bp --graph"] {
        for (path, why) in
            [("/dev/full", "no space left"), (".", "directory"), ("absent/x", "no such"), ("open.bp/x", "directory")]
        {
            let run = run(&mut folder.aplan(&format!("{option} {path}")));
            assert_eq!(run.code, Some(2), "{option} {path}: {}", run.errors);
            assert!(run.errors.contains(path) && run.errors.contains(why), "{option} {path}: {}", run.errors);
        }
    }
    assert_eq!(folder.contents(), before);
}

#[test]
fn a_killed_solver_gives_no_verdict() {
    let folder = Folder::new();
    for last_words in ["", "uns", "sat\\n", "sat\\n((x"] {
        folder.solver(&format!(
            "while read line; do [ \"$line\" = '(check-sat)' ] && break; done
            printf '{last_words}'; kill -s KILL $$"
        ));
        let run = run(&mut folder.aplan("vfs prove open.bp --solver ./solver"));
        let context = format!("{last_words}: {}{}", run.output, run.errors);
        assert_eq!(run.code, Some(3), "{context}");
        assert!(run.output.contains("square: unknown"), "{context}");
    }
}

#[test]
fn a_signal_during_a_wait_ends_the_solver_and_its_children() {
    let folder = Folder::new();
    for signal in [Signal::SIGINT, Signal::SIGTERM] {
        folder.solver("(echo started; sleep 60; echo survived) > pipe & wait");
        let aplan = folder.spawn("vfs prove open.bp --solver ./solver --solver-timeout 1000");
        let (mut pipe, mut heard) = (BufReader::new(File::open(folder.0.path().join("pipe")).unwrap()), String::new());
        pipe.read_line(&mut heard).unwrap();
        send(&aplan, signal);
        let (code, said) = ended(aplan);
        assert!(code == Some(3) && said.contains("interrupted") && !said.contains("square: holds"), "{signal}: {said}");
        pipe.read_to_string(&mut heard).unwrap();
        assert_eq!(heard, "started\n");
    }
}

#[test]
fn an_answer_that_comes_late_is_not_taken_for_the_next() {
    let folder = Folder::new();
    // It interrupts its caller at the first question, and answers that one when the second is asked.
    folder.solver(
        "while read line; do [ \"$line\" = '(check-sat)' ] || continue
           if [ -e asked ]; then echo ${due:-unknown}; else touch asked; due=unsat; kill -s INT $PPID; fi
         done",
    );
    let source = format!(
        r#"import "{}/stdlib/solve/solver.apl" as solving;
        solver := solving::new(some("./solver"), 1000);
        ask := proc(n)(solving::solve(solver, '(Variable(x, Real) * Variable(x, Real) < $n)));
        print(system::within_limits(proc()(ask(1))), term::head(ask(2)));"#,
        root().display()
    );
    folder.write("late.apl", &source);
    let run = run(&mut folder.aplan("late.apl"));
    assert_eq!(run.output, "stopped(interrupt) Unknown\n", "{}", run.errors);
}

#[test]
fn a_signal_while_the_program_is_read_is_not_lost() {
    let folder = Folder::new();
    folder.solver("");
    for signal in [Signal::SIGINT, Signal::SIGTERM] {
        let aplan = folder.spawn("run --timeout 60 pipe");
        let mut pipe = File::options().write(true).open(folder.0.path().join("pipe")).unwrap();
        send(&aplan, signal);
        pipe.write_all(format!("{}while true do ();", "x := 1;\n".repeat(20_000)).as_bytes()).unwrap();
        drop(pipe);
        let (code, said) = ended(aplan);
        assert!(code == Some(3) && said.contains("interrupted"), "{signal}: {said}");
    }
}

#[test]
fn signals_in_the_middle_of_writing_leave_a_whole_file() {
    let folder = Folder::new();
    let source = r#"texts := [string::repeat("a", 2000000), string::repeat("b", 2000000)];
        while true do for text in texts do (io::write("out", text); io::put_error("written\n"));"#;
    folder.write("writer.apl", source);
    folder.write("out", "");
    let count = folder.contents().lines().count();
    for round in 0..16 {
        let mut aplan = folder.spawn("writer.apl");
        aplan.stderr.as_mut().unwrap().read_exact(&mut [0; 8]).unwrap();
        // Repeated signals take the way out that does not wait for the program.
        for _ in 0..=round / 2 {
            std::thread::sleep(std::time::Duration::from_micros(100 * round));
            send(&aplan, [Signal::SIGINT, Signal::SIGTERM][round as usize % 2]);
        }
        let (code, said) = ended(aplan);
        assert!(code == Some(3) && said.contains("interrupted"), "round {round}: {code:?} {said}");
        let text = folder.read("out");
        assert!(text.len() == 2_000_000 && text.starts_with(&text[1_999_999..]), "round {round}");
        assert_eq!(folder.contents().lines().count(), count, "round {round}");
    }
}

#[test]
fn termination_keeps_the_verdicts_found_so_far() {
    let folder = Folder::new();
    let endless = "MODULE main VAR w : word[64]; ASSIGN init(w) := 0ud64_0; next(w) := w + 0ud64_1;
        SPEC FALSE -> FALSE\nSPEC AG w != -0ud64_1";
    // The first specification needs no search: it reads no variable. Its warning says that it is done.
    folder.write("endless.smv", endless);
    let mut aplan = folder.spawn("smv check endless.smv --timeout 60");
    aplan.stderr.as_mut().unwrap().read_exact(&mut [0; 1]).unwrap();
    send(&aplan, Signal::SIGTERM);
    let (code, said) = ended(aplan);
    assert!(code == Some(3) && said.starts_with("holds") && said.contains("\nunknown"), "{said}");
}
