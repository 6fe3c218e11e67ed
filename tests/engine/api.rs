//! The interface for embedding.

use crate::configurations::Captured;
use crate::scratch::Scratch;
use aplan::{Engine, Limits};
use std::time::Duration;

fn value(engine: &mut Engine, code: &str) -> String {
    engine.eval(code).unwrap().to_string()
}

#[test]
fn definitions_outlive_every_kind_of_error() {
    let mut engine = Engine::new();
    value(&mut engine, "double := rs(n)(n = 2 * n);");
    for (code, exit_code, message) in
        [("double(", 2, "text ends"), ("1 / 0", 1, "zero"), ("raise(oops)", 1, "oops"), ("io::exit(7)", 7, "")]
    {
        let error = engine.eval(code).unwrap_err();
        assert!(error.exit_code() == exit_code && error.to_string().contains(message), "{code}: {error:?}");
        assert_eq!(value(&mut engine, "double(21)"), "42");
    }
}

#[test]
fn each_call_has_the_whole_of_the_limits() {
    let (mut steps, mut time, mut memory) = (Limits::default(), Limits::default(), Limits::default());
    (steps.steps, time.time, memory.memory) = (Some(10_000), Some(Duration::from_millis(300)), 32 << 20);
    for (limits, endless) in [(steps, "while true do ()"), (time, "while true do ()"), (memory, "grow(0)")] {
        let mut engine = Engine::new();
        engine.set_limits(limits);
        value(&mut engine, "grow := proc(n)(s(grow(n + 1)));");
        assert_eq!(engine.eval(endless).unwrap_err().exit_code(), 3);
        assert_eq!(value(&mut engine, "list::length(list::range(1, 1000))"), "1000");
    }
}

#[test]
fn files_see_the_added_library_and_print_to_the_chosen_output() {
    let scratch =
        Scratch::new(&[("own/greeting.apl", "export text := \"hi\";"), ("main.apl", "print(greeting::text);")]);
    let (mut engine, output) = (Engine::new(), Captured::default());
    engine.set_output(output.clone());
    assert_eq!(engine.run_file(scratch.path().join("main.apl")).unwrap_err().exit_code(), 2);
    engine.add_library(scratch.path().join("own"));
    engine.run_file(scratch.path().join("main.apl")).unwrap();
    assert_eq!(output.text(), "hi\n");
}

#[test]
fn engines_share_no_definitions() {
    let (mut first, mut second) = (Engine::new(), Engine::new());
    value(&mut first, "answer := 42;");
    assert_eq!([value(&mut first, "answer"), value(&mut second, "answer")], ["42", "answer"]);
}

#[test]
fn an_engine_moves_between_threads_with_its_compiled_code() {
    let mut engine = Engine::new();
    value(
        &mut engine,
        "seen := table::new(); sum := rs(n)(0 = 0, n = n + sum(n - 1)); table::put(seen, 1, sum(100000));",
    );
    let work = move || {
        value(&mut engine, "table::put(seen, 2, sum(200000));");
        engine
    };
    let mut engine = std::thread::spawn(work).join().unwrap();
    assert_eq!(value(&mut engine, "table::values(seen)"), "[5000050000, 20000100000]");
}

#[test]
fn a_term_passes_to_another_engine_as_bytes() {
    const TERM: &str = "f([1/3, ?x], {k: #{\"text\"}}, 1208925819614629174706176)";
    let mut sender = Engine::new();
    let bytes = sender.eval(TERM).unwrap().to_bytes().unwrap();
    let escaped: String = bytes.iter().map(|byte| format!("\\x{byte:02x}")).collect();
    assert_eq!(value(&mut Engine::new(), &format!("term::from_bytes(\"{escaped}\")")), format!("some({TERM})"));
    assert_eq!(sender.eval("f(print)").unwrap().to_bytes(), None);
}
