//! Matching, and the ways to apply a rule system.

use super::evaluate::{Environment, Evaluator, Outcome, Stop};
use super::value::fold;
use super::{Expression, Pattern, Rule, SORTED, Sort, TUPLE, Value};

/// What the running function or rule sees.
#[derive(Default)]
pub struct Scope<'a> {
    pub locals: Environment,
    /// The system, if this is one of its rules under `normalize`.
    pub normalizing: Option<&'a [Rule]>,
}

impl Scope<'_> {
    /// Whether an application is normalised as soon as the code makes it.
    pub fn normalizes(&self, head: &str, arity: usize) -> bool {
        self.normalizing.is_some_and(|system| rewrites(system, head, arity))
    }
}

/// Adds the bindings to the scope if the pattern matches.
pub fn matches(evaluator: &Evaluator, pattern: &Pattern, subject: &Value, scope: &mut Scope) -> bool {
    let mut bindings = Environment::new();
    let matched = bind(&|name| evaluator.read(name, scope), pattern, subject, &mut bindings);
    if matched {
        scope.locals.extend(bindings);
    }
    matched
}

fn bind(read: &dyn Fn(&str) -> Value, pattern: &Pattern, subject: &Value, bindings: &mut Environment) -> bool {
    let all = |patterns: &[Pattern], subjects: &[Value], bindings: &mut Environment| {
        patterns.len() == subjects.len() && patterns.iter().zip(subjects).all(|(p, s)| bind(read, p, s, bindings))
    };
    match (pattern, subject) {
        (Pattern::Any, _) => true,
        (Pattern::Bind(name), _) if SORTED.iter().any(|(own, sort)| own == name && !sort.has(subject)) => false,
        (Pattern::Record(fields), _) if Sort::Parcel.has(subject) => fields.iter().all(|(name, part)| {
            subject.at(&Value::symbol(name)).is_some_and(|value| bind(read, part, value, bindings))
        }),
        (Pattern::Bind(name), _) => bindings.entry(name.clone()).or_insert_with(|| subject.clone()) == subject,
        (Pattern::Constant(value), _) => value == subject,
        (Pattern::ValueOf(name), _) => read(name) == *subject,
        (Pattern::Application(wanted, parts), Value::Application(head, arguments)) => {
            wanted == head && all(parts, arguments, bindings)
        }
        (Pattern::VariableHead(name, parts), Value::Application(head, arguments)) => {
            bind(read, &Pattern::Bind(name.clone()), &Value::symbol(head), bindings) && all(parts, arguments, bindings)
        }
        (Pattern::Cons(parts), Value::Cons(cell)) => all(&parts[..], &cell[..], bindings),
        _ => false,
    }
}

/// Whether a left side applies this symbol to this many arguments.
fn rewrites(system: &[Rule], head: &str, arity: usize) -> bool {
    system.iter().any(|rule| matches!(&rule.left, Pattern::Application(h, parts) if *h == head && parts.len() == arity))
}

fn summands(term: Value) -> Vec<Value> {
    match term {
        Value::Application("+", operands) if operands.len() == 2 => operands.into_iter().flat_map(summands).collect(),
        _ if term == Value::integer(0) => Vec::new(),
        _ => vec![term],
    }
}

impl Evaluator {
    /// The value of a symbol that code applies.
    pub(super) fn applied(&mut self, head: &'static str, arguments: Vec<Value>, scope: &Scope) -> Outcome {
        let system = scope.normalizing.filter(|_| scope.normalizes(head, arguments.len()));
        let term = Value::Application(head, arguments).bounded()?;
        if let Some(system) = system { self.normalize(term, system) } else { Ok(term) }
    }

    pub(super) fn applies(&mut self, rule: &Rule, term: &Value, system: &[Rule], scope: &mut Scope) -> Outcome<bool> {
        if !matches(self, &rule.left, term, scope) {
            return Ok(false);
        }
        // How much of a condition runs is not promised, so neither is an error in it.
        let value = rule.condition.as_ref().map_or(Ok(Value::TRUE), |condition| self.truth(condition, system, scope));
        value.map(|value| value == Value::TRUE).map_err(|_| Stop::Undecided)
    }

