//! Runs the programs that state their own output, in the comments that `support` describes.

mod support;

use std::path::PathBuf;

use support::{Expectations, assert_none, files, root};

/// Files in a folder named `modules` are only imported.
fn programs(directory: &str) -> Vec<PathBuf> {
    let mut found = files(&root().join(directory), "apl");
    found.retain(|path| !path.strip_prefix(root()).unwrap().iter().any(|part| part == "modules"));
    found
}

#[test]
fn language() {
    assert_none(programs("tests/programs").iter().filter_map(|path| {
        let expected = Expectations::of(path);
        if expected.is_empty() { Some(format!("{} expects nothing", path.display())) } else { expected.complaint(path) }
    }));
}

#[test]
fn examples() {
    assert_none(programs("examples").iter().filter_map(|path| {
        let expected = Expectations::of(path);
        if expected.is_empty() { None } else { expected.complaint(path) }
    }));
}
