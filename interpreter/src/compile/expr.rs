//! Code with its names resolved: what every back end starts from.

use super::program::{GlobalId, ModuleId};
use super::sorts::SortId;
use crate::syntax::Span;
use crate::term::{Symbol, Term, deeper, sym};
use rustc_hash::FxHashMap;

/// An index into [`Definition::locals`].
pub type Local = u32;

/// Nodes move, so they are kept in a pool that the collector sees.
#[derive(Clone, Copy)]
pub enum Constant {
    Immediate(Term),
    Pooled(u32),
}

impl Constant {
    pub fn new(term: Term, pool: &mut Vec<Term>) -> Self {
        if !term.is_node() {
            return Self::Immediate(term);
        }
        pool.push(term);
        Self::Pooled(pool.len() as u32 - 1)
    }

    pub fn get(self, pool: &[Term]) -> Term {
        match self {
            Self::Immediate(term) => term,
            Self::Pooled(index) => pool[index as usize],
        }
    }
}

pub struct Expr {
    pub form: Form,
    pub parts: Vec<Expr>,
    pub span: Span,
}

/// What an expression does with its parts.
pub enum Form {
    Constant(Constant),
    Local(Local),
    Captured(u32),
    /// The function that is running.
    Itself,
    Global(GlobalId),
    /// A symbol, applied to the parts if there are any. Tuples, indexing and operators that never compute are such.
    Apply(Symbol),
    /// A list, a map or a set, by its brackets.
    Collection(Symbol),
    /// A quoted form with something spliced in below it.
    Quoted(Symbol),
    /// An operator that may compute.
    Operator(Symbol),
    /// The callee, then the arguments.
    Call,
    Is(Pattern),
    /// Whether the part is of this sort.
    HasSort(SortId),
    /// The value of the part, if it is of this sort, and otherwise an error.
    Checked(SortId),
    /// `part#name`.
    Field(Symbol),
    /// A prototype, and the values that it captures.
    Closure(Constant),
    Block,
    Let(Pattern),
    SetLocal(Local),
    SetGlobal(GlobalId),
    /// The condition and both branches.
    If,
    While,
    /// The sequence and the body.
    For(Pattern),
    Break,
    Continue,
    Return,
    Case(Vec<Rule>),
    Try(Vec<Rule>),
    /// In a system with laws, the value without search trees, unless it is an argument of that very system.
    Plain {
        callee: Option<GlobalId>,
    },
    /// In a system with laws, the canonical form of the value.
    Canonical,
}

/// An annotation that is tested as the program runs.
#[derive(Clone, Copy)]
pub struct Annotation {
    pub sort: SortId,
    pub span: Span,
}

pub enum Pattern {
    Any,
    Bind(Local),
    /// A term with this key (see `Store::key`), whose children match.
    Key(u32, Vec<Pattern>),
    /// A repeated variable, a spliced value, or a constant with no structure to switch on.
    Equal(Box<Expr>),
    /// An application with any head: a pattern for the head, then one for each argument.
    Head(Vec<Pattern>),
    /// An application of an operator with laws. At the root of a left side, it may match a part of a longer sum.
    Modulo {
        inner: Box<Pattern>,
        is_root: bool,
    },
}

pub struct Rule {
    pub label: Constant,
    pub left: Pattern,
    pub condition: Option<Expr>,
    pub right: Expr,
    pub span: Span,
}

pub struct Variable {
    pub name: Symbol,
    pub assigned: bool,
    /// Declared by `loc`, so it may have no value yet.
    pub starts_empty: bool,
}

pub struct Definition {
    pub name: Option<Symbol>,
    pub span: Span,
    pub locals: Vec<Variable>,
    pub captures: Vec<Symbol>,
    /// At the prompt, a name defined later in this module takes over a symbol of the same spelling.
    pub late_names: Option<ModuleId>,
    /// The skimmed functions that it names, itself or in the functions inside it.
    pub needs: Vec<GlobalId>,
    pub body: Body,
}

