//! Finds, parses and resolves a file and all that it needs. Nothing runs until all of it is accepted.
//!
//! Every file is parsed and its names declared before any is resolved, so standard modules may name each other.

use super::Linker;
use super::check::{Unit, check};
use super::declare;
use super::library::{BUILT_IN, standard_names};
use super::program::{GlobalId, MOST_ERRORS, Module, ModuleId, Origin, Program};
use super::resolve::{Meanings, Resolved, Resolver, Setting};
use super::skimmed;
use crate::syntax::{Diagnostic, File, Import, ImportSource, Item, NodeId, Span, Tree, parse_past_errors, skim_file};
use crate::term::{Symbol, Term, deeper, sym};
use std::path::{Component, Path, PathBuf};

/// The name to show for a file, and its text; or why it cannot be read.
fn file_text(program: &Program, path: &Path) -> Result<(String, String), String> {
    Ok((path.display().to_string(), program.text_of(path).map_err(|error| error.to_string())?))
}

/// The user's own copy of a file of the library.
fn replacement(program: &Program, path: &Path) -> Option<PathBuf> {
    program.search_path.iter().map(|directory| directory.join(path)).find(|own| own.is_file())
}

/// Like `file_text`, for a file of the library. The user's directories come before the built-in copy.
pub fn library_text(program: &Program, path: &Path) -> Result<(String, String), String> {
    if let Some(own) = replacement(program, path) {
        return file_text(program, &own);
    }
    let (known, text) = BUILT_IN
        .iter()
        .find(|(known, _)| known.len() == path.as_os_str().len() && Path::new(known) == path)
        .ok_or("the library has no such file")?;
    Ok((format!("stdlib/{known}"), (*text).to_owned()))
}

/// What is to be loaded.
pub enum Root<'a> {
    File(Origin),
    /// Text that is added to a module. Its last statement gives a value, and its imports are relative to `near`.
    Text {
        module: ModuleId,
        name: &'a str,
        text: &'a str,
        near: Option<&'a Path>,
    },
    /// The standard modules that these nodes name.
    NamedIn(&'a Tree, &'a [NodeId]),
}

/// Functions of no arguments, which are no roots yet.
#[derive(Default)]
pub struct Loaded {
    pub module: ModuleId,
    /// The top-level statements of every new file, in the order in which they are to run.
    pub statements: Vec<Term>,
    /// The tests of the root, if they were asked for.
    pub tests: Vec<(String, Term)>,
}

struct Loader<'a> {
    linker: &'a mut dyn Linker,
    /// Parsed files, each after those that it needs, and whether each is the root.
    files: Vec<(ModuleId, File, bool)>,
    /// The chain of imports that leads to the file being read.
    importing: Vec<ModuleId>,
    with_tests: bool,
}

/// If it fails, the program is as it was.
pub fn load(linker: &mut dyn Linker, root: Root, with_tests: bool) -> Resolved<Loaded> {
    let extended = match root {
        Root::Text { module, .. } => Some((module, linker.program().1.modules[module].clone())),
        _ => None,
    };
    let loaded =
        or_undo(linker, |linker| Loader { linker, files: Vec::new(), importing: Vec::new(), with_tests }.all(root));
    if let (Err(_), Some((module, before))) = (&loaded, extended) {
        linker.program().1.modules[module] = before;
    }
    loaded
}

/// If `work` fails, forgets the files that it loaded, since their statements will never run.
pub fn or_undo<T>(linker: &mut dyn Linker, work: impl FnOnce(&mut dyn Linker) -> Resolved<T>) -> Resolved<T> {
    let modules = linker.program().1.modules.len();
    work(linker).inspect_err(|_| {
        let program = linker.program().1;
        program.standard.retain(|_, module| *module < modules);
        program.loaded.retain(|_, module| *module < modules);
    })
}

