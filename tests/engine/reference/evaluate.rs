//! Expressions and procedures.

use super::rewrite::{Scope, matches};
use super::value::{Closure, fold, math};
use super::{Clause, Collection, Expression, Name, Pattern, Rule, Sort, Value};
use std::collections::HashMap;
use std::rc::Rc;

pub type Environment = HashMap<Name, Value>;
pub type Outcome<T = Value> = Result<T, Stop>;

/// Why an expression has no value.
pub enum Stop {
    Break,
    Continue,
    Return(Value),
    Raised(Value),
    /// An error that ends the run.
    Mistake,
    /// The run is too long to follow, or the language does not promise its result.
    Undecided,
}

const FUEL: usize = 3000;

#[derive(Default)]
pub struct Evaluator {
    pub globals: Environment,
    steps: usize,
}

impl Evaluator {
    pub fn refuel(&mut self) {
        self.steps = 0;
    }

    pub(super) fn step(&mut self) -> Outcome<()> {
        self.steps += 1;
        if self.steps > FUEL { Err(Stop::Undecided) } else { Ok(()) }
    }

    pub fn top_level(&mut self, expression: &Expression) -> Outcome {
        self.evaluate(expression, &mut Scope::default())
    }

    pub(super) fn read(&self, name: &str, scope: &Scope) -> Value {
        scope.locals.get(name).unwrap_or_else(|| &self.globals[name]).clone()
    }

    fn each(&mut self, expressions: &[Expression], scope: &mut Scope) -> Outcome<Vec<Value>> {
        expressions.iter().map(|expression| self.evaluate(expression, scope)).collect()
    }

    pub(super) fn evaluate(&mut self, expression: &Expression, scope: &mut Scope) -> Outcome {
        self.step()?;
        match expression {
            Expression::Constant(value) => Ok(value.clone()),
            Expression::Name(name) => Ok(self.read(name, scope)),
            Expression::Build(head, arguments) => {
                let arguments = self.each(arguments, scope)?;
                self.applied(head, arguments, scope)
            }
            Expression::Operator(operator, operands) => self.operator(operator, operands, scope)?.bounded(),
            Expression::Cons(parts) => {
                Value::Cons(Box::new([self.evaluate(&parts[0], scope)?, self.evaluate(&parts[1], scope)?])).bounded()
            }
            Expression::Is(subject, pattern) => {
                let subject = self.evaluate(subject, scope)?;
                Ok(Value::boolean(matches(self, pattern, &subject, scope)))
            }
            Expression::Call(name, arguments) => {
                let (callee, arguments) = (self.read(name, scope), self.each(arguments, scope)?);
                self.call(&callee, arguments, scope)
            }
            Expression::Block(statements) => Ok(self.each(statements, scope)?.pop().unwrap_or(Value::UNIT)),
            Expression::Let(name, value) | Expression::Annotated(_, name, value) | Expression::Assign(name, value) => {
                let mut value = self.evaluate(value, scope)?;
                if let Value::Function(closure) = &mut value {
                    Rc::get_mut(closure).expect("only a new closure is bound").name = name.clone();
                }
                let is_global = matches!(expression, Expression::Assign(..)) && !scope.locals.contains_key(name);
                if is_global { &mut self.globals } else { &mut scope.locals }.insert(name.clone(), value);
                Ok(Value::UNIT)
            }
            Expression::If(parts) => {
                let branch = if self.decide(&parts[0], scope)? { &parts[1] } else { &parts[2] };
                self.evaluate(branch, scope)
            }
            Expression::While(parts) => {
                while self.decide(&parts[0], scope)? && self.turn(&parts[1], scope)? {}
                Ok(Value::UNIT)
            }
            Expression::For(name, parts) => {
                for element in elements(self.evaluate(&parts[0], scope)?)? {
                    scope.locals.insert(name.clone(), element);
                    if !self.turn(&parts[1], scope)? {
                        break;
                    }
                }
                Ok(Value::UNIT)
            }
            Expression::Break => Err(Stop::Break),
            Expression::Continue => Err(Stop::Continue),
            Expression::Return(value) => Err(Stop::Return(self.evaluate(value, scope)?)),
            Expression::Raise(value) => Err(Stop::Raised(self.evaluate(value, scope)?)),
            Expression::Case(subject, arms) => {
                let subject = self.evaluate(subject, scope)?;
                self.first_arm(arms, &subject, scope)?.ok_or(Stop::Mistake)
            }
            Expression::Try(body, arms) => match self.evaluate(body, scope) {
                Err(Stop::Raised(term)) => self.first_arm(arms, &term, scope)?.ok_or(Stop::Raised(term)),
                other => other,
            },
            Expression::Procedure(procedure) => {
                let (procedure, captured) = (procedure.clone(), scope.locals.clone());
                Ok(Value::Function(Rc::new(Closure { procedure, captured, name: Name::new() })))
            }
            Expression::HasSort(subject, sort) => Ok(Value::boolean(sort.has(&self.evaluate(subject, scope)?))),
            Expression::Record(old, fields) => {
                let mut entries = match old.as_ref().map(|old| self.evaluate(old, scope)).transpose()? {
                    None => Vec::new(),
                    Some(Value::Map(entries)) => entries,
                    Some(_) => return Err(Stop::Undecided),
                };
                for (name, value) in fields {
                    entries.push([Value::symbol(name), self.evaluate(value, scope)?]);
                }
                Value::map(entries).bounded()
            }
            Expression::Field(subject, name) => {
                self.evaluate(subject, scope)?.at(&Value::symbol(name)).cloned().ok_or(Stop::Mistake)
            }
            Expression::Key(parts) => {
                let parts = self.each(&parts[..], scope)?;
                parts[0].at(&parts[1]).cloned().ok_or(Stop::Mistake)
            }
            Expression::Gather(collection, element, clauses) => {
                let parts = self.gather(element, clauses, scope)?;
                match collection {
                    Collection::List => Value::list(parts, Value::Nil),
                    Collection::Set => Value::set(parts),
                    Collection::Map => Value::map(parts.as_chunks().0.to_vec()),
                }
                .bounded()
            }
            Expression::Text(parts) => {
                let text = |value: &Value| match value {
                    Value::String(text) => Ok(format!("t{text}")),
                    Value::Application(name @ ("true" | "false"), none) if none.is_empty() => Ok(format!("t{name}")),
                    _ => value.as_integer().map(|value| format!("t{value}")).ok_or(Stop::Undecided),
                };
                Value::String(self.each(parts, scope)?.iter().map(text).collect::<Outcome<_>>()?).bounded()
            }
        }
    }

