//! `--trace`, `--profile` and `:step`.

use crate::random::{Generator, MARKS};
use crate::reference::system_source;
use crate::scratch::Scratch;
use crate::support::{BINARY, Run, command, files, root, run};
use std::collections::BTreeMap;

const PEANO: &str = "Peano := rs(x, y)(add(z, y) = y, carry: add(s(x), y) = s(add(x, y)));";

fn observe(options: &[&str], code: &str) -> Run {
    Scratch::new(&[("program.apl", code)]).run(&[options, &["program.apl"]].concat())
}

#[track_caller]
fn assert_trace(option: &str, code: &str, lines: &[&str]) {
    let run = observe(&[option], code);
    assert_eq!((run.code, run.errors.lines().collect::<Vec<&str>>()), (Some(0), lines.to_vec()));
}

/// The count and the seconds of each rule in a profile.
fn profile(errors: &str) -> BTreeMap<String, (u64, f64)> {
    let mut rules = BTreeMap::new();
    for row in errors.lines().skip_while(|line| !line.trim_start().starts_with("applied  ")) {
        if let [count, seconds, _, rule, ..] = row.split_whitespace().collect::<Vec<&str>>()[..]
            && let (Ok(count), Ok(seconds), false) = (count.parse::<u64>(), seconds.parse::<f64>(), rule == "(in")
        {
            let sums: &mut (u64, f64) = rules.entry(rule.to_owned()).or_default();
            *sums = (sums.0 + count, sums.1 + seconds);
        }
    }
    rules
}

#[test]
fn normalize_shows_each_step_at_its_position() {
    let code = format!("{PEANO} print(normalize(f(a, [b, add(s(z), z)], {{k: add(z, c)}}), Peano));");
    let lines = [
        "Peano.carry at [1, 1]: add(s(z), z) → s(add(z, z))",
        "Peano.1 at [1, 1, 0]: add(z, z) → z",
        "Peano.1 at [2, 0, 1]: add(z, c) → c",
    ];
    assert_trace("--trace", &code, &lines);
    assert_eq!(observe(&["--trace"], &code).output, "f(a, [b, s(z)], {k: c})\n");
}

#[test]
fn calls_and_steps_at_the_root_are_shown() {
    let code = "fib := rs(n)(n < 2 -> fib(n) = n, fib(n) = fib(n - 1) + fib(n - 2)); fib(2);
        swap := rs(x, y)(swap(x, y) = (y, x)); swap(a, b);";
    let lines =
        ["fib.2: fib(2) → fib(1) + fib(0)", "fib.1: fib(1) → 1", "fib.1: fib(0) → 0", "swap.1: swap(a, b) → (b, a)"];
    assert_trace("--trace", code, &lines);
    let (down, up) = ("M.down at []: at(1) → at(0)", "M.2 at []: at(1) → top");
    for (usage, lines) in [
        ("applr(at(1), M)", &[down][..]),
        ("rules::attempt(at(1), M)", &[down]),
        ("appls(at(1), M)", &[down, "M.2 at []: at(0) → top"]),
        ("ndcs(at(1), M)", &[down, up]),
        ("for _ in summands(ndcs(at(1), M)) do ()", &[down, up]),
        ("rules::results(at(1), M)", &[down, up]),
        ("applr(at(1), rules::memo(M))", &[down]),
        ("rules::explain(at(1), M)", &[]),
    ] {
        assert_trace(
            "--trace",
            &format!("M := rs(n)(down: n > 0 -> at(n) = at(n - 1), at(_) = top); print({usage});"),
            lines,
        );
    }
}

#[test]
fn a_condition_is_a_term_of_its_own() {
    let code =
        "R := rs(x)(even(z) = true, even(s(s(x))) = even(x), even(x) -> half(x) = ok); normalize(f(half(s(s(z)))), R);";
    let lines =
        ["  R.2 at []: even(s(s(z))) → even(z)", "  R.1 at []: even(z) → true", "R.3 at [0]: half(s(s(z))) → ok"];
    assert_trace("--trace", code, &lines);
}