impl Loader<'_> {
    fn all(mut self, root: Root) -> Resolved<Loaded> {
        self.standard(sym::CORE, Span::NOWHERE)?;
        let gives_value = matches!(root, Root::Text { .. });
        let module = match root {
            Root::File(origin) => self.file(origin, Span::NOWHERE, true)?,
            Root::Text { module, name, text, near } => {
                let origin = Origin::File(near.map_or(PathBuf::from("-"), Path::to_owned));
                self.read(module, &origin, name.to_owned(), text.to_owned(), true).map(|()| module)?
            }
            Root::NamedIn(tree, nodes) => {
                for (name, span) in nodes.iter().flat_map(|&node| tree.modules_named(node)) {
                    self.standard(name, span)?;
                }
                0
            }
        };
        for (module, file, _) in &self.files {
            declare::bodies(self.linker.program(), *module, file)?;
        }
        self.files.iter().for_each(|(module, ..)| declare::constructors(self.linker.program().1, *module));
        let mut loaded = Loaded { module, ..Loaded::default() };
        let (mut units, lints) = (Vec::new(), self.linker.program().1.lints);
        for (module, file, is_root) in &self.files {
            let with_tests = *is_root && self.with_tests;
            let mut unit = Unit {
                module: *module,
                file,
                meanings: Meanings::default(),
                code: Vec::new(),
                is_linted: lints && *module == loaded.module,
            };
            let errors = resolve(self.linker, &mut unit, with_tests, *is_root && gives_value, &mut loaded);
            self.linker.program().1.reject(errors, *is_root)?;
            units.push(unit);
        }
        let functions = read_skimmed(self.linker, &units)?;
        units.extend(functions.iter().map(|read| Unit {
            module: read.module,
            file: &read.file,
            meanings: read.meanings.clone(),
            code: vec![read.node],
            is_linted: false,
        }));
        let errors = check(self.linker.program(), &units);
        if let Some(unit) = units.iter().find(|unit| unit.is_linted) {
            super::lint::lint(self.linker, unit.module, unit.file);
        }
        self.linker.program().1.reject(errors, true)?;
        let exports: Vec<GlobalId> = self.linker.program().1.modules[module].exports.values().copied().collect();
        skimmed::define(self.linker, &exports).map(|()| loaded)
    }

    /// The standard module of this name, if there is one.
    fn standard(&mut self, name: Symbol, span: Span) -> Resolved<Option<ModuleId>> {
        let (store, program) = self.linker.program();
        if let Some(&module) = program.standard.get(&name) {
            return Ok(Some(module));
        }
        let (text, file) = (store.name(name), format!("{}.apl", store.name(name)));
        let exists = standard_names().any(|known| known == text)
            || text.chars().all(|c| c.is_alphanumeric() || c == '_')
                && program.search_path.iter().any(|directory| directory.join(&file).is_file());
        if !exists {
            return Ok(None);
        }
        let origin = Origin::Library(file.into());
        program.standard.insert(name, program.loaded.get(&origin).copied().unwrap_or(program.modules.len()));
        // Naming a standard module is no import, so it closes no cycle.
        let importing = std::mem::take(&mut self.importing);
        let module = self.file(origin, span, false);
        self.importing = importing;
        module.map(Some)
    }

    fn file(&mut self, origin: Origin, span: Span, is_root: bool) -> Resolved<ModuleId> {
        let program = self.linker.program().1;
        let identity = match &origin {
            Origin::File(path) => Origin::File(path.canonicalize().unwrap_or_else(|_| path.clone())),
            library => library.clone(),
        };
        let (Origin::File(path) | Origin::Library(path)) = &origin;
        if let Some(&module) = program.loaded.get(&identity) {
            if self.importing.contains(&module) {
                let error = Diagnostic::error(span, format!("importing `{}` here makes a cycle", path.display()));
                return Err(error.hint("move what both files need into a third").into());
            }
            return Ok(module);
        }
        let in_library = matches!(origin, Origin::Library(_));
        let is_built_in = in_library && replacement(program, path).is_none();
        let found = if in_library { library_text(program, path) } else { file_text(program, path) };
        let (name, text) =
            found.map_err(|why| Diagnostic::error(span, format!("cannot read `{}`: {why}", path.display())))?;
        let module = program.modules.len();
        program.modules.push(Module { in_library, is_built_in, ..Module::default() });
        program.loaded.insert(identity, module);
        deeper(|| self.read(module, &origin, name, text, is_root)).map(|()| module)
    }

    fn read(&mut self, module: ModuleId, origin: &Origin, name: String, text: String, is_root: bool) -> Resolved<()> {
        let (store, program) = self.linker.program();
        let source = program.sources.add(name, text, matches!(origin, Origin::Library(_)));
        // The compiler itself calls the functions of the prelude's file.
        let is_skimmed = program.modules[module].is_built_in
            && program.standard.get(&sym::CORE) != Some(&module)
            && !program.lints
            && !(is_root && self.with_tests);
        let mut file =
            (if is_skimmed { skim_file } else { parse_past_errors })(store, program.sources.text(source), source);
        program.reject(std::mem::take(&mut file.errors), is_root)?;
        declare::globals(self.linker.program(), module, &file);
        declare::names(self.linker.program(), module, &file)?;
        self.importing.push(module);
        for item in &file.items {
            if let Item::Import(import) = item {
                self.import(module, origin, import, &file.tree)?;
            }
        }
        self.importing.pop();
        for (name, span) in file.modules_named(is_root && self.with_tests) {
            if name != sym::NATIVE && !self.linker.program().1.modules[module].aliases.contains_key(&name) {
                self.standard(name, span)?;
            }
        }
        self.files.push((module, file, is_root));
        Ok(())
    }

    fn import(&mut self, id: ModuleId, origin: &Origin, import: &Import, tree: &Tree) -> Resolved<()> {
        let (imported, written) = match &import.source {
            ImportSource::Path(path) => (self.file(beside(origin, path), import.span, false)?, path.clone()),
            ImportSource::Standard(name) => {
                let written = self.linker.store().name(*name).to_owned();
                let missing = || {
                    Diagnostic::error(import.span, format!("there is no module `{written}`"))
                        .suggest(&written, standard_names())
                };
                (self.standard(*name, import.span)?.ok_or_else(missing)?, written)
            }
        };
        let (store, program) = self.linker.program();
        program.modules[id].aliases.extend(import.alias.map(|alias| (alias, imported)));
        for (name, span) in import.names.iter().filter_map(|&node| Some((tree.as_name(node)?, tree.span(node)))) {
            let source = &program.modules[imported];
            let (global, sort) = (source.exports.get(&name).copied(), source.exported_sorts.get(&name).copied());
            if global.is_none() && sort.is_none() {
                return Err(source.no_such_member(store, &written, name, span).into());
            }
            if let Some(sort) = sort {
                let module = &mut program.modules[id];
                module.uses_sorts = true;
                if let Some(other) =
                    module.sorts.insert(name, sort).filter(|&other| other != sort && !module.interactive)
                {
                    let message = format!("`{}` is imported, but this file has that sort already", store.name(name));
                    let other = program.sorts.declarations[other].span;
                    return Err(Diagnostic::error(span, message).label(other, "the other declaration").into());
                }
            }
            let Some(global) = global else { continue };
            let module = &mut program.modules[id];
            if let Some(other) =
                module.names.insert(name, global).filter(|&other| other != global && !module.interactive)
            {
                let error = Diagnostic::error(
                    span,
                    format!("`{}` is imported, but this file has that name already", store.name(name)),
                );
                return Err(error.label(program.globals[other as usize].span, "the other definition").into());
            }
        }
        Ok(())
    }
}

