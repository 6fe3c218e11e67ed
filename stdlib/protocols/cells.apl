// The variables that stand for attributes: one cell for each location, or one array if the locations are too many.
strict;
import "../model/expression.apl"::{Expr, State, Type, Value, Variable};
import "../model/types.apl" as types;
import "../model/formula.apl"::{and, choose, equal, equal_lists, fold, is_value};
import "checked.apl"::{Attribute, Path};

/// The name of a cell: a location, or all those of an attribute with so many indices.
export sort CellName = `Cell`(Path, List[Value]) | `Whole`(Path, Int);

/// What the cells hold. One that is missing stands for itself.
export sort Store = Map[Variable, Expr];

/// The most values of a type that are written out one by one: as cells, as instances, or in a quantifier.
export MOST_CASES := 4096;

/// Whether the values of a type are few enough to write out.
export is_small := proc(type: Type): Bool (types::at_most(types::size(type), MOST_CASES));

/// The cells of an attribute.
export cells: (Attribute) -> List[Variable] := rules::memo(proc(Attribute(path, indices, type))(
  if is_small(Tuple(indices))
  then [Variable(Cell(path, at), type) for at in list::product(list::map(indices, types::values))]
  else [Variable(Whole(path, list::length(indices)), Array(types::tuple_type(indices), type))]
));

/// The cells of an attribute that has one value everywhere.
export filled := proc(attribute: Attribute, value: Value): State ({
  cell: if cell is Variable(Whole(_, _), ?type) then Table(type, value, {}) else value for cell in cells(attribute)
});

/// What a cell holds in a store.
export content := proc(store: Store, cell: Variable): Expr (map::get_or(store, cell, cell));

/// What a location holds in a store. If there is no such location, it is any value of the type.
export read := proc(store: Store, attribute: Attribute, indices: List[Expr]): Expr (
  let Attribute(_, wanted, type) := attribute;
  case candidates(attribute, indices) of (
    whole is Variable(Whole(_, _), _) -> [?whole] = fold(Select(content(store, whole), types::tuple(indices))),
    []      = types::default(type),
    [?cell] = content(store, cell),
    ?many   = fold(Pick(position(indices, wanted), [content(store, cell) for cell in many])),
  )
);

/// The store after a value is written at a location, where `condition` holds.
export written := proc(store: Store, attribute: Attribute, indices: List[Expr], value: Expr, condition: Expr): Store (
  for cell in candidates(attribute, indices) do (
    let old := content(store, cell);
    store := map::put(store, cell, case cell of (
      Variable(Cell(_, ?at), _) = choose(and(condition, equal_lists(indices, at)), value, old),
      _                         = choose(condition, fold(Store(old, types::tuple(indices), value)), old),
    ))
  );
  store
);

// The cells that may hold a location.
candidates := proc(attribute: Attribute, indices: List[Expr]): List[Variable] (
  let Attribute(path, wanted, type) := attribute;
  if cells(attribute) is [Variable(Whole(_, _), _)] | ~is_value(indices) then cells(attribute)
  else if list::all(list::zip(wanted, indices), proc((t, index))(types::contains(t, index)))
  then [Variable(Cell(path, indices), type)]
  else []
);

position := proc(indices: List[Expr], wanted: List[Type]): Expr (
  list::fold(list::zip(indices, wanted), 0, proc(total, (e, type))(
    fold(fold(total * types::size(type)) + ordinal(e, type))
  ))
);

ordinal: (Expr, Type) -> Expr := rs(e, low, type)(
  ordinal(e, Range(low, _)) = fold(e - low),
  ordinal(e, type) =
    list::fold(list::enumerate(types::values(type)), 0, proc(rest, (k, value))(choose(equal(e, value), k, rest))),
);
