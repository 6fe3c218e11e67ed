//! Taking terms apart, putting them together, reading them and running them.

use crate::compile::load::{Root, load, or_undo};
use crate::compile::resolve::{Resolved, Resolver, Setting};
use crate::fault::{Fault, Outcome};
use crate::machine::{Machine, Primitive};
use crate::syntax::{Diagnostic, MOST_NESTING, NodeId, Sources, Tree, parse_term};
use crate::term::{Store, Term, View, sym};
use dashu_int::IBig;

pub const PRIMITIVES: &[Primitive] = &[
    Primitive::pure("term::head", 1, |machine, arguments| Ok(head(&machine.store, arguments[0]))),
    Primitive::pure("term::args", 1, |machine, arguments| {
        let all = args(&mut machine.store, arguments[0]);
        Ok(machine.store.list(&all))
    }),
    Primitive::pure("term::arity", 1, |machine, arguments| {
        let arity = match machine.store.view(arguments[0]) {
            View::Application(_, all) => all.len(),
            _ => args(&mut machine.store, arguments[0]).len(),
        };
        Ok(machine.store.count(arity))
    }),
    Primitive::pure("term::arg", 2, |machine, arguments| {
        if let View::Application(_, all) = machine.store.view(arguments[0]) {
            return Ok(all[machine.position(arguments[1], all.len())?]);
        }
        let all = args(&mut machine.store, arguments[0]);
        Ok(all[machine.position(arguments[1], all.len())?])
    }),
    Primitive::pure("term::build", 2, build),
    Primitive::pure("term::compare", 2, |machine, arguments| {
        Ok(machine.store.int(machine.store.compare(arguments[0], arguments[1]) as i64))
    }),
    Primitive::pure("term::kind", 1, kind),
    Primitive::pure("term::size", 1, |machine, arguments| {
        let size = machine.store.summarise(arguments[0], |_, _, parts: &[IBig]| Ok(parts.iter().sum::<IBig>() + 1))?;
        Ok(machine.store.integer(&size))
    }),
    Primitive::pure("term::show", 1, |machine, arguments| Ok(machine.store.string(machine.show(arguments[0], false)?))),
    Primitive::pure("term::parse", 1, parse),
    Primitive::pure("term::symbol", 1, |machine, arguments| {
        let text = machine.text(arguments[0])?.into_owned();
        Ok(machine.store.symbol(&text))
    }),
    Primitive::pure("term::var", 1, |machine, arguments| {
        let name = match arguments[0].as_symbol() {
            Some(name) => name,
            None => {
                let text = machine.text(arguments[0])?.into_owned();
                machine.store.intern(&text)
            }
        };
        Ok(Term::variable(name))
    }),
    Primitive::pure("term::name", 1, |machine, arguments| {
        let name = arguments[0].as_symbol().or(arguments[0].as_variable());
        let name = name.ok_or_else(|| machine.expected("a symbol or a variable", arguments[0]))?;
        let text = machine.store.name(name).to_owned();
        Ok(machine.store.string(text))
    }),
    Primitive::pure("term::variables", 1, |machine, arguments| {
        Ok(machine.store.list(&machine.store.variables(arguments[0])))
    }),
    Primitive::pure("term::match", 2, |machine, arguments| {
        let bindings = machine.store.matching(arguments[0], arguments[1]).map(|bindings| machine.store.map(&bindings));
        Ok(machine.store.option(bindings))
    }),
    Primitive::pure("term::subst", 2, |machine, arguments| {
        machine.store.substitute(arguments[0], machine.map(arguments[1])?)
    }),
    Primitive::pure("term::is_variant", 2, |machine, arguments| {
        Ok(Term::boolean(machine.store.is_variant(arguments[0], arguments[1])))
    }),
    Primitive::pure("term::to_bytes", 1, |machine, arguments| {
        let bytes = machine.store.encode(arguments[0])?;
        Ok(machine.store.string(bytes))
    }),
    Primitive::pure("term::from_bytes", 1, |machine, arguments| {
        let bytes = machine.bytes(arguments[0])?.to_vec();
        let term = machine.store.decode(&bytes);
        Ok(machine.store.option(term))
    }),
    Primitive::new("term::eval", 1, |machine, arguments| {
        let mut tree = Tree::default();
        let node = as_code(machine, &mut tree, arguments[0])?;
        compile(machine, &tree, &[node], Setting::Term, |resolver| resolver.statement(node, false))
    }),
];

