//! What the resolver found each word of a file to mean, for the passes that read the syntax after it.

use crate::compile::program::GlobalId;
use crate::compile::sorts::SortId;
use crate::syntax::NodeId;

/// A local goes by a serial number, which no other in the file has.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Meaning {
    /// A symbol, or no word at all.
    #[default]
    Nothing,
    /// It makes a local, which may be a rule variable with a sort.
    Binder(u32, Option<SortId>),
    Local(u32),
    /// The function around it that is nested this deeply in its statement.
    Itself(u32),
    Global(GlobalId),
    Primitive {
        arity: Option<u8>,
        returns: bool,
    },
    Sort(SortId),
}

#[derive(Default)]
pub struct Meanings(Vec<Meaning>);

impl Meanings {
    pub fn of(&self, node: NodeId) -> Meaning {
        self.0.get(node.index()).copied().unwrap_or_default()
    }

    pub(super) fn note(&mut self, node: NodeId, meaning: Meaning) {
        if self.0.len() <= node.index() {
            self.0.resize(node.index() + 256, Meaning::Nothing);
        }
        self.0[node.index()] = meaning;
    }
}
