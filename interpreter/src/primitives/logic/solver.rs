//! An incremental SAT solver whose literals are those of a graph. A gate gets its clauses when it is first mentioned.

use super::Circuit;
use super::graph::{FALSE, Literal, node};
use crate::signal::Signal;
use batsat::{Callbacks, Lit, SolverInterface, SolverOpts, lbool};
use rustc_hash::FxHashMap;
use std::cell::Cell;

/// The work that a question costs beyond its propagations.
const OVERHEAD: u64 = 40;

#[derive(Default)]
struct Brake {
    signal: Signal,
    /// The solver asks before each decision.
    decisions_left: Cell<u64>,
}

impl Callbacks for Brake {
    fn stop(&self) -> bool {
        self.decisions_left.replace(self.decisions_left.get().saturating_sub(1)) == 0 || self.signal.is_raised()
    }
}

pub struct Solver {
    kernel: batsat::Solver<Brake>,
    /// The kernel's literal for each node that it has.
    loaded: FxHashMap<u32, Lit>,
    /// The last assumptions, if they could not be met.
    refuted: Option<Vec<Literal>>,
    is_solved: bool,
    /// Propagations, and a little for each question. Unlike a time, it is the same in every run.
    pub effort: u64,
}

impl Solver {
    pub fn new() -> Self {
        let options = SolverOpts { min_learnts_lim: 1000, ..SolverOpts::default() };
        let kernel = batsat::Solver::new(options, Brake::default());
        Self { kernel, loaded: FxHashMap::default(), refuted: None, is_solved: false, effort: 0 }
    }

    pub fn bytes(&self) -> usize {
        200 * self.kernel.num_vars() as usize + 64 * self.kernel.num_clauses() as usize
    }

    pub fn add(&mut self, circuit: &mut Circuit, clause: &[Literal]) {
        let mut clause = self.load(circuit, clause);
        self.kernel.add_clause_reuse(&mut clause);
        self.effort += 2;
    }

    fn known(&self, literal: Literal) -> Option<Lit> {
        self.loaded.get(&(literal >> 1)).map(|&plain| if literal & 1 == 0 { plain } else { !plain })
    }

    /// The kernel's literal. A node that is new to it goes on `pending`.
    fn reserve(&mut self, literal: Literal, pending: &mut Vec<Literal>) -> Lit {
        self.known(literal).unwrap_or_else(|| {
            let plain = Lit::new(self.kernel.new_var_default(), true);
            self.loaded.insert(literal >> 1, plain);
            pending.push(literal & !1);
            if literal & 1 == 0 { plain } else { !plain }
        })
    }

    fn load(&mut self, circuit: &mut Circuit, literals: &[Literal]) -> Vec<Lit> {
        let (mut pending, mut clause) = (Vec::new(), Vec::new());
        let wanted = literals.iter().map(|&literal| self.reserve(literal, &mut pending)).collect();
        while let Some(gate) = pending.pop() {
            if gate == FALSE {
                clause = vec![self.reserve(FALSE ^ 1, &mut pending)];
                self.kernel.add_clause_reuse(&mut clause);
            }
            let Some([ones, zeros]) = circuit.covers.of(&circuit.graph, node(gate)) else { continue };
            for (cube, implied) in ones.iter().map(|cube| (cube, gate)).chain(zeros.iter().map(|cube| (cube, gate ^ 1)))
            {
                clause.clear();
                for literal in cube.iter().map(|literal| literal ^ 1).chain([implied]) {
                    clause.push(self.reserve(literal, &mut pending));
                }
                self.kernel.add_clause_reuse(&mut clause);
                self.effort += 2;
            }
        }
        wanted
    }

    /// Whether the clauses, the assumptions and the passing clause can all be true. `None` if that takes more than about
    /// `budget`, or the signal is raised.
    pub fn solve(
        &mut self,
        circuit: &mut Circuit,
        assumptions: Vec<Literal>,
        passing: Option<&[Literal]>,
        budget: u64,
        signal: &Signal,
    ) -> Option<bool> {
        let switch = passing.map(|clause| {
            let (mut clause, switch) = (self.load(circuit, clause), self.kernel.new_var(lbool::UNDEF, false));
            clause.push(Lit::new(switch, false));
            self.kernel.add_clause_reuse(&mut clause);
            Lit::new(switch, true)
        });
        let assumed: Vec<Lit> = switch.into_iter().chain(self.load(circuit, &assumptions)).collect();
        let before = self.kernel.num_propagations();
        let per_decision = (before + 1000) / (self.kernel.num_decisions() + 100) + 1;
        *self.kernel.cb_mut() = Brake { signal: signal.clone(), decisions_left: Cell::new(budget / per_decision) };
        let answer = self.kernel.solve_limited(&assumed);
        self.effort += self.kernel.num_propagations() - before + OVERHEAD;
        if let Some(switch) = switch {
            self.kernel.add_clause_reuse(&mut vec![!switch]);
        }
        self.is_solved = answer == lbool::TRUE;
        self.refuted = (answer == lbool::FALSE).then_some(assumptions);
        (answer != lbool::UNDEF).then_some(answer == lbool::TRUE)
    }

    /// The assumptions that the last refutation used, in the order given.
    pub fn core(&self) -> Option<Vec<Literal>> {
        let is_used =
            |literal: &Literal| self.known(*literal).is_some_and(|lit| self.kernel.unsat_core_contains_lit(!lit));
        Some(self.refuted.as_ref()?.iter().copied().filter(is_used).collect())
    }

    /// Each input or its negation, as the last solution has it. One that nothing mentions is false.
    pub fn solution(&self, inputs: &[Literal]) -> Option<Vec<Literal>> {
        let is_true = |input| self.known(input).is_some_and(|lit| self.kernel.value_lit(lit) == lbool::TRUE);
        self.is_solved.then(|| inputs.iter().map(|&input| input ^ Literal::from(!is_true(input))).collect())
    }
}