#[test]
fn positions_pass_through_branches_calls_shared_parts_and_caught_faults() {
    let code = "id := proc(t)(t);
        R := rs(x)(a = b, p(x) = if x == c then f(c, a) else c, q(x) = g(id(a)), r(x) = g(c, p(x)),
          bad = raise(oops), t = g(try f(f(bad)) catch (oops = c), a));
        normalize([q(c), r(c), t], R);";
    let lines = [
        "R.3 at [0]: q(c) → g(id(a))",
        "R.1 at [0, 0, 0]: a → b",
        "R.4 at [1]: r(c) → g(c, p(c))",
        "R.2 at [1, 1]: p(c) → if x == c then f(c, a) else c",
        "R.1 at [1, 1, 1]: a → b",
        "R.6 at [2]: t → g(try f(f(bad)) catch (oops = c), a)",
        "  R.5 at []: bad → raise(oops)",
        "R.1 at [2, 1]: a → b",
    ];
    assert_trace("--trace", code, &lines);
    let shared = "R := rs(x)(f(z) = a, f(s(x)) = g(f(x), f(x))); normalize(f(s(z)), R);";
    assert_trace("--trace", shared, &["R.2 at []: f(s(z)) → g(f(z), f(z))", "R.1 at [0]: f(z) → a"]);
}

#[test]
fn systems_with_laws_show_the_whole_sum() {
    let code = "Bag := rs(x)(modulo(+, assoc, comm), a + b = d, h(x + a) = x);
        print(ndcs(c + b + a, Bag), normalize(f(k, h(m + a + n)), Bag), strategy::nbt(f(c + b + a), Bag));";
    let lines =
        ["Bag.1 at []: a + b + c → c + d", "Bag.2 at [1]: h(a + m + n) → m + n", "Bag.1 at [0]: a + b + c → c + d"];
    assert_trace("--trace", code, &lines);
}

#[test]
fn rewrite_systems_are_traced_by_their_own_names() {
    let scratch = Scratch::new(&[("sum.trs", "(VAR x) (RULES +(0, x) -> x  p(s(x)) -> true)")]);
    let traced = scratch.run(&["--trace", "trs", "normalize", "sum.trs", "s(+(0, true))"]);
    assert_eq!(traced.errors, "rs.1 at [0]: +(0, true) → true\n");
    let profiled = scratch.run(&["--profile", "trs", "complete", "sum.trs"]);
    assert!(profiled.errors.contains("--profile='*'"), "{}", profiled.errors);
}

#[test]
fn rec_problems_are_traced_and_profiled() {
    let [plain, observed] = [&[][..], &["--trace", "--profile"]]
        .map(|options| run(command(BINARY, root()).args(["rec", "examples/rec/sort.rec"]).args(options)));
    assert_eq!(plain.output, observed.output);
    assert!(observed.errors.starts_with("rs.2 at []: within(stroke(nought), nought) → no\n"), "{}", observed.errors);
    assert_counts_agree(&observed.errors);
}

#[test]
fn names_select_systems_labels_and_rules() {
    let code = format!(
        "{PEANO} Made := rules::make([rule(carry, true, a, b)]); Grown := rules::add(Made, rule(2, true, c, d));
        print(normalize(add(s(z), z), Peano), applr(a, Made), applr(c, Grown), rs()(p = q)(p), list::last([a]));"
    );
    let [carry, zero] = ["Peano.carry at []: add(s(z), z) → s(add(z, z))", "Peano.1 at [0]: add(z, z) → z"];
    let [made, grown, unnamed] = ["Made.carry at []: a → b", "Grown.2 at []: c → d", "rs.1: rs(p) → q"];
    assert_trace("--trace", &code, &[carry, zero, made, grown, unnamed]);
    assert_trace("--trace=Peano", &code, &[carry, zero]);
    assert_trace("--trace=carry", &code, &[carry, made]);
    assert_trace("--trace=Peano.1,Grown", &code, &[zero, grown]);
    assert_trace("--trace=Paeno", &code, &["Warning: --trace names `Paeno`, but no such rule was applied"]);
    for option in ["--trace=last", "--trace=*"] {
        assert!(observe(&[option], &code).errors.contains(": last([a]) → a\n"), "{option}");
    }
    assert_eq!(profile(&observe(&["--profile=Made"], &code).errors).into_keys().collect::<Vec<_>>(), ["Made.carry"]);
}

