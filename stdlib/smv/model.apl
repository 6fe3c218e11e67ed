// A model that has been read and found free of faults. It is a flat model (flatten.apl) with more keys:
//   'source    `(file name, text)`
//   'encoding  encode.apl                       'faults    what faults.apl has worked out
//   'machines  the machines built so far, by the names of their variables
//   'index     cone.apl                         'answers   what has been worked out to choose among machines
//
// A faulty model raises `rejected(source, message, labels, hints)`, whose parts suit `parse::report`.
strict;
marks rejected, model_error, syntax_error, variable, spec, var, bits, members, choice, everything, shared;
import "../table/cache.apl"::{cached};
import "reader.apl"::{read_expression};
import "expressions.apl"::{span_of};
import "flatten.apl"::{flatten, restrict};
import "laws.apl"::{with_laws};
import "formulas.apl"::{formula, atoms};
import "faults.apl"::{check_model, check_expression};
import "cone.apl"::{cone, index};
import "dependencies.apl"::{names_in};
import "encode.apl" as encode;
import "machine.apl" as machines;

// A model with fewer bits than this is checked whole.
FEWEST_BITS_TO_REDUCE := 24;

// Only so many of the machines already built are considered for another formula.
MOST_REUSED := 32;

blaming := proc(source, work)(
  try work() catch (
    syntax_error(?span, ?message)          = raise(rejected(source, message, [(span, "")], [])),
    model_error(?message, ?labels, ?hints) = raise(rejected(source, message, labels, hints)),
  )
);

/// The model in a text. `name` is for messages.
export from_text := proc(name, text)(build((name, text), none));

/// The model in a changed text. If the variables are the same, it shares the BDDs of `earlier`: their sets of states
/// can be mixed, and only the expressions that changed are encoded.
export with_text := proc(earlier, text)(let (name, _) := map::at(earlier, 'source); build((name, text), some(earlier)));

/// A model with other 'assignments (flatten.apl), which must be well typed. It is cheaper than `with_text`, since
/// nothing is read, and its 'source and 'tree stay as they were.
export with_assignments := proc(earlier, assignments)(
  blaming(map::at(earlier, 'source), proc()(checked(with_laws(map::put(earlier, 'assignments, assignments)))))
);

build := proc(source, earlier)(encoded(read_flat(source), earlier));

/// The quick half of `from_text`: the flat model of `(name, text)`, with its 'source.
export read_flat := proc(source)(
  let (_, text) := source;
  blaming(source, proc()(map::put(flatten(text), 'source, source)))
);

/// The other half, which builds BDDs. `earlier` is `none`, or `some(model)` whose BDDs may be shared.
export encoded := proc(flat, earlier)(
  blaming(map::at(flat, 'source), proc()(
    let (encoding, faults) :=
      if earlier is some(?old) & map::at(old, 'variables) == map::at(flat, 'variables)
      then (map::at(old, 'encoding), map::at(old, 'faults))
      else (encode::new(flat, [map::at(flat, 'laws), all_atoms(flat)]), table::new());
    checked(map::merge(flat, {'encoding: encoding, 'faults: faults}))
  ))
);

all_atoms := proc(flat)(list::flat_map(map::at(flat, 'specs), rs(property)(spec(_, property, _, _) = atoms(property))));

checked := proc(model)(
  check_model(model, map::at(model, 'encoding), map::at(model, 'faults));
  map::merge(model, {'machines: table::new(), 'index: index(model), 'answers: table::new()})
);

/// The formula (formulas.apl) that a text states in the scope of `main`. `kind` is "CTL", "LTL" or "INVAR".
export read_formula := proc(model, kind, text)(
  blaming(("the formula", text), proc()(
    let (tree, context) := (read_expression(text), map::at(model, 'context));
    let property := formula(context, "", kind, tree);
    let may_step := kind != "CTL";
    restrict(context, map::at(model, 'tracker), atoms(property), "a CTL formula", may_step, may_step, span_of(tree));
    // Spans of the model's own text would mean nothing in this one.
    try check_expression(model, map::at(model, 'encoding), map::at(model, 'faults), atoms(property), span_of(tree))
    catch (model_error(?message, _, ?hints) = raise(model_error(message, [(span_of(tree), "")], hints)));
    property
  ))
);

machine_over := proc(model, chosen)(
  cached(map::at(model, 'machines), chosen, proc()(machines::new(model, map::at(model, 'encoding), chosen)))
);

remembered := proc(model, question, compute)(cached(map::at(model, 'answers), question, compute));

all_names := proc(model)(
  remembered(model, everything, proc()(list::map(map::at(model, 'variables), rs(name)(variable(name, _, _) = name))))
);

bit_count := proc(model, chosen)(remembered(model, bits(chosen), proc()(
  list::length(list::flat_map(chosen, proc(name)(encode::bits_of(map::at(model, 'encoding), var(name)))))
)));

/// The machine (machine.apl) of the whole model.
export machine := proc(model)(machine_over(model, all_names(model)));

/// A machine that is enough to decide a formula with `atom`s. A machine with up to twice the bits that the formula
/// needs is preferred if it is already there, or if it will serve all the specifications.
export machine_for := proc(model, property)(
  if bit_count(model, all_names(model)) < FEWEST_BITS_TO_REDUCE then return machine(model);
  let names := names_in(map::at(model, 'tracker), atoms(property));
  machine_over(model, remembered(model, choice(names), proc()(serving(model, cone(model, names)))))
);

serving := proc(model, needed)(
  let serves := proc(chosen)(
    bit_count(model, chosen) <= 2 * bit_count(model, needed) &
      set::is_subset(set::from_list(needed), remembered(model, members(chosen), proc()(set::from_list(chosen))))
  );
  let built := map::at(model, 'machines);
  for place in 0..math::min(table::size(built), MOST_REUSED) - 1 do
    if serves(table::key_at(built, place)) then return table::key_at(built, place);
  let all := remembered(model, shared, proc()(cone(model, names_in(map::at(model, 'tracker), all_atoms(model)))));
  if serves(all) then all else needed
);
