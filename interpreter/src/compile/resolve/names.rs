//! What an identifier means, and what may be assigned.

use super::{Binding, Meaning, Resolved, Resolver, Role, Setting, Usage};
use crate::compile::code::Service;
use crate::compile::expr::{Expr, Form, Local, Variable};
use crate::compile::library::standard_names;
use crate::compile::program::{GlobalId, Module};
use crate::compile::sorts::SortId;
use crate::syntax::{Diagnostic, Kind, NodeId, Span};
use crate::term::{Symbol, Term, sym};

fn name_of(spelling: Term) -> Symbol {
    spelling.as_symbol().or(spelling.as_variable()).unwrap_or(sym::WILDCARD)
}

impl Resolver<'_> {
    pub(super) fn module(&mut self) -> Option<&Module> {
        let Setting::File(module) = self.setting else { return None };
        Some(&self.linker.program().1.modules[module])
    }

    /// How the local that `x` or `?x` declares is read.
    pub(super) fn spelling(&self, node: NodeId) -> Option<Term> {
        match self.tree.kind(node) {
            Kind::Variable(name) if self.setting == Setting::Rule => Some(Term::variable(name)),
            Kind::Name(name) | Kind::Variable(name) => Some(Term::symbol(name)),
            _ => None,
        }
    }

    pub(super) fn introduce(&mut self, spelling: Term, role: Role) {
        self.serials += 1;
        let serial = self.serials;
        self.frame().visible.push(Binding { spelling, role, serial });
    }

    pub(super) fn new_local(&mut self, spelling: Term, role: fn(Local) -> Role) -> Local {
        let locals = &mut self.frame().locals;
        locals.push(Variable { name: name_of(spelling), assigned: false, starts_empty: false });
        let local = locals.len() as Local - 1;
        self.introduce(spelling, role(local));
        local
    }

    /// The innermost frame that has this spelling in scope, with the binding's role and serial, or no binding if it
    /// is the function's own name.
    pub(super) fn find_local(&self, spelling: Term) -> Option<(usize, Option<(Role, u32)>)> {
        self.frames.iter().enumerate().rev().find_map(|(level, frame)| match frame.visible.find(spelling) {
            Some((_, binding)) => Some((level, Some((binding.role, binding.serial)))),
            None => (frame.own_name == Some(spelling)).then_some((level, None)),
        })
    }

    pub(super) fn note_local(&mut self, node: NodeId, spelling: Term) {
        match self.find_local(spelling) {
            Some((_, Some((_, serial)))) => self.meanings.note(node, Meaning::Local(serial)),
            Some((level, None)) => self.meanings.note(node, Meaning::Itself(level as u32)),
            None => {}
        }
    }

    /// A new local, which this node binds.
    pub(super) fn binder(
        &mut self,
        node: NodeId,
        spelling: Term,
        role: fn(Local) -> Role,
        sort: Option<SortId>,
    ) -> Local {
        let local = self.new_local(spelling, role);
        self.meanings.note(node, Meaning::Binder(self.serials, sort));
        local
    }

    pub(super) fn read_local(&mut self, spelling: Term, span: Span) -> Resolved<Option<Expr>> {
        let Some((level, binding)) = self.find_local(spelling) else { return Ok(None) };
        let name = name_of(spelling);
        let (form, serial) = match binding {
            None => (Form::Itself, u32::MAX - level as u32),
            Some((Role::Declared(_), _)) => return Err(self.unbound(name, span)),
            Some((Role::Local(local) | Role::RuleVariable(local) | Role::Cell(local), serial)) => {
                let frame = &self.frames[level];
                let variable = &frame.locals[local as usize];
                if variable.starts_empty && !variable.assigned && frame.loops == 0 {
                    return Err(self.too_early(name, span).into());
                }
                (Form::Local(local), serial)
            }
        };
        self.used.insert(Usage::Local(serial));
        let mut value = Expr::leaf(form, span);
        for frame in &mut self.frames[level + 1..] {
            let index = frame.captures.iter().position(|capture| capture.0 == serial).unwrap_or_else(|| {
                frame.captures.push((serial, name, value));
                frame.captures.len() - 1
            });
            value = Expr::leaf(Form::Captured(index as u32), span);
        }
        if matches!(binding, Some((Role::Cell(_), _))) {
            value = self.call_primitive(Service::ArrayGet, vec![value, Expr::immediate(Term::ZERO, span)], span);
        }
        Ok(Some(value))
    }

    pub(super) fn unbound(&mut self, name: Symbol, span: Span) -> Box<Diagnostic> {
        let name = self.text(name);
        let error = Diagnostic::error(span, format!("nothing binds the rule variable `{name}`"));
        error.hint(format!("bind it in the left side or with `is`, or write '{name} for the symbol")).into()
    }

    fn too_early(&mut self, name: Symbol, span: Span) -> Diagnostic {
        let name = self.text(name);
        Diagnostic::error(span, format!("`{name}` is read before it has a value"))
            .hint(format!("give it a value first, or write '{name} for the symbol"))
    }

    pub(super) fn call_primitive(&mut self, service: Service, mut parts: Vec<Expr>, span: Span) -> Expr {
        let primitive = self.linker.service(service);
        parts.insert(0, self.constant(primitive, span));
        Expr { form: Form::Call, parts, span }
    }

    pub(super) fn find_global(&mut self, name: Symbol) -> Option<GlobalId> {
        match self.module().map(|module| (module.names.get(&name).copied(), module.declares(name))) {
            Some((Some(global), _)) => Some(global),
            Some((None, true)) => None,
            _ if self.setting == Setting::Rule => None,
            _ => self.linker.program().1.prelude()?.exports.get(&name).copied(),
        }
    }

    /// An identifier in an expression.
    pub(super) fn identifier(&mut self, node: NodeId, name: Symbol) -> Resolved {
        let span = self.tree.span(node);
        if let Some(local) = self.read_local(Term::symbol(name), span)? {
            self.note_local(node, Term::symbol(name));
            return Ok(local);
        }
        let Some(global) = self.find_global(name) else {
            self.check_marked(name, span)?;
            return Ok(Expr::leaf(Form::Apply(name), span));
        };
        self.used.insert(Usage::Global(global));
        let straight = !self.frame().is_function && self.frame().loops == 0;
        let entry = &self.linker.program().1.globals[global as usize];
        if straight && entry.assignments == 0 && self.setting == Setting::File(entry.module) {
            let defined = entry.span;
            return Err(self.too_early(name, span).label(defined, "it is defined here").into());
        }
        Ok(self.read_global(node, global))
    }

    fn read_global(&mut self, node: NodeId, global: GlobalId) -> Expr {
        self.meanings.note(node, Meaning::Global(global));
        if self.linker.program().1.globals[global as usize].skimmed.is_some() {
            let outermost = self.frames.iter().position(|frame| frame.is_function).unwrap_or(0);
            self.frames[outermost].needs.push(global);
        }
        Expr::leaf(Form::Global(global), self.tree.span(node))
    }

    /// `module::name`.
    pub(super) fn member(&mut self, node: NodeId, left: NodeId, right: NodeId) -> Resolved {
        let (span, tree) = (self.tree.span(node), self.tree);
        let name = tree.as_name(right).ok_or_else(|| self.malformed(node))?;
        if let Kind::Form(sym::MEMBER, &[root, group]) = tree.kind(left)
            && let (Some(sym::NATIVE), Some(group)) = (tree.as_name(root), tree.as_name(group))
        {
            let path = format!("{}::{}", self.text(group), self.text(name));
            let value = if path == "core::absent" { Some(Term::ABSENT) } else { self.linker.primitive(&path) };
            let value = value.ok_or_else(|| Diagnostic::error(span, format!("there is no primitive `{path}`")))?;
            if let Some((arity, returns)) = self.linker.primitive_shape(&path) {
                self.meanings.note(node, Meaning::Primitive { arity: arity as u32, returns });
            }
            return Ok(self.constant(value, span));
        }
        let Some(qualifier) = tree.as_name(left) else {
            return Err(Diagnostic::error(span, "a name has at most one `::`").into());
        };
        let (store, program) = self.linker.program();
        let (written, within) =
            (store.name(qualifier), if let Setting::File(module) = self.setting { Some(module) } else { None });
        let Some(module) = program.module_named(within, qualifier) else {
            let aliases = within.into_iter().flat_map(|module| program.modules[module].aliases.keys());
            let known = standard_names().chain(aliases.map(|&alias| store.name(alias)));
            return Err(Diagnostic::error(tree.span(left), format!("there is no module `{written}`"))
                .suggest(written, known)
                .into());
        };
        let module = &program.modules[module];
        match module.exports.get(&name) {
            Some(&global) => Ok(self.read_global(node, global)),
            None => Err(module.no_such_member(store, written, name, span).into()),
        }
    }

    /// `name := value`.
    pub(super) fn assignment(&mut self, node: NodeId, once: bool) -> Resolved {
        let span = self.tree.span(node);
        let &[target, value, ref sort @ ..] = self.tree.children(node) else { return Err(self.malformed(node)) };
        // A listed rule names a top-level name by its number, since its symbols are no names.
        if let Kind::Literal(number) = self.tree.kind(target)
            && let Some(global) = number.as_small().map(|global| global as GlobalId)
            && self.linker.program().1.globals.get(global as usize).is_some_and(|entry| entry.assignments > 1)
        {
            return Ok(Expr { form: Form::SetGlobal(global), parts: vec![self.expression(value)?], span });
        }
        let spelling = self.spelling(target).ok_or_else(|| self.malformed(target))?;
        let value = self.defining(value, sort.first(), spelling, false)?;
        let form = self.store_into(spelling, self.tree.span(target), once)?;
        match form {
            Form::SetGlobal(global) => self.meanings.note(target, Meaning::Global(global)),
            _ => self.note_local(target, spelling),
        }
        Ok(Expr { form, parts: vec![value], span })
    }

    pub(super) fn store_into(&mut self, spelling: Term, span: Span, once: bool) -> Resolved<Form> {
        let name = self.text(name_of(spelling));
        let error = match self.find_local(spelling) {
            Some((level, Some((Role::Local(local) | Role::RuleVariable(local), _))))
                if level + 1 == self.frames.len() =>
            {
                self.frame().locals[local as usize].assigned = true;
                return Ok(Form::SetLocal(local));
            }
            Some((_, Some((Role::Declared(_), _)))) => return Err(self.unbound(name_of(spelling), span)),
            Some(_) => Diagnostic::error(span, format!("this function cannot assign `{name}`, which it captured"))
                .hint("a function captures locals by value; return the new value, or keep it in a table or an array"),
            None => {
                let global = self.module().and_then(|module| module.names.get(&name_of(spelling)).copied());
                match global.map(|global| (global, &mut self.linker.program().1.globals[global as usize])) {
                    Some((global, entry)) if self.setting == Setting::File(entry.module) => {
                        entry.assignments = entry.assignments.saturating_add(if once { 1 } else { 2 });
                        return Ok(Form::SetGlobal(global));
                    }
                    Some(_) => {
                        Diagnostic::error(span, format!("`{name}` is imported, and only its own file may assign it"))
                    }
                    None => {
                        let error = Diagnostic::error(span, format!("`{name}` is assigned but not declared"));
                        self.suggest(error.hint(format!("declare it with `let {name} := ..`")), &name)
                    }
                }
            }
        };
        Err(error.into())
    }

    /// Adds the name in scope, or the mark, that `name` may be a misspelling of.
    pub(super) fn suggest(&mut self, error: Diagnostic, name: &str) -> Diagnostic {
        let bindings = self.frames.iter().flat_map(|frame| frame.visible.iter());
        let mut known: Vec<Symbol> = bindings.map(|binding| name_of(binding.spelling)).collect();
        known.extend(
            self.module()
                .into_iter()
                .flat_map(|module| module.names.keys().chain(&module.marks).chain(module.constructors.keys())),
        );
        let (store, program) = self.linker.program();
        known.extend(program.prelude().into_iter().flat_map(|prelude| prelude.exports.keys()));
        error.suggest(name, known.iter().map(|&symbol| store.name(symbol)))
    }
}
