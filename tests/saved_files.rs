//! Files as Windows and editors save them give the result of the clean file, or a message that names the cause.

mod support;

use std::fs;

use support::{BINARY, Run, assert_none, command, run};

struct Format {
    /// The command, to which the file's name is added.
    words: &'static str,
    /// It starts with a comment, and has one more, each holding `REMARK`. `SLIP` stands between two tokens of line 3.
    text: &'static str,
}

const SYSTEM: &str = "agent a; attribute n: 0..1 = 0; protocol up by a { process a: up; post n := 1; }";

const SMV: &str = "-- REMARK\nMODULE main\nVAR x : SLIP boolean;\nASSIGN init(x) := FALSE; -- REMARK\n  next(x) := case
    x : FALSE; -- off\n    TRUE : FALSE;\n  esac;\nSPEC EF x\nSPEC !x\n";

const FORMATS: [Format; 10] = [
    Format { words: "run", text: "// REMARK\nx := 1;\nprint( SLIP x); // REMARK\nprint(2);\n" },
    Format {
        words: "rec",
        text: "% REMARK\nCONS\n  a : SLIP -> S\n  b : -> S % REMARK\nRULES\n  a -> b\nEVAL\n  a\nEND-SPEC\n",
    },
    Format { words: "smv check", text: SMV },
    Format {
        words: "vfs check",
        text: "// REMARK\nattribute n: 0..1 = 0;\nfinal SLIP true; // REMARK\ngoal g: n = 1;\n",
    },
    Format { words: "vfs scenario system.bp", text: "// REMARK\na: up,\na: SLIP up, // REMARK\na: down\n" },
    Format {
        words: "vfs scenario system.bp",
        text: "# REMARK\nmsc { a;\n a SLIP box a [label=up]; # REMARK\n a box a [label=down]; }\n",
    },
    Format { words: "vfs scenario system.bp", text: "{\"trace\": [\n{\"protocol\":\n SLIP \"up\"}\n]}\n" },
    Format {
        words: "trs check",
        text: "; REMARK\n(format TRS) (fun f 1)\n(rule (f SLIP x) x) ; REMARK\n(rule (f x) (f (f x)))\n",
    },
    Format {
        words: "trs check",
        text: "(COMMENT REMARK)\n(VAR x)\n(RULES f( SLIP x) -> x\n f(x) -> f(f(x)))\n(COMMENT REMARK)\n",
    },
    Format { words: "smv revise", text: SMV },
];

fn filled(text: &str, remark: &[u8], slip: &str) -> Vec<u8> {
    text.replace("SLIP", slip).split("REMARK").map(str::as_bytes).collect::<Vec<_>>().join(remark)
}

/// The run, and the file `out` if it wrote one.
fn result(words: &str, bytes: &[u8]) -> (Run, Option<Vec<u8>>) {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join("system.bp"), SYSTEM).unwrap();
    fs::write(scratch.path().join("input"), bytes).unwrap();
    let run = run(command(BINARY, scratch.path()).args(words.split(' ')).arg("input"));
    (run, fs::read(scratch.path().join("out")).ok())
}

/// A change that an editor makes to a whole text, and to a comment.
type Saving = (&'static str, fn(&str) -> String, &'static [u8]);

const SAVINGS: [Saving; 7] = [
    ("CRLF", |text| text.replace('\n', "\r\n"), b"remark"),
    ("CR", |text| text.replace('\n', "\r"), b"remark"),
    ("BOM and CRLF", |text| format!("\u{feff}{}", text.replace('\n', "\r\n")), b"caf\xE9"),
    ("tabs", |text| text.replace("  ", "\t"), b"a\tb"),
    ("no final newline", |text| text.trim_end().into(), b"remark"),
    ("other scripts", str::to_owned, "стан 状態 حالة \u{a0}“🙂” \u{2028}x \u{85}y".as_bytes()),
    ("Latin-1", str::to_owned, b"caf\xE9 \x85 \x93d\xE9j\xE0\x94\xA0\xFF"),
];

