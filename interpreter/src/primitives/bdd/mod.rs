//! The primitives of `bdd`: binary decision diagrams with complement edges and sifting.
//!
//! A function is `true`, `false`, or a member of its manager's handle whose number is an edge. The roots of a
//! collection of nodes are the members that survive a full collection of terms.

mod cache;
mod manager;
mod nodes;
mod operations;
mod queries;
mod sifting;
#[cfg(test)]
mod tests;

use crate::fault::{Cause, Fault, Limit, Outcome};
use crate::machine::{Machine, Primitive};
use crate::term::{Object, Term};
use manager::{MAX_VARIABLES, Manager, Pause};
use nodes::Edge;

pub const PRIMITIVES: &[Primitive] = &[
    Primitive::new("bdd::manager", 0, new_manager),
    Primitive::new("bdd::variables", 2, variables),
    Primitive::new("bdd::not", 1, not),
    Primitive::new("bdd::and", 2, |machine, given| apply(machine, given, |manager, [f, g]| manager.and(f, g))),
    Primitive::new("bdd::or", 2, |machine, given| apply(machine, given, |manager, [f, g]| manager.or(f, g))),
    Primitive::new("bdd::xor", 2, |machine, given| apply(machine, given, |manager, [f, g]| manager.xor(f, g))),
    Primitive::new("bdd::ite", 3, |machine, given| apply(machine, given, |manager, [f, g, h]| manager.ite(f, g, h))),
    Primitive::new("bdd::all", 1, |machine, given| conjoin(machine, given[0], false)),
    Primitive::new("bdd::any", 1, |machine, given| conjoin(machine, given[0], true)),
    Primitive::new("bdd::intersects", 2, intersects),
    Primitive::new("bdd::and_exists", 3, and_exists),
    Primitive::new("bdd::substitute", 2, substitute),
    Primitive::new("bdd::simplify", 2, simplify),
    Primitive::new("bdd::support", 1, support),
    Primitive::new("bdd::count", 2, count),
    Primitive::new("bdd::pick", 2, pick),
    Primitive::new("bdd::minterm", 2, minterm),
    Primitive::new("bdd::size", 1, size),
    Primitive::new("bdd::nodes", 1, node_count),
    Primitive::new("bdd::effort", 1, effort),
    Primitive::new("bdd::limit_effort", 2, limit_effort),
    Primitive::new("bdd::order", 1, order),
    Primitive::new("bdd::level", 1, level),
    Primitive::new("bdd::reorder", 1, reorder),
    Primitive::new("bdd::set_reordering", 2, set_reordering),
];

const MANAGER: &str = "a BDD manager";

/// Ample for the frames that an operation spends on one level.
const STACK_PER_VARIABLE: usize = 1 << 10;

struct Kernel {
    manager: Manager,
    /// Whether a primitive has asked for a full collection, so as to tidy when it is called again.
    awaits_roots: bool,
}

impl Object for Kernel {
    fn noun(&self) -> &'static str {
        "bdd"
    }

    fn bytes(&self) -> usize {
        self.manager.bytes()
    }
}

/// The arguments of one call, which must belong to one manager. There is none while all of them are constants.
#[derive(Default)]
struct Call {
    owner: Option<Term>,
}

impl Call {
    fn function(&mut self, machine: &Machine, term: Term) -> Outcome<Edge> {
        if let Some(truth) = term.as_boolean() {
            return Ok(Edge::FALSE.negated_if(truth));
        }
        match machine.store.as_member(term) {
            Some((owner, number)) if self.owner == Some(owner) => Ok(Edge(number)),
            Some((owner, number)) if machine.store.object::<Kernel>(owner).is_some() => match self.owner.replace(owner)
            {
                None => Ok(Edge(number)),
                Some(_) => Err(Fault::mistake("these BDDs belong to different managers")),
            },
            _ => Err(machine.expected("a BDD, `true` or `false`", term)),
        }
    }

    fn variable(&mut self, machine: &Machine, term: Term) -> Outcome<Edge> {
        let f = self.function(machine, term)?;
        let is_variable = self.manager(machine).is_some_and(|manager| manager.is_variable(f));
        if is_variable { Ok(f) } else { Err(machine.expected("a BDD that is a variable", term)) }
    }

    fn variables(&mut self, machine: &Machine, list: Term) -> Outcome<Vec<Edge>> {
        machine.list(list)?.into_iter().map(|term| self.variable(machine, term)).collect()
    }

