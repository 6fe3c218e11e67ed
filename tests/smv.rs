//! `aplan smv check`, `simulate` and `graph` as commands. What models mean is tested in `tests/apl/smv/`.

mod support;

use serde_json::{Value, json};
use support::{BINARY, Run, command, run};
use tempfile::TempDir;

fn smv(words: &str, model: &str) -> Run {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("m.smv"), model).unwrap();
    run(command(BINARY, folder.path()).arg("smv").args(words.split(' ')).arg("m.smv"))
}

fn answer(words: &str, model: &str) -> (Option<i32>, Value) {
    let run = smv(&format!("{words} --json"), model);
    (run.code, serde_json::from_str(&run.output).unwrap_or_else(|_| panic!("{}", run.errors)))
}

const TOGGLE: &str = "MODULE main\nIVAR go : boolean;\nVAR on : boolean;\n\
    ASSIGN init(on) := FALSE; next(on) := on xor go;\nSPEC NAME lit := AF -- never off\n on\nSPEC EF on\n";

const STUCK: &str = "MODULE main VAR n : 0..2; INIT n = 0 TRANS next(n) = n + 1 SPEC AG n = 0";

#[test]
fn results_have_lines_traces_and_loops() {
    let (code, got) = answer("check --reachable --witnesses", TOGGLE);
    let specs = json!([
        {"kind": "CTL", "name": "lit", "text": "AF on", "line": 5, "verdict": "fails", "engine": "bdd",
         "trace": [{"on": false}], "inputs": [{"go": false}], "loop": 0},
        {"kind": "CTL", "name": null, "text": "EF on", "line": 7, "verdict": "holds", "engine": "bdd",
         "trace": [{"on": false}, {"on": true}], "inputs": [{"go": true}], "loop": null},
    ]);
    assert_eq!((code, got), (Some(1), json!({"reachable": "2", "warnings": [], "specs": specs})));
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_answer() {
    let saved = format!("\u{feff}{}", TOGGLE.replace("never off", "ніколи").replace('\n', "\r\n").trim_end());
    assert_eq!(answer("check", &saved), answer("check", TOGGLE));
}

#[test]
fn what_makes_a_verdict_hollow_is_warned_of() {
    let (code, got) = answer("check", STUCK);
    assert_eq!((code, &got["warnings"][0]["trace"]), (Some(0), &json!([{"n": 0}, {"n": 1}, {"n": 2}])));
    for (body, warning) in [
        ("INIT b & !b", "no initial state"),
        ("TRANS FALSE", "no path is infinite"),
        ("INVAR b FAIRNESS !b", "no path is fair"),
        ("COMPASSION (TRUE, FALSE)", "no path meets the `COMPASSION`"),
        ("INVAR b SPEC AG (!b -> AX b)", "premise is never true"),
        ("INIT b LTLSPEC !b -> G b", "premise is false in every initial state"),
    ] {
        let run = smv("check", &format!("MODULE main VAR b : boolean; {body}"));
        assert!(run.code == Some(0) && run.errors.contains(warning), "{body}: {}", run.errors);
    }
}

#[test]
fn a_limit_keeps_the_verdicts_found() {
    let model = "MODULE main VAR b : boolean; w : word[30]; ASSIGN init(w) := 0ud30_0; next(w) := w + 0ud30_1; \
        SPEC EF b SPEC AG EF w = 0ud30_0";
    let (code, got) = answer("check --max-steps 500000", model);
    assert_eq!(code, Some(3));
    assert_eq!([&got["specs"][0]["verdict"], &got["specs"][1]["verdict"]], ["holds", "unknown"]);
}

#[test]
fn a_run_or_a_graph_that_a_limit_stops_is_shown_as_far_as_it_goes() {
    let (code, got) = answer("simulate --steps 100000000 --max-steps 300000", TOGGLE);
    let length = |member: &str| got[member].as_array().unwrap().len();
    assert!(code == Some(3) && length("trace") > 10 && length("trace") == length("inputs") + 1, "{got}");
    assert_eq!(got["dead_end"], false);
    let run = smv("graph --max-steps 300000", "MODULE main VAR n : 0..400;");
    assert!(run.code == Some(3) && run.output.contains("s0 -> s1;"), "{}", run.errors);
    assert!(run.output.ends_with("the step limit was reached\";\n}\n"), "{}", run.output);
}

#[test]
fn psl_that_is_not_read_is_unknown_and_says_why() {
    let (code, got) = answer("check", "MODULE main VAR b : boolean;\nPSLSPEC always {b; !b};\nSPEC EF b");
    assert_eq!(code, Some(3));
    assert_eq!([&got["specs"][0]["verdict"], &got["specs"][1]["verdict"]], ["unknown", "holds"]);
    assert!(got["warnings"][0]["message"].as_str().unwrap().contains("a sequence"));
}

#[test]
fn a_faulty_model_gets_no_verdict() {
    let run = smv("check --json", "MODULE main\nVAR n : 0..1;\nSPEC TRUE\nSPEC 1 / n = 1");
    let refusal = json!({"error": {"message": "division by zero", "file": "m.smv", "line": 4}});
    assert_eq!((run.code, serde_json::from_str(&run.output).ok()), (Some(2), Some(refusal)));
    assert!(run.errors.contains("m.smv:4:6") && run.errors.contains("when n = 0"), "{}", run.errors);
}

#[test]
fn a_simulation_follows_its_seed_and_stops_at_a_dead_end() {
    let run = |seed| answer(&format!("simulate --steps 30 --seed {seed}"), TOGGLE).1;
    assert!(run(1) == run(1) && run(1) != run(2));
    assert_eq!(run(1)["trace"].as_array().unwrap().len(), 31);
    let (_, got) = answer("simulate", STUCK);
    assert_eq!((&got["trace"], &got["dead_end"]), (&json!([{"n": 0}, {"n": 1}, {"n": 2}]), &json!(true)));
}

#[test]
fn names_stay_text_in_a_graph() {
    let run = smv("graph", r#"MODULE main VAR "a\n&" : boolean; INVAR "a\n&""#);
    assert!(run.output.contains(r#"s0 [label="\"a\\n&amp;\" = TRUE", peripheries=2];"#), "{}", run.output);
    assert_eq!(smv("graph --max-states 1", TOGGLE).code, Some(3));
}

fn texts(answer: &Value) -> Vec<&str> {
    answer["specs"].as_array().unwrap().iter().map(|spec| spec["text"].as_str().unwrap()).collect()
}

#[test]
fn specifications_are_chosen_by_name_or_number_or_given_on_the_command_line() {
    let model = format!("{TOGGLE}LTLSPEC G on");
    for (words, code, wanted) in [
        ("--spec 2", 0, &["EF on"][..]),
        ("--spec ltl:1,lit", 1, &["AF on", "G on"]),
        ("--invar on|!on", 0, &["on|!on"]),
        ("--ltl F(on) --ctl EX(on) --spec 2", 1, &["EF on", "EX(on)", "F(on)"]),
    ] {
        let (exit, got) = answer(&format!("check {words}"), &model);
        assert_eq!((exit, texts(&got)), (Some(code), wanted.to_vec()), "{words}");
    }
    assert_eq!(answer("check --ctl EX(on)", TOGGLE).1["specs"][0]["line"], Value::Null);
    for (words, message) in [
        ("--spec 4", "no specification 4"),
        ("--spec 0", "no specification 0"),
        ("--spec invar:1", "no INVAR specification 1"),
        ("--spec lot", "did you mean `lit`"),
        ("--ctl EX(off)", "`off` is not declared"),
        ("--ctl go", "cannot read the input"),
    ] {
        let run = smv(&format!("check {words}"), &model);
        assert!(run.code == Some(2) && run.errors.contains(message), "{words}: {}", run.errors);
    }
}

#[test]
fn traces_show_definitions() {
    let model = "MODULE main IVAR up : boolean; VAR n : 0..1; ASSIGN init(n) := 0; next(n) := up ? 1 : n; \
        DEFINE part := 2 / n; rises := next(n) > n; low := n = 0; INVARSPEC low";
    let (_, got) = answer("check", model);
    let defines = json!([{"part": null, "rises": true, "low": true}, {"part": 2, "low": false}]);
    assert_eq!((&got["specs"][0]["defines"], &got["specs"][0]["trace"]), (&defines, &json!([{"n": 0}, {"n": 1}])));
    assert_eq!(answer("simulate --steps 1 --constraint up", model).1["defines"], defines);
    assert!(smv("check", model).output.contains("input    up = TRUE, rises = TRUE"));
    assert!(!smv("check --defines none", model).output.contains("part"));

    let many = (0..40).fold(format!("{model} DEFINE "), |text, k| format!("{text} d{k} := n = {k};"));
    assert_eq!(answer("check", &many).1["specs"][0]["defines"][1], json!({"low": false}));
    assert_eq!(answer("check --defines all", &many).1["specs"][0]["defines"][1]["d1"], true);
}

#[test]
fn a_constraint_guides_a_simulation() {
    let (_, got) = answer("simulate --steps 3 --constraint next(on)!=on", TOGGLE);
    assert_eq!(got["trace"], json!([{"on": false}, {"on": true}, {"on": false}, {"on": true}]));
    assert_eq!(answer("simulate --constraint n<2", STUCK).1["trace"], json!([{"n": 0}, {"n": 1}]));
    let run = smv("simulate --constraint on", TOGGLE);
    assert!(run.code == Some(1) && run.errors.contains("no initial state that meets the constraint"), "{}", run.errors);
}

#[test]
fn an_explanation_has_a_path_for_each_branch() {
    let (_, got) = answer("check --explain --ctl AX(on)|AX(!on)", TOGGLE);
    let parts = got["specs"][0]["explanation"]["parts"].as_array().unwrap();
    let ends: Vec<_> = parts.iter().map(|part| json!([part["text"], part["trace"][1]["on"]])).collect();
    assert_eq!(ends, [json!(["AX(on)", false]), json!(["AX(!on)", true])]);
}

#[test]
fn a_certificate_never_replaces_the_model() {
    let run = smv("check --certificate m.smv", TOGGLE);
    assert!(run.code == Some(2) && run.errors.contains("overwrite"), "{}", run.errors);
}

#[test]
fn what_needs_bdds_refuses_an_unbounded_type() {
    for words in ["simulate", "graph", "revise"] {
        let run = smv(words, "MODULE main VAR n : integer;");
        assert!(run.code == Some(2) && run.errors.contains("m.smv:1:21"), "{}", run.errors);
    }
    assert_eq!(smv("check --engine bdd", "MODULE main VAR n : integer; INVARSPEC n > 0").code, Some(3));
}
