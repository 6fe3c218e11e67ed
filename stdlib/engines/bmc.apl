// The engine `bmc`: shortest counterexamples of up to `depth` steps, and proofs by k-induction.
strict;
import "../model/system.apl"::{Checker, Property, System};
import "circuit.apl"::{checker};

DEPTH := 50;

/// The engine at work on a finite system.
export open := proc(system: System, _properties: List[Property], options: Map[Symbol, Any]): Checker (
  checker("bmc", system, map::merge({'depth: DEPTH}, options))
);
