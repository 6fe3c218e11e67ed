//! Input past a limit of docs/limits.md is refused within a cap on steps and memory. Below the limits, the number of
//! steps grows in proportion to the input.

mod support;

use std::fs;

use support::{BINARY, Run, assert_none, command, root, run};

/// Runs a command whose word FILE stands for the first of these files.
fn capped(words: &str, files: &[(String, String)], steps: u64) -> Run {
    let scratch = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(scratch.path().join(name), text).unwrap();
    }
    let words = words.split(' ').map(|word| if word == "FILE" { &files[0].0 } else { word });
    let limits = ["--max-steps", &steps.to_string(), "--max-memory", "400M", "--timeout", "120"];
    run(command(BINARY, scratch.path()).args(limits).args(words))
}

fn on_text(words: &str, text: &str, steps: u64) -> Run {
    capped(words, &[("input".into(), text.into())], steps)
}

/// Each text is refused, at a place in it, with a message that holds the words beside it.
fn refused(words: &str, cases: &[(String, &str)]) {
    assert_none(cases.iter().filter_map(|(text, message)| {
        let run = on_text(words, text, 30_000_000);
        let is_right = run.code == Some(2) && run.errors.contains(message) && run.errors.contains("input:");
        (!is_right).then(|| format!("{text:.150}\nexit {:?}, {:.400}", run.code, run.errors))
    }));
}

fn nested(open: &str, inside: &str, close: &str) -> String {
    format!("{}{inside}{}", open.repeat(20_000), close.repeat(20_000))
}

fn lines(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (1..=count).map(|index| line(index, index - 1) + "\n").collect()
}

#[test]
fn smv_past_the_limits() {
    let main = |text: &str| format!("MODULE main VAR b : boolean; w : word[8];\n{text}");
    let chain = |count, body: fn(usize) -> String| {
        main(&format!("VAR top : m{count};\nMODULE m0\n{}", lines(count, |i, j| format!("MODULE m{i} {}", body(j)))))
    };
    let deep = "10000 levels";
    let cases = [
        (main(&format!("SPEC {}", nested("(", "b", ")"))), deep),
        (main(&format!("SPEC {}", nested("!", "b", ""))), deep),
        (main(&format!("SPEC {}", nested("case b : ", "b", "; esac"))), deep),
        (main(&format!("SPEC {}", nested("b -> ", "b", ""))), deep),
        (main(&format!("PSLSPEC {}", nested("(", "b", ")"))), deep),
        (main(&format!("DEFINE d := {};", nested("[", "b", "]"))), deep),
        (main(&format!("VAR a : {};", nested("array 0..0 of ", "boolean", ""))), deep),
        (main("VAR a : array 0..2000000000 of boolean;"), "30000 bits"),
        (main("VAR a : array 0..999 of array 0..999 of array 0..999 of 0..0;"), "a million names"),
        (main("VAR a : array 0..20000 of word[4096];"), "30000 bits"),
        (main("VAR v : word[1000000];"), "from 1 to 4096"),
        (main("VAR n : 0..99999999999999999999;"), "too large"),
        (main("SPEC 0ud99999999999999999999_1 = w"), "1 to 4096 bits"),
        (main("SPEC extend(w, 2000000000) = w"), "from 0 to 4096"),
        (main("SPEC w << 2000000000 = w"), "cannot be shifted"),
        (main("LTLSPEC G [0, 2000000000] b"), "at most 1000"),
        (main(&format!("LTLSPEC {}b", "F [999, 999] ".repeat(100))), "2500 temporal operators"),
        (chain(60, |j| format!("VAR l : m{j}; r : m{j};")), "a million statements"),
        (chain(60, |j| format!("ISA m{j} ISA m{j}")), "a million statements"),
        (chain(2000, |j| format!("VAR inner : m{j};")), "1000 deep"),
        (
            main(&format!("DEFINE d0 := b; {}", lines(60, |i, j| format!("d{i} := [d{j}, d{j}];")))),
            "a million elements",
        ),
        (main("VAR m : main;"), "contains itself"),
        (main(&format!("SPEC {}b{} & slip", "!(".repeat(60), ") = b".repeat(60))), "`slip` is not declared"),
    ];
    refused("smv check FILE", &cases);
}