pub enum Body {
    /// Its parameters are the first locals.
    Procedure {
        arity: usize,
        body: Expr,
    },
    /// A statement at the top level of a file.
    Statement(Expr),
    System(System),
    Primitive(u32),
    /// Passes every entry on to the function that it captured first; see `core.apl`.
    Custom,
}

pub struct System {
    pub rules: Vec<Rule>,
    pub roots: Roots,
    /// What the arguments of a call with this many are tested for.
    pub parameters: Vec<Annotation>,
    /// Whether no rule has an effect, so that equal applications may be computed once.
    pub pure: bool,
    pub theory: Option<std::sync::Arc<crate::term::modulo::Theory>>,
}

/// Which terms a system may rewrite at the root.
#[derive(Clone, Default)]
pub struct Roots {
    /// The rules for each symbol or functor, by key.
    pub rules: FxHashMap<u32, Vec<u32>>,
    /// Some left side is a variable, a number or another thing with no symbol at its root.
    pub anything: bool,
    /// It is one rule of an index, which is given to it with each subject.
    pub open: bool,
}

impl Roots {
    /// An operator with laws has an entry even if it has no rule.
    pub fn has_rules_for(&self, key: u32) -> bool {
        self.rules.get(&key).is_some_and(|rules| !rules.is_empty())
    }
}

impl Expr {
    pub fn leaf(form: Form, span: Span) -> Self {
        Self { form, parts: Vec::new(), span }
    }

    pub fn immediate(term: Term, span: Span) -> Self {
        Self::leaf(Form::Constant(Constant::Immediate(term)), span)
    }

    pub fn checked(self, annotation: Option<Annotation>) -> Self {
        let Some(Annotation { sort, span }) = annotation else { return self };
        Self { form: Form::Checked(sort), parts: vec![self], span }
    }

    /// This, after some statements.
    pub fn after(self, mut statements: Vec<Expr>) -> Self {
        if statements.is_empty() {
            return self;
        }
        let span = self.span;
        statements.push(self);
        Self { form: Form::Block, parts: statements, span }
    }

    /// The conditions joined by `&`, in a tree of little depth.
    pub fn all(mut conditions: Vec<Expr>) -> Option<Self> {
        if conditions.len() < 2 {
            return conditions.pop();
        }
        let later = conditions.split_off(conditions.len() / 2);
        let parts = vec![Self::all(conditions)?, Self::all(later)?];
        Some(Self { form: Form::Operator(sym::AND), span: parts[1].span, parts })
    }

    /// The symbol or other constant outside the heap that this spells.
    pub fn as_atom(&self) -> Option<Term> {
        match self.form {
            Form::Constant(Constant::Immediate(term)) => Some(term),
            Form::Apply(symbol) if self.parts.is_empty() => Some(Term::symbol(symbol)),
            _ => None,
        }
    }

    /// Whether this or anything in it, outside nested functions, passes `test`.
    pub fn contains(&self, test: &mut impl FnMut(&Expr) -> bool) -> bool {
        deeper(|| {
            test(self)
                || self.parts.iter().any(|part| part.contains(test))
                || matches!(&self.form, Form::Case(arms) | Form::Try(arms) if arms.iter().any(|arm| arm.contains(test)))
        })
    }
}

impl Rule {
    pub fn contains(&self, test: &mut impl FnMut(&Expr) -> bool) -> bool {
        self.condition.iter().chain([&self.right]).any(|expr| expr.contains(test))
    }
}

impl Pattern {
    pub fn for_each_local(&self, action: &mut impl FnMut(Local)) {
        match self {
            Pattern::Bind(local) => action(*local),
            Pattern::Key(_, parts) | Pattern::Head(parts) => {
                deeper(|| parts.iter().for_each(|part| part.for_each_local(action)));
            }
            Pattern::Modulo { inner, .. } => inner.for_each_local(action),
            Pattern::Any | Pattern::Equal(_) => {}
        }
    }
}
