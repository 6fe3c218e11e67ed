//! Trees as text for the engine, with every parenthesis written.

use super::{DECLARED, Expression, Pattern, Rule, TUPLE, Value};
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

pub fn system_source(rules: &[Rule]) -> String {
    format!("rs({})(\n  {}\n)", DECLARED.join(", "), joined(rules, ",\n  "))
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
            Value::Function(_) => panic!("a function has no text"),
        }
    }
}

fn binder(name: &str) -> String {
    if DECLARED.contains(&name) { name.into() } else { format!("?{name}") }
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
            Expression::Procedure(it) => write!(out, "proc({})({})", it.parameters.join(", "), it.body),
        }
    }
}
