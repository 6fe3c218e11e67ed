//! `it`, the name of the last value that the prompt showed.

use crate::cli::doc::Definition;
use crate::syntax::lexer::tokens;
use crate::term::Term;
use crate::{Engine, Error};

const NAME: &str = "it";

#[derive(Default)]
pub enum LastValue {
    #[default]
    NoneYet,
    /// The place among the machine's roots of the function that assigns the name.
    Named(usize),
    /// The user has a use of their own for the word.
    Taken,
}

impl LastValue {
    /// Gives the value again, since it may have moved.
    pub fn keep(&mut self, engine: &mut Engine, value: Term) -> Result<Term, Error> {
        if let Self::NoneYet = self {
            let place = engine.machine.roots.len();
            engine.machine.roots.push(value);
            let assign = engine.run_text("", &format!("{NAME} := (); proc(v)({NAME} := v; v)"), None)?;
            *self = Self::Named(place);
            let value = std::mem::replace(&mut engine.machine.roots[place], assign);
            return self.keep(engine, value);
        }
        let Self::Named(place) = *self else { return Ok(value) };
        engine.run(|machine| machine.call(machine.roots[place], &[value]))
    }

    /// Gives up the name for good before a text that cannot mean the last value by it: a file, one that defines or
    /// marks it, or one that comes before any value.
    pub fn give_way(&mut self, engine: &mut Engine, text: &str, defined: &[Definition], is_file: bool) {
        let words: Vec<&str> = tokens(text).map(|(_, range)| &text[range]).collect();
        let marks_it = |statement: &[&str]| statement.first() == Some(&"marks") && statement.contains(&NAME);
        let is_defined = defined.iter().any(|definition| definition.name == NAME);
        let is_symbol = words.split(|word| *word == ";").any(marks_it) || is_file && words.contains(&NAME);
        match self {
            Self::Named(_) if is_symbol => {
                let machine = &mut *engine.machine;
                machine.program.modules[engine.session].names.remove(&machine.store.intern(NAME));
            }
            Self::Named(_) if is_defined => {}
            Self::NoneYet if words.contains(&NAME) => {}
            _ => return,
        }
        *self = Self::Taken;
    }
}