    fn manager<'a>(&self, machine: &'a Machine) -> Option<&'a Manager> {
        machine.store.object::<Kernel>(self.owner?).map(|kernel| &kernel.manager)
    }

    fn term(&self, machine: &mut Machine, f: Edge) -> Term {
        match self.owner {
            Some(owner) if !f.is_constant() => machine.store.member(owner, f.0),
            _ => Term::boolean(f == Edge::TRUE),
        }
    }

    fn list(&self, machine: &mut Machine, functions: &[Edge]) -> Term {
        let terms: Vec<Term> = functions.iter().map(|&f| self.term(machine, f)).collect();
        machine.store.list(&terms)
    }

    /// Gives the manager to something that may recurse over the levels.
    fn with_manager<T>(&self, machine: &mut Machine, work: impl FnOnce(&mut Manager) -> T) -> Outcome<T> {
        let Some(owner) = self.owner else { return Ok(work(&mut Manager::new(machine.signal.clone()))) };
        let manager = &mut machine.object_mut::<Kernel>(owner, MANAGER)?.manager;
        let stack = (manager.order().len() + 64) * STACK_PER_VARIABLE;
        Ok(stacker::maybe_grow(stack, 2 * stack, || work(manager)))
    }

    /// Runs an operation that builds nodes, after a collection if one is due.
    fn build(&self, machine: &mut Machine, operation: impl FnOnce(&mut Manager) -> Result<Edge, Pause>) -> Outcome {
        if let Some(owner) = self.owner {
            let kernel = machine.object::<Kernel>(owner, MANAGER)?;
            if kernel.awaits_roots || kernel.manager.is_untidy() {
                with_roots(machine, owner, Manager::tidy)?;
            }
        }
        machine.store.weigh_objects();
        let room = machine.store.memory_limit.saturating_sub(machine.store.bytes());
        let was_stopped = machine.budget.stopped.is_some();
        let outcome = self.with_manager(machine, |manager| {
            if was_stopped {
                // A limit on the run has skipped the end of any `within`.
                manager.miss_limit = u64::MAX;
            }
            manager.byte_limit = manager.bytes().saturating_add(room);
            manager.run(operation)
        })?;
        match (outcome, self.owner) {
            (Ok(result), _) => Ok(self.term(machine, result)),
            (Err(Pause::Crowded), Some(owner)) => Err(ask_for_roots(machine.object_mut(owner, MANAGER)?)),
            (Err(Pause::Costly), _) => Err(Fault::raised(machine.store.symbol("too_costly"))),
            _ => machine.signal.check().and(Err(Limit::Memory.into())),
        }
    }
}

fn ask_for_roots(kernel: &mut Kernel) -> Fault {
    kernel.awaits_roots = true;
    Cause::Collect.into()
}

/// The first time, asks for a collection of terms. The second time, does `work` with the functions that survived it.
fn with_roots(machine: &mut Machine, owner: Term, work: fn(&mut Manager, Vec<Edge>)) -> Outcome<()> {
    let kernel = machine.object_mut::<Kernel>(owner, MANAGER)?;
    if !std::mem::take(&mut kernel.awaits_roots) {
        return Err(ask_for_roots(kernel));
    }
    let roots = machine.store.members(owner).into_iter().map(Edge).collect();
    work(&mut machine.object_mut::<Kernel>(owner, MANAGER)?.manager, roots);
    machine.signal.check()
}

fn apply<const N: usize>(
    machine: &mut Machine,
    given: &[Term],
    operation: impl FnOnce(&mut Manager, [Edge; N]) -> Result<Edge, Pause>,
) -> Outcome {
    let mut call = Call::default();
    let mut operands = [Edge::TRUE; N];
    for (operand, &term) in operands.iter_mut().zip(given) {
        *operand = call.function(machine, term)?;
    }
    call.build(machine, |manager| operation(manager, operands))
}

fn new_manager(machine: &mut Machine, _: &[Term]) -> Outcome {
    Ok(machine.store.new_object(Kernel { manager: Manager::new(machine.signal.clone()), awaits_roots: false }))
}

fn variables(machine: &mut Machine, given: &[Term]) -> Outcome {
    let count = machine.natural(given[1])?;
    let added = machine.object_mut::<Kernel>(given[0], MANAGER)?.manager.add_variables(count);
    let added = added.ok_or_else(|| Fault::mistake(format!("a manager has at most {MAX_VARIABLES} variables")))?;
    Ok(Call { owner: Some(given[0]) }.list(machine, &added))
}

fn not(machine: &mut Machine, given: &[Term]) -> Outcome {
    let mut call = Call::default();
    let f = call.function(machine, given[0])?;
    Ok(call.term(machine, !f))
}

/// The conjunction of a list, or by De Morgan's law its disjunction.
fn conjoin(machine: &mut Machine, list: Term, dual: bool) -> Outcome {
    let mut call = Call::default();
    let read = |term| call.function(machine, term).map(|f| f.negated_if(dual));
    let functions = machine.list(list)?.into_iter().map(read).collect::<Outcome<Vec<Edge>>>()?;
    call.build(machine, |manager| Ok(manager.all(&functions)?.negated_if(dual)))
}

fn intersects(machine: &mut Machine, given: &[Term]) -> Outcome {
    apply(machine, given, |manager, [f, g]| manager.intersects(f, g))
}

fn simplify(machine: &mut Machine, given: &[Term]) -> Outcome {
    apply(machine, given, |manager, [f, care]| manager.simplify(f, care))
}

