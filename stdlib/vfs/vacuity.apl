// The premises of safety properties. One that is never true makes its part of the property hold for no good reason.
strict;
marks Properties, Forall, Exists, safety;
import "show.apl" as show;

premises := rs(p, q, x)(
  (p -> q)     = [p, ..list::map(premises(q), proc(inner)(term::build(&, [p, inner])))],
  p & q        = premises(p) ++ premises(q),
  Forall(x, p) = list::map(premises(p), proc(inner)(Exists(x, inner))),
  _            = [],
);

/// The pairs `(name of a safety property, one of its premises as a checked formula)`.
export of_model := proc(model)(list::flat_map(map::at(model, Properties), rs(name, p)(
  (safety, name, p) = list::map(list::unique(premises(p)), proc(premise)((name, premise))),
  _                 = [],
)));

/// The warning about such a pair.
export warning := rs(name, premise)(
  (name, premise) = "safety " ++ term::name(name) ++ " has a premise that is never true: " ++ show::expression(premise),
);
