//! Reading nodes, and the fast path of `Store::node`.

use super::liveness::one;
use super::runtime;
use super::translate::{TRUSTED, Translator};
use crate::compile::code::Reg;
use crate::machine::Machine;
use crate::term::Header;
use crate::term::heap::{LINK, PAYLOAD};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};
use std::mem::offset_of;

/// A node with more children is built by a call.
pub const MOST_CHILDREN: usize = 8;

impl Translator<'_, '_> {
    fn place_of(&mut self, node: Value) -> Value {
        let (heap, offset) = (self.builder.use_var(self.heap), self.builder.ins().uextend(I64, node));
        self.builder.ins().iadd(heap, offset)
    }

    pub fn read(&mut self, node: Value, offset: u32) -> Value {
        let place = self.place_of(node);
        self.builder.ins().load(I32, TRUSTED, place, offset as i32)
    }

    fn write(&mut self, node: Value, offset: u32, value: Value) {
        let place = self.place_of(node);
        self.builder.ins().store(MemFlagsData::new().with_notrap(), value, place, offset as i32);
    }

    pub fn child(&mut self, node: Value, index: u32) -> Value {
        self.read(node, PAYLOAD + 4 * index)
    }

    fn owner(&mut self, children: &[Value]) -> Value {
        let zero = self.word(0);
        let mut owner = None;
        for &child in children {
            let tag = self.builder.ins().band_imm_u(child, 3);
            let node = self.builder.ins().select(tag, zero, child);
            owner = Some(owner.map_or(node, |other| self.builder.ins().umax(other, node)));
        }
        owner.unwrap_or(zero)
    }

    /// Ends the block.
    pub fn build(&mut self, to: Reg, header: Header, children: &[Reg]) {
        let children: Vec<Value> = children.iter().map(|&reg| self.get(reg)).collect();
        let (slow, places, next) = (self.builder.create_block(), self.places, self.index + 1);
        let (owner, unowned) = match children[..] {
            [only] => (only, self.builder.ins().band_imm_u(only, 3)),
            _ => {
                let owner = self.owner(&children);
                (owner, self.builder.ins().icmp_imm_u(IntCC::Equal, owner, 0))
            }
        };
        self.give_up_if(unowned, slow);
        let link = self.read(owner, LINK);
        self.when(link, false, |this| {
            let words = [(0, this.word(header.0))]
                .into_iter()
                .chain((0..).map(|index| PAYLOAD + 4 * index).zip(children.iter().copied()));
            // A node that links to a parent of one child is that child.
            for (offset, wanted) in words.take(if children.len() == 1 { 1 } else { usize::MAX }) {
                let found = this.read(link, offset);
                let differs = this.builder.ins().icmp(IntCC::NotEqual, found, wanted);
                this.give_up_if(differs, slow);
            }
            this.set(to, link);
            this.go(next);
        });

        let young = self.field(I32, offset_of!(Machine, store.heap.young));
        let old = self.builder.ins().icmp(IntCC::UnsignedLessThan, owner, young);
        self.give_up_if(old, slow);
        let (node, capacity) = (
            self.field(I32, offset_of!(Machine, store.heap.top)),
            self.field(I32, offset_of!(Machine, store.heap.capacity)),
        );
        let top = self.builder.ins().iadd_imm_u(node, i64::from(PAYLOAD) + 4 * children.len() as i64);
        let full = self.builder.ins().icmp(IntCC::UnsignedGreaterThan, top, capacity);
        self.give_up_if(full, slow);
        self.set_field(offset_of!(Machine, store.heap.top), top);
        let (first, zeros) = (self.word(header.0), self.pointer(0));
        self.write(node, 0, first);
        self.write(node, LINK, zeros);
        (0..).zip(&children).for_each(|(index, &child)| self.write(node, PAYLOAD + 4 * index, child));
        self.write(owner, LINK, node);
        self.set(to, node);
        self.go(next);

        self.builder.seal_block(slow);
        self.builder.switch_to_block(slow);
        self.places = places;
        self.coldly(|this| this.build_by_call(to, header, &children));
    }

    fn build_by_call(&mut self, to: Reg, header: Header, children: &[Value]) {
        let next = self.index + 1;
        let function = match children.len() {
            1 => runtime::build1 as *const (),
            2 => runtime::build2 as *const (),
            3 => runtime::build3 as *const (),
            _ => return self.perform_and_go(),
        };
        let arguments = [&[self.word(header.0)], children].concat();
        let node = self.call_out(function, self.live[next] & !one(to), &arguments);
        self.set(to, node);
        self.go(next);
    }
}
