//! The sorts that the programs use, and their terms.

use super::{TUPLE, Value};

pub const DECLARATIONS: &str = "sort Chain = end | link(Int, Chain);
sort Parcel = {size: Int, item: Any};
sort Pair = (Int, Any);
sort Numbers = List[Int];
sort Items = List[Any];
sort Either = Bool | Chain | Parcel;
";

/// The variables that a written `rs` declares with a sort, if its program uses sorts.
pub const SORTED: [(&str, Sort); 3] = [("n", Sort::Int), ("l", Sort::Numbers), ("e", Sort::Either)];

/// Each is written as it is spelt here.
#[derive(Clone, Copy, Debug)]
pub enum Sort {
    Any,
    Int,
    Bool,
    Symbol,
    Chain,
    Parcel,
    Pair,
    Numbers,
    Items,
    Either,
}

impl Sort {
    pub fn has(self, term: &Value) -> bool {
        match (self, term) {
            (Sort::Any, _) | (Sort::Numbers | Sort::Items, Value::Nil) => true,
            (Sort::Int, _) => term.as_integer().is_some(),
            (Sort::Bool, _) => term.as_boolean().is_some(),
            (Sort::Symbol, Value::Application(_, parts)) | (Sort::Chain, Value::Application("end", parts)) => {
                parts.is_empty()
            }
            (Sort::Chain, Value::Application("link", parts)) => {
                parts.len() == 2 && Sort::Int.has(&parts[0]) && self.has(&parts[1])
            }
            (Sort::Pair, Value::Application(TUPLE, parts)) => parts.len() == 2 && Sort::Int.has(&parts[0]),
            (Sort::Parcel, Value::Map(entries)) => {
                let field = |name| term.at(&Value::symbol(name));
                entries.len() == 2 && field("item").is_some() && field("size").is_some_and(|size| Sort::Int.has(size))
            }
            (Sort::Numbers, Value::Cons(cell)) => Sort::Int.has(&cell[0]) && self.has(&cell[1]),
            (Sort::Items, Value::Cons(cell)) => self.has(&cell[1]),
            (Sort::Either, _) => [Sort::Bool, Sort::Chain, Sort::Parcel].iter().any(|sort| sort.has(term)),
            _ => false,
        }
    }
}
