//! Snapshots of error messages, each with the source that causes it, so that their wording gets reviewed.
//! After a change, look through them with `cargo insta review`, or rerun with `INSTA_UPDATE=always` and read the diff.

mod support;

use std::fs;

use support::{BINARY, command, run};

/// Other files that the programs may import.
const MODULES: &[(&str, &str)] = &[
    ("shapes.apl", "secret := 1;\nexport area := proc(side)(side * side);\n"),
    ("cycle.apl", "import \"main.apl\" as main;\n"),
];

fn transcript(subcommand: &str, source: &[u8]) -> String {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join("main.apl"), source).unwrap();
    for (name, text) in MODULES {
        fs::write(scratch.path().join(name), text).unwrap();
    }
    let run = run(command(BINARY, scratch.path()).args([subcommand, "--max-steps", "10000", "main.apl"]));
    let source = String::from_utf8_lossy(source).replace('\0', "\\0");
    format!("{source}\n----- exit {}\n{}{}", run.code.unwrap(), run.output, run.errors)
}

macro_rules! messages {
    ($subcommand:literal $($name:ident: $source:expr,)*) => {$(
        #[test]
        fn $name() {
            insta::with_settings!({omit_expression => true, prepend_module_to_snapshot => false}, {
                insta::assert_snapshot!(transcript($subcommand, $source.as_ref()));
            });
        }
    )*};
}

messages! { "run"
    missing_right_side: "R := rs(x)(f(x) = );",
    missing_semicolon: "x := 1\ny := 2;",
    missing_comma_between_rules: "R := rs(x)(\n  f(x) = x\n  g(x) = x\n);",
    missing_then: "if true print(1);",
    unclosed_bracket: "print(f(1, 2);\nprint(3);",
    unclosed_string: "print(\"hello);\nprint(2);",
    unclosed_comment: "print(1); /* never closed\nprint(2);",
    unknown_escape: "print(\"a\\qb\");",
    curly_quotes: "print(“hello”);",
    chained_comparison: "print(1 < 2 < 3);",
    keyword_as_symbol: "R := rs(x, y)(if(true, x, y) = x);",
    equation_for_definition: "x = 1;\nprint(x);",
    error_after_cyrillic: "стан := f(\"ї\", ;",
    not_utf8: b"print(caf\xE9);",
    utf16: b"\xFF\xFEp\0r\0",

    symbol_that_is_a_name: "R := rs(x)(unify(x, x) = x);\nprint(normalize(unify(a, a), R));",
    unbound_variable: "R := rs(x, stray)(f(x) = g(stray));",
    dropped_term: "prnt(1);\nprint(2);",
    condition_that_cannot_hold: "R := rs(x)(is_numbr(x) -> f(x) = x);",
    unquoted_comparison: "print(such_that(at(?n), ?n % 2 == 0), such_that(at(?n), '(?n == 3)));",
    assigns_captured_local: "f := proc(total)(list::map([1], proc(x)(total := total + x)));",
    assigns_undeclared_name: "f := proc(total)(totl := 1);",
    unknown_member: "print(list::revers([1]));",
    unknown_module: "print(lists::reverse([1]));",
    undeclared_symbol: "strict;\nmarks leaf;\nprint(laef);",
    arm_without_question_mark: "print(case some(1) of (some(v) = v, _ = other));",
    variable_in_a_comparison: "print(case f(1) of (?n > 0 -> f(?n) = n));",
    break_outside_a_loop: "f := proc()(break);",
    missing_import: "import \"shape.apl\" as shapes;",
    cyclic_import: "import \"cycle.apl\" as cycle;",
    private_member: "import \"shapes.apl\" as shapes;\nprint(shapes::secret);",

    no_rule_applies: "half := rs(x)(double(x) = x);\nprint(half(triple(4)));",
    no_arm_applies: "print(case blue of (red = 1, green = 2));",
    chain_of_calls: "inverse := proc(x)(1 / x);\nR := rs(x)(invert: f(x) = g(inverse(x)));\nprint(normalize(f(0), R));",
    read_before_value: "f := proc()(later);\nprint(f());\nlater := 1;",
    not_a_rule_system: "print(applr(a, Missing));",
    not_a_truth_value: "f := proc(x)(if x > 0 then a else b);\nprint(f(y));",
    wrong_argument_count: "f := proc(a, b)(a);\nprint(f(1));",
    wrong_type_for_primitive: "print(string::length(42));",
    wrong_type_for_library: "print(list::map(42, is_int));",
    position_out_of_range: "print(list::get([a, b], 2));",
    failed_assertion: "assert(1 + 1 == 3);",
    uncaught_raise: "raise(trouble(1));",
    missing_file: "print(io::read(\"absent.txt\"));",
    wrong_arity: "sort Verdict = holds | fails(Int);\nf := proc(v)(v is fails(_, _));",
    wrong_sort: "sort Nat = z | s(Nat);\nprint(s(\"one\"));",
    wrong_field: "sort Step = {cost: Int};\nf := proc(steps: List[Step])(list::any(steps, proc(s)(s#cots > 0)));",
    step_limit: "print(normalize(a, rs()(a = f(a))));",
}

messages! { "check"
    hidden_equation: "size := rs(x, l, r)(\n  size(x) = 1,\n  size(node(l, r)) = size(l) + size(r),\n);",
    hidden_rule: "R := rs(x)(f([x, .._]) = x, f([a]) = b);\nprint(normalize(f([a]), R));",
    hidden_arm: "f := proc(t)(case t of (?x = x, leaf = 0));",
    unused_variables: "R := rs(x, y)(f(x) = x);\nf := proc(t) loc(i)(let (a, b) := t; case a of (g(?c) = 1));",
    unused_imports: "import \"shapes.apl\" as shapes;\nimport list::{map, fold};\nprint(map([], print));",
    argument_counts: "add := rs(x)(add(0, x) = x);\nprint(add(1, 2, 3), list::map([]), string::length(), can());",
    missed_constructor: "sort Verdict = holds | fails(Int);\nexport f := proc(v: Verdict)(case v of (holds = 1));",
    doubtful_field: "sort Step = {cost: Int};\nexport f := proc(step, given)(step#cots + given#other);",
    odd_arity: "strict;\nmarks pair;\nexport f := proc(x: Any)([pair(x, 1), pair(x, 2), pair(x)]);",
    missing_variable: "Peano := rs(x)(add(z, y) = y, add(s(x), y) = s(add(x, y)));\nprint(applr(z, Peano));",
}

#[test]
fn what_only_looks_like_a_mistake_gets_no_warning() {
    let source = "\
        Moves := rs(n)(at(n) = left, at(n) = right);
        export Others := rs(n)(at(n) = left, at(n) = right);
        same := rs(x)(same(x, x) = true, same(_, _) = false, same(1, 2, 3) = false);
        sign := rs(n)(n < 0 -> sign(n) = -1, sign(_) = 1);
        Lists := rs(x)(rev(nil) = nil, first([x]) = x, first([x, .._]) = x, zero(o) = o, one = o);
        f := proc(sign)(let _kept := 1; let n := 2; [sign(1, 2), 'same(1, 2, 3, 4, $n), same((1, 1))]);
        print(ndcs(at(1), Moves), normalize(a, Lists), 1, 2);";
    assert_eq!(transcript("check", source.as_bytes()), format!("{source}\n----- exit 0\n"));
}
