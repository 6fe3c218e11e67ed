//! The format of the Rewrite Engines Competition, read into rules as data and terms to normalise.
//!
//! It has two spellings, which may be mixed. That of 2017 has `%`, `-><-`, `->/<-` and `#include "file"`. The later one
//! has `#`, `=`, `<>` and `REC-SPEC Name : Import Import`.

use super::text::stray;
use super::{Diagnostic, SourceId, Sources, Span};
use crate::term::{Store, Symbol, Term, sym};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Specification {
    pub rules: Vec<Term>,
    pub goals: Vec<Term>,
}

type Read<T = ()> = Result<T, Box<Diagnostic>>;

const SECTIONS: [&str; 6] = ["SORTS", "CONS", "OPNS", "VARS", "RULES", "EVAL"];

const RELATIONS: [(&str, Symbol); 4] =
    [("-><-", sym::EQUAL), ("=", sym::EQUAL), ("->/<-", sym::UNEQUAL), ("<>", sym::UNEQUAL)];

/// Files that each include the next twice would otherwise be read an exponential number of times.
const MOST_FILES: usize = 1000;

/// A rule is compiled like code, which has such limits.
const DEEPEST_RULE: usize = 4000;
const LARGEST_RULE: usize = 20_000;

/// What is left of a line.
struct Line<'a> {
    rest: &'a str,
    /// The offset of the line's end.
    end: usize,
    source: SourceId,
}

impl<'a> Line<'a> {
    fn span(&self, length: usize) -> Span {
        let start = self.end - self.rest.len();
        Span::new(self.source, start..start + length)
    }

    fn skip(&mut self, length: usize) {
        self.rest = self.rest[length..].trim_start();
    }

    fn take(&mut self, text: &str) -> bool {
        self.rest.starts_with(text).then(|| self.skip(text.len())).is_some()
    }

    fn expected(&self, wanted: &str) -> Box<Diagnostic> {
        let message = match self.rest.chars().next() {
            Some(char::REPLACEMENT_CHARACTER) => "this is not UTF-8 text; if it is UTF-16, save it as UTF-8".into(),
            Some(other) if !other.is_ascii_graphic() => stray(other),
            _ => format!("expected {wanted}"),
        };
        Diagnostic::error(self.span(1), message).into()
    }

