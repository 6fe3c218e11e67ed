//! Calls with a number of arguments that the function does not take.

use super::{Linter, code, leaves, names, running};
use crate::compile::code::Selector;
use crate::compile::program::{GlobalId, ModuleId};
use crate::syntax::{Diagnostic, File, Kind, NodeId, Tree};
use crate::term::{Symbol, sym};
use rustc_hash::{FxHashMap, FxHashSet};

/// No primitive of a fixed arity takes more.
const MOST_PRIMITIVE_ARGUMENTS: usize = 8;

/// The value of each top-level name that is assigned only once.
type Definitions<'a> = FxHashMap<GlobalId, (ModuleId, &'a Tree, NodeId)>;

impl Linter<'_> {
    pub(super) fn argument_counts(&mut self, files: &FxHashMap<ModuleId, &File>) {
        let (tree, definitions) = (self.tree, self.definitions(files));
        let sorts: FxHashSet<NodeId> = self.file.sorts().map(|declaration| declaration.body).collect();
        let mut known: FxHashMap<GlobalId, Vec<usize>> = FxHashMap::default();
        for root in code(self.file).filter(|&root| !sorts.contains(&root)) {
            let (locals, patterns) = locals_and_patterns(tree, root);
            for node in running(tree, root).filter(|node| !patterns.contains(node)) {
                let Kind::Form(sym::CALL, &[callee, ref arguments @ ..]) = tree.kind(node) else { continue };
                let is_local = tree.as_name(callee).is_some_and(|name| locals.contains(&name));
                let Some(global) = self.global(self.module, tree, callee).filter(|_| !is_local) else { continue };
                let taken = known.entry(global).or_insert_with(|| self.arities(global, &definitions));
                // One argument may be the tuple of several, but only the function's own file should count on that.
                let is_own = self.linker.program().1.globals[global as usize].module == self.module;
                let may_be_tuple = is_own && arguments.len() == 1 && is_system(&definitions, global);
                if !taken.is_empty() && !taken.contains(&arguments.len()) && !may_be_tuple {
                    self.wrong_count(node, global, taken, arguments.len());
                }
            }
        }
    }

    fn wrong_count(&mut self, call: NodeId, global: GlobalId, taken: &[usize], given: usize) {
        let (store, program) = self.linker.program();
        let global = &program.globals[global as usize];
        let counts: Vec<String> = taken.iter().map(usize::to_string).collect();
        let (name, plural) = (store.name(global.name), if taken == [1] { "" } else { "s" });
        let message = format!("`{name}` takes {} argument{plural}, but is given {given}", counts.join(" or "));
        let mut warning = Diagnostic::warning(self.tree.span(call), message);
        if global.module == self.module {
            warning = warning.label(global.span, "it is defined here");
        }
        self.warnings.push(warning);
    }

    fn definitions<'f>(&mut self, files: &FxHashMap<ModuleId, &'f File>) -> Definitions<'f> {
        let program = self.linker.program().1;
        let mut definitions = Definitions::default();
        for (&module, file) in files {
            for node in code(file) {
                if let Kind::Form(sym::ASSIGN | sym::LET, &[target, value, ..]) = file.tree.kind(node)
                    && let Some(&global) =
                        file.tree.as_name(target).and_then(|name| program.modules[module].names.get(&name))
                    && program.is_fixed(global)
                {
                    definitions.insert(global, (module, &file.tree, value));
                }
            }
        }
        definitions
    }

    /// The top-level name that `name` or `module::name` means in a module, unless a local hides it.
    fn global(&mut self, module: ModuleId, tree: &Tree, node: NodeId) -> Option<GlobalId> {
        let program = self.linker.program().1;
        let module = &program.modules[module];
        match tree.kind(node) {
            Kind::Name(name) if module.names.contains_key(&name) || module.declares(name) => module.names.get(&name),
            Kind::Name(name) => program.prelude()?.exports.get(&name),
            Kind::Form(sym::MEMBER, &[qualifier, name]) => {
                let qualifier = tree.as_name(qualifier)?;
                let other = module.aliases.get(&qualifier).or(program.standard.get(&qualifier))?;
                program.modules[*other].exports.get(&tree.as_name(name)?)
            }
            _ => None,
        }
        .copied()
    }

    /// The numbers of arguments that the function takes, or none if that is not known.
    fn arities(&mut self, mut global: GlobalId, definitions: &Definitions) -> Vec<usize> {
        // A name may be defined as another. The bound ends a cycle of those.
        for _ in 0..definitions.len() {
            let Some(&(module, tree, value)) = definitions.get(&global) else { break };
            match tree.kind(value) {
                Kind::Form(sym::PROC, &[parameters, ..]) => return vec![tree.children(parameters).len()],
                Kind::Form(sym::RS, [_, rules @ ..]) => {
                    return equation_arities(tree, rules, self.linker.program().1.globals[global as usize].name);
                }
                Kind::Form(sym::MEMBER, &[group, name]) if let &[_, group] = tree.children(group) => {
                    let path: Vec<String> = [group, name]
                        .iter()
                        .filter_map(|&node| tree.as_name(node))
                        .map(|part| self.text(part))
                        .collect();
                    return self.primitive_arities(&path.join("::"));
                }
                _ => match self.global(module, tree, value) {
                    Some(other) => global = other,
                    None => break,
                },
            }
        }
        Vec::new()
    }

    fn primitive_arities(&mut self, name: &str) -> Vec<usize> {
        let Some(primitive) = self.linker.primitive(name) else { return Vec::new() };
        let accepts = |&count: &usize| self.linker.callee(primitive, Selector::call(count)).is_some();
        let taken: Vec<usize> = (0..=MOST_PRIMITIVE_ARGUMENTS).filter(accepts).collect();
        if taken.len() == 1 { taken } else { Vec::new() }
    }
}

