//! Unbounded integers and rationals. Each number has one form: an immediate, an integer node, or a ratio in lowest terms.

use super::heap::{Header, shape};
use super::{Store, Symbol, Term, sym};
use crate::fault::{Fault, Limit, Outcome};
use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::IBig;
use dashu_ratio::RBig;
use std::cmp::Ordering;

/// An operation on numbers runs to its end even if nobody waits for it, so their size has a limit of its own.
const MOST_BITS: usize = 1 << 28;

impl Store {
    #[inline]
    pub fn int(&mut self, value: i64) -> Term {
        Term::small(value).unwrap_or_else(|| self.integer(&IBig::from(value)))
    }

    /// A size or a position.
    #[inline]
    pub fn count(&mut self, value: usize) -> Term {
        self.int(value as i64)
    }

    pub fn integer(&mut self, value: &IBig) -> Term {
        i64::try_from(value)
            .ok()
            .and_then(Term::small)
            .unwrap_or_else(|| self.raw(shape::INTEGER, &value.to_le_bytes()))
    }

    pub fn number(&mut self, value: RBig) -> Term {
        let (numerator, denominator) = value.into_parts();
        let numerator = self.integer(&numerator);
        if denominator.is_one() {
            return numerator;
        }
        let denominator = self.integer(&denominator.into());
        self.node(Header::new(shape::RATIO, 2), &[numerator, denominator])
    }

    #[inline]
    pub fn is_number(&self, term: Term) -> bool {
        term.as_small().is_some() || matches!(self.shape(term), Some(shape::INTEGER | shape::RATIO))
    }

    #[inline]
    pub fn is_integer(&self, term: Term) -> bool {
        term.as_small().is_some() || self.shape(term) == Some(shape::INTEGER)
    }

    pub fn as_integer(&self, term: Term) -> Option<IBig> {
        match term.as_small() {
            Some(value) => Some(value.into()),
            None => (self.shape(term)? == shape::INTEGER).then(|| IBig::from_le_bytes(self.heap.raw_bytes(term.0))),
        }
    }

    /// An integer that fits in 64 bits.
    #[inline]
    pub fn as_int(&self, term: Term) -> Option<i64> {
        term.as_small().map(i64::from).or_else(|| i64::try_from(&self.as_integer(term)?).ok())
    }

    pub fn as_number(&self, term: Term) -> Option<RBig> {
        match self.as_ratio(term) {
            Some((above, below)) => {
                Some(RBig::from_parts(self.as_integer(above)?, self.as_integer(below)?.unsigned_abs()))
            }
            None => self.as_integer(term).map(RBig::from),
        }
    }

    /// The numerator and denominator of a number that is not an integer.
    pub fn as_ratio(&self, term: Term) -> Option<(Term, Term)> {
        (self.shape(term)? == shape::RATIO).then(|| (self.children(term)[0], self.children(term)[1]))
    }

    pub(super) fn compare_numbers(&self, left: Term, right: Term) -> Ordering {
        match (left.as_small(), right.as_small()) {
            (Some(left), Some(right)) => left.cmp(&right),
            _ => self.as_number(left).cmp(&self.as_number(right)),
        }
    }

    /// Fails if a number of this many bits is too large to compute.
    pub fn reserve_bits(&self, bits: usize) -> Outcome<()> {
        if bits > MOST_BITS { Err(Limit::Memory.into()) } else { self.reserve(bits / 2) }
    }

    /// An arithmetic operator on two numbers. Only a power with a fractional exponent has no value.
    pub(super) fn arithmetic(&mut self, operator: Symbol, left: Term, right: Term) -> Outcome<Option<Term>> {
        if right == Term::ZERO && matches!(operator, sym::DIVIDE | sym::REMAINDER) {
            return Err(division_by_zero());
        }
        if let (Some(left), Some(right)) = (self.as_int(left), self.as_int(right))
            && let Some(value) = word_arithmetic(operator, left, right)
        {
            return Ok(Some(self.int(value)));
        }
        let (Some(left), Some(right)) = (self.as_number(left), self.as_number(right)) else { return Ok(None) };
        if operator == sym::POWER {
            return right.denominator().is_one().then(|| self.power(left, right.numerator())).transpose();
        }
        let (longer, shorter) = (bits(&left).max(bits(&right)), bits(&left).min(bits(&right)));
        self.reserve_bits(longer + shorter)?;
        let is_linear = matches!(operator, sym::PLUS | sym::MINUS) && left.is_int() && right.is_int();
        let value = self.signal.during(if is_linear { 0 } else { shorter / 8 }, move || match operator {
            sym::PLUS => left + right,
            sym::MINUS => left - right,
            sym::TIMES => left * right,
            sym::DIVIDE => left / right,
            _ => &left - RBig::from((&left / &right).floor()) * right,
        })?;
        Ok(Some(self.number(value)))
    }

    fn power(&mut self, base: RBig, exponent: &IBig) -> Outcome {
        let inverted = *exponent < IBig::ZERO;
        if base.is_zero() && inverted {
            return Err(division_by_zero());
        }
        let exponent = exponent.unsigned_abs();
        let exponent = if bits(&base) <= 1 && !exponent.is_zero() {
            // The powers of 0, 1 and -1 repeat.
            2 - usize::from(exponent.bit(0))
        } else {
            usize::try_from(&exponent).unwrap_or(usize::MAX)
        };
        let size = bits(&base).saturating_mul(exponent);
        self.reserve_bits(size)?;
        let value = self.signal.during(size / 8, move || {
            let value = RBig::from_parts(base.numerator().pow(exponent), base.denominator().pow(exponent));
            if inverted { RBig::ONE / value } else { value }
        })?;
        Ok(self.number(value))
    }

    /// A number in decimal digits.
    pub fn digits(&self, term: Term) -> Outcome<String> {
        let number = self.as_number(term).unwrap_or_default();
        self.signal.during(bits(&number) / 8, move || number.to_string())
    }
}

fn division_by_zero() -> Fault {
    Fault::mistake("division by zero")
}

fn bits(number: &RBig) -> usize {
    number.numerator().unsigned_abs().bit_len() + number.denominator().bit_len() - 1
}

fn word_arithmetic(operator: Symbol, left: i64, right: i64) -> Option<i64> {
    match operator {
        sym::PLUS => left.checked_add(right),
        sym::MINUS => left.checked_sub(right),
        sym::TIMES => left.checked_mul(right),
        sym::DIVIDE => (left.checked_rem(right)? == 0).then(|| left / right),
        sym::REMAINDER => {
            left.checked_rem(right).map(|rest| if rest != 0 && (rest ^ right) < 0 { rest + right } else { rest })
        }
        _ => left.checked_pow(u32::try_from(right).ok()?),
    }
}
