//! Building and changing maps whose keys are written out, as those of records are.

use super::call::{Operand, parts};
use super::{Atom, Destination, Lowerer};
use crate::compile::Callee;
use crate::compile::code::{Selector, Service};
use crate::compile::expr::Expr;
use crate::term::MOST_FIELDS;

/// The children of the map with these keys and values in turn, if it is surely flat; see `term::record`.
pub(super) fn flat_layout(parts: &[Atom]) -> Option<Vec<Atom>> {
    let symbol = |key: Atom| if let Atom::Constant(key) = key { key.as_symbol() } else { None };
    let mut entries = parts.as_chunks::<2>().0.to_vec();
    entries.sort_by_key(|entry| symbol(entry[0]));
    let is_flat = (1..=MOST_FIELDS).contains(&entries.len())
        && symbol(entries[0][0]).is_some()
        && entries.windows(2).all(|both| both[0][0] != both[1][0]);
    is_flat.then(|| entries.concat())
}

impl Lowerer<'_> {
    /// A chain of calls that each put an entry into a map, as one call that makes no map in between.
    pub(super) fn put_entries(&mut self, call: &Expr, destination: Destination) {
        let mut operands: Vec<Operand> = parts(&call.parts[1..], false);
        while let Operand::Part(outer, 0, _) = operands[0]
            && operands.len() < 2 * MOST_FIELDS
            && let Some((Service::MapPut, inner)) = self.as_primitive_call(&outer[0])
        {
            operands.splice(..1, parts(inner, false));
        }
        let put = self.linker.service(Service::MapPut);
        let Some(Callee::Primitive { id, service }) = self.linker.callee(put, Selector::call(3)) else {
            unreachable!("a service is a primitive")
        };
        self.call_primitive(id, service, &operands, destination);
    }
}
