//! Trees as text for the engine, with every parenthesis written.

use super::{Clause, Collection, DECLARED, Expression, Pattern, Rule, SORTED, Sort, TUPLE, Value};
use std::fmt::{Display, Formatter, Result};

fn joined(items: &[impl Display], separator: &str) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<String>>().join(separator)
}

fn application(head: &str, arguments: &[impl Display]) -> String {
    let is_word = head.starts_with(char::is_alphabetic);
    match arguments {
        [] if is_word || head == TUPLE => head.into(),
        [_, _, ..] if head == TUPLE => format!("({})", joined(arguments, ", ")),
        [] => format!("`{head}`"),
        [operand] if !is_word => format!("({head}({operand}))"),
        [left, right] if !is_word => format!("({left} {head} {right})"),
        _ => format!("{head}({})", joined(arguments, ", ")),
    }
}

pub fn system_source(rules: &[Rule], uses_sorts: bool) -> String {
    let sorted: String =
        SORTED.iter().filter(|_| uses_sorts).map(|(name, sort)| format!(", {name}: {sort:?}")).collect();
    format!("rs({}{sorted})(\n  {}\n)", DECLARED.join(", "), joined(rules, ",\n  "))
}

fn entries(entries: impl IntoIterator<Item = (impl Display, impl Display)>) -> String {
    entries.into_iter().map(|(key, value)| format!("{key}: {value}, ")).collect()
}

fn annotation(sort: Option<Sort>) -> String {
    sort.map_or(String::new(), |sort| format!(": {sort:?} "))
}

/// A pattern in which a bare name binds.
fn bare(pattern: &Pattern) -> String {
    pattern.to_string().replace('?', "")
}

/// As data: to be quoted, or read by `term::parse`.
impl Display for Value {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Value::Number(number) => write!(out, "({number})"),
            Value::String(text) => write!(out, "{text:?}"),
            Value::Variable(name) => write!(out, "?{name}"),
            Value::Application(head, arguments) => out.write_str(&application(head, arguments)),
            Value::Nil => out.write_str("[]"),
            Value::Cons(cell) => write!(out, "[{}, ..{}]", cell[0], cell[1]),
            Value::Map(all) => write!(out, "{{{}}}", entries(all.iter().map(|[key, value]| (key, value)))),
            Value::Set(elements) => write!(out, "#{{{}}}", joined(elements, ", ")),
            Value::Function(_) => panic!("a function has no text"),
        }
    }
}

fn binder(name: &str) -> String {
    if DECLARED.contains(&name) || SORTED.iter().any(|sorted| sorted.0 == name) {
        name.into()
    } else {
        format!("?{name}")
    }
}

impl Display for Pattern {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Pattern::Any => out.write_str("_"),
            Pattern::Bind(name) => out.write_str(&binder(name)),
            Pattern::Constant(value) => value.fmt(out),
            Pattern::ValueOf(name) => write!(out, "${name}"),
            Pattern::Application(head, parts) => out.write_str(&application(head, parts)),
            Pattern::VariableHead(name, parts) => write!(out, "{}({})", binder(name), joined(parts, ", ")),
            Pattern::Record(fields) => {
                write!(out, "Parcel{{{}}}", entries(fields.iter().map(|(name, part)| (name, part))))
            }
            Pattern::Cons(parts) => write!(out, "[{}, ..{}]", parts[0], parts[1]),
        }
    }
}

impl Display for Rule {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let label = self.label.map(|label| format!("{label}: ")).unwrap_or_default();
        let condition = self.condition.as_ref().map(|condition| format!("{condition} -> ")).unwrap_or_default();
        write!(out, "{label}{condition}{} = {}", self.left, self.right)
    }
}

impl Display for Expression {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Expression::Constant(value @ (Value::Number(_) | Value::String(_) | Value::Nil)) => value.fmt(out),
            Expression::Constant(value) => write!(out, "('({value}))"),
            Expression::Name(name) => out.write_str(name),
            Expression::Build(head, parts) | Expression::Operator(head, parts) => {
                out.write_str(&application(head, parts))
            }
            Expression::Cons(parts) => write!(out, "[{}, ..{}]", parts[0], parts[1]),
            Expression::Is(subject, pattern) => write!(out, "({subject} is {pattern})"),
            Expression::Call(name, arguments) => write!(out, "{name}({})", joined(arguments, ", ")),
            Expression::Block(statements) => write!(out, "({};)", joined(statements, "; ")),
            Expression::Let(name, value) => write!(out, "let {name} := {value}"),
            Expression::Assign(name, value) => write!(out, "{name} := {value}"),
            Expression::If(parts) => write!(out, "(if {} then {} else {})", parts[0], parts[1], parts[2]),
            Expression::While(parts) => write!(out, "(while {} do {})", parts[0], parts[1]),
            Expression::For(name, parts) => write!(out, "(for {name} in {} do {})", parts[0], parts[1]),
            Expression::Break => out.write_str("(break)"),
            Expression::Continue => out.write_str("(continue)"),
            Expression::Return(value) => write!(out, "(return {value})"),
            Expression::Case(subject, arms) => write!(out, "(case {subject} of ({}))", joined(arms, ", ")),
            Expression::Try(body, arms) => write!(out, "(try {body} catch ({}))", joined(arms, ", ")),
            Expression::Raise(value) => write!(out, "raise({value})"),
            Expression::Procedure(it) => {
                let parameters: Vec<String> =
                    it.parameters.iter().map(|(pattern, sort)| bare(pattern) + &annotation(*sort)).collect();
                write!(out, "proc({}){}({})", parameters.join(", "), annotation(it.result), it.body)
            }
            Expression::Annotated(sort, name, value) => write!(out, "let {name}: {sort:?} := {value}"),
            Expression::HasSort(subject, sort) => write!(out, "({subject} is {sort:?})"),
            Expression::Record(old, fields) => {
                let old = old.as_ref().map_or(String::new(), |old| format!("..{old}, "));
                write!(out, "Parcel{{{old}{}}}", entries(fields.iter().map(|(name, value)| (name, value))))
            }
            Expression::Field(subject, name) => write!(out, "{subject}#{name}"),
            Expression::Key(parts) => write!(out, "{}#({})", parts[0], parts[1]),
            Expression::Gather(collection, element, clauses) => {
                let (open, close) = match collection {
                    Collection::List => ("[", "]"),
                    Collection::Set => ("#{", "}"),
                    Collection::Map => ("{", "}"),
                };
                write!(out, "{open}{} {}{close}", joined(element, ": "), joined(clauses, " "))
            }
            Expression::Text(parts) => write!(out, "\"t\\({})\"", joined(parts, ")t\\(")),
        }
    }
}

impl Display for Clause {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Clause::For(pattern, sequence) => write!(out, "for {} in {sequence}", bare(pattern)),
            Clause::If(test) => write!(out, "if {test}"),
        }
    }
}
