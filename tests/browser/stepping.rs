//! Links, keys and controls.

use super::{Browser, Case, open, open_example};

pub const CASES: &[(&str, Case)] = &[
    ("the_keys_step_the_trace_that_was_linked", the_keys_step_the_trace_that_was_linked),
    ("coverage_links_to_the_step", coverage_links_to_the_step),
    ("a_phone_follows_the_message", a_phone_follows_the_message),
    ("controls_agree_with_the_state_after_back", controls_agree_with_the_state_after_back),
    ("the_filter_is_lenient", the_filter_is_lenient),
    ("the_filter_finds_inputs", the_filter_finds_inputs),
    ("a_loop_of_one_state_is_whole", a_loop_of_one_state_is_whole),
    ("before_and_after_step_together", before_and_after_step_together),
];

fn the_keys_step_the_trace_that_was_linked(browser: &mut Browser) {
    browser.resize(1440);
    let _folder = open_example(browser, "vfs check", "protocols/telephone.bp");
    browser.click("a[href='#answer-3']");
    browser.wait_until("document.activeElement.matches('.trace')");
    browser.press("ArrowRight");
    assert_eq!(browser.texts("output"), ["step 1 of 2", "step 0 of 3"]);
}

fn coverage_links_to_the_step(browser: &mut Browser) {
    let _folder = open_example(browser, "vfs traces", "protocols/telephone.bp");
    let protocols = browser.texts(".counts code");
    assert_eq!(protocols.len(), 9);
    for (row, protocol) in protocols.iter().enumerate() {
        browser.click(&format!(".counts tbody tr:nth-child({}) a", row + 1));
        browser.wait_until(&format!(
            "document.querySelector(':focus [aria-current] .action')?.textContent.startsWith('{protocol}(')"
        ));
    }
}

fn a_phone_follows_the_message(browser: &mut Browser) {
    browser.resize(390);
    open_example(browser, "vfs check -D N=9", "protocols/philosophers.bp");
    assert!(browser.is_across_window("th.chart text"));
    for step in 1..=9 {
        browser.click(".next");
        assert_eq!(browser.texts("[aria-current] th")[0], step.to_string());
        for part in ["th", ".action", "text"] {
            assert!(browser.is_across_window(&format!("[aria-current] {part}")), "{part} of step {step}");
        }
    }
}

fn controls_agree_with_the_state_after_back(browser: &mut Browser) {
    let _folder = open_example(browser, "vfs check", "protocols/telephone.bp");
    browser.click("#answer-3 .last");
    browser.fill("#answer-3 .state input", "peer");
    browser.leave_and_return();
    let mut value = |selector: &str| {
        browser.evaluate(&format!("document.querySelector('#answer-3 {selector}').value")).as_str().unwrap().to_owned()
    };
    let (step, filter) = (value("[type=range]"), value("[type=search]"));
    assert_eq!(browser.texts("#answer-3 [aria-current] th"), [step]);
    assert_eq!(browser.texts("#answer-3 .state dt").len(), if filter.is_empty() { 6 } else { 3 });
}

fn the_filter_is_lenient(browser: &mut Browser) {
    open_example(browser, "vfs check", "protocols/telephone.bp");
    browser.fill("#answer-3 .state input", "Phone(1).STATE ");
    assert_eq!(browser.texts("#answer-3 .state :is(dt, p)"), ["phone(1).state"]);
    browser.fill("#answer-3 .state input", "fax");
    assert_eq!(browser.texts("#answer-3 .state :is(dt, p)"), ["No name has this in it."]);
}

/// A model with too many variables for a column each, none of which can be left out.
fn wide(more: &str) -> String {
    let names: Vec<_> = (0..120).map(|number| format!("variable_{number}")).collect();
    let each = |text: fn(&String) -> String| names.iter().map(text).collect::<String>();
    let declared = each(|name| format!("VAR {name} : boolean; ASSIGN init({name}) := TRUE; next({name}) := {name}; "));
    format!("MODULE main {declared} {}", more.replace("ALL", &names.join(" & ")))
}

fn the_filter_finds_inputs(browser: &mut Browser) {
    let more = "IVAR go : boolean; VAR b : boolean; ASSIGN init(b) := FALSE; next(b) := go; INVARSPEC ALL -> !b";
    open(browser, "smv check", "m.smv", wide(more).as_bytes());
    browser.fill(".state input", "go");
    assert_eq!(browser.texts(".state dl div"), ["go (input) TRUE"]);
    browser.click(".next");
    assert_eq!(browser.texts(".state dl div"), ["go (input)"]);
}

fn a_loop_of_one_state_is_whole(browser: &mut Browser) {
    open(browser, "smv check", "m.smv", wide("LTLSPEC F !(ALL)").as_bytes());
    assert_eq!((browser.texts(".step").len(), browser.texts(".state dt").len()), (1, 120));
    assert_eq!(
        browser.evaluate("{ const e = document.querySelector('.changes'); e.scrollHeight - e.clientHeight }"),
        0
    );
}

fn before_and_after_step_together(browser: &mut Browser) {
    open(browser, "smv revise", "m.smv", super::STUCK_COUNTER.as_bytes());
    browser.click(".comparison > :first-child .next");
    browser.press("ArrowRight");
    assert_eq!(browser.texts("[aria-current] th"), ["3", "3"]);
    browser.click(".comparison > :last-child .next");
    assert_eq!(browser.texts("output"), ["state 3 of 3, round 2 of the loop", "state 4 of 4"]);
}
