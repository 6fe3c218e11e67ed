// What exchanging the values of a `symmetric` type does to the cells. The type checker has made sure that nothing in
// the specification can tell them apart.
strict;
import "../model/expression.apl"::{Type, Variable};
import "../engines/explicit/symmetry.apl"::{Symmetry};
import "datatypes.apl"::{is_symmetric};
import "data.apl"::{DataName, canonical};
import "cells.apl"::{Place};
import "model.apl"::{Model};

/// The symmetries of a model, one for each symmetric type that has several values.
export symmetries := proc(model: Model): List[Symmetry] ([
  Symmetry{constants, moved: [moved(model#cells, a, b) for (a, b) in list::zip(constants, list::drop(constants, 1))]}
  for type in model#types if is_symmetric(type) & type is Enum(?constants) & constants is [_, _, .._]
]);

moved := proc(cells: List[Variable], a: String, b: String): Map[Variable, Variable] (
  let exchanged := rs(t)($a = b, $b = a, t = term::map_args(t, exchanged));
  let renamed := rs(path, indices, place, way)(
    Cell(path, indices) = Cell(path, canonical(exchanged(indices))),
    Leaf(place, way)    = Leaf(renamed(place), canonical(exchanged(way))),
    place               = place,
  );
  {cell: Variable(renamed(cell#(0)), cell#(1)) for cell in cells if renamed(cell#(0)) != cell#(0)}
);
