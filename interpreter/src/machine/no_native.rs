//! Stands in for the native tier in a build without it.

use super::function::Routine;
use super::{Machine, Policy};
use crate::compile::code::Address;
use crate::fault::Outcome;

#[derive(Default)]
pub struct Slot {}

impl Slot {
    pub fn reset(&self) {}
}

#[derive(Default)]
pub struct Tier {
    pub policy: Policy,
}

impl Machine {
    pub(super) fn sample(&mut self, _: &Routine) {}

    pub(super) fn lowered(&mut self, _: &Routine) {}

    pub(super) fn run_native(&mut self, _: Address, _: u32) -> Outcome<()> {
        unreachable!("nothing is translated in this build")
    }
}
