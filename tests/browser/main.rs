//! The pages of `--report` in a browser. Without one, the tests are ignored.

mod driver;
mod reading;
mod stepping;
#[path = "../support/mod.rs"]
mod support;

use driver::Browser;
use libtest_mimic::{Arguments, Trial};
use serde_json::json;
use std::fs;
use std::sync::{Arc, Mutex};
use support::{BINARY, command, root, run};
use tempfile::TempDir;

type Case = fn(&mut Browser);

const CASES: &[(&str, Case)] = &[
    ("a_chart_is_stepped_through", a_chart_is_stepped_through),
    ("a_loop_goes_round", a_loop_goes_round),
    ("a_repair_shows_before_and_after", a_repair_shows_before_and_after),
    ("a_long_wide_trace_stays_usable", a_long_wide_trace_stays_usable),
    ("a_page_reads_without_scripts", a_page_reads_without_scripts),
    ("a_page_suits_its_medium", a_page_suits_its_medium),
    ("markup_stays_text", markup_stays_text),
];

fn main() {
    let program = driver::installed();
    if program.is_none() {
        eprintln!("note: no Chromium is on PATH, so the reports are not tested in a browser");
    }
    // One browser serves all the cases, unless a case fails with it.
    let idle = Arc::new(Mutex::new(None));
    let trials = CASES.iter().chain(reading::CASES).chain(stepping::CASES).map(|&(name, case)| {
        let idle = Arc::clone(&idle);
        let trial = Trial::test(name, move || {
            let waiting = idle.lock().unwrap().take();
            let mut browser = waiting.unwrap_or_else(|| Browser::start(program.unwrap()));
            browser.resize(1200);
            case(&mut browser);
            browser.assert_quiet();
            *idle.lock().unwrap() = Some(browser);
            Ok(())
        });
        trial.with_ignored_flag(program.is_none())
    });
    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    let conclusion = libtest_mimic::run(&arguments, trials.collect());
    drop(idle);
    conclusion.exit();
}

/// Opens the page that a command writes for a model, and gives the folder of both.
fn open(browser: &mut Browser, words: &str, name: &str, model: &[u8]) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(name), model).unwrap();
    let done = run(command(BINARY, folder.path()).args(words.split(' ')).args([name, "--report", "page.html"]));
    assert!(matches!(done.code, Some(0 | 1 | 3)), "{}", done.errors);
    browser.open(&folder.path().join("page.html"));
    folder
}

fn open_example(browser: &mut Browser, words: &str, path: &str) -> TempDir {
    open(browser, words, "model", &fs::read(root().join("examples").join(path)).unwrap())
}

fn a_chart_is_stepped_through(browser: &mut Browser) {
    open_example(browser, "vfs check", "protocols/telephone.bp");
    assert_eq!(browser.texts("h1"), ["1 of 4 checks fails"]);
    assert_eq!(browser.texts("output"), ["step 0 of 2", "step 0 of 3"]);
    browser.click("#answer-3 .next");
    assert_eq!(browser.texts("#answer-3 [aria-current] .action"), ["lift(0)"]);
    assert_eq!(browser.texts("#answer-3 .state .changed"), ["phone(0).state dialing"]);
    browser.press("ArrowRight");
    assert_eq!(browser.texts("#answer-3 [aria-current] text"), ["dial(1)", "setup", "setup", "ring"]);
    assert_eq!(browser.texts("#answer-3 .state dd"), ["calling", "idle", "ringing", "2", "0", "0"]);
    browser.press("ArrowRight");
    assert_eq!(browser.texts("output"), ["step 2 of 2", "step 0 of 3"]);
    browser.click("#answer-3 .previous");
    assert_eq!(browser.texts("#answer-3 .state dd"), ["dialing", "idle", "idle", "0", "0", "0"]);
    browser.press("Home");
    browser.click("#answer-4 .step:last-child");
    assert_eq!(browser.texts("output"), ["step 0 of 2", "step 3 of 3"]);
}

fn a_loop_goes_round(browser: &mut Browser) {
    open_example(browser, "smv check", "smv/mutex.smv");
    assert_eq!(browser.texts(".turn"), ["the loop starts here", "back to state 2, for ever"]);
    // Nothing has the focus yet.
    (0..4).for_each(|_| browser.press("ArrowRight"));
    assert_eq!(browser.texts("[aria-current]"), ["5 TRUE waiting critical bob"]);
    browser.press("ArrowRight");
    assert_eq!(browser.texts("output"), ["state 2 of 5, round 2 of the loop"]);
    browser.press("ArrowLeft");
    assert_eq!(browser.texts("output"), ["state 5 of 5, round 1 of the loop"]);
}

