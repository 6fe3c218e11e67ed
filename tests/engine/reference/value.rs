//! Terms as plain trees, and what the operators compute on them.

use super::evaluate::{Environment, Outcome, Stop};
use super::{Name, Procedure};
use dashu_int::IBig;
use dashu_ratio::RBig;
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
            Value::Application(_, arguments) => 1 + arguments.iter().map(Value::size).sum::<usize>(),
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
