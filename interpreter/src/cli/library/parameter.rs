//! One argument or option of a command: from its declaration to clap, and from what clap has parsed to a term.

use super::declaration::{Checked, Fields, list, name, text};
use super::lasting;
use crate::cli::options::seconds;
use crate::machine::Machine;
use crate::term::{Store, Term};
use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, ValueHint, value_parser};
use dashu_ratio::RBig;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

const LONGEST_TIME: Duration = Duration::from_secs(1_000_000);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Switch,
    Text,
    Number,
    Seconds,
    Input,
    Output,
    Folder,
}

pub struct Parameter {
    pub name: String,
    pub kind: Kind,
    pub is_list: bool,
    pub excludes: Option<String>,
    /// The input that this output may name.
    pub replaces: Option<String>,
    pub argument: Arg,
}

fn kind(machine: &Machine, term: Term) -> Option<Kind> {
    Some(match machine.store.name(term.as_symbol()?) {
        "switch" => Kind::Switch,
        "text" => Kind::Text,
        "number" => Kind::Number,
        "seconds" => Kind::Seconds,
        "input" => Kind::Input,
        "output" => Kind::Output,
        "folder" => Kind::Folder,
        _ => return None,
    })
}

fn truth(_: &Machine, term: Term) -> Option<bool> {
    term.as_boolean()
}

fn letter(machine: &Machine, term: Term) -> Option<char> {
    text(machine, term)?.parse().ok().filter(char::is_ascii_alphanumeric)
}

fn texts(machine: &Machine, term: Term) -> Option<Vec<&'static str>> {
    list(machine, term)?.into_iter().map(|element| Some(lasting(&text(machine, element)?))).collect()
}

/// A default, as a user would type it.
fn typed(machine: &Machine, term: Term) -> Option<&'static str> {
    let fraction = machine.store.as_number(term).filter(|number| !number.is_int());
    let shown = || String::from_utf8(machine.show(term, true).ok()?).ok();
    Some(lasting(&fraction.map(|number| number.to_f64().value().to_string()).or_else(shown)?))
}

fn some_seconds(text: &str) -> Result<Duration, String> {
    let time = Some(seconds(text)?).filter(|time| !time.is_zero() && *time <= LONGEST_TIME);
    time.ok_or_else(|| format!("expected more than 0 and at most {} seconds", LONGEST_TIME.as_secs()))
}

/// Apart from those of the options of every command.
fn id(name: &str) -> &'static str {
    lasting(&format!("own {name}"))
}

impl Parameter {
    pub fn read(machine: &mut Machine, term: Term) -> Checked<Self> {
        let mut fields = Fields::of(machine, term, "an argument or an option")?;
        let own_name = fields.at("name", name)?;
        Self::with_name(&own_name, &mut fields).map_err(|why| format!("in `{own_name}`, {why}"))
    }

    fn with_name(own_name: &str, fields: &mut Fields) -> Checked<Self> {
        let (kind, excludes) = (fields.at("kind", kind)?, fields.get("excludes", name)?);
        let mut argument = Arg::new(id(own_name)).help(fields.at("help", text)?);
        argument = argument.conflicts_with_all(excludes.as_deref().map(id));
        let default = fields.get("default", typed)?;
        argument = match fields.at("positional", truth)? {
            true if kind == Kind::Switch => return Err("an argument cannot be a switch".into()),
            true => argument.required(default.is_none()),
            false => argument.long(lasting(own_name)).short(fields.get("short", letter)?),
        };
        let [repeats, has_commas, has_hyphens] = ["repeats", "commas", "hyphens"].map(|key| fields.get(key, truth));
        let (repeats, has_commas) = (repeats? == Some(true), has_commas? == Some(true));
        argument = match kind {
            Kind::Switch => argument.action(ArgAction::SetTrue),
            _ => with_values(argument, kind, fields)?
                .value_name(lasting(&fields.get("value", text)?.unwrap_or(own_name.to_uppercase())))
                .default_values(default)
                .action(if repeats { ArgAction::Append } else { ArgAction::Set })
                .value_delimiter(has_commas.then_some(','))
                .allow_hyphen_values(has_hyphens? == Some(true)),
        };
        let (is_list, replaces) = (repeats || has_commas, fields.get("replaces", name)?);
        Ok(Self { name: own_name.into(), kind, is_list, excludes, replaces, argument })
    }

    /// The name of the symbol under which the command finds the value.
    pub fn key(&self) -> String {
        self.name.replace('-', "_")
    }

    pub fn paths(&self, matches: &ArgMatches) -> Vec<PathBuf> {
        matches.get_raw(self.argument.get_id().as_str()).into_iter().flatten().map(PathBuf::from).collect()
    }

    pub fn value(&self, store: &mut Store, matches: &ArgMatches) -> Option<Term> {
        let id = self.argument.get_id().as_str();
        let exactly = |time: &Duration| RBig::from_parts(time.as_nanos().into(), 1_000_000_000u32.into());
        let values: Vec<Term> = match self.kind {
            Kind::Switch => return Some(Term::boolean(matches.get_flag(id))),
            Kind::Number => {
                matches.get_many(id).into_iter().flatten().map(|&n: &u64| store.integer(&n.into())).collect()
            }
            Kind::Seconds => {
                matches.get_many(id).into_iter().flatten().map(|time| store.number(exactly(time))).collect()
            }
            _ => self.paths(matches).iter().map(|word| store.string(word.as_os_str().as_encoded_bytes())).collect(),
        };
        if self.is_list { Some(store.list(&values)) } else { values.first().copied() }
    }
}

fn with_values(argument: Arg, kind: Kind, fields: &mut Fields) -> Checked<Arg> {
    let least = fields.get("least", |machine, term| machine.natural(term).ok())?.unwrap_or(0) as u64;
    Ok(match (kind, fields.get("choices", texts)?) {
        (Kind::Text, Some(choices)) => argument.value_parser(PossibleValuesParser::new(choices)),
        (_, Some(_)) => return Err("only a text can have `choices`".into()),
        (Kind::Number, _) => argument.value_parser(value_parser!(u64).range(least..)),
        (Kind::Seconds, _) => argument.value_parser(some_seconds),
        (Kind::Input | Kind::Output, _) => {
            argument.value_parser(value_parser!(PathBuf)).value_hint(ValueHint::FilePath)
        }
        (Kind::Folder, _) => argument.value_parser(value_parser!(PathBuf)).value_hint(ValueHint::DirPath),
        (Kind::Text | Kind::Switch, _) => argument.value_parser(value_parser!(OsString)),
    })
}
