//! The primitives of `aig` and `sat`: and-inverter graphs, and a SAT solver over them.

mod covers;
mod graph;
mod solver;

use crate::fault::{Fault, Limit, Outcome};
use crate::machine::{Machine, Primitive};
use crate::term::{Object, Term};
use covers::Covers;
use graph::{FALSE, Graph, Literal, MOST_NODES, TRUE, node};
use solver::Solver;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub const PRIMITIVES: &[Primitive] = &[
    Primitive::new("aig::new", 0, |machine, _| {
        let circuit = Circuit { graph: Graph::new(), covers: Covers::default() };
        Ok(machine.store.new_object(Shared(Arc::new(Mutex::new(circuit)))))
    }),
    Primitive::new("aig::input", 1, |machine, given| {
        let shared = growing(machine, given[0])?;
        Ok(term(shared.lock().graph.input()))
    }),
    Primitive::new("aig::and", 3, |machine, given| {
        let shared = growing(machine, given[0])?;
        let graph = &mut shared.lock().graph;
        Ok(term(graph.and(literal(machine, graph, given[1])?, literal(machine, graph, given[2])?)))
    }),
    Primitive::new("aig::support", 2, |machine, given| {
        let shared = machine.object::<Shared>(given[0], GRAPH)?.clone();
        let graph = &mut shared.lock().graph;
        let inputs = graph.support(&literals(machine, graph, given[1])?);
        Ok(list(machine, &inputs))
    }),
    Primitive::new("aig::substitute", 3, substitute),
    Primitive::new("aig::values", 3, values),
    Primitive::new("sat::new", 1, |machine, given| {
        let shared = machine.object::<Shared>(given[0], GRAPH)?.clone();
        Ok(machine.store.new_object(Session { shared, solver: Solver::new() }))
    }),
    Primitive::new("sat::add", 2, |machine, given| {
        let shared = session(machine, given[0])?.shared.clone();
        let circuit = &mut *shared.lock();
        let clause = literals(machine, &circuit.graph, given[1])?;
        machine.object_mut::<Session>(given[0], SOLVER)?.solver.add(circuit, &clause);
        Ok(Term::UNIT)
    }),
    Primitive::new("sat::solve", 4, solve),
    Primitive::new("sat::core", 1, |machine, given| {
        let core = session(machine, given[0])?.solver.core();
        Ok(list(machine, &core.ok_or_else(|| Fault::mistake("the last answer was not `false`"))?))
    }),
    Primitive::new("sat::solution", 2, solution),
    Primitive::new("sat::effort", 1, |machine, given| {
        let effort = session(machine, given[0])?.solver.effort;
        Ok(machine.store.count(effort as usize))
    }),
];

const GRAPH: &str = "an and-inverter graph";
const SOLVER: &str = "a SAT solver";

struct Circuit {
    graph: Graph,
    covers: Covers,
}

/// A circuit, which its solvers keep alive.
#[derive(Clone)]
struct Shared(Arc<Mutex<Circuit>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Circuit> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Object for Shared {
    fn noun(&self) -> &'static str {
        "aig"
    }

    fn bytes(&self) -> usize {
        let circuit = self.lock();
        circuit.graph.bytes() + circuit.covers.bytes()
    }
}

struct Session {
    shared: Shared,
    solver: Solver,
}

impl Object for Session {
    fn noun(&self) -> &'static str {
        "sat"
    }

    fn bytes(&self) -> usize {
        self.solver.bytes()
    }
}

fn session(machine: &Machine, handle: Term) -> Outcome<&Session> {
    machine.object(handle, SOLVER)
}

/// A graph that has room to double, and that will be weighed again.
fn growing(machine: &mut Machine, handle: Term) -> Outcome<Shared> {
    let shared = machine.object_mut::<Shared>(handle, GRAPH)?.clone();
    if shared.lock().graph.size() >= MOST_NODES / 2 { Err(Limit::Memory.into()) } else { Ok(shared) }
}

fn literal(machine: &Machine, graph: &Graph, term: Term) -> Outcome<Literal> {
    let number = term.as_small().and_then(|number| Literal::try_from(number).ok());
    number.filter(|&number| node(number) < graph.size()).ok_or_else(|| machine.expected("a literal of the graph", term))
}

fn literals(machine: &Machine, graph: &Graph, list: Term) -> Outcome<Vec<Literal>> {
    machine.list(list)?.into_iter().map(|term| literal(machine, graph, term)).collect()
}

fn term(literal: Literal) -> Term {
    Term::small(literal.into()).expect("a graph has few enough nodes")
}

fn list(machine: &mut Machine, literals: &[Literal]) -> Term {
    machine.store.list(&literals.iter().copied().map(term).collect::<Vec<_>>())
}

fn substitute(machine: &mut Machine, given: &[Term]) -> Outcome {
    let shared = growing(machine, given[0])?;
    let graph = &mut shared.lock().graph;
    let pair = |term| {
        let (old, new) = machine.store.as_pair(term).ok_or_else(|| machine.expected("a pair of literals", term))?;
        Ok((literal(machine, graph, old)?, literal(machine, graph, new)?))
    };
    let pairs = machine.list(given[2])?.into_iter().map(pair).collect::<Outcome<Vec<_>>>()?;
    let results = graph.substitute(&literals(machine, graph, given[1])?, &pairs, |input| input);
    Ok(list(machine, &results))
}

fn values(machine: &mut Machine, given: &[Term]) -> Outcome {
    let shared = machine.object::<Shared>(given[0], GRAPH)?.clone();
    let graph = &mut shared.lock().graph;
    let pairs: Vec<_> = literals(machine, graph, given[2])?.into_iter().map(|holding| (holding, TRUE)).collect();
    let results = graph.substitute(&literals(machine, graph, given[1])?, &pairs, |_| FALSE);
    Ok(machine.store.list(&results.into_iter().map(|result| Term::boolean(result == TRUE)).collect::<Vec<_>>()))
}

fn solve(machine: &mut Machine, given: &[Term]) -> Outcome {
    let (shared, signal) = (session(machine, given[0])?.shared.clone(), machine.signal.clone());
    let circuit = &mut *shared.lock();
    let assumptions = literals(machine, &circuit.graph, given[1])?;
    let passing = (given[2] != Term::NONE).then(|| literals(machine, &circuit.graph, given[2])).transpose()?;
    let budget = if given[3] == Term::NONE { u64::MAX } else { machine.natural(given[3])? as u64 };
    let solver = &mut machine.object_mut::<Session>(given[0], SOLVER)?.solver;
    match solver.solve(circuit, assumptions, passing.as_deref(), budget, &signal) {
        Some(answer) => Ok(Term::boolean(answer)),
        None => signal.check().map(|()| machine.store.symbol("unknown")),
    }
}

fn solution(machine: &mut Machine, given: &[Term]) -> Outcome {
    let Session { shared, solver } = session(machine, given[0])?;
    let inputs = {
        let graph = &mut shared.lock().graph;
        graph.support(&literals(machine, graph, given[1])?)
    };
    let found = solver.solution(&inputs).ok_or_else(|| Fault::mistake("the last answer was not `true`"))?;
    Ok(list(machine, &found))
}
