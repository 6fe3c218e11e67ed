// An encoding whose bits are the variables of BDDs, and the way back from a BDD to values.
strict;
import "../model/expression.apl"::{State, Variable, next, present};
import "codes.apl"::{state_of, widths};
import "encode.apl"::{Encoding, bits_of};
import "order.apl"::{Field};

/// A set of states, or any other condition on variables.
export sort Bdd = Bool | Handle;

/// An encoding in a manager, whose bits are in this order (order.apl). A variable that `is_stepped` has those of its
/// `next` beside its own. Any that the order lacks is stepped, and gets bits at the bottom when it is first met.
export allocated := proc(manager: Handle, order: List[Field], is_stepped: (Variable) -> Bool): Encoding (
  let (fields, known) := (table::new(), table::new());
  let place := proc((x, k), count)(
    for (y, f) in list::zip([x, next(x)], bdd::variables(manager, count)) do
      table::put(fields, (y, k), [f, ..table::get_or(fields, (y, k), [])])
  );
  for (x, k) in order do place((x, k), if is_stepped(x) then 2 else 1);
  let codes := proc(x)(
    if table::get_or(known, x, ()) is ?found & found != () then return found;
    let Variable(_, type) := x;
    let sizes := list::enumerate(widths(type));
    for (k, width) in sizes do if ~table::has(fields, (x, k)) then for _ in 1..width do place((present(x), k), 2);
    table::put(known, x, [list::reverse(table::get_or(fields, (x, k), [])) for (k, _) in sizes]);
    table::get_or(known, x, ())
  );
  Encoding{codes, known: table::new()}
);

/// The least values that these variables take in a solution of `f`, which must have one, and only valid ones.
export picked := proc(encoding: Encoding, f: Bdd, variables: List[Variable]): State (
  let some(truths) := bdd::pick(f, list::flat_map(variables, proc(x)(bits_of(encoding, x))));
  state_of(variables, truths)
);