#[test]
fn a_line_stays_short() {
    let code = format!(
        "{PEANO} t := a; for _ in 1..200 do t := f(t, t); u := add(z, b); for _ in 1..5000 do u := g(u);
        applr(add(z, t), Peano); normalize(u, Peano); applr(add(z, (list::range(1, 9999), 7^9999, end)), Peano);"
    );
    let errors = observe(&["--trace"], &code).errors;
    assert!(errors.lines().count() == 3 && errors.lines().all(|line| line.chars().count() < 200), "{errors}");
    assert!(errors.contains("at [0, 0, 0, 0, 0, 0, … 4988 more, 0, 0, 0, 0, 0, 0]: add(z, b) → b\n"), "{errors}");
    assert!(errors.ends_with(", …], <about 8451 digits>, end)\n"), "{errors}");
}

/// Each line of a trace, carried out at its position, must lead from the subject to the result.
#[test]
fn replaying_a_trace_gives_the_result() {
    let program = r#"
        Written := rs(x, y, xs)(
          p(z, y) = y, p(s(x), y) = s(p(x, y)), d(z) = z, d(s(x)) = p(s(z), s(d(x))), k = f(d(z), z),
          j([], y) = y, j([x, ..xs], y) = [d(x), ..j(xs, y)],
          // An effect keeps equal parts from being rewritten in one go.
          never = print(z),
        );
        Made := rules::make(rules::list(Written));
        Grown := list::fold(rules::list(Written), rs()(), rules::add);
        any := proc(g, n)(
          let part := proc()(any(g, n - 1));
          case random::int(g, 0, if n == 0 then 1 else 8) of (
            0 = z, 1 = k, 2 = s(part()), 3 = p(s(part()), part()), 4 = d(s(part())), 5 = f(part(), part()),
            6 = j([part()], [z]), 7 = h(z, part(), z, k), 8 = {key: part()},
          )
        );
        by_hand := proc(t, R)(appls(term::map_args(t, proc(u)(by_hand(u, R))), R));
        of_step := proc(traversal)(proc(t, R)(case traversal(strategy::step(R))(t) of (some(?u) = u, none = t)));
        import strategy::{ntb, nbt, applytb, applybt, lmt, innermost, once_bottom_up, all_top_down, several};
        ways := [normalize, ntb, nbt, applytb, applybt, lmt, by_hand]
          ++ list::map([innermost, once_bottom_up, all_top_down, several], of_step);
        random::trials(40, proc(g)(
          let t := any(g, 2);
          for way in ways do for R in [Written, Made, Grown] do (
            io::put_error(string::concat(["from ", t, "\n"]));
            io::put_error(string::concat(["to ", way(t, R), "\n"]))
          )
        ));"#;
    let replay = r#"
        put := rs(t, i, path, old, new)(
          put(t, [], old, new) = (assert(t == old, t, old); new),
          put(t, [i, ..path], old, new) = term::build(term::head(t), list::map(list::enumerate(term::args(t)),
            proc(pair)(let (n, u) := pair; if n == i then put(u, path, old, new) else u))),
        );
        t := none;
        while io::read_line() is some(?line) do case term::parse(line) of (
          from(?u) = t := u,
          to(?u) = assert(t == u, t, u),
          step(?path, ?old, ?new) = t := put(t, path, old, new),
        );"#;
    let traced = observe(&["--trace=Written,Made,Grown"], program);
    assert_eq!(traced.code, Some(0), "{}", traced.errors);
    let as_term = |line: &str| match line.split_once(' ').unwrap() {
        (end @ ("from" | "to"), term) => format!("{end}({term})\n"),
        (_, step) => format!("step({})\n", step[3..].replacen(": ", ", ", 1).replace(" →", ",")),
    };
    assert!(traced.errors.matches('→').count() > 3000);
    let input: String = traced.errors.lines().map(as_term).collect();
    Scratch::new(&[("replay.apl", replay)]).run_with_input(&["replay.apl"], input).succeeds_with("");
}