    /// The parts of all the elements of a comprehension.
    fn gather(&mut self, element: &[Expression], clauses: &[Clause], scope: &mut Scope) -> Outcome<Vec<Value>> {
        match clauses {
            [] => self.each(element, scope),
            [Clause::If(test), later @ ..] if self.decide(test, scope)? => self.gather(element, later, scope),
            [Clause::If(_), ..] => Ok(Vec::new()),
            [Clause::For(pattern, sequence), later @ ..] => {
                let mut parts = Vec::new();
                for value in elements(self.evaluate(sequence, scope)?)? {
                    self.take_apart(pattern, &value, scope)?;
                    parts.extend(self.gather(element, later, scope)?);
                }
                Ok(parts)
            }
        }
    }

    /// The pattern of a parameter or a loop. A record there only reads its fields, whatever else the map has.
    fn take_apart(&mut self, pattern: &Pattern, value: &Value, scope: &mut Scope) -> Outcome<()> {
        match pattern {
            Pattern::Record(_) if !Sort::Parcel.has(value) => Err(Stop::Undecided),
            _ => matches(self, pattern, value, scope).then_some(()).ok_or(Stop::Mistake),
        }
    }

    fn operator(&mut self, operator: &'static str, operands: &[Expression], scope: &mut Scope) -> Outcome {
        let mut values = vec![self.evaluate(&operands[0], scope)?];
        if matches!((operator, values[0].as_boolean()), ("&", Some(false)) | ("|", Some(true))) {
            return Ok(values.remove(0));
        }
        values.extend(self.each(&operands[1..], scope)?);
        match operator {
            "==" | "!=" => Ok(Value::boolean((values[0] == values[1]) == (operator == "=="))),
            _ if operator.starts_with("math::") => math(operator, &values),
            _ if scope.normalizes(operator, values.len()) => self.applied(operator, values, scope),
            _ => Ok(fold(operator, &values)?.unwrap_or(Value::Application(operator, values))),
        }
    }

    fn call(&mut self, callee: &Value, arguments: Vec<Value>, scope: &Scope) -> Outcome {
        match callee {
            Value::Application(head, none) if none.is_empty() => self.applied(head, arguments, scope),
            Value::Function(closure) if closure.procedure.parameters.len() == arguments.len() => {
                let mut locals = closure.captured.clone();
                locals.insert(closure.name.clone(), callee.clone());
                let scope = &mut Scope { locals, normalizing: None };
                for ((pattern, _), argument) in closure.procedure.parameters.iter().zip(&arguments) {
                    self.take_apart(pattern, argument, scope)?;
                }
                match self.evaluate(&closure.procedure.body, scope) {
                    Err(Stop::Return(value)) => Ok(value),
                    other => other,
                }
            }
            _ => Err(Stop::Mistake),
        }
    }

    fn decide(&mut self, condition: &Expression, scope: &mut Scope) -> Outcome<bool> {
        self.evaluate(condition, scope)?.as_boolean().ok_or(Stop::Mistake)
    }

    /// Runs the body of a loop, and says whether the loop goes on.
    fn turn(&mut self, body: &Expression, scope: &mut Scope) -> Outcome<bool> {
        match self.evaluate(body, scope) {
            Ok(_) | Err(Stop::Continue) => Ok(true),
            Err(Stop::Break) => Ok(false),
            Err(other) => Err(other),
        }
    }

    fn first_arm(&mut self, arms: &[Rule], subject: &Value, scope: &mut Scope) -> Outcome<Option<Value>> {
        for arm in arms {
            if self.applies(arm, subject, &[], scope)? {
                return self.evaluate(&arm.right, scope).map(Some);
            }
        }
        Ok(None)
    }
}

/// What `for` runs over.
fn elements(value: Value) -> Outcome<Vec<Value>> {
    let Value::Application("..", ends) = &value else { return value.elements().ok_or(Stop::Mistake) };
    let end = |index: usize| ends[index].as_integer().and_then(|end| i64::try_from(end).ok()).ok_or(Stop::Undecided);
    Ok((end(0)?..=end(1)?).take(FUEL).map(Value::integer).collect())
}
