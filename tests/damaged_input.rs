//! Damaged `.apl` and REC files must end in a result or a message, never in a panic or a hang. The damage is random
//! but seeded. `SEEDS=20000 cargo test --test damaged_input` tries more of it. The readers that are written
//! in the language are tried in `tests/apl/damage/`.

mod support;

use std::fs;

use regex::bytes::Regex;
use support::{BINARY, assert_none, command, files, root, run};

const REC: &str = "\
REC-SPEC Numbers
SORTS
  Nat Bool
CONS
  d0 : -> Nat
  s : Nat -> Nat
  true : -> Bool
  false : -> Bool
OPNS
  plus : Nat Nat -> Nat  % a comment
  less' : Nat Nat -> Bool
  max : Nat Nat -> Nat
VARS
  N M : Nat
RULES
  plus(d0, N) -> N
  plus(s(N), M) -> s(plus(N; M))
  less'(N, d0) -> false
  less'(d0, s(N)) -> true
  less'(s(N), s(M)) -> less'(N, M)
  max(N, M) -> M if less'(N, M) -><- true and-if N ->/<- M
  max(N, M) -> N
EVAL
  max(s(d0), plus(s(d0), s(d0)))
END-SPEC
";

/// What editors, encodings and slips of the hand put into files.
const DEBRIS: &[&[u8]] = &[
    b"\r",
    b"\n",
    b"\t",
    b"\0",
    b"\xE9",
    b"\xEF\xBB\xBF",
    b"\xD1\x97",
    b"\xE2\x8A\x95",
    b"\"",
    b"`",
    b"'",
    b"$",
    b"?",
    b"/*",
    b"(",
    b")",
    b"..",
    b"_",
    b"::",
    b"()",
    b"99999999999999999999",
    b"#include \"damaged\"\n",
];

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

/// Most changes put a word for a word, or a sign for a sign, so that many files get past the parser.
fn damaged(samples: &[Vec<&[u8]>], random: &mut Random) -> Vec<u8> {
    let mut pieces = samples[random.below(samples.len())].clone();
    let is_word = |piece: &[u8]| piece[0].is_ascii_alphanumeric();
    for _ in 0..=random.below(2) {
        let (at, donor) = (random.below(pieces.len()), &samples[random.below(samples.len())]);
        match random.below(10) {
            0 => pieces.insert(at, random.pick(DEBRIS)),
            1 if pieces.len() > 1 => drop(pieces.remove(at)),
            2 => pieces.truncate(at + 1),
            3 => pieces.insert(at, random.pick(donor)),
            _ => {
                let mut candidates = (0..20).map(|_| random.pick(donor));
                pieces[at] = candidates.find(|piece| is_word(piece) == is_word(pieces[at])).unwrap_or(pieces[at]);
            }
        }
    }
    pieces.concat()
}

fn survives(samples: &[Vec<u8>], subcommands: &[&str]) {
    let piece = Regex::new(r"(?s-u)(\w+|[-+*/<>=!|&.:^~]+|.)\s*").unwrap();
    let samples: Vec<Vec<&[u8]>> =
        samples.iter().map(|sample| piece.find_iter(sample).map(|found| found.as_bytes()).collect()).collect();
    let scratch = tempfile::tempdir().unwrap();
    let limits = ["--max-steps", "20000", "--max-memory", "100M", "--timeout", "30"];
    let seeds = std::env::var("SEEDS").map_or(400, |seeds| seeds.parse().unwrap());
    assert_none((1..=seeds).filter_map(|seed: u64| {
        let text = damaged(&samples, &mut Random(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15)));
        fs::write(scratch.path().join("damaged"), &text).unwrap();
        subcommands.iter().find_map(|subcommand| {
            let run = run(command(BINARY, scratch.path()).arg(subcommand).args(limits).arg("damaged"));
            let is_explained = matches!(run.code, Some(1..=3)) && run.errors.contains("Error: ");
            let is_fine = run.code == Some(0) || is_explained && !run.errors.contains("--timeout sets");
            let text = String::from_utf8_lossy(&text);
            (!is_fine).then(|| format!("seed {seed}, {subcommand}: exit {:?}\n{text}\n{}", run.code, run.errors))
        })
    }));
}

#[test]
fn programs() {
    let comment = Regex::new("//.*").unwrap();
    // A damaged program must not be able to reach outside its own run.
    let outward = Regex::new(r"\b(io|process|system|native)\b").unwrap();
    let sources = files(&root().join("tests/programs"), "apl").into_iter().map(|path| fs::read(path).unwrap());
    let sources = sources.map(|source| comment.replace_all(&source, b"").into_owned());
    survives(&sources.filter(|source| !outward.is_match(source)).collect::<Vec<_>>(), &["run", "check"]);
}

#[test]
fn rec_files() {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join("whole.rec"), REC).unwrap();
    assert_eq!(run(command(BINARY, scratch.path()).args(["rec", "whole.rec"])).output, "s(s(d0))\n");
    survives(&[REC.into()], &["rec"]);
}