#[test]
fn the_way_of_saving_does_not_change_the_result() {
    let mut complaints = Vec::new();
    for Format { words, text } in &FORMATS[..9] {
        let (clean, _) = result(words, &filled(text, b"remark", ""));
        assert!(matches!(clean.code, Some(0 | 1)) && !clean.output.is_empty(), "{words}: {}", clean.errors);
        for (name, save, remark) in SAVINGS {
            let (run, _) = result(words, &filled(&save(text), remark, ""));
            if (run.code, &run.output) != (clean.code, &clean.output) {
                complaints.push(format!("{words} with {name}:\n{}{}", run.output, run.errors));
            }
        }
    }
    assert_none(complaints);
}

#[test]
fn a_mistake_is_placed_on_its_line() {
    let mut complaints = Vec::new();
    for Format { words, text } in &FORMATS {
        for (name, save, remark) in &SAVINGS[..3] {
            let (run, _) = result(words, &filled(&save(text), remark, ")"));
            if run.code != Some(2) || !run.errors.contains("input:3:") {
                complaints.push(format!("{words} with {name}:\n{}", run.errors));
            }
        }
    }
    assert_none(complaints);
}

#[test]
fn what_cannot_be_read_is_named() {
    let mut complaints = Vec::new();
    for Format { words, text } in &FORMATS {
        let (clean, _) = result(words, &filled(text, b"remark", ""));
        let plain = String::from_utf8(filled(text, b"remark", "")).unwrap();
        let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        for (bytes, cause) in [
            (wide(&format!("\u{feff}{plain}"), u16::to_le_bytes), "UTF-16"),
            (wide(&format!("\u{feff}{plain}"), u16::to_be_bytes), "UTF-16"),
            (wide(&plain, u16::to_le_bytes), "UTF-16"),
            (format!("{plain}\x1A").into(), "Ctrl-Z"),
            (filled(text, b"remark", "\u{a0}"), "no-break space"),
            (filled(text, b"remark", "\u{200b}"), "invisible"),
            (filled(text, b"remark", if *words == "trs check" { "" } else { "“" }), "curly quote"),
        ] {
            let (run, _) = result(words, &bytes);
            let is_same = (run.code, &run.output) == (clean.code, &clean.output);
            if !(is_same || run.code == Some(2) && run.errors.contains(cause)) {
                complaints.push(format!("{words} with {cause}:\n{}{}", run.output, run.errors));
            }
        }
    }
    assert_none(complaints);
}

#[test]
fn a_repair_keeps_comments_the_mark_and_the_line_ends() {
    let others = [
        "-- REMARK\nMODULE main VAR x : boolean; y : boolean;\nASSIGN\n  init(y) := TRUE; -- REMARK\nSPEC x\n",
        "-- REMARK\nMODULE main VAR x : 0..2;\nASSIGN init(x) := 0;\n  next(x) := case -- REMARK\n    x = 0 : 1;
    TRUE : x;\n  esac;\nSPEC AG EF x = 0 & AX x = 1 & EF x = 2\n",
        "MODULE main\nVAR x : boolean; -- REMARK\nSPEC AG x\n",
    ];
    for text in others.into_iter().chain([SMV]) {
        let text = text.replace("SLIP ", "");
        let repaired = |bytes: &[u8]| result("smv revise -o out", bytes).1.expect("it is repaired");
        let clean = String::from_utf8(repaired(text.as_bytes())).unwrap();
        assert_ne!(clean, text);
        for (name, save, remark) in SAVINGS.into_iter().filter(|(name, ..)| *name != "tabs") {
            let (found, wanted) = (repaired(&filled(&save(&text), remark, "")), filled(&save(&clean), remark, ""));
            assert_eq!(found.escape_ascii().to_string(), wanted.escape_ascii().to_string(), "{name}");
        }
    }
}
