//! A seeded generator: SplitMix64, by Steele, Lea and Flood. It is written out so that a seed keeps its meaning.

use super::math::integer;
use crate::fault::{Fault, Outcome};
use crate::machine::{Machine, Primitive};
use crate::term::{Object, Term};
use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

pub const PRIMITIVES: &[Primitive] = &[Primitive::new("random::new", 1, new), Primitive::new("random::int", 3, int)];

struct Generator(u64);

impl Generator {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    /// Draws as many bits as `most` has, until they are at most `most`, so that no value is favoured.
    fn up_to(&mut self, most: &UBig) -> UBig {
        let words = most.bit_len().div_ceil(64);
        loop {
            let bytes: Vec<u8> = (0..words).flat_map(|_| self.next().to_le_bytes()).collect();
            let drawn = UBig::from_le_bytes(&bytes) >> (64 * words - most.bit_len());
            if drawn <= *most {
                return drawn;
            }
        }
    }
}

impl Object for Generator {
    fn noun(&self) -> &'static str {
        "generator"
    }

    fn bytes(&self) -> usize {
        size_of::<Self>()
    }
}

fn new(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let seed = u64::try_from(integer(machine, arguments[0])? & IBig::from(u64::MAX)).expect("it is masked");
    Ok(machine.store.new_object(Generator(seed)))
}

fn int(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let (low, high) = (integer(machine, arguments[1])?, integer(machine, arguments[2])?);
    if low > high {
        return Err(Fault::mistake(format!("there is nothing to choose from {low} to {high}")));
    }
    let drawn = machine.object_mut::<Generator>(arguments[0], "a generator")?.up_to(&(high - &low).unsigned_abs());
    Ok(machine.store.integer(&(low + drawn)))
}
