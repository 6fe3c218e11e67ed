// The engine `ic3`: proofs by an inductive invariant that it finds, and counterexamples of any length.
strict;
import "../model/system.apl"::{Checker, Property, System};
import "circuit.apl"::{checker};

/// The engine at work on a finite system.
export open := proc(system: System, _properties: List[Property], options: Map[Symbol, Any]): Checker (
  checker("ic3", system, options)
);