#[track_caller]
fn assert_counts_agree(errors: &str) {
    let mut traced: BTreeMap<String, u64> = BTreeMap::new();
    for line in errors.lines().filter(|line| line.contains(" → ")) {
        *traced.entry(line.split_whitespace().next().unwrap().trim_end_matches(':').to_owned()).or_default() += 1;
    }
    let counted = profile(errors).into_iter().map(|(rule, (count, _))| (rule, count)).filter(|(_, count)| *count > 0);
    assert_eq!(traced, counted.collect());
}

fn random_program(seed: u64) -> String {
    let mut generator = Generator::new(seed);
    let mut program = format!("marks {MARKS};\n");
    for (signature, procedure) in generator.procedures(1, 1, false) {
        program += &format!("{} := {procedure};\n", signature.name);
    }
    let system = generator.system();
    program += &format!(
        "Written := {};
        Made := rules::make(rules::list(Written));
        Grown := list::fold(rules::list(Written), rs()(), rules::add);
        ask := proc(subject)(
          for way in [normalize, applr, ndcs, rules::results, strategy::nbt, proc(u, R)(R(u))] do
            for R in [Written, Made, Grown] do print(system::error_of(proc()(print(try way(subject, R) catch (?why = why)))))
        );\n",
        system_source(&system, false)
    );
    (0..4).fold(program, |program, round| program + &format!("ask('({}));\n", generator.subject(&system, round % 3)))
}

#[test]
fn random_systems_give_the_same_results_and_the_counts_of_their_traces() {
    let mut steps = 0;
    for seed in 0..60 {
        let program = random_program(seed);
        let plain = observe(&["--max-steps=50000"], &program);
        // Some of these systems never stop.
        if plain.code == Some(3) {
            continue;
        }
        let tier = ["--no-native", "--collect-always", "--no-native", "--native-at-once"][seed as usize % 4];
        let [traced, profiled] =
            [&["--trace", "--profile", tier][..], &["--profile"]].map(|options| observe(options, &program));
        for observed in [&traced, &profiled] {
            assert_eq!((observed.code, &observed.output), (Some(0), &plain.output), "seed {seed}: {}", observed.errors);
        }
        assert_counts_agree(&traced.errors);
        assert_counts_agree(&(traced.errors.split("applied  ").next().unwrap().to_owned() + &profiled.errors));
        steps += traced.errors.matches(" → ").count();
    }
    assert!(steps > 2000, "only {steps} steps");
}

#[test]
fn programs_print_the_same_when_every_rule_is_observed() {
    let folders =
        ["rules", "rules_as_data", "strategies", "control"].map(|folder| root().join("tests/programs").join(folder));
    let examples =
        ["polynomials", "philosophers_multiset", "lambda"].map(|name| root().join(format!("examples/{name}.apl")));
    for path in folders.iter().flat_map(|folder| files(folder, "apl")).chain(examples) {
        let aplan = |options: &[&str]| run(command(BINARY, root()).args(options).arg(&path));
        let plain = aplan(&["--max-steps=200000"]);
        if plain.code == Some(0) {
            let observed = aplan(&["--trace=*", "--profile=*"]);
            assert_eq!((observed.code, observed.output), (Some(0), plain.output), "{}", path.display());
        }
    }
}

#[test]
fn the_tests_of_laws_pass_when_they_are_observed() {
    let options = ["test", "--trace=nothing", "--profile=*", "tests/apl/modulo/rewriting.apl"];
    let observed = run(command(BINARY, root()).args(options));
    assert!(observed.code == Some(0) && profile(&observed.errors).len() > 5, "{}", observed.errors);
}

#[test]
fn no_control_character_of_the_source_reaches_the_terminal() {
    let code = "R := rs(x)(`l\x1b`: f(x) = if x == \"\x1b\" then a else b); R(f(\"\x1b\"));";
    let traced = observe(&["--trace", "--profile"], code).errors;
    let stepped = session(&format!("{code}\n:step applr(f(a), R)\nc\n")).output;
    assert!(traced.contains('→') && stepped.contains("step 1") && !(traced + &stepped).contains('\x1b'));
}

