//! Runs `tests/solvers/` with each SMT solver, and `tests/maude/` with Maude. The test for a program that is not installed
//! is ignored.

mod support;

use libtest_mimic::{Arguments, Failed, Trial};
use support::{BINARY, command, root, run};

fn main() {
    let trials =
        [("z3", "tests/solvers"), ("cvc5", "tests/solvers"), ("maude", "tests/maude")].map(|(solver, tests)| {
            let is_installed = command(solver, root()).arg("--version").output().is_ok();
            Trial::test(solver, move || passes_with(solver, tests)).with_ignored_flag(!is_installed)
        });
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit();
}

fn passes_with(solver: &str, tests: &str) -> Result<(), Failed> {
    let run = run(command(BINARY, root()).args(["test", tests]).env("APLAN_TEST_SOLVER", solver));
    if run.code == Some(0) { Ok(()) } else { Err(format!("{}{}", run.output, run.errors).into()) }
}