fn and_exists(machine: &mut Machine, given: &[Term]) -> Outcome {
    let mut call = Call::default();
    let cube = call.function(machine, given[2])?;
    if !call.manager(machine).map_or(cube == Edge::TRUE, |manager| manager.is_cube(cube)) {
        return Err(machine.expected("a conjunction of variables", given[2]));
    }
    apply(machine, given, |manager, [f, g, cube]| manager.and_exists(f, g, cube))
}

fn substitute(machine: &mut Machine, given: &[Term]) -> Outcome {
    let mut call = Call::default();
    let f = call.function(machine, given[0])?;
    let mut pairs = Vec::new();
    for pair in machine.list(given[1])? {
        let (variable, replacement) = machine.store.as_pair(pair).ok_or_else(|| machine.expected("a pair", pair))?;
        pairs.push((call.variable(machine, variable)?, call.function(machine, replacement)?));
    }
    call.build(machine, |manager| manager.substitute(f, &pairs))
}

fn support(machine: &mut Machine, given: &[Term]) -> Outcome {
    let mut call = Call::default();
    let f = call.function(machine, given[0])?;
    let variables = call.with_manager(machine, |manager| manager.support(f))?;
    Ok(call.list(machine, &variables))
}

fn count(machine: &mut Machine, given: &[Term]) -> Outcome {
    let mut call = Call::default();
    let (f, variables) = (call.function(machine, given[0])?, call.variables(machine, given[1])?);
    let count = call.with_manager(machine, |manager| manager.count(f, &variables))?;
    let count = count.ok_or_else(|| Fault::mistake("the function depends on a variable that is not listed"))?;
    Ok(machine.store.integer(&count.into()))
}

fn pick(machine: &mut Machine, given: &[Term]) -> Outcome {
    let mut call = Call::default();
    let (f, variables) = (call.function(machine, given[0])?, call.variables(machine, given[1])?);
    let picked = call.with_manager(machine, |manager| manager.pick(f, &variables))?;
    let values = picked.map(|values| machine.store.list(&values.into_iter().map(Term::boolean).collect::<Vec<_>>()));
    Ok(machine.store.option(values))
}

fn minterm(machine: &mut Machine, given: &[Term]) -> Outcome {
    let mut call = Call::default();
    let (mut literals, values) = (call.variables(machine, given[0])?, machine.list(given[1])?);
    if literals.len() != values.len() {
        return Err(machine.expected("one value for each variable", given[1]));
    }
    for (literal, value) in literals.iter_mut().zip(values) {
        *literal = literal.negated_if(!machine.boolean(value)?);
    }
    call.build(machine, |manager| manager.all(&literals))
}

fn size(machine: &mut Machine, given: &[Term]) -> Outcome {
    let mut call = Call::default();
    let f = call.function(machine, given[0])?;
    let size = call.with_manager(machine, |manager| manager.size(f))?;
    Ok(machine.store.count(size))
}

fn node_count(machine: &mut Machine, given: &[Term]) -> Outcome {
    let count = machine.object::<Kernel>(given[0], MANAGER)?.manager.node_count();
    Ok(machine.store.count(count))
}

fn effort(machine: &mut Machine, given: &[Term]) -> Outcome {
    let misses = machine.object::<Kernel>(given[0], MANAGER)?.manager.misses;
    Ok(machine.store.integer(&misses.into()))
}

/// Sets the effort beyond which operations raise `too_costly`, or `none`, and gives the one that was set before.
fn limit_effort(machine: &mut Machine, given: &[Term]) -> Outcome {
    let limit = if given[1] == Term::NONE { u64::MAX } else { machine.natural(given[1])? as u64 };
    let before = std::mem::replace(&mut machine.object_mut::<Kernel>(given[0], MANAGER)?.manager.miss_limit, limit);
    Ok(if before == u64::MAX { Term::NONE } else { machine.store.integer(&before.into()) })
}

fn order(machine: &mut Machine, given: &[Term]) -> Outcome {
    let variables = machine.object::<Kernel>(given[0], MANAGER)?.manager.order().to_vec();
    Ok(Call { owner: Some(given[0]) }.list(machine, &variables))
}

fn level(machine: &mut Machine, given: &[Term]) -> Outcome {
    let mut call = Call::default();
    let variable = call.variable(machine, given[0])?;
    let level = call.with_manager(machine, |manager| manager.level(variable))?;
    Ok(machine.store.count(level as usize))
}

fn reorder(machine: &mut Machine, given: &[Term]) -> Outcome {
    with_roots(machine, given[0], Manager::reorder).map(|()| Term::UNIT)
}

fn set_reordering(machine: &mut Machine, given: &[Term]) -> Outcome {
    let on = machine.boolean(given[1])?;
    machine.object_mut::<Kernel>(given[0], MANAGER)?.manager.reorders = on;
    Ok(Term::UNIT)
}
