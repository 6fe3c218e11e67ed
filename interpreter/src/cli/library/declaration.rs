//! A command as the module `cli` declares it, read from its term and checked.

use super::parameter::Parameter;
use super::{bare, is_name};
use crate::cli::options;
use crate::machine::Machine;
use crate::term::{Term, View};
use clap::Command;
use std::collections::BTreeSet;

/// The error says what is wrong with the declaration.
pub type Checked<T> = Result<T, String>;

const MOST_LEVELS: usize = 8;

pub enum Declaration {
    /// `work` is the place of the command's function among the machine's roots.
    Single { parameters: Vec<Parameter>, work: usize },
    /// The name, the help and the declaration of each subcommand.
    Group(Vec<(String, String, Declaration)>),
}

/// A map with symbols as its keys.
pub struct Fields<'a> {
    machine: &'a mut Machine,
    map: Term,
}

impl<'a> Fields<'a> {
    pub fn of(machine: &'a mut Machine, map: Term, wanted: &str) -> Checked<Self> {
        match machine.store.view(map) {
            View::Map => Ok(Self { machine, map }),
            _ => Err(format!("expected {wanted}, found `{}`", machine.brief(map))),
        }
    }

    /// The value of a key, if it has one other than `none`. `read` gives nothing for a value that does not fit.
    pub fn get<T>(&mut self, key: &str, read: impl Fn(&Machine, Term) -> Option<T>) -> Checked<Option<T>> {
        let (symbol, none) = (self.machine.store.symbol(key), self.machine.store.symbol("none"));
        let value = self.machine.store.map_get(self.map, symbol).filter(|&value| value != none);
        let unfit = |value| format!("`{key}` cannot be `{}`", self.machine.brief(value));
        value.map(|value| read(self.machine, value).ok_or_else(|| unfit(value))).transpose()
    }

    pub fn at<T>(&mut self, key: &str, read: impl Fn(&Machine, Term) -> Option<T>) -> Checked<T> {
        self.get(key, read)?.ok_or_else(|| format!("`{}` has no `{key}`", self.machine.brief(self.map)))
    }
}

pub fn text(machine: &Machine, term: Term) -> Option<String> {
    machine.text(term).ok().map(Into::into)
}

pub fn name(machine: &Machine, term: Term) -> Option<String> {
    text(machine, term).filter(|name| is_name(name))
}

pub fn list(machine: &Machine, term: Term) -> Option<Vec<Term>> {
    machine.store.as_list(term)
}

/// clap assumes that no two things have one name.
fn distinct(names: impl IntoIterator<Item = String>) -> Checked<()> {
    let mut seen = BTreeSet::new();
    let again = names.into_iter().find(|name| !seen.insert(name.clone()));
    again.map_or(Ok(()), |name| Err(format!("the name `{name}` is taken")))
}

impl Declaration {
    pub fn read(machine: &mut Machine, term: Term) -> Checked<Self> {
        Self::read_within(machine, term, MOST_LEVELS)
    }

    fn read_within(machine: &mut Machine, term: Term, levels: usize) -> Checked<Self> {
        let mut fields = Fields::of(machine, term, "what `cli::command` or `cli::group` gives")?;
        if let Some(members) = fields.get("commands", list)? {
            let levels = levels.checked_sub(1).ok_or(format!("groups are nested more than {MOST_LEVELS} deep"))?;
            let member = |term| {
                let mut fields = Fields::of(machine, term, "a subcommand")?;
                let (name, help) = (fields.at("name", name)?, fields.at("help", text)?);
                let command = fields.at("command", |_, term| Some(term))?;
                Ok((name, help, Self::read_within(machine, command, levels)?))
            };
            let members: Vec<_> = members.into_iter().map(member).collect::<Checked<_>>()?;
            distinct(members.iter().map(|(name, ..)| name.clone()).chain(["help".to_owned()]))?;
            return Ok(Self::Group(members));
        }
        let work =
            fields.at("work", |machine, term| matches!(machine.store.view(term), View::Function).then_some(term))?;
        let terms = fields.at("parameters", list)?;
        let parameters: Vec<_> =
            terms.into_iter().map(|term| Parameter::read(machine, term)).collect::<Checked<_>>()?;
        check(&parameters)?;
        machine.roots.push(work);
        Ok(Self::Single { parameters, work: machine.roots.len() - 1 })
    }

    /// Adds the options and subcommands to a command that has its name and help.
    pub fn describe(&self, command: Command) -> Command {
        match self {
            Self::Single { parameters, .. } => command.args(parameters.iter().map(|each| each.argument.clone())),
            Self::Group(members) => command
                .subcommand_required(true)
                .arg_required_else_help(true)
                .subcommands(members.iter().map(|(name, help, member)| member.describe(bare(name).about(help)))),
        }
    }
}

fn check(parameters: &[Parameter]) -> Checked<()> {
    let arguments = || parameters.iter().map(|parameter| parameter.argument.clone());
    let spellings = arguments().chain(options::common()).flat_map(|argument| {
        [argument.get_long().map(|long| format!("--{long}")), argument.get_short().map(|short| format!("-{short}"))]
    });
    distinct(spellings.flatten().chain(["--help".to_owned(), "-h".to_owned()]))?;
    distinct(parameters.iter().map(Parameter::key))?;
    for parameter in parameters {
        for other in parameter.excludes.iter().chain(&parameter.replaces) {
            if *other == parameter.name || parameters.iter().all(|known| known.name != *other) {
                return Err(format!("`{}` refers to `{other}`, which is no other parameter", parameter.name));
            }
        }
    }
    let positional: Vec<&Parameter> = parameters.iter().filter(|each| each.argument.is_positional()).collect();
    for pair in positional.windows(2) {
        if pair[0].is_list || pair[1].argument.is_required_set() && !pair[0].argument.is_required_set() {
            return Err(format!("the argument `{}` must come after `{}`", pair[0].name, pair[1].name));
        }
    }
    Ok(())
}
