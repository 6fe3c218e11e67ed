//! A tokenizer for a table of regular expressions.
//!
//! Each row is a lazy DFA of its own. That costs microseconds to set up, and keeps the usual meaning of each
//! expression, which one automaton searching for the longest match would not: `/\*.*?\*/` must stop at the first `*/`.

use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson;
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input};
use std::cell::Cell;
use std::error::Error;

const MOST_AUTOMATON_BYTES: usize = 10 << 20;

#[derive(PartialEq)]
pub enum Pattern {
    Expression(String),
    Literals(Vec<String>),
}

thread_local! {
    // Setting up a table costs far more than cutting a short text, and a program may cut thousands with the same one.
    static LAST_TABLE: Cell<(Vec<Pattern>, Vec<Row>)> = Cell::default();
}

/// Calls `work` with a row for each pattern. The error says what is wrong with an expression.
pub fn with_rows<T>(patterns: Vec<Pattern>, work: impl FnOnce(&mut [Row]) -> T) -> Result<T, String> {
    let (last, mut rows) = LAST_TABLE.take();
    if last != patterns {
        rows = patterns.iter().map(Row::new).collect::<Result<_, _>>()?;
    }
    let result = work(&mut rows);
    LAST_TABLE.set((patterns, rows));
    Ok(result)
}

pub struct Row {
    automaton: DFA,
    cache: Cache,
}

impl Row {
    fn new(pattern: &Pattern) -> Result<Row, String> {
        match pattern {
            Pattern::Expression(expression) => Row::expression(expression),
            Pattern::Literals(literals) => Row::literals(literals.clone()),
        }
    }

    fn expression(pattern: &str) -> Result<Row, String> {
        let automaton = DFA::builder()
            .syntax(syntax::Config::new().unicode(false).utf8(false))
            .thompson(thompson::Config::new().utf8(false).nfa_size_limit(Some(MOST_AUTOMATON_BYTES)))
            .build(pattern)
            .map_err(|error| root_cause(&error).to_string())?;
        Ok(Row { cache: automaton.create_cache(), automaton })
    }

    fn literals(mut literals: Vec<String>) -> Result<Row, String> {
        // The first alternative that matches wins, so the longest must come first.
        literals.sort_by_key(|literal| std::cmp::Reverse(literal.len()));
        Row::expression(&literals.iter().map(|literal| regex::escape(literal)).collect::<Vec<_>>().join("|"))
    }

    fn stop(&mut self, input: &Input) -> Option<usize> {
        let found = self.automaton.try_search_fwd(&mut self.cache, input).expect("it is not configured to give up");
        found.map(|end| end.offset())
    }
}

/// The position of the row with the longest match at `start`, the earliest of equals, and where that match stops.
/// An empty match does not count.
pub fn longest(rows: &mut [Row], text: &[u8], start: usize) -> Option<(usize, usize)> {
    let input = Input::new(text).range(start..).anchored(Anchored::Yes);
    let mut best = (0, start);
    for (position, row) in rows.iter_mut().enumerate() {
        if let Some(stop) = row.stop(&input).filter(|&stop| stop > best.1) {
            best = (position, stop);
        }
    }
    (best.1 > start).then_some(best)
}

fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    error.source().map_or(error, root_cause)
}
