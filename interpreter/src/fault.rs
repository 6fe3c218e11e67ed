//! Why a computation stopped short of its value.

use crate::term::Term;

/// A value, or the reason why there is none.
pub type Outcome<T = Term> = Result<T, Fault>;

/// A boxed [`Cause`], so that an [`Outcome`] fits in registers.
#[derive(Debug)]
pub struct Fault(pub Box<Cause>);

#[derive(Debug)]
pub enum Cause {
    /// An error in the program. `try` does not catch it.
    Mistake(String),
    /// A term thrown by `raise`.
    Raised(Term),
    Limit(Limit),
    /// The program asked to end with this exit code.
    Exit(u8),
    /// A primitive asks for a full collection, and to be called again with the same arguments.
    Collect,
    /// A file that was loaded at run time is faulty, as this rendered message says.
    Rejected(String),
}

/// A bound that a run can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    Steps,
    Time,
    Memory,
    Interrupt,
}

impl Fault {
    #[cold]
    pub fn mistake(message: impl Into<String>) -> Self {
        Cause::Mistake(message.into()).into()
    }

    pub fn raised(term: Term) -> Self {
        Cause::Raised(term).into()
    }

    pub fn is_interrupt(&self) -> bool {
        matches!(*self.0, Cause::Limit(Limit::Interrupt))
    }

    pub fn exit(code: u8) -> Self {
        Cause::Exit(code).into()
    }
}

impl From<Cause> for Fault {
    fn from(cause: Cause) -> Self {
        Self(Box::new(cause))
    }
}

impl From<Limit> for Fault {
    #[cold]
    fn from(limit: Limit) -> Self {
        Cause::Limit(limit).into()
    }
}
