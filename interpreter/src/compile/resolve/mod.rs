//! Gives each identifier its meaning, and rejects the mistakes that an untyped rewriting language would hide.

mod checks;
mod expression;
mod function;
mod modulo;
mod names;
mod pattern;
mod scope;
mod shorthand;
mod sorts;

pub use super::meaning::{Meaning, Meanings};

use super::Linker;
use super::expr::{Annotation, Body, Constant, Expr, Form, Local, Roots, Variable};
use super::program::{GlobalId, ModuleId};
use super::sorts::SortId;
use crate::syntax::{Diagnostic, NodeId, Span, Tree};
use crate::term::{Symbol, Term};
use rustc_hash::FxHashSet;
use scope::Scope;

pub type Resolved<T = Expr> = Result<T, Box<Diagnostic>>;

/// Where the code comes from, which decides the names that it sees.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    File(ModuleId),
    /// A term given to `term::eval`: the prelude and the standard modules.
    Term,
    /// A rule held as data, whose symbols are never names.
    Rule,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// Declared by `rs(..)`, perhaps with a sort, and not bound by any pattern so far.
    Declared(Option<SortId>),
    /// Declared by `rs(..)` and bound.
    RuleVariable(Local),
    Local(Local),
    /// The local holds a cell that will hold the function being defined.
    Cell(Local),
}

struct Binding {
    /// The symbol `x`, or the variable `?x` where only that spelling reads it.
    spelling: Term,
    role: Role,
    /// Tells it from every other binding in the file.
    serial: u32,
}

/// A function that is being resolved.
#[derive(Default)]
struct Frame {
    locals: Vec<Variable>,
    visible: Scope,
    /// The serial of each captured binding, its name, and its value in the enclosing function.
    captures: Vec<(u32, Symbol, Expr)>,
    constants: Vec<Term>,
    /// The name by which a function bound by `let` sees itself.
    own_name: Option<Term>,
    /// The name that it is the definition of.
    name: Option<Symbol>,
    /// What its results are tested for.
    result: Option<Annotation>,
    loops: usize,
    roots: Roots,
    needs: Vec<GlobalId>,
    is_function: bool,
}

/// Something that a name can mean, as far as "the file also uses it" goes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Usage {
    Local(u32),
    Global(GlobalId),
}

pub struct Resolver<'a> {
    linker: &'a mut dyn Linker,
    tree: &'a Tree,
    setting: Setting,
    frames: Vec<Frame>,
    depth: usize,
    serials: u32,
    used: FxHashSet<Usage>,
    /// The symbols in patterns that are also names.
    doubtful: Vec<(Usage, Symbol, Span)>,
    /// What the patterns being read leave to the code after them.
    sequels: Vec<pattern::Sequel>,
    meanings: Meanings,
}

impl<'a> Resolver<'a> {
    pub fn new(linker: &'a mut dyn Linker, tree: &'a Tree, setting: Setting) -> Self {
        let (used, doubtful, sequels, meanings) = Default::default();
        Self { linker, tree, setting, frames: Vec::new(), depth: 0, serials: 0, used, doubtful, sequels, meanings }
    }

    /// A function of no arguments that runs a top-level statement. If `dropped`, nothing will use its value.
    pub fn statement(&mut self, node: NodeId, dropped: bool) -> Resolved<Term> {
        self.frames = vec![Frame::default()];
        let body = self.top_statement(node)?;
        if dropped {
            self.check_dropped(&body, true)?;
        }
        Ok(self.finish_function(None, self.tree.span(node), Body::Statement(body)).0)
    }

    /// The value of a definition that was skimmed. It is counted as an assignment already.
    pub fn skimmed_function(&mut self, node: NodeId, global: GlobalId) -> Resolved<Term> {
        let &[target, value, ref sort @ ..] = self.tree.children(node) else { return Err(self.malformed(node)) };
        self.frames = vec![Frame::default()];
        self.meanings.note(target, Meaning::Global(global));
        let (name, annotation) = (self.spelling(target), self.annotation(sort.first())?);
        match self.function(value, name, false, annotation)?.form {
            Form::Closure(prototype) => Ok(prototype.get(&self.frame().constants)),
            _ => Err(self.malformed(value)),
        }
    }

    /// A function of no arguments that runs the body of a test.
    pub fn test(&mut self, node: NodeId) -> Resolved<Term> {
        self.frames = vec![Frame { is_function: true, ..Frame::default() }];
        let body = self.scoped(|this| this.expression(node))?;
        self.check_dropped(&body, false)?;
        Ok(self.finish_function(None, self.tree.span(node), Body::Statement(body)).0)
    }

    /// Goes on after an error in a statement, as if it had given values to these names.
    pub fn give_up(&mut self, names: impl Iterator<Item = Symbol>) {
        (self.depth, self.sequels, self.frames) = (0, Vec::new(), vec![Frame::default()]);
        for name in names {
            _ = self.store_into(Term::symbol(name), Span::NOWHERE, false);
        }
    }

    /// The rule system that these `ARM` forms make. If `open`, it is one rule of an index.
    pub fn system(&mut self, rules: &[NodeId], open: bool) -> Resolved<Term> {
        self.frames = vec![Frame { is_function: true, ..Frame::default() }];
        self.frame().roots.open = open;
        let system = self.rules_of_system(rules, None, Vec::new())?;
        Ok(self.finish_function(None, Span::NOWHERE, Body::System(system)).0)
    }

    fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("code is resolved inside a frame")
    }

    fn constant(&mut self, term: Term, span: Span) -> Expr {
        Expr::leaf(Form::Constant(Constant::new(term, &mut self.frame().constants)), span)
    }

    fn text(&mut self, symbol: Symbol) -> String {
        self.linker.store().name(symbol).to_owned()
    }

    /// Runs `inside`, and forgets the locals that it declared.
    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> Resolved<T>) -> Resolved<T> {
        let visible = self.frame().visible.len();
        let result = inside(self)?;
        self.frame().visible.split_off(visible);
        Ok(result)
    }

    fn malformed(&self, node: NodeId) -> Box<Diagnostic> {
        Diagnostic::error(self.tree.span(node), "this is not a well-formed piece of code").into()
    }
}
