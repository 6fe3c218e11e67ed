//! Terms as plain trees, and what the operators compute on them.

use super::evaluate::{Environment, Outcome, Stop};
use super::{Name, Procedure};
use dashu_int::IBig;
use dashu_ratio::RBig;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The head of a tuple, which alone is the unit.
pub const TUPLE: &str = "()";
const MOST_NODES: usize = 300;
const MOST_DIGITS: usize = 200;

#[derive(Clone, PartialEq)]
pub enum Value {
    Number(RBig),
    String(String),
    Variable(&'static str),
    /// With no arguments, a symbol.
    Application(&'static str, Vec<Value>),
    Nil,
    Cons(Box<[Value; 2]>),
    /// These two are in the order of their texts, so that equal ones are alike.
    Map(Vec<[Value; 2]>),
    Set(Vec<Value>),
    Function(Rc<Closure>),
}

pub struct Closure {
    pub procedure: Rc<Procedure>,
    pub captured: Environment,
    /// A function bound by `let` sees itself by this name.
    pub name: Name,
}

impl PartialEq for Closure {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Value {
    pub const UNIT: Value = Value::symbol(TUPLE);
    pub const TRUE: Value = Value::symbol("true");

    pub const fn symbol(name: &'static str) -> Value {
        Value::Application(name, Vec::new())
    }

    pub fn integer(value: impl Into<IBig>) -> Value {
        Value::Number(RBig::from(value.into()))
    }

    pub fn boolean(value: bool) -> Value {
        Value::symbol(if value { "true" } else { "false" })
    }

    pub fn list(elements: Vec<Value>, rest: Value) -> Value {
        elements.into_iter().rfold(rest, |rest, first| Value::Cons(Box::new([first, rest])))
    }

    /// Of two entries with one key, the later counts.
    pub fn map(entries: impl IntoIterator<Item = [Value; 2]>) -> Value {
        let mut ordered = BTreeMap::new();
        ordered.extend(entries.into_iter().map(|entry| (entry[0].to_string(), entry)));
        Value::Map(ordered.into_values().collect())
    }

    pub fn set(elements: Vec<Value>) -> Value {
        let ordered: BTreeMap<String, Value> =
            elements.into_iter().map(|element| (element.to_string(), element)).collect();
        Value::Set(ordered.into_values().collect())
    }

    /// What `#` reads.
    pub fn at(&self, key: &Value) -> Option<&Value> {
        let position = key.as_integer().and_then(|position| usize::try_from(position).ok());
        match self {
            Value::Map(entries) => entries.iter().find(|entry| entry[0] == *key).map(|entry| &entry[1]),
            Value::Application(_, arguments) => arguments.get(position?),
            Value::Cons(cell) if position? == 0 => Some(&cell[0]),
            Value::Cons(cell) if matches!(cell[1], Value::Cons(_)) => cell[1].at(&Value::integer(position? - 1)),
            _ => None,
        }
    }

    pub fn as_boolean(&self) -> Option<bool> {
        [true, false].into_iter().find(|&value| *self == Value::boolean(value))
    }

    pub fn as_integer(&self) -> Option<IBig> {
        match self {
            Value::Number(number) if number.is_int() => Some(number.numerator().clone()),
            _ => None,
        }
    }

    pub fn elements(&self) -> Option<Vec<Value>> {
        match self {
            Value::Nil => Some(Vec::new()),
            Value::Cons(cell) => Some([vec![cell[0].clone()], cell[1].elements()?].concat()),
            _ => None,
        }
    }

    fn size(&self) -> usize {
        match self {
            Value::Map(entries) => 1 + entries.iter().flatten().map(Value::size).sum::<usize>(),
            Value::Application(_, arguments) | Value::Set(arguments) => {
                1 + arguments.iter().map(Value::size).sum::<usize>()
            }
            Value::Cons(cell) => 1 + cell[0].size() + cell[1].size(),
            Value::String(text) => 1 + text.len(),
            _ => 1,
        }
    }

    /// Gives up on a value that would make naive copying slow.
    pub fn bounded(self) -> Outcome {
        let is_long = matches!(&self, Value::Number(number) if number.to_string().len() > MOST_DIGITS);
        if is_long || self.size() > MOST_NODES { Err(Stop::Undecided) } else { Ok(self) }
    }
}

/// What an operator computes on stored operands, if anything.
pub fn fold(operator: &str, operands: &[Value]) -> Outcome<Option<Value>> {
    use Value::{Cons, Nil, Number, String};
    Ok(match (operator, operands) {
        ("~", [operand]) => operand.as_boolean().map(|value| Value::boolean(!value)),
        ("&", [left, right]) => left.as_boolean().map(|value| if value { right } else { left }.clone()),
        ("|", [left, right]) => left.as_boolean().map(|value| if value { left } else { right }.clone()),
        ("==" | "!=", [left @ Number(_), right @ Number(_)] | [left @ String(_), right @ String(_)]) => {
            Some(Value::boolean((left == right) == (operator == "==")))
        }
        ("++", [String(left), String(right)]) => Some(String(format!("{left}{right}"))),
        ("++", [left, right @ (Nil | Cons(_))]) => left.elements().map(|left| Value::list(left, right.clone())),
        ("-", [Number(operand)]) => Some(Number(-operand.clone())),
        (_, [Number(left), Number(right)]) => arithmetic(operator, left, right)?,
        _ => None,
    })
}

fn arithmetic(operator: &str, left: &RBig, right: &RBig) -> Outcome<Option<Value>> {
    Ok(Some(match operator {
        "<" => Value::boolean(left < right),
        "<=" => Value::boolean(left <= right),
        ">" => Value::boolean(left > right),
        ">=" => Value::boolean(left >= right),
        "+" => Value::Number(left + right),
        "-" => Value::Number(left - right),
        "*" => Value::Number(left * right),
        "/" | "%" if right.is_zero() => return Err(Stop::Mistake),
        "/" => Value::Number(left / right),
        "%" => Value::Number(left - right * RBig::from((left / right).floor())),
        "^" => {
            let exponent = i8::try_from(right.numerator()).ok().filter(|_| right.is_int()).ok_or(Stop::Undecided)?;
            let power = (0..exponent.unsigned_abs()).fold(RBig::ONE, |power, _| power * left);
            return arithmetic(if exponent < 0 { "/" } else { "*" }, &RBig::ONE, &power);
        }
        _ => return Ok(None),
    }))
}

/// The functions of `math` that the engine turns into single instructions.
pub fn math(function: &str, operands: &[Value]) -> Outcome {
    let [Some(left), Some(right)] = [operands[0].as_integer(), operands[1].as_integer()] else {
        return Err(Stop::Undecided);
    };
    let power_of_two = || u8::try_from(&right).map(|bits| IBig::from(2).pow(bits.into())).map_err(|_| Stop::Undecided);
    let quotient = |divisor: IBig| (RBig::from(left.clone()) / RBig::from(divisor)).floor();
    Ok(Value::integer(match function {
        "math::bit_and" => &left & &right,
        "math::bit_or" => &left | &right,
        "math::bit_xor" => &left ^ &right,
        "math::shift_left" => &left * power_of_two()?,
        "math::shift_right" => quotient(power_of_two()?),
        "math::div" if right.is_zero() => return Err(Stop::Mistake),
        "math::div" => quotient(right.clone()),
        _ => panic!("the reference does not know {function}"),
    }))
}
