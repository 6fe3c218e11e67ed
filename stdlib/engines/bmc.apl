// The engine `bmc`: shortest counterexamples of up to `depth` steps, and proofs by k-induction.
strict;
import "../model/system.apl"::{Checker, Property, System};
import "circuit.apl"::{checker};
import "circuit/unrolling.apl"::{prover};

DEPTH := 50;

/// The engine at work on a finite system.
export open := proc(system: System, _properties: List[Property], options: Map[Symbol, Any]): Checker (
  let depth := map::get_or(options, 'depth, DEPTH);
  checker("bmc", system, proc(circuit)(prover(circuit, some(depth), depth)))
);
