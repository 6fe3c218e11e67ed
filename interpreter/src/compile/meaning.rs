//! What the resolver found each word of a file to mean, for the passes that read the syntax after it.

use super::sorts::SortId;
use crate::syntax::{NodeId, Span, Tree};

pub type GlobalId = u32;

/// An expression, a binder or a defined name, with what is known of it.
#[derive(Clone, Copy)]
pub struct Mention {
    pub span: Span,
    pub meaning: Meaning,
    pub sort: SortId,
}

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
        arity: u32,
        returns: bool,
    },
    Sort(SortId),
}

#[derive(Clone, Default)]
pub struct Meanings(Vec<Meaning>);

impl Meanings {
    pub fn of(&self, node: NodeId) -> Meaning {
        self.0.get(node.index()).copied().unwrap_or_default()
    }

    pub fn globals(&self) -> impl Iterator<Item = GlobalId> {
        self.0.iter().filter_map(|meaning| if let Meaning::Global(global) = meaning { Some(*global) } else { None })
    }

    /// Each word that has a meaning, with nothing known of its sort.
    pub fn mentions(&self, tree: &Tree) -> impl Iterator<Item = Mention> {
        let all = tree.nodes().map(|node| Mention { span: tree.span(node), meaning: self.of(node), sort: SortId::ANY });
        all.filter(|mention| mention.meaning != Meaning::Nothing)
    }

    pub(super) fn note(&mut self, node: NodeId, meaning: Meaning) {
        if self.0.len() <= node.index() {
            self.0.resize(node.index() + 256, Meaning::Nothing);
        }
        self.0[node.index()] = meaning;
    }
}
