//! Unions of sorts, their parts, and whether two have a term in common.
//!
//! Each answer errs on the side of more terms, so what is found to be impossible is.

use super::{Fields, Head, Sort, SortId, Sorts};
use crate::term::{Symbol, deeper, sym};
use rustc_hash::FxHashSet;

/// A union of more sorts than this becomes `Any`.
const WIDEST_UNION: usize = 24;
/// After this many pairs of sorts, two are taken to overlap.
const MOST_PAIRS: usize = 50_000;

/// One search for a common term. A pair that is met again offers nothing new, since terms are finite.
#[derive(Default)]
struct Search {
    met: FxHashSet<(SortId, SortId)>,
    has_proved: bool,
    pairs: usize,
}

impl Sorts {
    pub fn join(&mut self, sorts: &[SortId]) -> SortId {
        if let [first, rest @ ..] = sorts
            && rest.iter().all(|other| other == first)
        {
            return *first;
        }
        let (mut pending, mut members, mut elements) = (sorts.to_vec(), Vec::new(), Vec::new());
        while let Some(next) = pending.pop() {
            match &self[next] {
                Sort { head: Head::Any, .. } => return next,
                Sort { head: Head::Union, parts } => pending.extend(parts.iter()),
                Sort { head: Head::List, parts } => elements.push(parts[0]),
                _ => members.push(next),
            }
        }
        if !elements.is_empty() {
            let element = deeper(|| self.join(&elements));
            members.push(self.make(Head::List, &[element]));
        }
        members.sort_unstable();
        members.dedup();
        match members[..] {
            [only] => only,
            _ if members.len() > WIDEST_UNION => SortId::ANY,
            _ => self.make(Head::Union, &members),
        }
    }

    /// The sort with `Any` for each parameter.
    pub fn erase(&mut self, sort: SortId) -> SortId {
        self.substitute(sort, &|_| Some(SortId::ANY))
    }

    /// Whether nothing can be said against any use of the sort: it has all terms, or none.
    pub fn is_unknown(&mut self, sort: SortId) -> bool {
        let alternatives = self.alternatives(sort);
        alternatives.is_any || alternatives.all.is_empty()
    }

    /// Whether the sort has terms, and each of its alternatives passes the test.
    pub fn is_within(&mut self, sort: SortId, test: impl Fn(&Head) -> bool) -> bool {
        let alternatives = self.alternatives(sort);
        !alternatives.all.is_empty() && alternatives.all.iter().all(|&alternative| test(&self[alternative].head))
    }

    /// For each position, the union of what these rows have there. `None` if there is no row.
    pub fn columns(&mut self, rows: &[Vec<SortId>]) -> Option<Vec<SortId>> {
        let column = |index: usize| self.join(&rows.iter().map(|row| row[index]).collect::<Vec<SortId>>());
        Some((0..rows.first()?.len()).map(column).collect())
    }

    /// What the arguments may be in a term of the sort that applies this symbol, if there is such a term.
    pub fn arguments(&mut self, sort: SortId, name: Symbol, arity: usize) -> Option<Vec<SortId>> {
        let alternatives = self.alternatives(sort);
        let row = |&alternative: &SortId| match &self[alternative] {
            Sort { head: Head::Constructor(_), parts } => Some(parts.to_vec()),
            Sort { head: Head::Any | Head::Parameter(_), .. } => Some(vec![SortId::ANY; arity]),
            Sort { head: Head::Symbol | Head::Arrow, .. } if arity == 0 => Some(Vec::new()),
            Sort { head: Head::Tuples, parts } if name == sym::TUPLE && arity > 1 => Some(vec![parts[0]; arity]),
            _ => None,
        };
        let rows: Vec<_> =
            alternatives.constructors(name, arity).iter().chain(&alternatives.others).filter_map(row).collect();
        self.columns(&rows)
    }

    /// What a list, a set or a map of the sort may hold, if the sort has such a collection.
    pub fn contents(&mut self, sort: SortId, collection: &Head) -> Option<Vec<SortId>> {
        let mut rows = Vec::new();
        for &alternative in &self.alternatives(sort).others {
            match self[alternative].clone() {
                Sort { head, parts } if head == *collection => rows.push(parts.to_vec()),
                Sort { head: Head::Any | Head::Parameter(_), .. } => {
                    rows.push(vec![SortId::ANY; 1 + usize::from(*collection == Head::Map)])
                }
                Sort { head: Head::Record(fields), parts } if *collection == Head::Map => {
                    rows.push(match fields.open {
                        true => vec![SortId::ANY; 2],
                        false => vec![self.make(Head::Symbol, &[]), self.join(&parts)],
                    })
                }
                _ => {}
            }
        }
        self.columns(&rows)
    }

    pub fn tuple(&mut self, elements: &[SortId]) -> SortId {
        if let [only] = elements { *only } else { self.make(Head::Constructor(sym::TUPLE), elements) }
    }