#[test]
fn smv_with_large_numbers_is_decided_without_counting_through_them() {
    let model = "MODULE main VAR b : boolean; x : 0..2000000000; e : {p, 5}; n : 0..7;
        ASSIGN init(n) := 0; next(n) := (n + 1) mod 8;";
    for (specification, code) in [
        ("SPEC AG 0..2000000000 in (0..6 union 8..2000000000 union n)", 1),
        ("SPEC AG (n = 7 -> 0..2000000000 in (0..6 union 8..2000000000 union n))", 0),
        ("SPEC AG ((b ? x : p) = e <-> (b ? x = 5 & e = 5 : e = p))", 0),
        ("SPEC EBF 2000000000..2000000000 n = 0", 0),
        ("SPEC EBF 2000000001..2000000001 n = 0", 1),
        ("LTLSPEC G (n = 0 -> F [0,1000] n = 5)", 0),
        ("LTLSPEC G [0,1000] b", 1),
        ("LTLSPEC G (O [0,1000] b -> O b)", 0),
    ] {
        let run = on_text("smv check FILE", &format!("{model}\n{specification}"), 20_000_000);
        assert!(
            run.code == Some(code) && !run.errors.contains("rror"),
            "{specification}: {}{}",
            run.output,
            run.errors
        );
    }
}

#[test]
fn protocols_past_the_limits() {
    let doubling =
        |first: &str, line: fn(usize, usize) -> String| format!("attribute n: int = 0; {first}\n{}", lines(60, line));
    let (deep, parts, bits) = ("10000 levels", "a million parts", "2^22 bits");
    let cases = [
        (format!("init {};", nested("(", "true", ")")), deep),
        (format!("init {};", nested("~", "true", "")), deep),
        (format!("init {} = [];", nested("[", "", "]")), deep),
        (format!("attribute q: {};", nested("list(", "bool", ")")), deep),
        (format!("agent a; protocol p {{ process {}; }}", nested("(", "a: x", ")")), deep),
        (doubling("define d0 = n > 0;", |i, j| format!("define d{i} = d{j} & d{j};")), parts),
        (doubling("define d0(x) = x & x;", |i, j| format!("define d{i}(x) = d{j}(d{j}(x));")), parts),
        (doubling("type T0 = bool;", |i, j| format!("type T{i} = (T{j}, T{j});")), parts),
        (doubling("const C0 = 1;", |i, j| format!("const C{i} = (C{j}, C{j});")), parts),
        (doubling("const C0 = 3;", |i, j| format!("const C{i} = C{j} * C{j};")), bits),
        ("attribute n: int = 0; init (((n^256)^256)^256)^256 > 0;".into(), parts),
        ("const C = (10^100000)^100000;".into(), bits),
        ("const C = 2^99999999999;".into(), "0..100000"),
        ("attribute n: 0..1000 = 0; init 2^n > 0;".into(), "0..256"),
        ("attribute q: list(0..2, 1000000000) = [];".into(), bits),
        ("attribute q: list(list(0..2, 10000), 10000) = [];".into(), bits),
        (lines(300, |i, _| format!("attribute f{i}(0..4095): int = 0;")), "a million locations"),
        ("define a = b; define b = a;".into(), "in terms of itself"),
    ];
    refused("vfs check FILE", &cases);
}

#[test]
fn protocols_with_huge_domains_are_decided_without_counting_through_them() {
    let text = format!(
        "const N = 10^15; attribute seen(0..N): bool = false; attribute n: 0..N = 0; final true;
        protocol pick(i: 0..N) {{ pre i = N - 1 & n = 0; post n := i, seen(i) := true; }}
        safety small: forall(i: 0..N)(i = n -> i < N); safety long: length([]{}) = 60;",
        " ++ [n]".repeat(60)
    );
    let run = on_text("vfs check FILE", &text, 30_000_000);
    assert_eq!(run.code, Some(0), "{}{}", run.output, run.errors);
}

