//! A fault as a message, with the chain of calls and rules that led to it.

use super::Machine;
use super::drive::INSTRUCTION;
use super::function::Function;
use crate::compile::code::{Failure, Instruction, Site};
use crate::compile::expr::{Body, Definition};
use crate::fault::{Cause, Fault, Limit};
use crate::syntax::{Diagnostic, Severity};
use crate::term::HugePages;

const MOST_LINES: usize = 12;
/// Showing a warning takes time for the whole of its file.
const MOST_WARNINGS: usize = 50;

impl Machine {
    /// The function and the place of the instruction at this address.
    fn locate(&self, address: usize) -> Option<(&Definition, Site)> {
        self.store.objects_of::<Function>().find_map(|function| {
            function.routines.values().find_map(|routine| {
                let code = routine.code.borrow();
                let offset = address.checked_sub(code.instructions.as_ptr() as usize)?;
                code.sites.get(offset / INSTRUCTION).map(|&site| (&*function.definition, site))
            })
        })
    }

    /// Adds to the message of the next instruction's mistake the name of the function that failed.
    pub(super) fn attribute(&self, message: &mut String) {
        match self.next_instruction() {
            Instruction::Primitive { id, .. } => {
                let (name, returns) = (self.primitives[id as usize].name, self.primitives[id as usize].returns);
                if returns && !name.starts_with("core::") {
                    message.insert_str(0, &format!("{name}: "));
                }
            }
            Instruction::Fail { failure: Failure::NoRule, .. } => {
                if let Some(name) = self.locate(self.stack.next).and_then(|(definition, _)| definition.name) {
                    message.insert_str("no rule".len(), &format!(" of `{}`", self.store.name(name)));
                }
            }
            _ => {}
        }
    }

    /// The message for a fault, without its place.
    pub fn headline(&self, fault: &Fault) -> Diagnostic {
        let error = |message: String| Diagnostic::new(Severity::Error, message);
        let limits = self.budget.limits;
        match &*fault.0 {
            Cause::Mistake(message) | Cause::Rejected(message) => error(message.clone()),
            Cause::Raised(term) => error(format!("`{}` was raised and not caught", self.brief(*term))),
            Cause::Limit(limit) => match self.budget.stopped.unwrap_or(*limit) {
                Limit::Steps => error(format!("stopped after {} steps", limits.steps.unwrap_or(0)))
                    .hint("--max-steps sets this limit"),
                Limit::Time => error(format!("stopped after {:?}", limits.time.unwrap_or_default()))
                    .hint("--timeout sets this limit"),
                Limit::Memory
                    if let Some(highest) = HugePages::highest_limit().filter(|&most| most < limits.memory) =>
                {
                    error(format!("out of memory: the system's cap leaves about {} MiB for data", highest >> 20))
                        .hint("`ulimit -v` or `ulimit -d` sets that cap")
                }
                Limit::Memory => error(format!("out of memory: the limit is {} MiB", limits.memory >> 20))
                    .hint("--max-memory sets this limit; terms may take 4 GiB, and one number 32 MiB, at most"),
                Limit::Interrupt => error("interrupted".into()),
            },
            Cause::Exit(_) | Cause::Collect => error("stopped".into()),
        }
    }

    /// The message for the fault that ended the last call.
    pub fn explain(&self, fault: &Fault) -> Diagnostic {
        let mut diagnostic = self.headline(fault);
        let sources = &self.program.sources;
        let mut addresses = self.trace.clone();
        addresses.dedup();
        let located = addresses.into_iter().filter_map(|address| self.locate(address));
        let frames: Vec<(&Definition, Site)> =
            located.filter(|frame| !matches!(frame.0.body, Body::Primitive(_) | Body::Custom)).collect();
        let within = |(definition, site): &(&Definition, Site)| match (&definition.body, site.rule) {
            (Body::Statement(_), _) => "at the top level".into(),
            (_, Some(rule)) => format!("in rule `{}` of {}", self.store.name(rule), self.describe(definition)),
            (_, None) => format!("in {}", self.describe(definition)),
        };
        let is_users =
            |frame: &&(&Definition, Site)| sources.get(frame.1.span.source).is_some_and(|source| !source.in_library);
        if let Some(frame) = frames.iter().find(is_users).or(frames.first()) {
            diagnostic = diagnostic.label(frame.1.span, within(frame));
        }
        let mut lines: Vec<String> = Vec::new();
        for frame in &frames {
            let line =
                format!("{}, {}", within(frame), sources.position(frame.1.span).unwrap_or("built at run time".into()));
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
        if lines.len() > MOST_LINES {
            lines.splice(MOST_LINES - 4..lines.len() - 3, ["…".to_owned()]);
        }
        if lines.len() > 1 {
            diagnostic.chain = lines;
        }
        diagnostic
    }

    /// Shows the warnings that have come up since the last time.
    pub fn show_warnings(&mut self) {
        let mut warnings = std::mem::take(&mut self.program.warnings);
        if let Some(more @ 1..) = warnings.len().checked_sub(MOST_WARNINGS) {
            warnings.truncate(MOST_WARNINGS);
            warnings.push(Diagnostic::new(Severity::Warning, format!("and {more} more, not shown")));
        }
        for warning in warnings {
            self.host.complain(warning.render(&self.program.sources, self.host.colour).as_bytes());
        }
    }
}
