//! The functions of the built-in library that loading has only skimmed. A run uses few of them, so each is parsed and
//! resolved when code that names it is about to be compiled, or when the checker needs its sort.

use super::Linker;
use super::meaning::Meanings;
use super::program::{GlobalId, ModuleId};
use super::resolve::{Resolved, Resolver, Setting};
use crate::syntax::{File, Item, NodeId, parse_skimmed};

/// A function that has been read, as a file of one statement.
pub struct Read {
    pub module: ModuleId,
    pub file: File,
    pub node: NodeId,
    pub meanings: Meanings,
}

/// Gives each of these names its function, if it still waits for that.
pub fn define(linker: &mut dyn Linker, names: &[GlobalId]) -> Resolved<()> {
    for &name in names {
        if linker.fixed_value(name).is_none() {
            read(linker, name)?;
        }
    }
    Ok(())
}

/// Reads a function if it was skimmed, and gives the name its value unless it has one.
pub fn read(linker: &mut dyn Linker, name: GlobalId) -> Resolved<Option<Read>> {
    let (store, program) = linker.program();
    let global = &program.globals[name as usize];
    let (module, Some(span)) = (global.module, global.skimmed) else { return Ok(None) };
    let file = parse_skimmed(store, program.sources.text(span.source), span)?;
    let [Item::Statement { node, .. }] = file.items[..] else { return Ok(None) };
    let mut resolver = Resolver::new(linker, &file.tree, Setting::File(module));
    let function = resolver.skimmed_function(node, name)?;
    let (meanings, _) = resolver.finish();
    linker.define(name, function);
    Ok(Some(Read { module, file, node, meanings }))
}

#[cfg(test)]
mod tests {
    use super::read;
    use crate::Engine;
    use crate::compile::library::BUILT_IN;
    use crate::compile::load::{Root, load};
    use crate::compile::program::Origin;

    #[test]
    fn every_skimmed_name_is_defined_once_and_as_a_function() {
        let machine = &mut *Engine::new().machine;
        for (path, _) in BUILT_IN.iter().filter(|(path, _)| path.ends_with(".apl")) {
            load(machine, Root::File(Origin::Library(path.into())), false).unwrap();
        }
        let names = 0..machine.program.globals.len() as u32;
        let skimmed: Vec<u32> = names.filter(|&name| read(machine, name).unwrap().is_some()).collect();
        assert!(skimmed.len() > 1000 && skimmed.iter().all(|&name| machine.program.is_fixed(name)));
    }
}