    fn truth(&mut self, condition: &Expression, system: &[Rule], scope: &mut Scope) -> Outcome {
        match condition {
            Expression::Operator(operator @ ("&" | "|" | "~"), operands) => {
                let mut values = Vec::new();
                for operand in operands {
                    values.push(self.truth(operand, system, scope)?);
                    if matches!((*operator, values[0].as_boolean()), ("&", Some(false)) | ("|", Some(true))) {
                        return Ok(values.remove(0));
                    }
                }
                Ok(fold(operator, &values)?.unwrap_or(Value::Application(operator, values)))
            }
            Expression::Build(head, arguments) if rewrites(system, head, arguments.len()) => {
                let term = self.evaluate(condition, scope)?;
                self.normalize(term, system)
            }
            _ => self.evaluate(condition, scope),
        }
    }

    fn fire(&mut self, rule: &Rule, term: &Value, system: &[Rule], normalizing: bool) -> Outcome<Option<Value>> {
        let scope = &mut Scope { locals: Environment::new(), normalizing: normalizing.then_some(system) };
        if self.applies(rule, term, system, scope)? { self.evaluate(&rule.right, scope).map(Some) } else { Ok(None) }
    }

    fn first(&mut self, term: &Value, system: &[Rule], normalizing: bool) -> Outcome<Option<Value>> {
        system.iter().find_map(|rule| self.fire(rule, term, system, normalizing).transpose()).transpose()
    }

    pub fn call_system(&mut self, term: Value, system: &[Rule]) -> Outcome {
        self.first(&term, system, false)?.ok_or(Stop::Mistake)
    }

    pub fn applr(&mut self, term: Value, system: &[Rule]) -> Outcome {
        Ok(self.first(&term, system, false)?.unwrap_or(term))
    }

    pub fn appls(&mut self, mut term: Value, system: &[Rule]) -> Outcome {
        while let Some(next) = self.first(&term, system, false)? {
            term = next;
        }
        Ok(term)
    }

    pub fn normalize(&mut self, term: Value, system: &[Rule]) -> Outcome {
        self.step()?;
        let mut inside = |part: &Value| self.normalize(part.clone(), system);
        let term = match &term {
            Value::Application(head, parts) => {
                Value::Application(head, parts.iter().map(inside).collect::<Outcome<_>>()?)
            }
            Value::Cons(cell) => Value::Cons(Box::new([inside(&cell[0])?, inside(&cell[1])?])),
            // The order of the parts would tell which error comes first, and which of two merged keys stays.
            Value::Map(entries) if Sort::Parcel.has(&term) => {
                let entry = |[key, value]: &[Value; 2]| match inside(key)? == *key {
                    true => Ok([key.clone(), inside(value)?]),
                    false => Err(Stop::Undecided),
                };
                Value::Map(entries.iter().map(entry).collect::<Outcome<_>>().map_err(|_| Stop::Undecided)?)
            }
            Value::Map(_) | Value::Set(_) => return Err(Stop::Undecided),
            _ => term,
        };
        let folded = if let Value::Application(head, operands) = &term { fold(head, operands)? } else { None };
        match if folded.is_some() { folded } else { self.first(&term, system, true)? } {
            Some(next) => self.normalize(next.bounded()?, system),
            None => term.bounded(),
        }
    }

    fn every(&mut self, term: &Value, system: &[Rule]) -> Outcome<Vec<[Value; 2]>> {
        let mut results = Vec::new();
        for (rule, number) in system.iter().zip(1..) {
            let label = rule.label.map_or(Value::integer(number), Value::symbol);
            results.extend(self.fire(rule, term, system, false)?.map(|result| [label, result]));
        }
        Ok(results)
    }

    pub fn results(&mut self, term: Value, system: &[Rule]) -> Outcome {
        let pairs = self.every(&term, system)?.into_iter().map(|pair| Value::Application(TUPLE, pair.into()));
        Ok(Value::list(pairs.collect(), Value::Nil))
    }

    pub fn ndcs(&mut self, term: Value, system: &[Rule]) -> Outcome {
        let mut distinct = Vec::new();
        for summand in self.every(&term, system)?.into_iter().flat_map(|[_, result]| summands(result)) {
            if !distinct.contains(&summand) {
                distinct.push(summand);
            }
        }
        let sum = distinct.into_iter().reduce(|sum, summand| Value::Application("+", vec![sum, summand]));
        Ok(sum.unwrap_or(Value::integer(0)))
    }
}
