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
const PATIENT: &str = "the automaton is not configured to give up";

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
    /// For each byte met so far, whether a match may start with it. Most rows are passed over at a glance.
    openers: [Option<bool>; 256],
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
        let looks_around = !automaton.get_nfa().look_set_any().is_empty();
        Ok(Row { cache: automaton.create_cache(), automaton, openers: [looks_around.then_some(true); 256] })
    }

    fn literals(mut literals: Vec<String>) -> Result<Row, String> {
        // The first alternative that matches wins, so the longest must come first.
        literals.sort_by_key(|literal| std::cmp::Reverse(literal.len()));
        Row::expression(&literals.iter().map(|literal| regex::escape(literal)).collect::<Vec<_>>().join("|"))
    }

    fn may_start(&mut self, input: &Input) -> bool {
        let byte = input.haystack()[input.start()];
        *self.openers[usize::from(byte)].get_or_insert_with(|| {
            let start = self.automaton.start_state_forward(&mut self.cache, input).expect(PATIENT);
            let after = self.automaton.next_state(&mut self.cache, start, byte).expect(PATIENT);
            !after.is_dead()
        })
    }

    fn stop(&mut self, input: &Input) -> Option<usize> {
        self.automaton.try_search_fwd(&mut self.cache, input).expect(PATIENT).map(|end| end.offset())
    }
}

/// The position of the row with the longest match at `start`, the earliest of equals, and where that match stops.
/// An empty match does not count. `start` must be before the end of the text.
pub fn longest(rows: &mut [Row], text: &[u8], start: usize) -> Option<(usize, usize)> {
    let input = Input::new(text).range(start..).anchored(Anchored::Yes);
    let mut best = (0, start);
    for (position, row) in rows.iter_mut().enumerate() {
        if row.may_start(&input)
            && let Some(stop) = row.stop(&input).filter(|&stop| stop > best.1)
        {
            best = (position, stop);
        }
    }
    (best.1 > start).then_some(best)
}

fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    error.source().map_or(error, root_cause)
}