    /// Whether some term may be of both sorts. One that has no terms is the sort of code that never ends, and fits all.
    pub fn overlap(&mut self, a: SortId, b: SortId) -> bool {
        let mut search = Search::default();
        while !self.share(a, b, &mut search) {
            if !std::mem::take(&mut search.has_proved) {
                self.overlaps.extend(search.met.into_iter().map(|pair| (pair, false)));
                return false;
            }
            // A pair that was put off may have been proved since.
            search.met.clear();
        }
        true
    }

    fn share(&mut self, a: SortId, b: SortId, search: &mut Search) -> bool {
        if a == b || self.is_unknown(a) || self.is_unknown(b) {
            return true;
        }
        if let Some(&known) = self.overlaps.get(&(a, b)) {
            return known;
        }
        search.pairs += 1;
        if search.pairs > MOST_PAIRS || !search.met.insert((a, b)) {
            return search.pairs > MOST_PAIRS;
        }
        let mut both = [self.alternatives(a), self.alternatives(b)];
        both.sort_by_key(|alternatives| alternatives.all.len());
        let [few, many] = both;
        let shares = few.all.iter().any(|&x| {
            let (like, others) = match self[x] {
                Sort { head: Head::Constructor(name), ref parts } => {
                    (many.constructors(name, parts.len()), &many.others)
                }
                Sort { head: Head::Symbol | Head::Tuples, .. } => (&[][..], &many.all),
                _ => (&[][..], &many.others),
            };
            like.iter().chain(others).any(|&y| {
                let (x, y) = (self[x].clone(), self[y].clone());
                deeper(|| self.meet(&x, &y, search).or_else(|| self.meet(&y, &x, search)).unwrap_or(false))
            })
        });
        if shares {
            self.overlaps.insert((a, b), true);
            search.has_proved = true;
        }
        shares
    }

    /// Whether two alternatives overlap, if their kinds are related in this order.
    fn meet(&mut self, x: &Sort, y: &Sort, search: &mut Search) -> Option<bool> {
        let mut pairwise = |this: &mut Self, xs: &[SortId], ys: &[SortId]| {
            xs.len() == ys.len() && xs.iter().zip(ys).all(|(&x, &y)| this.share(x, y, search))
        };
        Some(match (&x.head, &y.head) {
            (Head::Unreduced, _) => false,
            (Head::Constructor(a), Head::Constructor(b)) => a == b && pairwise(self, &x.parts, &y.parts),
            (Head::Symbol, Head::Constructor(_)) => y.parts.is_empty(),
            (Head::Tuples, Head::Tuples) => pairwise(self, &x.parts, &y.parts),
            (Head::Tuples, Head::Constructor(sym::TUPLE)) => {
                y.parts.len() > 1 && pairwise(self, &vec![x.parts[0]; y.parts.len()], &y.parts)
            }
            (Head::Arrow | Head::Equations, Head::Arrow | Head::Equations) => {
                let ((&x_result, xs), (&y_result, ys)) = (x.parts.split_last()?, y.parts.split_last()?);
                let tuples = [self.tuple(xs), self.tuple(ys)];
                let is_dropped = [x_result, y_result].contains(&self.tuple(&[]));
                (xs.len() == ys.len() || x.head == Head::Equations || y.head == Head::Equations)
                    && pairwise(self, &tuples[..1], &tuples[1..])
                    && (is_dropped || pairwise(self, &[x_result], &[y_result]))
            }
            (Head::Record(a), Head::Record(b)) => {
                let mut admits = |(a, xs): (&Fields, &[SortId]), (b, ys): (&Fields, &[SortId])| {
                    (0..a.names.len()).filter(|&index| !a.optional[index]).all(|index| {
                        match b.position(a.names[index]) {
                            Some(other) => pairwise(self, &[xs[index]], &[ys[other]]),
                            None => b.open,
                        }
                    })
                };
                admits((a, &x.parts), (b, &y.parts)) && admits((b, &y.parts), (a, &x.parts))
            }
            (Head::Map, Head::Record(fields)) => {
                (0..y.parts.len()).filter(|&index| !fields.optional[index]).all(|index| {
                    let key = self.make(Head::Constructor(fields.names[index]), &[]);
                    pairwise(self, &x.parts, &[key, y.parts[index]])
                })
            }
            (Head::Number, Head::Int | Head::Integer(_))
            | (Head::Int, Head::Integer(_))
            | (Head::Handle, Head::Array | Head::Table)
            | (Head::Function | Head::Symbol, Head::Arrow)
            | (Head::Function, Head::Equations) => true,
            (a, b) => (a == b).then_some(true)?,
        })
    }

    /// Whether two collections of one kind overlap only where they hold nothing.
    pub fn differ_inside(&mut self, a: SortId, b: SortId) -> bool {
        let (x, y) = (self[a].clone(), self[b].clone());
        x.head == y.head
            && matches!(
                x.head,
                Head::List | Head::Set | Head::Map | Head::Array | Head::Table | Head::Declared(super::OPTION)
            )
            && x.parts.iter().zip(y.parts.iter()).any(|(&a, &b)| !self.overlap(a, b) || self.differ_inside(a, b))
    }
}
