//! From the syntax of a sort to the sort.

use crate::compile::program::{ModuleId, Program};
use crate::compile::sorts::{BOOL, BUILT_IN, Constructor, DeclarationId, Fields, Head, OPTION, SortId};
use crate::syntax::{Diagnostic, Kind, MOST_SORT_NESTING, NodeId, Tree};
use crate::term::{Store, Symbol, deeper, sym};
use rustc_hash::FxHashSet;

type Read<T = SortId> = Result<T, Box<Diagnostic>>;

/// Which names are parameters.
#[derive(Clone, Copy)]
pub enum Parameters<'a> {
    Listed(&'a [Symbol]),
    /// As in an annotation: each capital letter that is no sort, with any digits after it.
    Letters,
}

pub struct Reader<'a> {
    store: &'a Store,
    program: &'a mut Program,
    tree: &'a Tree,
    /// Code that was a term has none. It sees the sorts of the user's own files.
    module: Option<ModuleId>,
    parameters: Parameters<'a>,
    /// Those met so far, each with whether it was written as an identifier. Their owners are still to be set.
    pub constructors: Vec<(Constructor, bool)>,
}

/// The built-in sort of this name, and the number of its parameters.
pub fn built_in(store: &Store, name: Symbol) -> Option<(Head, usize)> {
    match name {
        sym::BOOL => Some((Head::Declared(BOOL), 0)),
        sym::OPTION => Some((Head::Declared(OPTION), 1)),
        _ => BUILT_IN.iter().find(|known| known.0 == store.name(name)).map(|known| (known.1.clone(), known.2)),
    }
}

impl<'a> Reader<'a> {
    pub fn new(
        (store, program): (&'a mut Store, &'a mut Program),
        tree: &'a Tree,
        module: Option<ModuleId>,
        parameters: Parameters<'a>,
    ) -> Self {
        Self { store, program, tree, module, parameters, constructors: Vec::new() }
    }

    pub fn sort(&mut self, node: NodeId) -> Read {
        self.nested(node, 0)
    }

