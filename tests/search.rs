//! The warnings of the module `search`: each slip gets one, and the sound program beside it gets none.

mod support;

use support::{BINARY, command, root, run};

fn errors_of(program: &str) -> String {
    let result = run(command(BINARY, root()).args(["-e", program]));
    assert_eq!(result.code, Some(0), "{program}: {}", result.errors);
    result.errors
}

fn check(program: impl Fn(&str) -> String, slips: &[(&str, &str)], sound: &[&str]) {
    for (slip, words) in slips {
        let errors = errors_of(&program(slip));
        assert!(errors.contains(words) && errors.matches("warning:").count() == 1, "{slip}: {errors}");
    }
    for text in sound {
        assert_eq!(errors_of(&program(text)), "", "{text}");
    }
}

#[test]
fn goals_that_no_state_can_meet() {
    let space = "broken := proc(part)(crashed(part));
        s := search::from(at(0), rs(n)(n < 2 -> at(n) = at(n + 1), at(9) = broken(fan)), rs()())";
    let slips = [
        ("crashd(_)", "`crashd`"),
        ("crashed(_, _)", "`crashed` is 2 in a goal, but 1"),
        ("at(n)", "write ?n"),
        ("such_that(at(?n), '(n == 1))", "write ?n"),
        ("such_that(at(?n), '(weight(?n) > 1))", "write $weight"),
        ("at(1) | at(2)", "one pattern"),
        ("proc(state)(state is crashed(fn))", "`fn`"),
        ("proc(state)(state == crashed)", "`crashed` is 0"),
    ];
    let sound = ["crashed(fan)", "such_that(at(?n), '(is_int(?n) & math::max(?n, 0) > 5))", "proc(t)(t == at(7))"];
    check(|goal| format!("{space}; search::find(s, {goal}); search::holds(s, EF(matches({goal})))"), &slips, &sound);
}

#[test]
fn soups_that_compute() {
    let slips = [
        ("ask & job, rs()(modulo(&, assoc, comm), ask = false), rs()()", "`true` and `false`"),
        ("ask & job, rs()(modulo(&, assoc, comm), ask = answer), rs()(answer = true)", "`true` and `false`"),
        ("ask, rs()(modulo(&, assoc, comm), ask = false & job), rs()()", "`true` and `false`"),
        ("purse(coin + coin), rs()(modulo(+, assoc, comm), coin = 1), rs()()", "numbers"),
        ("purse(1 + 1), rs(n)(modulo(+, assoc, comm), is_int(n) -> purse(n + n) = n), rs()()", "numbers"),
    ];
    let sound = [
        "ask & job, rs()(modulo(&, assoc, comm, unit(true)), ask = true), rs()()",
        "ask || job, rs()(modulo(||, assoc, comm), ask = false), rs()()",
        "at(z) + job, rs(x)(modulo(+, assoc, comm), at(x) = n(size(x) + 1)), rs()(size(z) = 1)",
    ];
    check(|theory| format!("search::count(search::from({theory}))"), &slips, &sound);
}

#[test]
fn patterns_that_ignore_the_laws() {
    let program = |test: &str| {
        format!(
            "has_key := proc(s)(s is key || _); splits := proc(s)(s is ?a || ?b & a != b);
            search::from(door(a), rs(s)(modulo(||, assoc, comm), {test} -> door(s) = open), rs()()); ()"
        )
    };
    let slips = [
        ("s is key || ?rest", "`key || ?rest`"),
        ("s is ?x || _ & x == key", "without the laws"),
        ("has_key(s)", "`key || _`"),
        ("case s of (key || _ = true, _ = false)", "without the laws"),
    ];
    check(program, &slips, &["s is key", "s is _ || _", "splits(s)"]);
}
