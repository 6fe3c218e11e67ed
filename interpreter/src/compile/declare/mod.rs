//! The names and the sorts that a file declares. All the files being loaded go through each step before any takes the
//! next, so sorts may name each other in any order.

mod globals;
pub mod read;

pub use globals::{defined_by, globals};

use super::sorts::{Constructor, Declaration, Head, SortId};
use crate::compile::program::{ModuleId, Program};
use crate::syntax::{Diagnostic, File, SortDeclaration};
use crate::term::{Store, Symbol};
use read::{Parameters, Reader, built_in};
use rustc_hash::FxHashMap;

type Declared = Result<(), Box<Diagnostic>>;

fn declarations(file: &File) -> impl Iterator<Item = (Symbol, &SortDeclaration)> {
    file.sorts().filter_map(|declaration| Some((file.tree.as_name(declaration.name)?, declaration)))
}

/// Gives each sort its name.
pub fn names((store, program): (&mut Store, &mut Program), id: ModuleId, file: &File) -> Declared {
    let (module, first) = (&mut program.modules[id], program.sorts.declarations.len());
    module.uses_sorts |= file.has_sorts;
    for (name, written) in declarations(file) {
        let (span, text) = (file.tree.span(written.name), store.name(name));
        if built_in(store, name).is_some_and(|(head, _)| !matches!(head, Head::Variable | Head::Array | Head::Table)) {
            return Err(Diagnostic::error(span, format!("`{text}` is a built-in sort")).hint("rename this one").into());
        }
        let declaration = program.sorts.declarations.len();
        if let Some(other) = module.sorts.insert(name, declaration).filter(|&other| other >= first) {
            let error = Diagnostic::error(span, format!("the sort `{text}` is declared twice"));
            return Err(error.label(program.sorts.declarations[other].span, "the other declaration").into());
        }
        module.exported_sorts.extend(written.exported.then_some((name, declaration)));
        let mut parameters = Vec::new();
        for &node in &written.parameters {
            let parameter = file.tree.as_name(node).filter(|parameter| !parameters.contains(parameter));
            let twice = || Diagnostic::error(file.tree.span(node), "this name is declared twice");
            parameters.push(parameter.ok_or_else(twice)?);
        }
        let (span, constructors) = (written.span, Vec::new());
        program.sorts.declarations.push(Declaration { name, span, parameters, body: SortId::ANY, constructors });
    }
    Ok(())
}

/// Reads what each sort is.
pub fn bodies((store, program): (&mut Store, &mut Program), id: ModuleId, file: &File) -> Declared {
    for (name, written) in declarations(file) {
        let declaration = program.modules[id].sorts[&name];
        let parameters = program.sorts.declarations[declaration].parameters.clone();
        let mut reader = Reader::new((store, program), &file.tree, Some(id), Parameters::Listed(&parameters));
        let body = reader.sort(written.body)?;
        let constructors = reader
            .constructors
            .into_iter()
            .map(|(constructor, _)| Constructor { owner: declaration, ..constructor })
            .collect();
        let declaration = &mut program.sorts.declarations[declaration];
        (declaration.body, declaration.constructors) = (body, constructors);
    }
    Ok(())
}

/// Declares in a module the constructors of the sorts that it declares or imports, and of their subsorts.
pub fn constructors(program: &mut Program, id: ModuleId) {
    let module = &mut program.modules[id];
    module.constructors = FxHashMap::default();
    for declaration in program.sorts.with_subsorts(module.sorts.values().copied().collect()) {
        for constructor in &declaration.constructors {
            module.constructors.entry(constructor.name).or_default().push(*constructor);
        }
    }
}