    fn error(&self, node: NodeId, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.tree.span(node), message)
    }

    fn nested(&mut self, node: NodeId, depth: usize) -> Read {
        if depth > 2 * MOST_SORT_NESTING {
            return Err(self.error(node, format!("a sort may nest {MOST_SORT_NESTING} deep at most")).into());
        }
        let tree = self.tree;
        let (head, parts): (Head, &[NodeId]) = match tree.kind(node) {
            Kind::Form(sym::SORT, &[inner]) => return self.nested(inner, depth + 1),
            // A quotation has put the number of the sort after its text.
            Kind::Form(sym::SORT, &[_, number]) if let Some(sort) = self.numbered(number) => return Ok(sort),
            Kind::Name(_) | Kind::Form(sym::MEMBER, _) if let Some((head, count)) = self.named(node)? => {
                return Ok(self.program.sorts.make(head, &vec![SortId::ANY; count]));
            }
            Kind::Form(sym::INDEX, &[name, ref arguments @ ..]) => (self.applied(name, arguments.len())?, arguments),
            Kind::Literal(term) if let Some(value) = term.as_small() => (Head::Integer(value), &[]),
            Kind::Form(sym::MINUS, &[number]) if let Some(value) = tree.as_small(number) => {
                (Head::Integer(-value), &[])
            }
            Kind::Name(_) | Kind::Literal(_) => return self.constructor(node, node, &[], depth),
            Kind::Form(sym::CALL, &[name, ref arguments @ ..]) => {
                return self.constructor(node, name, arguments, depth);
            }
            Kind::Form(sym::TUPLE, parts @ &[_, more]) if matches!(tree.kind(more), Kind::Form(sym::REST, [])) => {
                (Head::Tuples, &parts[..1])
            }
            Kind::Form(sym::FIELDS, entries) => return self.record(entries, depth),
            Kind::Form(sym::UNION | sym::OR, parts) => (Head::Union, parts),
            Kind::Form(sym::FUNCTION, parts @ [_, ..]) => (Head::Arrow, parts),
            Kind::Form(head, parts) if !head.is_construct() && !(sym::LIST..=sym::SET).contains(&head) => {
                (Head::Constructor(head), parts)
            }
            _ => return Err(self.error(node, "this is not a sort").into()),
        };
        self.compound(head, parts, depth)
    }

    fn compound(&mut self, head: Head, parts: &[NodeId], depth: usize) -> Read {
        let parts: Vec<SortId> =
            deeper(|| parts.iter().map(|&part| self.nested(part, depth + 1)).collect::<Read<_>>())?;
        Ok(self.program.sorts.make(head, &parts))
    }

    fn numbered(&self, node: NodeId) -> Option<SortId> {
        self.program.sorts.numbered(self.tree.as_small(node)?)
    }

    fn declared(&self, declaration: DeclarationId) -> (Head, usize) {
        (Head::Declared(declaration), self.program.sorts.declarations[declaration].parameters.len())
    }

    /// The sort or parameter that `name` or `module::name` means, and how many arguments it takes.
    fn named(&self, node: NodeId) -> Read<Option<(Head, usize)>> {
        let name = match self.tree.kind(node) {
            Kind::Name(name) => name,
            Kind::Form(sym::MEMBER, &[module, name]) => return Ok(Some(self.declared(self.member(module, name)?))),
            _ => return Ok(None),
        };
        let parameter = (Head::Parameter(name), 0);
        if matches!(self.parameters, Parameters::Listed(listed) if listed.contains(&name)) {
            return Ok(Some(parameter));
        }
        let declared = self.program.sort_named(self.module, name).map(|declaration| self.declared(declaration));
        let mut characters = self.store.name(name).chars();
        let is_letter = characters.next().is_some_and(char::is_uppercase) && characters.all(|c| c.is_ascii_digit());
        let letter = (is_letter && matches!(self.parameters, Parameters::Letters)).then_some(parameter);
        Ok(declared.or_else(|| built_in(self.store, name)).or(letter))
    }

    fn member(&self, qualifier: NodeId, member: NodeId) -> Read<DeclarationId> {
        let (Some(written), Some(name)) = (self.tree.as_name(qualifier), self.tree.as_name(member)) else {
            return Err(self.error(member, "a name has at most one `::`").into());
        };
        let (module, written) = (self.program.module_named(self.module, written), self.store.name(written));
        let module = module.ok_or_else(|| self.error(qualifier, format!("there is no module `{written}`")))?;
        let (module, text) = (&self.program.modules[module], self.store.name(name));
        match module.exported_sorts.get(&name) {
            Some(&declaration) => Ok(declaration),
            None if module.sorts.contains_key(&name) => Err(self
                .error(member, format!("`{written}` does not export the sort `{text}`"))
                .hint(format!("write `export` before the declaration of `{text}`"))
                .into()),
            None => Err(self
                .error(member, format!("`{written}` has no sort `{text}`"))
                .suggest(text, module.exported_sorts.keys().map(|&known| self.store.name(known)))
                .into()),
        }
    }

    /// The sort in `name[..]`.
    fn applied(&self, name: NodeId, given: usize) -> Read<Head> {
        match self.named(name)? {
            Some((head, count)) if count == given => Ok(head),
            Some((_, count)) => {
                let plural = if count == 1 { "" } else { "s" };
                Err(self.error(name, format!("this sort takes {count} argument{plural}, but is given {given}")).into())
            }
            None => Err(self.unknown(name).into()),
        }
    }

    pub fn unknown(&self, node: NodeId) -> Diagnostic {
        let Some(name) = self.tree.as_name(node) else { return self.error(node, "this is not a sort") };
        let own = self.module.into_iter().flat_map(|module| self.program.modules[module].sorts.keys());
        let known = own.chain(&[sym::BOOL, sym::OPTION]).map(|&known| self.store.name(known));
        let name = self.store.name(name);
        self.error(node, format!("there is no sort `{name}`"))
            .suggest(name, known.chain(BUILT_IN.iter().map(|known| known.0)))
    }

    fn constructor(&mut self, node: NodeId, head: NodeId, arguments: &[NodeId], depth: usize) -> Read {
        let Some(name) = self.tree.as_symbol(head) else {
            let error = self.error(head, "this is not a sort or a constructor");
            return Err(error.hint("the constants of a sort are symbols and small integers").into());
        };
        let (text, is_identifier) = (self.store.name(name), self.tree.as_name(head).is_some());
        if is_identifier && text.starts_with(char::is_uppercase) {
            return Err(Box::new(match self.named(head)? {
                Some((_, 1..)) => self.error(node, format!("the arguments of `{text}` go in square brackets")),
                _ => self.unknown(head).hint(format!("a constructor with a capital letter is written '{text}")),
            }));
        }
        let sort = self.compound(Head::Constructor(name), arguments, depth)?;
        let constructor = Constructor { name, arity: arguments.len(), owner: BOOL, sort, span: self.tree.span(node) };
        self.constructors.push((constructor, is_identifier));
        Ok(sort)
    }

    fn record(&mut self, entries: &[NodeId], depth: usize) -> Read {
        let mut fields = Fields { names: Vec::new(), optional: Vec::new(), open: false };
        let (mut sorts, mut seen) = (Vec::new(), FxHashSet::default());
        for &entry in entries {
            match self.tree.kind(entry) {
                Kind::Form(sym::REST, []) => fields.open = true,
                Kind::Form(head, &[name, sort]) if let Some(symbol) = self.tree.as_symbol(name) => {
                    if !seen.insert(symbol) {
                        return Err(self.error(name, "this field is declared twice").into());
                    }
                    fields.names.push(symbol);
                    fields.optional.push(head == sym::OPTIONAL);
                    sorts.push(sort);
                }
                _ => return Err(self.error(entry, "this is not a field").into()),
            }
        }
        self.compound(Head::Record(fields.into()), &sorts, depth)
    }
}
