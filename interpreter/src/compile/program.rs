//! The modules that are loaded, and their top-level names.

pub use super::meaning::GlobalId;
use super::meaning::Mention;
use super::sorts::{Constructor, DeclarationId, SortId, Sorts};
use crate::syntax::{Diagnostic, Sources, Span, read_text};
use crate::term::{Store, Symbol, sym};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};

/// No more errors than this are shown at once.
pub const MOST_ERRORS: usize = 20;

pub type ModuleId = usize;

pub struct Global {
    pub name: Symbol,
    /// Where it is first defined.
    pub span: Span,
    pub module: ModuleId,
    /// How many assignments to it were read. One that may run several times counts as two.
    pub assignments: u32,
    /// That of its annotation, or else of its last definition.
    pub sort: SortId,
    pub annotation: Option<Span>,
    /// Its definition, if that was skimmed and the checker has not seen it; see `skimmed`.
    pub skimmed: Option<Span>,
}

impl Global {
    pub fn new(name: Symbol, span: Span, module: ModuleId) -> Self {
        Self { name, span, module, assignments: 0, sort: SortId::ANY, annotation: None, skimmed: None }
    }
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
    /// The sorts that the file declares or imports by name.
    pub sorts: FxHashMap<Symbol, DeclarationId>,
    pub exported_sorts: FxHashMap<Symbol, DeclarationId>,
    /// Those of its sorts, and of their subsorts.
    pub constructors: FxHashMap<Symbol, Vec<Constructor>>,
    /// Whether it declares or imports a sort, or has an annotation or a record.
    pub uses_sorts: bool,
    pub in_library: bool,
    /// Whether it is a file of the library that no directory has replaced.
    pub is_built_in: bool,
    pub strict: bool,
    /// More text may be added to it, so none of its names is fixed.
    pub interactive: bool,
}

impl Module {
    /// Whether `marks` or a sort makes this a symbol.
    pub fn declares(&self, name: Symbol) -> bool {
        self.marks.contains(&name) || self.constructors.contains_key(&name)
    }

    /// The error for `written::name`, which it does not export.
    pub fn no_such_member(&self, store: &Store, written: &str, name: Symbol, span: Span) -> Diagnostic {
        let member = store.name(name);
        if self.exported_sorts.contains_key(&name) {
            return Diagnostic::error(span, format!("`{written}::{member}` is a sort, not a value"));
        }
        if self.names.contains_key(&name) || self.sorts.contains_key(&name) {
            return Diagnostic::error(span, format!("`{written}` does not export `{member}`"))
                .hint(format!("write `export` before the definition of `{member}`"));
        }
        Diagnostic::error(span, format!("`{written}` has no member `{member}`"))
            .suggest(member, self.exports.keys().chain(self.exported_sorts.keys()).map(|&export| store.name(export)))
    }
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
    /// What an editor holds of some files, by their canonical paths.
    pub unsaved: FxHashMap<PathBuf, String>,
    /// Whether the file that is loaded gets the warnings of `aplan check`.
    pub lints: bool,
    pub sorts: Sorts,
    /// Whether the code that is loaded from now on tests its annotations as it runs.
    pub check_sorts: bool,
    /// Those not shown yet.
    pub warnings: Vec<Diagnostic>,
    /// Set for an editor. Loading then adds those of the linted file, and goes on past its errors, which join the
    /// warnings. Of two with one span, the later knows more. What is loaded so must not be run.
    pub mentions: Option<Vec<Mention>>,
}

impl Program {
    /// Fails with the last of these errors, if there are any. The others are shown before it, with the warnings.
    pub fn reject(&mut self, mut errors: Vec<Diagnostic>, in_root: bool) -> Result<(), Box<Diagnostic>> {
        errors.truncate(MOST_ERRORS);
        let last = errors.pop_if(|_| !in_root || self.mentions.is_none());
        self.warnings.splice(0..0, errors);
        last.map_or(Ok(()), |last| Err(last.into()))
    }

    /// The text of a file, as an editor has it or else as it is on disk.
    pub fn text_of(&self, path: &Path) -> std::io::Result<String> {
        let unsaved = (!self.unsaved.is_empty()).then(|| self.unsaved.get(&path.canonicalize().ok()?));
        unsaved.flatten().map_or_else(|| read_text(path), |text| Ok(text.clone()))
    }

    pub fn prelude(&self) -> Option<&Module> {
        self.standard.get(&sym::CORE).map(|&core| &self.modules[core])
    }

    /// The module that `name::` means in a module, or in code that was a term.
    pub fn module_named(&self, within: Option<ModuleId>, name: Symbol) -> Option<ModuleId> {
        within.and_then(|module| self.modules[module].aliases.get(&name)).or(self.standard.get(&name)).copied()
    }

    /// The modules whose sorts some code sees: its own, or the user's files if it was a term.
    pub fn sort_scopes(&self, within: Option<ModuleId>) -> impl Iterator<Item = &Module> {
        let candidates = within.map_or(&self.modules[..], |module| &self.modules[module..=module]);
        candidates.iter().filter(move |module| within.is_some() || !module.in_library)
    }

    pub fn sort_named(&self, within: Option<ModuleId>, name: Symbol) -> Option<DeclarationId> {
        self.sort_scopes(within).find_map(|module| module.sorts.get(&name).copied())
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
