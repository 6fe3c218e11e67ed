// The changes (lines.apl) to try on a line, by the size of their text:
//   1  one name, value or operator is replaced        2  a line or an operand is removed, or added with one atom
//   3  a line is added with two atoms                 4  a line is added for just one state of the counterexample
//
// Besides the keys of lines.apl, a line has 'values, the texts that its site could give; and functions 'atoms(), the
// conditions that it could test, 'exact_guards(), and 'alternatives(name), the values of a variable.
strict;
marks node, guard, result, remove, add;
import "../smv/expressions.apl"::{span_of};
import "lines.apl"::{is_case};

/// The largest size of a change.
export LARGEST := 4;

MOST_SINGLE_ATOMS := 48;
MOST_PAIRED_ATOMS := 20;

/// The changes of one size to a line.
export candidates := proc(line, size)(
  let (values, is_guarded) := (map::at(line, 'values), map::at(line, 'guard) != none & ~map::at(line, 'is_last));
  let has_plain_result := ~is_case(map::at(line, 'result_tree));
  let guards := proc(rewrite)(
    if is_guarded then list::map(variants(line, 'guard, 'guard_tree, rewrite), proc(text)(guard(text))) else []
  );
  let results := proc(texts)(if has_plain_result then list::map(texts, proc(text)(result(text))) else []);
  let rewritten := proc(rewrite)(guards(rewrite) ++ results(variants(line, 'result, 'result_tree, rewrite)));
  let added := proc(tests)(list::flat_map(tests, proc(test)(list::map(values, proc(text)(add(test, text))))));
  let atoms := proc(most)(list::take(map::at(line, 'atoms)(), most));
  // A new assignment takes away a freedom that its author may have meant, so it counts for more.
  if map::at(line, 'result) == none then
    return if size == (if map::at(line, 'time) == "init" then 2 else 3) then results(values) else [];
  if map::at(line, 'time) == "init" & size > 1 then return [];
  case size of (
    1 = results(values) ++ rewritten(replacements),
    2 = (if is_guarded then [remove] else []) ++ rewritten(operands) ++ added(atoms(MOST_SINGLE_ATOMS)) ++
      list::flat_map(atoms(MOST_SINGLE_ATOMS), proc(atom)(extended(line, is_guarded, atom))),
    3 = added(pairs(atoms(MOST_PAIRED_ATOMS))),
    4 = added(map::at(line, 'exact_guards)()),
  )
);

pairs := rs(first, rest)(
  pairs([])              = [],
  pairs([first, ..rest]) = list::map(rest, proc(second)(first ++ " & " ++ second)) ++ pairs(rest),
);

extended := proc(line, is_guarded, atom)(
  if ~is_guarded then return [];
  let (text, node(form, _, _)) := (map::at(line, 'guard), map::at(line, 'guard_tree));
  let enclosed := proc(looser)(if list::contains(looser, form) then "(" ++ text ++ ")" else text);
  [guard(enclosed(["->", "<->", "?", "|", "xor", "xnor"]) ++ " & " ++ atom),
    guard(enclosed(["->", "<->", "?"]) ++ " | " ++ atom)]
);

// The texts of a guard or result in which `rewrite(line, spell, part)` has replaced one part.
variants := proc(line, text_key, tree_key, rewrite)(
  let (text, whole) := (map::at(line, text_key), map::at(line, tree_key));
  if is_case(whole) then return [];
  let (origin, end) := span_of(whole);
  let spell := proc(start, stop)(string::slice(text, start - origin, stop - origin));
  let within := proc(tree)(
    let node(form, parts, (start, stop)) := tree;
    let inner := if list::contains(["name", "constant", ".", "[]"], form) then [] else list::flat_map(parts, within);
    list::map(rewrite(line, spell, tree), proc(new)(spell(origin, start) ++ new ++ spell(stop, end))) ++ inner
  );
  within(whole)
);

SIMILAR := {
  "&": ["|"], "|": ["&"], "=": ["!="], "!=": ["="], "+": ["-"], "-": ["+"], "xor": ["|"], "<->": ["xor"],
  "<": ["<=", ">"], "<=": ["<", ">="], ">": [">=", "<"], ">=": [">", "<="],
};

replacements := proc(line, spell, tree)(
  let node(form, parts, (start, stop)) := tree;
  case parts of (
    map::has(SIMILAR, form) -> [node(_, _, (_, ?middle)), node(?kind, _, (?second, _))] = (
      let (left, between, right) := (spell(start, middle), spell(middle, second), spell(second, stop));
      let others := if kind == "name" | kind == "constant" then map::at(line, 'alternatives)(left) else [];
      list::map(map::at(SIMILAR, form), proc(operator)(left ++ string::replace(between, form, operator) ++ right)) ++
        if form == "=" | form == "!=" then list::map(others, proc(other)(left ++ between ++ other)) else []
    ),
    form == "!" -> [node(_, _, (?inside, _))] = [spell(inside, stop)],
    form == "constant" & is_int(number) -> [?number] = [string::concat([number + 1]), string::concat([number - 1])],
    form == "name" | form == "." | form == "[]" -> _ = ["!" ++ spell(start, stop)],
    _ = [],
  )
);

operands := proc(_, spell, tree)(
  let node(form, parts, _) := tree;
  let texts := proc()(list::map(parts, rs(start, stop)(node(_, _, (start, stop)) = spell(start, stop))));
  if form == "&" | form == "|" | form == "union" then texts()
  else if form == "{}" & list::length(parts) > 2 then
    list::map(texts(), proc(gone)("{" ++ string::join(list::filter(texts(), proc(text)(text != gone)), ", ") ++ "}"))
  else []
);