/// Gives the unit its meanings and its code, and adds its functions to those loaded. A faulty statement is left out.
fn resolve(
    linker: &mut dyn Linker,
    unit: &mut Unit,
    with_tests: bool,
    gives_value: bool,
    loaded: &mut Loaded,
) -> Vec<Diagnostic> {
    let (File { tree, items, .. }, mut errors) = (unit.file, Vec::new());
    let mut resolver = Resolver::new(linker, tree, Setting::File(unit.module));
    for (index, item) in items.iter().enumerate() {
        let (node, outcome) = match *item {
            Item::Statement { node, .. } => {
                let dropped = !(gives_value && index + 1 == items.len());
                (node, resolver.statement(node, dropped).map(|statement| loaded.statements.push(statement)))
            }
            Item::Test { ref name, body } if with_tests => {
                (body, resolver.test(body).map(|test| loaded.tests.push((name.clone(), test))))
            }
            _ => continue,
        };
        match outcome {
            Ok(()) => unit.code.push(node),
            Err(error) => {
                errors.push(*error);
                resolver.give_up(declare::defined_by(tree, node).into_iter().map(|(name, _)| name));
                if errors.len() == MOST_ERRORS {
                    break;
                }
            }
        }
    }
    let (meanings, last_errors) = resolver.finish();
    unit.meanings = meanings;
    [errors, last_errors].concat()
}

/// Reads the skimmed functions that cannot wait: those that may assign a top-level name, which is then not fixed, and,
/// if a user's file is to be checked, those that the files name.
fn read_skimmed(linker: &mut dyn Linker, units: &[Unit]) -> Resolved<Vec<skimmed::Read>> {
    let (program, mut names, mut functions) = (&*linker.program().1, Vec::new(), Vec::new());
    let is_checked = units.iter().any(|unit| !program.modules[unit.module].is_built_in);
    for unit in units {
        let own = &program.modules[unit.module].names;
        let assigning =
            unit.file.skimmed.iter().filter(|function| function.assigned.iter().any(|name| own.contains_key(name)));
        names.extend(assigning.map(|function| own[&function.name]));
        names.extend(unit.meanings.globals().filter(|_| is_checked));
    }
    for name in names {
        functions.extend(skimmed::read(linker, name)?);
        linker.program().1.globals[name as usize].skimmed = None;
    }
    Ok(functions)
}

fn beside(origin: &Origin, relative: &str) -> Origin {
    match origin {
        Origin::File(path) => Origin::File(path.with_file_name("").join(relative)),
        Origin::Library(path) => Origin::Library(path.with_file_name("").join(relative).components().fold(
            PathBuf::new(),
            |mut path, part| {
                if part != Component::CurDir
                    && !(part == Component::ParentDir && path.file_name().is_some() && path.pop())
                {
                    path.push(part);
                }
                path
            },
        )),
    }
}
