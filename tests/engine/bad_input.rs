//! Faulty files, huge terms, endless programs, and output that nobody takes.

use crate::scratch::Scratch;
use crate::support::run;
use std::io::Read;
use std::process::Stdio;

fn evaluate(options: &[&str], code: &str) -> crate::support::Run {
    Scratch::new(&[]).run(&[options, &["-e", code]].concat())
}

#[test]
fn a_syntax_error_is_located_and_nothing_runs() {
    let run = Scratch::new(&[("main.apl", "print(1);\nprint(f(2 3));\n")]).run(&["main.apl"]);
    run.fails(2, &["main.apl:2:11"]);
    assert_eq!(run.output, "");
}

#[test]
fn missing_and_cyclic_imports_are_located() {
    let scratch = Scratch::new(&[
        ("lonely.apl", "\nimport \"absent.apl\" as absent;"),
        ("hen.apl", "import \"nest/egg.apl\" as egg;"),
        ("nest/egg.apl", "\n\nimport \"../hen.apl\" as hen;"),
        ("selfish.apl", "import \"./selfish.apl\" as me;"),
    ]);
    scratch.run(&["lonely.apl"]).fails(2, &["lonely.apl:2:8", "cannot read `absent.apl`"]);
    scratch.run(&["hen.apl"]).fails(2, &["egg.apl:3:8", "cycle"]);
    scratch.run(&["selfish.apl"]).fails(2, &["selfish.apl:1:8", "cycle"]);
    scratch.run(&["absent.apl"]).fails(2, &["cannot read `absent.apl`"]);
    scratch.run(&["nest"]).fails(2, &["cannot read `nest`"]);
}

#[test]
fn a_file_that_is_not_text_is_refused() {
    let scratch = Scratch::new(&[]);
    let wide: Vec<u8> = "\u{feff}print(1);".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [&wide[..], b"\x89PNG\r\n\x1a\n\0\0", b"print(\"caf\xe9\");"] {
        scratch.write("main.apl", bytes);
        scratch.run(&["main.apl"]).fails(2, &["main.apl:1:", "UTF-8"]);
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let scratch = Scratch::new(&[]);
    scratch.write("main.apl", b"\xef\xbb\xbf// caf\xe9\r\nprint(\t[\"a\r\nb\"]);\r\nprint(2)");
    scratch.run(&["main.apl"]).succeeds_with("[\"a\\nb\"]\n2\n");
}

#[test]
fn terms_ten_million_deep_are_built_compared_unified_printed_and_collected() {
    const DEPTH: usize = 10_000_000;
    let code = format!(
        "tower := proc(t)(for _ in 1..{DEPTH} do t := s(t); t);
        print(term::compare(tower(a), tower(b)), unify(tower(?x), tower(a)), tower(a) == tower(a));
        tower(a)"
    );
    let run = evaluate(&[], &code);
    assert_eq!((run.code, run.errors.as_str()), (Some(0), ""));
    let expected = format!("-1 some({{?x: a}}) true\n{}a{}\n", "s(".repeat(DEPTH), ")".repeat(DEPTH));
    assert!(run.output == expected, "{} bytes, starting with {:.60}", run.output.len(), run.output);
}

#[test]
fn dead_terms_do_not_count_against_the_memory_limit() {
    let code = "for base in 1..40 do (let t := base; for _ in 1..300000 do t := s(t)); done";
    evaluate(&["--max-memory", "48M"], code).succeeds_with("done\n");
}

#[test]
fn deep_data_is_read_and_deep_code_is_refused() {
    let nested = |depth: usize| format!("{}z{}", "s(".repeat(depth), ")".repeat(depth));
    let scratch = Scratch::new(&[
        ("data.apl", &format!("print(term::size('{}));", nested(200_000))),
        ("code.apl", &format!("print({}1{});", "proc()(".repeat(200_000), ")".repeat(200_000))),
    ]);
    scratch.run(&["data.apl"]).succeeds_with("200001\n");
    scratch.run(&["code.apl"]).fails(2, &["code.apl:1:", "deep"]);
}

#[test]
fn endless_recursion_ends_at_the_memory_limit_with_the_name_of_the_rule() {
    let code = "Up := rs(x)(climb: f(x) = g(f(x))); normalize(f(a), Up)";
    evaluate(&["--max-memory", "64M"], code).fails(3, &["64 MiB", "`climb`", "`Up`", "--max-memory"]);
}

#[test]
fn endless_loops_end_at_the_limits_on_steps_and_time() {
    for code in ["while true do ()", "appls(a, rs()(a = b, b = a))", "spin := proc()(spin()); spin()"] {
        evaluate(&["--max-steps", "100000"], code).fails(3, &["100000 steps"]);
        evaluate(&["--timeout", "0.1"], code).fails(3, &["--timeout"]);
    }
}

#[test]
fn a_term_too_large_to_print_meets_a_limit_and_is_cut_short_in_a_message() {
    let shared = "t := a; for _ in 1..200 do t := f(t, t);";
    evaluate(&["--max-memory", "32M"], &format!("{shared} term::show(t)")).fails(3, &["memory"]);
    evaluate(&[], &format!("{shared} raise(t)")).fails(1, &["f(f(", "…"]);
    evaluate(&[], "2^(10^12)").fails(3, &["memory"]);
}

#[test]
fn faulty_options_are_refused() {
    for option in [["--max-memory", "lots"], ["--timeout", "soon"], ["--max-steps", "1.5"], ["-I", "absent"]] {
        evaluate(&option, "1").fails(2, &[option[1]]);
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let scratch = Scratch::new(&[]);
    let mut aplan = scratch.command(&["--timeout", "60", "-e", "while true do print(more)"]);
    let mut child = aplan.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 5]).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(0), Vec::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_an_error() {
    let full = std::fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
    run(Scratch::new(&[]).command(&["-e", "print(1)"]).stdout(full)).fails(1, &["cannot write the output"]);
}

#[test]
fn every_message_abridges_a_term_with_heavy_sharing() {
    let shared = "t := a; for _ in 1..200 do t := f(t, t);";
    for mistake in [
        "rs()(b = c)(t, last)",
        "rules::add(rs()(), rule(1, true, b, c))(t, last)",
        "case (t, last) of (b = c)",
        "(let [_] := (t, last))",
        "(let u := (t, last); if u then 1)",
        "string::length((t, last))",
        "assert(false, (t, last))",
        "raise((t, last))",
        "system::fail(\"bad: \", (t, last))",
        "completion::critical_pairs([(t, last)])",
    ] {
        let run = evaluate(&["--timeout", "20"], &format!("{shared}\n{mistake}"));
        run.fails(1, &["(f(f(f(", "…)", "), last)"]);
    }
}