fn head(store: &Store, term: Term) -> Term {
    Term::symbol(match store.view(term) {
        View::Application(head, _) => head,
        View::Cons(..) if store.open_list(term).1 != Term::NIL => sym::OPEN_LIST,
        View::Nil | View::Cons(..) => sym::LIST,
        View::Map => sym::MAP,
        View::Set => sym::SET,
        _ => return term,
    })
}

pub(super) fn args(store: &mut Store, term: Term) -> Vec<Term> {
    match store.view(term) {
        View::Cons(..) => match store.open_list(term) {
            (elements, Term::NIL) => elements,
            (elements, rest) => [elements, vec![rest]].concat(),
        },
        View::Map => store.map_entries(term).into_iter().map(|(key, value)| store.tuple(&[key, value])).collect(),
        _ => store.parts(term).into_owned(),
    }
}

fn build(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let parts = machine.list(arguments[1])?;
    match arguments[0].as_symbol() {
        Some(sym::MAP) => {
            let pair =
                |&part: &Term| machine.store.as_pair(part).ok_or_else(|| machine.expected("a key and a value", part));
            Ok(machine.store.map(&parts.iter().map(pair).collect::<Outcome<Vec<_>>>()?))
        }
        Some(head) => Ok(machine.store.compose(head, &parts)),
        None if parts.is_empty() => Ok(arguments[0]),
        None if arguments[0].as_variable().is_some() => {
            Ok(machine.store.apply(sym::CALL, &[&arguments[..1], &parts].concat()))
        }
        None => Err(machine.expected("a symbol as the head", arguments[0])),
    }
}

fn kind(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let kind = match machine.store.view(arguments[0]) {
        View::Number => "number",
        View::String(_) => "string",
        View::Symbol(_) => "symbol",
        View::Variable(_) => "variable",
        View::Application(..) => "application",
        View::Nil | View::Cons(..) => "list",
        View::Map => "map",
        View::Set => "set",
        View::Function => "function",
        View::Handle => "handle",
    };
    Ok(machine.store.symbol(kind))
}

fn parse(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let text = machine.text(arguments[0])?.into_owned();
    machine.store.reserve(16 * text.len())?;
    let store = &mut machine.store;
    parse_term(store, &text, Sources::default().add("", "", false)).map_err(|error| {
        let ends = [error.labels[0].0.start, error.labels[0].0.end].map(|offset| store.count(offset as usize));
        let parts = [store.tuple(&ends), store.string(&error.message)];
        Fault::raised(store.build("syntax_error", &parts))
    })
}

pub(super) fn as_code(machine: &Machine, tree: &mut Tree, term: Term) -> Outcome<NodeId> {
    tree.add_term(term, &machine.store).ok_or_else(|| {
        Fault::mistake(format!(
            "this term nests more than {MOST_NESTING} deep, or is too large, to be code; quote what is data"
        ))
    })
}

/// Compiles code that was a term. Gives a pair: the statements of the standard modules that it is the first to name,
/// which are still to be run, and the function that `resolve` makes.
pub(super) fn compile(
    machine: &mut Machine,
    tree: &Tree,
    nodes: &[NodeId],
    setting: Setting,
    resolve: impl FnOnce(&mut Resolver) -> Resolved<Term>,
) -> Outcome {
    let mistake = |error: Box<Diagnostic>| Fault::mistake([&[error.message][..], &error.hints].concat().join("; "));
    let (statements, function) = or_undo(machine, |machine| {
        let statements = load(machine, Root::NamedIn(tree, nodes), false)?.statements;
        let mut resolver = Resolver::new(machine, tree, setting);
        let function = resolve(&mut resolver)?;
        resolver.finish().1.into_iter().next().map_or(Ok((statements, function)), |error| Err(error.into()))
    })
    .map_err(mistake)?;
    machine.program.warnings.clear();
    let statements = machine.store.list(&statements);
    Ok(machine.store.tuple(&[statements, function]))
}
