//! `aplan rec`.

use crate::scratch::Scratch;

const TALLY: &str = include_str!("../../examples/rec/tally.rec");
const SORT: &str = include_str!("../../examples/rec/sort.rec");
const NORMAL_FORMS: &str = "no\nrow(nought, row(stroke(nought), row(stroke(stroke(nought)), end)))\n";

fn run(specification: &str, options: &[&str]) -> crate::support::Run {
    Scratch::new(&[("tally.rec", TALLY), ("sort.rec", specification)]).run(&[&["rec", "sort.rec"], options].concat())
}

#[test]
fn each_goal_is_normalised() {
    run(SORT, &[]).succeeds_with(NORMAL_FORMS);
    run(SORT, &["--collect-always"]).succeeds_with(NORMAL_FORMS);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let windows = format!("\u{feff}% стан\r\n{}", SORT.replace('\n', " \r\n").replace("  ", "\t").trim_end());
    run(&windows, &[]).succeeds_with(NORMAL_FORMS);
}

#[test]
fn an_included_file_is_looked_for_in_the_given_directories() {
    let scratch = Scratch::new(&[("common/tally.rec", TALLY), ("sort.rec", SORT)]);
    scratch.run(&["rec", "sort.rec"]).fails(2, &["sort.rec:3:", "cannot find `tally.rec`", "-I"]);
    scratch.run(&["rec", "sort.rec", "-I", "common"]).succeeds_with(NORMAL_FORMS);
}

#[test]
fn the_words_of_the_language_are_ordinary_names() {
    for word in ["print", "normalize", "true", "false", "is", "let", "rule", "modulo", "list"] {
        for name in ["place", "row", "end", "yes"] {
            let scratch =
                Scratch::new(&[("tally.rec", &TALLY.replace(name, word)), ("s.rec", &SORT.replace(name, word))]);
            scratch.run(&["rec", "s.rec"]).succeeds_with(&NORMAL_FORMS.replace(name, word));
        }
    }
}

#[test]
fn mistakes_are_located() {
    for (right, wrong, mentions) in [
        ("-> row(I, end)", "-> row(I, edn)", ["sort.rec:16:27", "did you mean `end`"]),
        ("-> row(I, end)", "-> row(J, end)", ["sort.rec:16:24", "nothing binds the variable `J`"]),
        ("-> row(I, end)", "-> row(I)", ["sort.rec:16:20", "2 arguments, not 1"]),
        ("-> row(I, end)", "-> row(I, end", ["sort.rec:16:", "expected `)`"]),
        ("-> row(I, end)", "-> row(I, кінець)", ["sort.rec:16:27", "unexpected character `к`"]),
        ("I -><- J", "I < J", ["sort.rec:17:", "`-><-`"]),
        ("tally.rec", "sort.rec", ["sort.rec:3:", "cycle"]),
    ] {
        run(&SORT.replace(right, wrong), &[]).fails(2, &mentions);
    }
}

#[test]
fn an_endless_system_meets_the_limit() {
    run(&SORT.replace("sorted(end) -> end", "sorted(end) -> sorted(end)"), &["--max-steps", "50000"])
        .fails(3, &["50000 steps"]);
}

#[test]
fn a_file_with_nothing_to_evaluate_says_so() {
    run("", &[]).fails(0, &["`sort.rec` has no EVAL term"]);
}

#[test]
fn the_later_spelling_means_the_same() {
    let later = |text: &str| text.replace('%', "#").replace("-><-", "=").replace("->/<-", "<>");
    let body = later(SORT).lines().filter(|line| !line.contains("REC-SPEC")).collect::<Vec<_>>().join(" # so\n");
    let body = body.replace("#include", "# was");
    // Both imports lead to the tally, whose term is evaluated once.
    let scratch = Scratch::new(&[
        ("common/tally.rec", &format!("{}\nEVAL\nnought", later(TALLY))),
        ("other.rec", "REC-SPEC Other : Tally"),
        ("sort.rec", &format!("REC-SPEC Sort : Other TALLY # was: Order\n{body}")),
        ("round.rec", "REC-SPEC Round : Round"),
    ]);
    scratch.run(&["rec", "sort.rec", "-I", "common"]).succeeds_with(&format!("nought\n{NORMAL_FORMS}"));
    scratch.run(&["rec", "sort.rec"]).fails(2, &["other.rec:1:18", "cannot find `tally.rec`"]);
    scratch.run(&["rec", "round.rec"]).fails(2, &["round.rec:1:18", "cycle"]);
}
