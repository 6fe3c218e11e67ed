//! A discrimination tree, kept as a term so that every version of it stays valid and shares with the others.
//!
//! A tree is `[]` or `(any, whole, functors, items)`. A pattern is read in preorder. A variable leads on through
//! `any`, a subterm without variables through the map `whole`, and anything else through the map `functors` and then
//! its children. Its item is in the set `items` at the end of that path. A lookup finds every item whose pattern may
//! match: it does not compare the terms that a repeated variable meets.

use crate::fault::Outcome;
use crate::machine::{Machine, Primitive};
use crate::term::{Store, Term, View, sym};
use rustc_hash::FxHashSet;

pub const PRIMITIVES: &[Primitive] = &[
    Primitive::pure("index::insert", 3, |machine, arguments| update(machine, arguments, Store::set_add)),
    Primitive::pure("index::delete", 3, |machine, arguments| update(machine, arguments, Store::map_remove)),
    Primitive::pure("index::candidates", 2, candidates),
    Primitive::pure("index::root", 1, |machine, arguments| Ok(root(&mut machine.store, arguments[0]))),
];

const ANY: usize = 0;
const WHOLE: usize = 1;
const FUNCTORS: usize = 2;
const ITEMS: usize = 3;

/// A term that stands for the head and arity of this one.
fn root(store: &mut Store, term: Term) -> Term {
    if term.is_node() { store.int((store.key(term) >> 8).into()) } else { term }
}

fn fields(machine: &Machine, tree: Term) -> Outcome<Option<[Term; 4]>> {
    match machine.store.arguments_of(tree, sym::TUPLE) {
        Some(&[any, whole, functors, items]) => {
            Ok(Some([any, machine.map(whole)?, machine.map(functors)?, machine.set(items)?]))
        }
        _ => Ok(None),
    }
}

fn is_hole(store: &Store, pattern: Term) -> bool {
    match store.view(pattern) {
        View::Variable(_) | View::Symbol(sym::WILDCARD) => true,
        View::Application(head, _) => head.is_construct(),
        _ => false,
    }
}

/// The field and the key of each step.
fn path(store: &mut Store, pattern: Term) -> Outcome<Vec<(usize, Term)>> {
    let mut with_holes = FxHashSet::default();
    store.summarise(pattern, |store, term, parts: &[bool]| {
        let open = parts.contains(&true) || is_hole(store, term);
        with_holes.extend(open.then_some(term));
        Ok(open)
    })?;
    let (mut steps, mut pending) = (Vec::new(), vec![pattern]);
    while let Some(term) = pending.pop() {
        steps.push(match store.view(term) {
            _ if !with_holes.contains(&term) => (WHOLE, term),
            View::Application(..) | View::Cons(..) if !is_hole(store, term) => {
                pending.extend(store.children(term).iter().rev());
                (FUNCTORS, root(store, term))
            }
            _ => (ANY, term),
        });
    }
    Ok(steps)
}

/// The arguments are a tree, a pattern and an item.
fn update(machine: &mut Machine, arguments: &[Term], change: fn(&mut Store, Term, Term) -> Term) -> Outcome {
    let empty = [Term::NIL, machine.store.empty_map(), machine.store.empty_map(), machine.store.empty_set()];
    let pack = |store: &mut Store, node: [Term; 4]| if node == empty { Term::NIL } else { store.tuple(&node) };
    let (mut above, mut node) = (Vec::new(), fields(machine, arguments[0])?.unwrap_or(empty));
    for (field, key) in path(&mut machine.store, arguments[1])? {
        let below = if field == ANY { node[ANY] } else { machine.store.map_get(node[field], key).unwrap_or(Term::NIL) };
        above.push((node, field, key));
        node = fields(machine, below)?.unwrap_or(empty);
    }
    let store = &mut machine.store;
    node[ITEMS] = change(store, node[ITEMS], arguments[2]);
    Ok(above.into_iter().rfold(pack(store, node), |below, (mut node, field, key)| {
        node[field] = match below {
            _ if field == ANY => below,
            Term::NIL => store.map_remove(node[field], key),
            _ => store.map_put(node[field], key, below),
        };
        pack(store, node)
    }))
}

/// The items for a term, in their order.
fn candidates(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let subject = machine.store.list(&arguments[1..]);
    // Each state is a tree, and the list of the subterms still to be read.
    let (mut found, mut states) = (Vec::new(), vec![(arguments[0], subject)]);
    while let Some((tree, unread)) = states.pop() {
        let Some(node) = fields(machine, tree)? else { continue };
        let store = &mut machine.store;
        let Some((term, rest)) = store.as_cons(unread) else {
            found.extend(store.unordered_entries(node[ITEMS]).into_iter().map(|entry| entry.0));
            continue;
        };
        states.push((node[ANY], rest));
        states.extend(store.map_get(node[WHOLE], term).map(|below| (below, rest)));
        let functor = root(store, term);
        if let Some(below) = store.map_get(node[FUNCTORS], functor).filter(|_| term.is_node()) {
            let children = store.children(term).to_vec();
            states.push((below, store.prepend(&children, rest)));
        }
    }
    found.sort_unstable_by(|&a, &b| machine.store.compare(a, b));
    Ok(machine.store.list(&found))
}
