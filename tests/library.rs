//! Runs the `test` blocks of the library and the examples, and checks that what the library exports is documented.

mod support;

use std::fs;

use support::{BINARY, assert_none, command, files, root, run};

fn assert_tests_pass(directory: &str) {
    let run = run(command(BINARY, root()).args(["test", directory]));
    assert_eq!(run.code, Some(0), "{}{}", run.output, run.errors);
}

#[test]
fn standard_library() {
    assert_tests_pass("stdlib");
}

#[test]
fn examples() {
    assert_tests_pass("examples");
}

#[test]
fn longer_tests() {
    assert_tests_pass("tests/apl");
}

#[test]
fn every_export_of_a_standard_module_is_documented() {
    let library = root().join("stdlib");
    let mut complaints = Vec::new();
    for path in files(&library, "apl").iter().filter(|path| path.parent() == Some(&library)) {
        let source = fs::read_to_string(path).unwrap();
        for (before, line) in source.lines().zip(source.lines().skip(1)) {
            if line.starts_with("export ") && !before.starts_with("///") {
                complaints.push(format!("{}: no `///` comment on: {line}", path.display()));
            }
        }
    }
    assert_none(complaints);
}
