// The counterexamples to changed copies of one model, kept to rule out further changes without checking them.
//
// One that the model itself can take is filed under `all`. Any other differs from the model's runs only at the site
// that was changed, and is filed under that site.
strict;
marks archive;
import "../smv/traces.apl"::{is_run};
import "replay.apl"::{record, first_departure};

// Finding a trace can cost more than a check. After so many in a row that ruled out nothing, only some are looked for.
PATIENCE := 8;

/// An empty archive for a model.
export new := proc(model)(archive(model, table::new(), array::from_list([0])));

/// Whether a line with a new meaning (lines.apl) still allows a counterexample.
export refutes := proc(known, line, meaning)(
  let archive(_, filed, fruitless) := known;
  let survives := proc(recorded)(first_departure(recorded, map::at(line, 'time), meaning) == 0);
  let is_refuted :=
    list::any(table::get_or(filed, map::at(line, 'uses), []) ++ table::get_or(filed, 'all, []), survives);
  if is_refuted then array::set(fruitless, 0, math::max(0, array::get(fruitless, 0) - PATIENCE));
  is_refuted
);

/// Files the counterexample to a change of a line, which `evidence()` gives as `some(trace)`.
export learn := proc(known, line, evidence)(
  let archive(model, filed, fruitless) := known;
  array::set(fruitless, 0, array::get(fruitless, 0) + 1);
  if array::get(fruitless, 0) > PATIENCE & array::get(fruitless, 0) % PATIENCE != 0 then return ();
  let some(found) := evidence();
  let key := if is_run(model, found) then 'all else map::at(line, 'uses);
  if key == 'all | map::at(line, 'time) != "define" then
    table::put(filed, key, [record(found), ..table::get_or(filed, key, [])])
);