    fn expect(&mut self, text: &str) -> Read {
        if self.take(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn expect_end(&self) -> Read {
        if self.rest.is_empty() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    fn name(&mut self) -> Option<(&'a str, Span)> {
        self.rest.starts_with(|first: char| first.is_ascii_alphabetic()).then_some(())?;
        let length =
            self.rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_'\"".contains(byte)).count();
        let name = (&self.rest[..length], self.span(length));
        self.skip(length);
        Some(name)
    }

    fn count_names(&mut self) -> usize {
        std::iter::from_fn(|| self.name()).count()
    }
}

/// Which variables a term may hold.
enum Place<'a> {
    Left(&'a mut FxHashSet<Symbol>),
    Right(&'a FxHashSet<Symbol>),
    Goal,
}

struct Reader<'a> {
    store: &'a mut Store,
    sources: &'a mut Sources,
    directories: &'a [PathBuf],
    including: Vec<PathBuf>,
    /// Every file that has been opened. An import, unlike an inclusion, reads none again.
    opened: FxHashSet<PathBuf>,
    files_read: usize,
    symbols_in_rule: usize,
    section: &'static str,
    functors: FxHashSet<(Symbol, usize)>,
    variables: FxHashMap<Symbol, Term>,
    specification: Specification,
}

/// An included file is looked for beside the one that includes it, and then in `directories`.
pub fn read(store: &mut Store, sources: &mut Sources, path: &Path, directories: &[PathBuf]) -> Read<Specification> {
    let (including, opened, files_read, symbols_in_rule, section, functors, variables, specification) =
        Default::default();
    let mut reader = Reader {
        store,
        sources,
        directories,
        including,
        opened,
        files_read,
        symbols_in_rule,
        section,
        functors,
        variables,
        specification,
    };
    reader.file(path, Span::NOWHERE).map(|()| reader.specification)
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

fn without_comment(line: &str) -> &str {
    let includes = line.trim_start_matches('\u{feff}').trim_start().starts_with("#include");
    // The name of an included file may hold a `#`.
    let from = if includes { line.match_indices('"').nth(1).map_or(line.len(), |(end, _)| end) } else { 0 };
    line[..line[from..].find(['%', '#']).map_or(line.len(), |length| from + length)].trim_end()
}

impl Reader<'_> {
    fn find(&self, name: &str, beside: &Path, span: Span) -> Read<PathBuf> {
        let further = self.directories.iter().map(|directory| directory.join(name));
        let found = [beside.with_file_name(name)].into_iter().chain(further).find(|place| place.is_file());
        let missing = || Diagnostic::error(span, format!("cannot find `{name}`"));
        found.ok_or_else(|| missing().hint("-I DIR adds a directory to look in").into())
    }

    /// The rest of the line `REC-SPEC`.
    fn imports(&mut self, path: &Path, mut line: Line) -> Read {
        let Some(colon) = line.rest.find(':') else { return Ok(()) };
        line.skip(colon + 1);
        while let Some((name, span)) = line.name() {
            let file = self.find(&format!("{}.rec", name.to_lowercase()), path, span)?;
            if !self.opened.contains(&identity(&file)) || self.including.contains(&identity(&file)) {
                self.file(&file, span)?;
            }
        }
        self.section = "";
        line.expect_end()
    }

    fn file(&mut self, path: &Path, span: Span) -> Read {
        let unreadable =
            |error: std::io::Error| Diagnostic::error(span, format!("cannot read `{}`: {error}", path.display()));
        let text = super::read_text(path).map_err(unreadable)?;
        let identity = identity(path);
        if self.including.contains(&identity) {
            return Err(Diagnostic::error(span, format!("including `{}` here makes a cycle", path.display())).into());
        }
        self.files_read += 1;
        if self.files_read > MOST_FILES {
            return Err(Diagnostic::error(span, format!("this makes more than {MOST_FILES} inclusions")).into());
        }
        self.opened.insert(identity.clone());
        self.including.push(identity);
        let (source, mut start) = (self.sources.add(path.display().to_string(), text.as_str(), false), 0);
        for whole in text.split_inclusive(['\n', '\r']) {
            let content = without_comment(whole);
            let rest = content.trim_start_matches('\u{feff}').trim_start();
            self.line(path, Line { rest, end: start + content.len(), source })?;
            start += whole.len();
        }
        self.including.pop();
        Ok(())
    }

    fn line(&mut self, path: &Path, mut line: Line) -> Read {
        if let Some(section) = SECTIONS.into_iter().find(|&section| section == line.rest) {
            self.section = section;
            return Ok(());
        }
        if line.rest.is_empty() || line.take("END-SPEC") {
            return Ok(());
        }
        if line.take("REC-SPEC") {
            return self.imports(path, line);
        }
        if line.take("#include") {
            let name = line.rest.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
            let (name, span) =
                (name.ok_or_else(|| line.expected("a file name in double quotes"))?, line.span(line.rest.len()));
            return self.file(&self.find(name, path, span)?, span);
        }
        match self.section {
            _ if line.rest == "META" => {
                let refusal = Diagnostic::error(line.span(4), "META sections are not supported");
                return Err(refusal.hint("run this program with awk, and put its output in its place").into());
            }
            "SORTS" => drop(line.count_names()),
            "CONS" | "OPNS" => {
                let (name, _) = line.name().ok_or_else(|| line.expected("a name"))?;
                line.expect(":")?;
                self.functors.insert((self.store.intern(name), line.count_names()));
                line.expect("->")?;
                line.name().ok_or_else(|| line.expected("a sort"))?;
            }
            "VARS" => {
                while let Some((name, _)) = line.name() {
                    let name = self.store.intern(name);
                    self.variables.insert(name, Term::variable(name));
                }
                line.expect(":")?;
                line.name().ok_or_else(|| line.expected("a sort"))?;
            }
            "RULES" => self.rule(&mut line)?,
            "EVAL" => {
                let goal = self.term(&mut line, Place::Goal)?;
                self.specification.goals.push(goal);
            }
            _ => return Err(line.expected("a section, such as SORTS")),
        }
        line.expect_end()
    }

    fn rule(&mut self, line: &mut Line) -> Read {
        let mut bound = FxHashSet::default();
        self.symbols_in_rule = 0;
        let left = self.term(line, Place::Left(&mut bound))?;
        line.expect("->")?;
        let right = self.term(line, Place::Right(&bound))?;
        let mut condition = Term::TRUE;
        while line.take(if condition == Term::TRUE { "if" } else { "and-if" }) {
            let first = self.term(line, Place::Right(&bound))?;
            let relation = RELATIONS.into_iter().find(|(text, _)| line.take(text));
            let (_, relation) = relation.ok_or_else(|| line.expected("`=`, `<>`, `-><-` or `->/<-`"))?;
            let sides = [first, self.term(line, Place::Right(&bound))?];
            let premise = self.store.apply(relation, &sides);
            condition =
                if condition == Term::TRUE { premise } else { self.store.apply(sym::AND, &[condition, premise]) };
        }
        let label = self.store.count(self.specification.rules.len() + 1);
        self.specification.rules.push(self.store.apply(sym::RULE, &[label, condition, left, right]));
        Ok(())
    }

    fn term(&mut self, line: &mut Line, mut place: Place) -> Read<Term> {
        // The applications that are open, each with the position of its first argument in `terms`.
        let (mut open, mut terms): (Vec<(Symbol, Span, usize)>, Vec<Term>) = (Vec::new(), Vec::new());
        loop {
            let (name, span) = line.name().ok_or_else(|| line.expected("a term"))?;
            let name = self.store.intern(name);
            self.symbols_in_rule += 1;
            if !matches!(place, Place::Goal) && (self.symbols_in_rule > LARGEST_RULE || open.len() > DEEPEST_RULE) {
                let message =
                    format!("a rule can have at most {LARGEST_RULE} symbols, nested at most {DEEPEST_RULE} deep");
                return Err(Diagnostic::error(span, message).into());
            }
            if line.take("(") {
                open.push((name, span, terms.len()));
                continue;
            }
            let mut term = self.atom(name, span, &mut place)?;
            loop {
                let Some(&(head, span, first)) = open.last() else { return Ok(term) };
                terms.push(term);
                if line.take(",") || line.take(";") {
                    break;
                }
                line.expect(")")?;
                self.check_declared(head, terms.len() - first, span)?;
                // In a rule, `is` would be read as the language's operator.
                term = match head == sym::IS && !matches!(place, Place::Goal) {
                    true => self.store.apply(sym::CALL, &[&[Term::symbol(head)], &terms[first..]].concat()),
                    false => self.store.apply(head, &terms[first..]),
                };
                terms.truncate(first);
                open.pop();
            }
        }
    }

    fn atom(&mut self, name: Symbol, span: Span, place: &mut Place) -> Read<Term> {
        match (self.variables.get(&name), place) {
            (Some(&variable), Place::Left(bound)) => {
                bound.insert(name);
                Ok(variable)
            }
            (Some(&variable), Place::Right(bound)) if bound.contains(&name) => Ok(variable),
            (Some(_), _) if !self.functors.contains(&(name, 0)) => {
                Err(Diagnostic::error(span, format!("nothing binds the variable `{}`", self.store.name(name))).into())
            }
            _ => self.check_declared(name, 0, span).map(|()| Term::symbol(name)),
        }
    }

    fn check_declared(&self, name: Symbol, arity: usize, span: Span) -> Read {
        if self.functors.contains(&(name, arity)) {
            return Ok(());
        }
        let text = self.store.name(name);
        Err(Box::new(match self.functors.iter().find(|functor| functor.0 == name) {
            Some((_, declared)) => {
                Diagnostic::error(span, format!("`{text}` is declared with {declared} arguments, not {arity}"))
            }
            None => Diagnostic::error(span, format!("`{text}` is not declared"))
                .suggest(text, self.functors.iter().map(|functor| self.store.name(functor.0))),
        }))
    }
}
