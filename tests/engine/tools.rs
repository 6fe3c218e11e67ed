//! `aplan doc`, `aplan stdlib`, `aplan completions`, and the grammars for editors.

use crate::scratch::Scratch;
use crate::support::root;
use regex::Regex;
use serde_json::Value;
use std::fs;

#[test]
fn doc_prints_the_exports_of_a_file_without_running_it() {
    let text = "// Shapes.\nprint(1);\n/// Hidden.\nn := 3;\n\n/// The area.\n///\n/// Exact.\nexport area := 1;\n\
        export side := proc(shape)(\n  n\n);";
    let scratch = Scratch::new(&[("own/shapes.apl", text), ("faulty.apl", "\nexport := ;")]);
    let page = "\n\nShapes.\n\n## area\n\nThe area.\n\nExact.\n\n## side\n\n    side := proc(shape)(\n";
    scratch.run(&["doc", "own/shapes.apl"]).succeeds_with(&format!("# own/shapes.apl{page}"));
    scratch.run(&["doc", "-I", "own", "shapes"]).succeeds_with(&format!("# shapes{page}"));
    scratch.run(&["doc", "-I", "own", "shapes::area"]).succeeds_with("The area.\n\nExact.\n");
    scratch.run(&["doc", "faulty.apl"]).fails(2, &["faulty.apl:2:"]);
    scratch.run(&["doc", "list::lenght"]).fails(2, &["did you mean `length`"]);
}

#[test]
fn doc_shows_signatures_and_sorts() {
    let text = "/// A shape.\nexport sort Shape =\n  dot | square(Int);\nsort Hidden = Int;\n\
        /// Its area.\nexport area := proc(shape: Shape, scale): Int (0);\nexport ORIGIN: Shape := dot;";
    let page = "# shapes.apl\n\n## Shape\n\n    sort Shape =\n      dot | square(Int)\n\nA shape.\n\n\
        ## area\n\n    area(shape: Shape, scale): Int\n\nIts area.\n\n## ORIGIN\n\n    ORIGIN: Shape\n";
    Scratch::new(&[("shapes.apl", text)]).run(&["doc", "shapes.apl"]).succeeds_with(page);
}

#[test]
fn doc_has_a_page_for_every_module_that_it_lists() {
    let scratch = Scratch::new(&[]);
    let index = scratch.run(&["doc"]).output;
    assert!(index.contains("- `list`: Lists.\n"), "{index}");
    for module in index.lines().map(|line| line.split('`').nth(1).unwrap()) {
        assert!(scratch.run(&["doc", module]).output.contains("\n## "), "{module}");
    }
}

#[test]
fn the_library_is_written_out_for_editing_and_edits_are_never_replaced() {
    let scratch = Scratch::new(&[]);
    assert_eq!(scratch.run(&["stdlib", "mine"]).code, Some(0));
    assert_eq!(scratch.run(&["stdlib", "mine"]).code, Some(0));
    let edited = fs::read_to_string(scratch.path().join("mine/list.apl")).unwrap() + "export extra := 7;";
    scratch.write("mine/list.apl", edited);
    scratch.run(&["stdlib", "mine"]).fails(2, &["list.apl", "nothing was written"]);
    scratch.run(&["-I", "mine", "-e", "list::range(6, list::extra)"]).succeeds_with("[6, 7]\n");
    scratch.run(&["stdlib", "mine/list.apl"]).fails(2, &["cannot write"]);
}

#[test]
fn completions_know_the_commands_and_the_options() {
    let scratch = Scratch::new(&[]);
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let run = scratch.run(&["completions", shell]);
        assert!(run.code == Some(0) && run.output.contains("stdlib") && run.output.contains("max-steps"), "{shell}");
        assert!(!run.output.contains("collect-always"), "{shell}");
    }
}

/// The pieces of a line that a TextMate grammar gives a scope, each with the first part of that scope.
fn scopes(grammar: &str, mut line: &str) -> String {
    let path = root().join(format!("editors/{grammar}.tmLanguage.json"));
    let grammar: Value = serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap();
    let regex = |pattern: &Value| {
        let text = |key: &str| pattern[key].as_str();
        let region = || format!(r"{}(?:\\.|.)*?{}", text("begin").unwrap(), text("end").unwrap());
        let scope = text("name").unwrap().split('.').next().unwrap().to_owned();
        (Regex::new(&text("match").map_or_else(region, String::from)).unwrap(), scope)
    };
    let patterns: Vec<(Regex, String)> = grammar["patterns"].as_array().unwrap().iter().map(regex).collect();
    let mut pieces = Vec::new();
    while let Some((found, scope)) =
        patterns.iter().filter_map(|(regex, scope)| Some((regex.find(line)?, scope))).min_by_key(|it| it.0.start())
    {
        pieces.push(format!("{scope} {}", found.as_str()));
        line = &line[found.end()..];
    }
    pieces.join(" | ")
}

#[test]
fn the_grammars_mark_each_kind_of_token() {
    assert_eq!(
        scopes("aplan", r#"if iffy then list::get(?x1, 1.5) /* " */ "\" //" // end"#),
        r#"keyword if | keyword then | entity list:: | variable ?x1 | constant 1.5 | comment /* " */ | string "\" //" | comment // end"#
    );
    assert_eq!(
        scopes("protocols", "protocol goal_1 { pre forall presto; post n := 10; } // end"),
        "storage protocol | keyword pre | keyword forall | keyword post | keyword := | constant 10 | comment // end"
    );
}

#[test]
fn the_reference_is_that_of_the_library() {
    let (made, kept) = (Scratch::new(&[]).run(&["doc", "--all"]), fs::read_to_string(root().join("docs/reference.md")));
    assert!(made.output.contains("\n### list::length\n\n    length: (List[A]) -> Int\n\n`length(xs)` is"));
    assert!(made.output == kept.unwrap(), "it is stale: cargo run -- doc --all > docs/reference.md");
}

#[test]
fn a_model_that_is_run_as_a_program_gets_the_name_of_its_command() {
    let scratch = Scratch::new(&[("m.smv", "MODULE main\n"), ("m.bp", "agent a b\n")]);
    scratch.run(&["m.smv"]).fails(2, &["`aplan smv`"]);
    scratch.run(&["check", "m.bp"]).fails(2, &["`aplan vfs`"]);
}