fn is_system(definitions: &Definitions, global: GlobalId) -> bool {
    definitions.get(&global).is_some_and(|&(_, tree, value)| matches!(tree.kind(value), Kind::Form(sym::RS, _)))
}

/// What a system takes if all its left sides are `name(..)` with several arguments.
fn equation_arities(tree: &Tree, rules: &[NodeId], name: Symbol) -> Vec<usize> {
    let arity = |&rule: &NodeId| match tree.kind(*tree.children(rule).get(2)?) {
        Kind::Form(sym::CALL, &[callee, ref arguments @ ..]) if tree.as_name(callee) == Some(name) => {
            Some(arguments.len()).filter(|&count| count > 1)
        }
        _ => None,
    };
    let Some(mut arities) = rules.iter().map(arity).collect::<Option<Vec<usize>>>() else { return Vec::new() };
    arities.sort_unstable();
    arities.dedup();
    arities
}

/// Every name that is bound somewhere in a statement, and the nodes of its patterns.
fn locals_and_patterns(tree: &Tree, root: NodeId) -> (FxHashSet<Symbol>, FxHashSet<NodeId>) {
    let (mut locals, mut patterns) = (FxHashSet::default(), FxHashSet::default());
    for node in running(tree, root) {
        let pattern = match tree.kind(node) {
            Kind::Variable(name) => {
                locals.insert(name);
                continue;
            }
            Kind::Form(sym::ENTRY, &[name]) => {
                locals.extend(tree.as_name(name));
                continue;
            }
            Kind::Form(sym::GROUP, _) => {
                locals.extend(names(tree, node));
                node
            }
            Kind::Form(sym::LET | sym::FOR, &[pattern, ..]) => {
                locals.extend(leaves(tree, pattern).filter_map(|leaf| tree.as_name(leaf)));
                pattern
            }
            Kind::Form(sym::IS, &[_, pattern]) | Kind::Form(sym::ARM, &[_, _, pattern, _]) => pattern,
            Kind::Form(sym::LAW, _) => node,
            _ => continue,
        };
        patterns.extend(tree.walk(pattern, |head| head != sym::SPLICE));
    }
    (locals, patterns)
}
