//! `:step`: stops before the right side of each rule, shows the step, and asks what to do.

use crate::compile::lower::Description;
use crate::fault::{Fault, Outcome};
use crate::machine::Machine;
use crate::machine::observe::{Observer, Step};
use crate::primitives::io::next_line;
use crate::syntax::layout::lay_out;
use crate::syntax::lexer::{Token, tokens};
use crate::syntax::print::Style;
use crate::term::Term;
use crate::visible::visible;
use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

const KEYS: &str = "Enter or n: the next step; a number: so many steps on; c: continue to the end; q: quit\n";
/// The most lines for each term of a step.
const MOST_LINES: usize = 12;
/// What the captions take.
const MARGIN: usize = 10;

struct Stepper {
    width: usize,
    taken: u64,
    next_stop: u64,
    has_quit: Arc<AtomicBool>,
}

/// The code that `:step` runs: its argument, or `normalize` if that is a term and a rule system.
pub fn code(argument: &str) -> String {
    let mut depth = 0;
    let has_comma = tokens(argument).into_iter().any(|(token, _)| {
        depth += token.nesting();
        token == Token::Comma && depth == 0
    });
    if has_comma { format!("core::normalize({argument}\n)") } else { argument.to_owned() }
}

/// An observer that steps through what `--trace` selects, or else the user's rules. The flag says that the user quit.
pub fn observer(machine: &Machine, width: usize) -> (Observer, Arc<AtomicBool>) {
    let has_quit = Arc::new(AtomicBool::new(false));
    let mut stepper = Stepper { width, taken: 0, next_stop: 1, has_quit: has_quit.clone() };
    let selection = machine.observer.traced().cloned().unwrap_or_default();
    (Observer::with_listener(selection, Box::new(move |machine, step| stepper.visit(machine, step))), has_quit)
}

impl Stepper {
    fn visit(&mut self, machine: &mut Machine, step: &Step) -> Outcome<()> {
        self.taken += 1;
        if self.taken < self.next_stop {
            return Ok(());
        }
        let text = self.describe(machine, step);
        machine.host.write(text.as_bytes())?;
        self.ask(machine)
    }

    fn describe(&self, machine: &mut Machine, step: &Step) -> String {
        let whole = step.whole(machine).filter(|&whole| whole != step.result);
        let shown = |term: Term| {
            let (text, _) = lay_out(&machine.store, term, Style::Sketch, self.width.saturating_sub(MARGIN), MOST_LINES);
            text.replace('\n', &format!("\n{:MARGIN$}", ""))
        };
        let mut rows = vec![("rule", self.rule_text(machine, step)), ("redex", shown(step.redex))];
        for (index, &(name, value)) in step.bindings.iter().enumerate() {
            rows.push((if index == 0 { "where" } else { "" }, format!("{} = {}", shown(name), shown(value))));
        }
        rows.push(("result", shown(step.result)));
        rows.extend(whole.map(|whole| ("term", shown(whole))));
        let aside = if step.is_aside() { ", in a term of its own" } else { "" };
        let lines: String = rows.iter().map(|(caption, text)| format!("  {caption:0$}{text}\n", MARGIN - 2)).collect();
        format!("step {}: {}{aside}\n{lines}", self.taken, step.heading(machine))
    }

    /// The first line of the rule as it is written. One that was made from data has only its left side.
    fn rule_text(&self, machine: &Machine, step: &Step) -> String {
        let Description { span, left, .. } = step.description(machine);
        let written = machine.program.sources.text(span.source).get(span.start as usize..span.end as usize);
        let Some(written) = written.filter(|written| !written.is_empty()) else { return format!("{left} = …") };
        let first = written[..written.floor_char_boundary(2 * self.width)].lines().next().unwrap_or("");
        format!("{}{}", visible(first.as_bytes()), if first.len() < written.len() { " …" } else { "" })
    }

    fn ask(&mut self, machine: &mut Machine) -> Outcome<()> {
        let is_watched = io::stdin().is_terminal();
        if is_watched && self.taken == 1 {
            machine.host.complain(KEYS.as_bytes());
        }
        loop {
            if is_watched {
                machine.host.complain(b"step> ");
            }
            let answer = next_line(machine)?.map(|line| String::from_utf8_lossy(&line).trim().to_owned());
            let steps = match answer.as_deref() {
                Some("" | "n" | "next") => 1,
                Some("c" | "continue") => u64::MAX,
                Some("q" | "quit") | None => {
                    self.has_quit.store(true, Ordering::Relaxed);
                    return Err(Fault::exit(0));
                }
                Some(other) => other.parse().unwrap_or(0),
            };
            if steps > 0 {
                self.next_stop = self.taken.saturating_add(steps);
                return Ok(());
            }
            machine.host.complain(KEYS.as_bytes());
        }
    }
}