const STUCK_COUNTER: &str = "MODULE main\nVAR n : 0..2;\nASSIGN init(n) := 0;\nnext(n) := case\nn < 2 : n + 1;\n\
    TRUE : 2;\nesac;\nSPEC AG AF n = 0\n";

fn a_repair_shows_before_and_after(browser: &mut Browser) {
    open(browser, "smv revise", "m.smv", STUCK_COUNTER.as_bytes());
    assert_eq!(browser.texts(".verdicts .badge"), ["fails", "holds"]);
    assert_eq!(browser.texts(".removed, .added"), ["6 − TRUE : 2;", "6 + TRUE : 0;"]);
    assert_eq!(browser.texts(".comparison > :first-child .step"), ["1 0", "2 1", "3 2"]);
    assert_eq!(browser.texts(".comparison > :last-child .step"), ["1 0", "2 1", "3 2", "4 2 0"]);
    assert_eq!(browser.texts("del"), ["2"]);
}

fn a_long_wide_trace_stays_usable(browser: &mut Browser) {
    let model = "attribute n: 0..3000 = 0; attribute seen(0..299): bool = false;
        protocol tick { pre n < 3000; post n := n + 1, seen(n div 10) := true; }";
    open(browser, "vfs check", "m.bp", model.as_bytes());
    assert!(browser.texts(".gap")[0].starts_with("1001 steps left out"));
    browser.click(".last");
    assert_eq!(browser.texts("output"), ["step 3000 of 3000"]);
    let is_in_view = "{ const box = selector => document.querySelector(selector).getBoundingClientRect();
        box('[aria-current]').bottom <= box('.steps').bottom + 1 && box('.steps').height < innerHeight }";
    assert_eq!(browser.evaluate(is_in_view), true);
    // This one changed in a step that is left out.
    browser.fill(".state input", "(150)");
    assert_eq!(browser.texts(".state dl div"), ["seen(150) true"]);
}

fn a_page_reads_without_scripts(browser: &mut Browser) {
    browser.call("Emulation.setScriptExecutionDisabled", json!({"value": true}));
    open_example(browser, "vfs check", "protocols/telephone.bp");
    assert!(browser.texts("button").is_empty());
    assert_eq!(browser.texts("#answer-3 td.what")[1], "lift(0) phone(0).state = dialing");
    browser.call("Emulation.setScriptExecutionDisabled", json!({"value": false}));
}

fn a_page_suits_its_medium(browser: &mut Browser) {
    open_example(browser, "vfs traces", "protocols/telephone.bp");
    let ink = |browser: &mut Browser, media: &str, scheme: &str| {
        let features = json!([{"name": "prefers-color-scheme", "value": scheme}]);
        browser.call("Emulation.setEmulatedMedia", json!({"media": media, "features": features}));
        browser.evaluate("getComputedStyle(document.querySelector('text')).fill")
    };
    let fits = "document.documentElement.scrollWidth <= innerWidth";
    browser.resize(680);
    let (dark, printed) = (ink(browser, "screen", "dark"), ink(browser, "print", "dark"));
    let is_whole = "[...document.querySelectorAll('.steps')].every(e => e.scrollHeight <= e.clientHeight + 1)";
    assert!(browser.texts("button").is_empty() && browser.evaluate(is_whole) == true && browser.evaluate(fits) == true);
    assert!(ink(browser, "screen", "light") == printed && printed != dark);
    browser.resize(360);
    assert_eq!(browser.evaluate(fits), true);
}

fn markup_stays_text(browser: &mut Browser) {
    // Long enough to be shown in the pane that the script fills.
    let name = format!("\"</script><img src=x onerror=alert(1)>&amp;<!--{}\"", "-".repeat(90));
    let model = format!(
        "MODULE main VAR {name} : {{\"<i>\", \"<u>\"}}; -- </td><i>\nASSIGN init({name}) := \"<i>\";\n\
        next({name}) := \"<u>\";\nSPEC AG {name} = \"<i>\""
    );
    for words in ["smv check", "smv revise"] {
        open(browser, words, "<i>'.smv", model.as_bytes());
        assert_eq!(browser.evaluate("document.querySelectorAll('img, i, u, script').length"), 1);
        assert_eq!(browser.texts(".command b"), ["<i>'.smv"]);
        assert_eq!(browser.texts(".state dl div")[0], format!("{name} \"<i>\""));
    }
    assert!(browser.texts(".diff")[0].contains("-- </td><i>"));
}
