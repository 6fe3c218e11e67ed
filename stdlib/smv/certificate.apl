// The inductive invariants that prove specifications, as SMV text that can be added to the module `main`.
strict;
marks unwritable;
import "../model/expression.apl"::{Bound, Expr, Later, Type, Variable, present};
import "../model/system.apl"::{Checker, Claim, Property};
import "../model/types.apl"::{is_subtype};
import "../model/typing.apl"::{type_of};
import "../model/formula.apl"::{among, within};
import "../engines/proof.apl"::{certifier};
import "../engines/claims.apl"::{is_invariant};
import "../report/text.apl"::{visible};
import "types.apl"::{SmvType, show};
import "operators.apl"::{Meaning};
import "instances.apl"::{Entity};
import "declarations.apl"::{declaration_of};
import "statements.apl"::{Spec};
import "translate.apl"::{conjuncts};
import "model.apl"::{Model};
import "warnings.apl"::{Warning};
import "report.apl"::{spec_text, spec_title};

// A text, and how tightly its outermost operator binds.
sort Phrase = (String, Int);

CONDITIONAL := 0;
PRIMARY := 7;

// Each operator with its text and its level. All group to the left, but the comparisons.
OPERATORS := map::from_list([
  (|, ("|", 1)), (&, ("&", 2)), (=, ("=", 3)), (!=, ("!=", 3)), (<, ("<", 3)), (<=, ("<=", 3)),
  (+, ("+", 4)), (-, ("-", 4)), (*, ("*", 5)), (/, ("/", 5)), (%, ("mod", 5)),
]);

// An expression whose parts are shared can stand for a text of any length.
LONGEST_CONDITION := 2^24;

// A number in the text has at most 31 bits.
BASE := 1000000000;

/// The function that gives the text for a specification that holds, or a warning if there is none.
export certifying := proc(
  model: Model, checker: Checker, properties: List[Property], options: Map[Symbol, Any],
): (Spec) -> String | Warning (
  let proof_of := certifier(model#system, checker, properties, options);
  proc(property)(
    let (some(claim), title) := (property#claim, "\(property#kind) \(spec_title(model, property))");
    if proof_of(claim) is some(?proof) & written(model, property, proof) is some(?body) then
      return "-- This is inductive, and proves \(visible(title))\nINVARSPEC\n    \(body)\n";
    let why := if is_invariant(claim) then "no inductive invariant could be written" else "it is no invariant";
    Warning{message: "\(title) has no certificate: \(why)", span: none, trace: none}
  )
);

written := proc(model: Model, property: Spec, proof: Expr): Option[String] (
  let write := writer(model, property);
  try some(string::join([write(p, 2) for p in conjuncts([proof])], "\n  & ")) catch (unwritable = none)
);

// The function that writes an expression for a place that needs some level. What a `DEFINE` stands for gets its name,
// and what is made of the bits of words can be written only as the specification wrote it.
writer := proc(model: Model, property: Spec): (Expr, Int) -> String (
  let (names, known) := (model#signature#names, table::new());
  for (name, entry) in names#meanings do
    if entry is some(meaning(?e, ?type, _)) & term::arity(e) > 0 & ~(e is Variable(_, _))
        & table::get(names#entities, name) is some((definition(_, _), _))
    then table::insert(known, e, (as_number(name, type), PRIMARY));
  if property#claim is some(always(?p)) & property#origin#scope == "" & term::arity(p) > 0 then
    table::insert(known, p, (spec_text(model, property), CONDITIONAL - 1));
  let write := proc(e, least)(
    if ~table::has(known, e) then table::put(known, e, phrase(model, e, write));
    let (text, level) := known#(e);
    if string::length(text) > LONGEST_CONDITION then raise(unwritable);
    if level < least then "(\(text))" else text
  );
  write
);

as_number := proc(text: String, type: SmvType): String (if type is words(_, _) then "toint(\(text))" else text);

phrase := proc(model: Model, e: Expr, write: (Expr, Int) -> String): Phrase (
  let binary := proc(operator, a, b)(
    let (text, level) := OPERATORS#(operator);
    ("\(write(a, if level == 3 then 4 else level)) \(text) \(write(b, if level < 3 then level else level + 1))", level)
  );
  let like := proc(other)(("(\(write(other, CONDITIONAL)))", PRIMARY));
  let is_natural := proc(a)(is_subtype(type_of(a), Range(0, Unbounded)));
  case e of (
    is_int(e) & math::abs(e) >= 2^31 -> _ = ("\(write(math::div(e, BASE), 5)) * \(BASE) + \(e % BASE)", 4),
    term::arity(e) == 0 -> _    = (show(e), if is_number(e) & e < 0 then 6 else PRIMARY),
    Variable(Next(_), _)        = ("next(\(write(present(e), CONDITIONAL)))", PRIMARY),
    Variable(?name, _)          = (as_number(name, declaration_of(model#signature, e)#type), PRIMARY),
    ~(?a = ?b)                  = binary(!=, a, b),
    ~(?a < ?b)                  = binary(<=, b, a),
    ~?p                         = ("!" ++ write(p, PRIMARY), 6),
    If(?p, ?a, ?b)              = ("\(write(p, 1)) ? \(write(a, 1)) : \(write(b, CONDITIONAL))", CONDITIONAL),
    Pick(_, [?only])            = like(only),
    Pick(?k, [?first, ..?rest]) = like(If(k <= 0, first, Pick(k - 1, rest))),
    Among(?a, ?choice)          = like(among(a, choice)),
    within(a, type) != e -> Within(?a, ?type) = like(within(a, type)),

    // SMV divides integers as integers, and rounds towards zero.
    ?a / ?b                      = ("1.0 * \(write(a, 6)) / \(write(b, 6))", 5),
    is_natural(a) -> Div(?a, ?b) = if is_natural(b) then binary(/, a, b) else raise(unwritable),
    is_natural(b) -> Div(?a, ?b) = binary(/, a - a % b, b),
    ~is_natural(a) | ~is_natural(b) -> ?a % ?b =
      ("(\(write(a, 5)) mod \(write(b, 6)) + \(write(b, 5))) mod \(write(b, 6))", 5),
    map::has(OPERATORS, operator) -> ?operator(?a, ?b) = binary(operator, a, b),
    _                            = raise(unwritable),
  )
);