#[test]
fn other_formats_past_the_limits() {
    let deep = "10000 levels";
    let ari = format!("(format TRS) (fun s 1) (rule {} x)", nested("(s ", "x", ")"));
    refused("trs check FILE", &[(ari, deep), (format!("(RULES {} -> z)", nested("s(", "z", ")")), deep)]);
    refused(
        "run FILE",
        &[(format!("print({});", nested("-", "x", "")), "5000 deep"), ("1".repeat(1_000_001), "digits")],
    );
    let tall = format!("{}z{}", "s(".repeat(4001), ")".repeat(4001));
    let wide = format!("f({}z)", "z,".repeat(70_000));
    for side in [tall, wide] {
        refused("trs normalize FILE z", &[(format!("(RULES {side} -> z)"), "a rule can have at most")]);
        let rec = format!("CONS\nz : -> S\ns : S -> S\nRULES\nz -> {side}\n");
        refused("rec FILE", &[(rec, "a rule can have at most")]);
    }
    let scenario = format!("vfs scenario {} FILE", root().join("examples/protocols/telephone.bp").display());
    let choices = nested("--- [label=alt];", "", "--- [label=end];");
    let cases = [
        (nested("(", "", ")"), deep),
        (format!("msc {{ a; {choices} }}"), deep),
        ("{\"trace\": 1e999999999999}".into(), "too large"),
    ];
    refused(&scenario, &cases);
}

#[test]
fn what_is_just_within_the_limits_runs() {
    let tall = format!("{}c{}", "s(".repeat(4000), ")".repeat(4000));
    let wide = format!("f({}c)", "c,".repeat(19_990));
    let protocol = |formula: String| {
        format!("attribute x: 0..3 = 0; final true; protocol p {{ pre x < 3; post x := x + 1; }} safety s: {formula};")
    };
    let sets = lines(60, |i, j| format!("d{i} := d{j} union (d{j} union 0);"));
    let sets = |target: &str| {
        format!(
            "MODULE main VAR b : boolean; x : 0..1; DEFINE d0 := {{0, 1}}; {sets} ASSIGN init({target}) := d60; SPEC b"
        )
    };
    for (words, text, code) in [
        ("trs normalize FILE z", format!("(RULES z -> {tall} {tall} -> c)"), 0),
        ("trs normalize FILE z", format!("(RULES {wide} -> c)"), 0),
        ("trs normalize FILE z", format!("(RULES {}a -> c) {}", "a-".repeat(50_000), "(ORIGIN x)".repeat(10_000)), 0),
        ("rec FILE", format!("CONS\nz : -> S\nc : -> S\ns : S -> S\nRULES\nz -> {tall}\nEVAL\nz\n"), 0),
        ("vfs check FILE", protocol(format!("{}0 < 18000", "x + ".repeat(6000))), 1),
        ("vfs check FILE", protocol(format!("{}0 <= 18000", "x + ".repeat(6000))), 0),
        (
            "vfs prove FILE",
            format!("agent a; protocol p by a {{ process {}a: w; }}", "(a: u + a: v + ()), ".repeat(30)),
            0,
        ),
        ("smv check FILE", sets("x"), 1),
        ("smv check FILE", sets("b"), 1),
    ] {
        let run = on_text(words, &text, 100_000_000);
        assert!(run.code == Some(code) && !run.errors.contains("Error"), "{text:.100}: {:.400}", run.errors);
    }
}

