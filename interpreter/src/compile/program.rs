//! The modules that are loaded, and their top-level names.

use crate::syntax::{Diagnostic, Sources, Span};
use crate::term::{Symbol, sym};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::PathBuf;

pub type GlobalId = u32;
pub type ModuleId = usize;

pub struct Global {
    pub name: Symbol,
    /// Where it is first defined.
    pub span: Span,
    pub module: ModuleId,
    /// How many assignments to it were read. One that may run several times counts as two.
    pub assignments: u32,
}

/// Where a file comes from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Origin {
    File(PathBuf),
    /// A path inside the library, looked up in the search path and then among the built-in files.
    Library(PathBuf),
}

#[derive(Clone, Default)]
pub struct Module {
    /// What the file defines or imports by name.
    pub names: FxHashMap<Symbol, GlobalId>,
    pub exports: FxHashMap<Symbol, GlobalId>,
    pub aliases: FxHashMap<Symbol, ModuleId>,
    pub marks: FxHashSet<Symbol>,
    pub strict: bool,
    /// More text may be added to it, so none of its names is fixed.
    pub interactive: bool,
}

#[derive(Default)]
pub struct Program {
    pub sources: Sources,
    pub modules: Vec<Module>,
    pub globals: Vec<Global>,
    /// The standard modules that are loaded.
    pub standard: FxHashMap<Symbol, ModuleId>,
    pub loaded: FxHashMap<Origin, ModuleId>,
    /// The directories that come before the built-in library.
    pub search_path: Vec<PathBuf>,
    /// Whether the file that is loaded gets the warnings of `aplan check`.
    pub lints: bool,
    /// Those not shown yet.
    pub warnings: Vec<Diagnostic>,
}

impl Program {
    pub fn prelude(&self) -> Option<&Module> {
        self.standard.get(&sym::CORE).map(|&core| &self.modules[core])
    }

    /// Whether the standard module of this name defines it.
    pub fn is_standard(&self, global: GlobalId, module: Symbol) -> bool {
        self.standard.get(&module) == Some(&self.globals[global as usize].module)
    }

    pub fn is_fixed(&self, global: GlobalId) -> bool {
        let global = &self.globals[global as usize];
        global.assignments == 1 && !self.modules[global.module].interactive
    }

    /// A name of the prelude's file, exported or not.
    pub fn kernel(&self, name: Symbol) -> Option<GlobalId> {
        self.prelude()?.names.get(&name).copied()
    }
}
