// Expressions without their layout, so that two that a reader would call the same are `==`.
strict;
import "../smv/errors.apl"::{Node};
import "../smv/reader.apl"::{read_expression};

/// A string is a name or a constant. There are no parentheses, `&` and `|` have any number of operands, and operands
/// whose order does not matter are sorted. As the right side of an assignment, `free` allows every value and `never`
/// none.
export sort Phrase = String | phrase(String, List[Phrase]) | free | never;

/// A phrase, and a way to write it.
export sort Worded = (Phrase, String);

export CONNECTIVES: Set[String] := #{"!", "&", "|", "->", "<->", "xor", "xnor"};
export COMPARISONS: Set[String] := #{"=", "!=", "<", "<=", ">", ">=", "in"};

/// The operator of a phrase, or "".
export form_of: (Phrase) -> String := rs(form)(phrase(form, _) = form, _ = "");

/// The operands of a phrase as an application of an operator: itself alone, if it is none.
export operands := proc(form: String, whole: Phrase): List[Phrase] (
  if whole is phrase($form, ?parts) then parts else [whole]
);

/// An operator applied to phrases.
export made := proc(form: String, parts: List[Phrase]): Phrase (
  if form == "&" | form == "|" then
    if parts is [?only] then only else phrase(form, list::sort([p for part in parts for p in operands(form, part)]))
  else phrase(form, if form == "=" | form == "!=" | form == "{}" then list::sort(parts) else parts)
);

/// A phrase and all that it holds.
export subphrases: (Phrase) -> List[Phrase] := rs(form, parts, leaf)(
  phrase(form, parts) = [phrase(form, parts), ..list::flat_map(parts, subphrases)],
  leaf                = [leaf],
);

/// The names and constants in a phrase.
export leaves := proc(whole: Phrase): List[String] ([part for part in subphrases(whole) if is_string(part)]);

/// A piece of syntax without the parentheses around it.
export bare: (Node) -> Node := rs(inside, tree)(node("()", [inside], _) = bare(inside), tree = tree);

is_literal := proc(form: String): Bool (form == "constant" | form == "real");

/// The operands of a piece of syntax. Those of `a & b & c` are three.
export parts_of := proc(tree: Node): List[Node] (
  let node(form, parts, _) := tree;
  let gather := proc(part, later)(
    if part is node($form, [?a, ?b], _) then gather(a, [b, ..later]) else [part, ..later]
  );
  if form == "&" | form == "|" then gather(tree, []) else if form == "name" | is_literal(form) then [] else parts
);

/// A function that gives the phrase for a piece of a text.
export phraser := proc(text: String): (Node) -> Phrase (
  let phrase_of := rules::memo(proc(tree)(
    case tree of (
      node("name", [?name], _) = name,
      is_literal(form) | form == "self" -> node(?form, _, (?start, ?stop)) = string::slice(text, start, stop),
      node(?form, _, _)        = joined(form, [phrase_of(part) for part in parts_of(tree)]),
    )
  ));
  phrase_of
);

joined: (String, List[Phrase]) -> Phrase := rs(form, parts, p, q)(
  joined("()", [p])                   = p,
  is_string(p) -> joined(".", [p, q]) = "\(p).\(q)",
  is_string(p) & is_numeral(q) -> joined("[]", [p, q]) = "\(p)[\(q)]",
  is_numeral(p) -> joined("-", [p])   = "-\(p)",
  joined(form, parts)                 = made(form, parts),
);

/// Whether a phrase is a whole number.
export is_numeral := proc(p: Phrase): Bool (is_string(p) & string::to_int(p, 10) != none);

/// The phrase for the text of an expression.
export read_phrase := proc(text: String): Phrase (phraser(text)(read_expression(text)));

read_leaf := rules::memo(read_expression);

/// Syntax that means what a phrase does. Its spans mean nothing.
export syntax_of: (Phrase) -> Node := rs(form, first, rest, parts, leaf)(
  form == "&" | form == "|" -> phrase(form, [first, ..rest]) =
    list::fold(rest, syntax_of(first), proc(left, part)(node(form, [left, syntax_of(part)], (0, 0)))),
  // The old dialect would regroup it.
  phrase("mod", parts) = node("()", [node("mod", list::map(parts, syntax_of), (0, 0))], (0, 0)),
  phrase(form, parts)  = node(form, list::map(parts, syntax_of), (0, 0)),
  leaf                 = read_leaf(leaf),
);