#[test]
fn a_rule_has_the_time_of_its_condition_and_its_procedures() {
    let code = "work := proc()(for _ in 1..100000 do (); false);
        Inner := rs()(a = work());
        R := rs()(work() -> f = never, f = (Inner(a); done), g = done);
        R(f); R(g); work();";
    let rules = profile(&observe(&["--profile", "--no-native"], code).errors);
    let counts: Vec<(&str, u64)> = rules.iter().map(|(rule, (count, _))| (rule.as_str(), *count)).collect();
    assert_eq!(counts, [("Inner.1", 1), ("R.1", 0), ("R.2", 1), ("R.3", 1)]);
    assert!(rules["R.1"].1 > 0.0 && rules["Inner.1"].1 > 0.0, "{rules:?}");
}

#[test]
fn the_profile_follows_a_limit_an_error_and_each_entry() {
    let stopped = observe(&["--profile", "--max-steps=5000"], "R := rs()(on = off, off = on); appls(on, R);");
    stopped.fails(3, &["5000 steps", "program.apl:1"]);
    assert!(profile(&stopped.errors)["R.1"].0 > 1000);
    let failed = observe(&["--profile"], "R := rs(n)(n = 1 / n); R(0);");
    assert_eq!((failed.code, profile(&failed.errors)["R.1"].0), (Some(1), 1));
    let entries = Scratch::new(&[]).run_with_input(&["--profile"], "R := rs()(a = b)\nR(a)\n1\nR(a)\n");
    assert_eq!((entries.errors.matches("applied").count(), profile(&entries.errors)["R.1"].0), (2, 2));
}

#[cfg(unix)]
#[test]
fn the_profile_follows_an_interrupt_and_a_trace_ends_with_its_reader() {
    use nix::sys::signal::{Signal, kill};
    use std::io::{BufRead, BufReader, Read};
    use std::process::Stdio;
    let scratch = Scratch::new(&[]);
    let start = |option: &str| {
        let code = "R := rs()(on = off, off = on); R(on); io::put_error(\"running\\n\"); appls(on, R)";
        let mut child = scratch.command(&[option, "--timeout=60", "-e", code]).stderr(Stdio::piped()).spawn().unwrap();
        let mut errors = BufReader::new(child.stderr.take().unwrap());
        errors.read_line(&mut String::new()).unwrap();
        (child, errors)
    };
    let ((mut child, mut errors), mut text) = (start("--profile"), String::new());
    kill(nix::unistd::Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
    errors.read_to_string(&mut text).unwrap();
    assert!(child.wait().unwrap().code() == Some(3) && text.contains("interrupted") && profile(&text)["R.1"].0 > 0);
    let (mut child, errors) = start("--trace");
    drop(errors);
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

fn session(input: &str) -> Run {
    Scratch::new(&[]).run_with_input(&[], format!("{PEANO}\n{input}"))
}

#[test]
fn the_stepper_shows_the_rule_the_position_the_bindings_and_the_term() {
    let first = "step 1: Peano.carry at [1]
  rule    carry: add(s(x), y) = s(add(x, y))
  redex   add(s(s(z)), b)
  where   x = s(z)
          y = b
  result  s(add(s(z), b))
  term    f(a, s(add(s(z), b)), add(z, c))\n";
    let third = "step 3: Peano.1 at [1, 0, 0]
  rule    add(z, y) = y
  redex   add(z, b)
  where   y = b
  result  b
  term    f(a, s(s(b)), add(z, c))\n";
    let (term, value) = ("f(a, add(s(s(z)), b), add(z, c))", "f(a, s(s(b)), c)\n");
    session(&format!(":step {term}, Peano\n2\nc\n")).succeeds_with(&format!("{first}{third}{value}"));
    // Code that has run before is stepped through too, and runs without stops afterwards.
    let usual = format!("strategy::lmt({term}, Peano)\n");
    session(&format!("{usual}:step {usual}q\n{usual}")).succeeds_with(&format!("{value}{first}{value}"));
    let all = session(&format!(":step {term}, Peano\n\nn\nwhat\nnext\n\n"));
    assert!(all.output.matches("step ").count() == 4 && all.output.ends_with(value) && all.errors.contains("q: quit"));
    session(&format!(":step {term}, Peano\n")).succeeds_with(first);
    session(":step 1 + 1\n").succeeds_with("2\n");
    session(":step\n").fails(2, &["needs code"]);
}
