//! Integer functions on numbers of any size. The machine has instructions for most of them on small integers.

use crate::compile::code::{Operation, Service};
use crate::fault::{Fault, Outcome};
use crate::machine::{Machine, Primitive};
use crate::term::Term;
use dashu_base::{BitTest, DivRem, UnsignedAbs};
use dashu_int::IBig;
use dashu_ratio::RBig;

pub const PRIMITIVES: &[Primitive] = &[
    Primitive::pure("math::bit_and", 2, |machine, arguments| bitwise(machine, arguments, |a, b| a & b))
        .serves(Service::Computes(Operation::BitAnd)),
    Primitive::pure("math::bit_or", 2, |machine, arguments| bitwise(machine, arguments, |a, b| a | b))
        .serves(Service::Computes(Operation::BitOr)),
    Primitive::pure("math::bit_xor", 2, |machine, arguments| bitwise(machine, arguments, |a, b| a ^ b))
        .serves(Service::Computes(Operation::BitXor)),
    Primitive::pure("math::shift_left", 2, shift_left).serves(Service::Computes(Operation::ShiftLeft)),
    Primitive::pure("math::shift_right", 2, shift_right).serves(Service::Computes(Operation::ShiftRight)),
    Primitive::pure("math::div", 2, div).serves(Service::Computes(Operation::Quotient)),
    Primitive::pure("math::bit_length", 1, bit_length),
    Primitive::pure("math::denominator", 1, denominator),
];

pub fn integer(machine: &Machine, term: Term) -> Outcome<IBig> {
    machine.store.as_integer(term).ok_or_else(|| machine.expected("an integer", term))
}

pub fn number(machine: &Machine, term: Term) -> Outcome<RBig> {
    machine.store.as_number(term).ok_or_else(|| machine.expected("a number", term))
}

fn bitwise(machine: &mut Machine, arguments: &[Term], operation: fn(IBig, IBig) -> IBig) -> Outcome {
    let value = operation(integer(machine, arguments[0])?, integer(machine, arguments[1])?);
    Ok(machine.store.integer(&value))
}

fn shift_left(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let (value, places) = (integer(machine, arguments[0])?, machine.natural(arguments[1])?);
    machine.store.reserve_bits((&value).unsigned_abs().bit_len().saturating_add(places))?;
    Ok(machine.store.integer(&(value << places)))
}

fn shift_right(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let (value, places) = (integer(machine, arguments[0])?, machine.natural(arguments[1])?);
    Ok(machine.store.integer(&(value >> places)))
}

fn div(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let (dividend, divisor) = (integer(machine, arguments[0])?, integer(machine, arguments[1])?);
    if divisor.is_zero() {
        return Err(Fault::mistake("division by zero"));
    }
    let (bytes, sign) = (divisor.bit_len() / 8, divisor.sign());
    let (truncated, remainder) = machine.signal.during(bytes, move || dividend.div_rem(divisor))?;
    let was_rounded_up = !remainder.is_zero() && remainder.sign() != sign;
    Ok(machine.store.integer(&(truncated - u8::from(was_rounded_up))))
}

fn bit_length(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    Ok(machine.store.count(integer(machine, arguments[0])?.unsigned_abs().bit_len()))
}

fn denominator(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    Ok(machine.store.integer(&number(machine, arguments[0])?.into_parts().1.into()))
}
