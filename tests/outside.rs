//! The tests that need another program: an SMT solver, Maude, valgrind or Neovim. One whose program is not installed
//! is ignored.

mod support;

use libtest_mimic::{Arguments, Trial};
use support::{BINARY, Run, command, root, run};

const VALGRIND: &[&str] =
    &["valgrind", "--quiet", "--error-exitcode=9", "--leak-check=full", "--errors-for-leak-kinds=definite", BINARY];

fn main() {
    let workout = |options: &[&'static str]| [VALGRIND, options, &["tests/memory/workout.apl"]].concat();
    let trials = vec![
        trial("z3", "z3", vec![BINARY, "test", "tests/solvers"]),
        trial("cvc5", "cvc5", vec![BINARY, "test", "tests/solvers"]),
        trial("maude", "maude", vec![BINARY, "test", "tests/maude"]),
        trial("the_store_under_valgrind", "valgrind", workout(&["--no-native"])),
        trial("machine_code_under_valgrind", "valgrind", workout(&["--native-at-once"])),
        neovim(),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn trial(name: &str, program: &'static str, words: Vec<&'static str>) -> Trial {
    needing(program, name, move || run(command(words[0], root()).args(&words[1..]).env("APLAN_TEST_SOLVER", program)))
}

fn neovim() -> Trial {
    needing("nvim", "the_language_server_in_neovim", || {
        let folder = tempfile::tempdir().unwrap();
        let mut editor = command("nvim", folder.path());
        editor.args(["--headless", "--clean", "-S"]).arg(root().join("tests/editor/session.lua"));
        run(editor.env("APLAN", BINARY).env("HOME", folder.path()))
    })
}

fn needing(program: &str, name: &str, work: impl FnOnce() -> Run + Send + 'static) -> Trial {
    let is_installed = command(program, root()).arg("--version").output().is_ok();
    let trial = Trial::test(name, move || {
        let run = work();
        if run.code == Some(0) { Ok(()) } else { Err(format!("{}{}", run.output, run.errors).into()) }
    });
    trial.with_ignored_flag(!is_installed)
}