#[test]
fn inclusions_that_double_or_go_round_are_refused() {
    let twice = |index: usize| format!("#include \"f{0}\"\n#include \"f{0}\"\n", index + 1);
    for (last, message) in [("", "1000 inclusions"), ("#include \"f0\"", "cycle")] {
        let files = (0..=60).map(|index| (format!("f{index}"), if index < 60 { twice(index) } else { last.into() }));
        let run = capped("rec FILE", &files.collect::<Vec<_>>(), 1_000_000);
        assert!(run.code == Some(2) && run.errors.contains(message), "{}", run.errors);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_huge_or_endless_file_is_refused_under_a_cap_on_memory() {
    let scratch = tempfile::tempdir().unwrap();
    fs::File::create(scratch.path().join("huge")).unwrap().set_len(1 << 36).unwrap();
    for words in ["run", "check", "rec", "smv check", "smv revise", "vfs check", "trs check"] {
        for file in ["huge", "/dev/zero"] {
            let line = format!("ulimit -v 2000000; exec \"$0\" {words} {file}");
            let run = run(command("sh", scratch.path()).args(["-c", &line, BINARY]));
            assert!(run.code == Some(2) && run.errors.contains("256 megabytes"), "{line}: {}", run.errors);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn deep_and_endless_recursion_end_well_under_a_small_cap_on_memory() {
    let capped = |argument: &str| {
        let program = format!("depth := rs(n)(0 = 0, n = 1 + depth(n - 1)); depth({argument})");
        let line = "ulimit -v 250000; exec \"$0\" --max-memory 40M -e \"$1\"";
        run(command("sh", root()).args(["-c", line, BINARY, &program]))
    };
    assert_eq!(capped("300000").output, "300000\n");
    let endless = capped("-1");
    assert!(endless.code == Some(3) && endless.errors.contains("memory"), "{}", endless.errors);
}

#[cfg(target_os = "linux")]
#[test]
fn memory_that_the_system_refuses_is_a_limit() {
    let hoards = [
        "proc()(let t := z; while true do t := s(t))",
        "proc()(let t := table::new(); while true do table::put(t, table::size(t), 0))",
        "proc()(let s := \"a\"; while true do s := s ++ s)",
        "proc()(let n := 3; while true do n := n * n)",
        "proc()(let down := proc(n)(1 + down(n + 1)); down(0))",
        "proc()(let m := bdd::manager(); bdd::set_reordering(m, false); let v := bdd::variables(m, 80);
           bdd::any(list::map(list::zip(list::take(v, 40), list::drop(v, 40)), bdd_pair)))",
    ];
    let mut complaints = Vec::new();
    for hoard in hoards {
        let program = format!(
            "bdd_pair := rs(x, y)((x, y) = bdd::and(x, y));
             print(system::within_limits({hoard}))"
        );
        // Under the small caps there may be no room to report in.
        for (cap, reports) in [("-d 3000", false), ("-v 30000", false), ("-d 60000", true), ("-v 130000", true)] {
            let line = format!("ulimit {cap}; exec \"$0\" -e \"$1\"");
            let run = run(command("sh", root()).args(["-c", &line, BINARY, &program]));
            let is_told = run.output.contains("stopped(memory)") || !reports && run.errors.contains("out of memory");
            if run.code != Some(3) || !is_told {
                complaints.push(format!("ulimit {cap}: {hoard}\nexit {:?}, {}", run.code, run.errors));
            }
        }
    }
    assert_none(complaints);
}

/// Had the work not noticed the limit, the process would have been ended before the program could catch it.
#[test]
fn a_long_primitive_stops_at_the_time_limit() {
    let lines = "proc(k)(string::join(list::map(list::range(1, 150000), proc(i)(i * k % 99991)), \"\\n\"))";
    let diff = format!("let lines := {lines}; string::diff(lines(3), lines(7), \"a\", \"b\")");
    for work in [&diff, "3^100000000", "term::show(math::shift_left(1, 250000000))", "3^9000000 / 5^9000000"] {
        let program = format!("print(system::within_limits(proc()([({work})] == [])))");
        let run = run(command(BINARY, root()).args(["--timeout", "0.5", "-e", &program]));
        assert!(run.code == Some(3) && run.output.contains("stopped(time)"), "{work}: {}", run.errors);
    }
}

/// A quadratic cost would take a hundred times the steps.
#[test]
fn ten_times_the_input_takes_at_most_twenty_times_the_steps() {
    let inputs =
        |arguments: &[&str]| run(command(BINARY, root()).arg("benches/scale/inputs.apl").args(arguments)).output;
    let shapes = inputs(&[]);
    assert!(shapes.lines().count() > 10);
    assert_none(shapes.lines().filter_map(|line| {
        let (shape, words) = line.split_once(' ').unwrap();
        let finishes = |text: &str, steps: &u64| on_text(words, text, *steps).code == Some(0);
        let (small, mut low, mut high) = (inputs(&[shape, "300"]), 1u64 << 8, 1u64 << 24);
        // Five bisections of the exponent find the steps to within a factor of 1.42.
        for _ in 0..5 {
            let middle = (low * high).isqrt();
            (low, high) = if finishes(&small, &middle) { (low, middle) } else { (middle, high) };
        }
        (!finishes(&inputs(&[shape, "3000"]), &(14 * high))).then(|| format!("{shape}: {high} steps for 300 lines"))
    }));
}
