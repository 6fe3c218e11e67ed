// Reading and writing in whichever format a file has.
strict;
marks problem, ari, tpdb, syntax_error, skip;
import "problem.apl"::{name_of};
import "ari.apl" as ari_format;
import "tpdb.apl" as tpdb_format;

/// The problem in a text. It raises `syntax_error(span, message)`, and calls `warn(span, message)`.
export read := proc(text, warn)(
  try if string::captures(text, "^(\\xEF\\xBB\\xBF)?(\\s|;[^\\r\\n]*)*\\(\\s*(format|fun|rule)\\s") != none
  then ari_format::read(text)
  else tpdb_format::read(text, warn)
  catch (syntax_error(?span, ?message) = (name_stray_character(text, span); raise(syntax_error(span, message))))
);

// Any bytes make a token, since a comment may hold them. So a faulty token is cut again, as visible characters.
name_stray_character := proc(text, span)(
  let (start, stop) := span;
  let faulty := string::slice(text, start, stop);
  if string::captures(faulty, "\\s") == none then
    try parse::cursor(faulty, [(skip, "(?u:[^\\p{C}\\p{Z}])+")])
    catch (syntax_error((?from, ?to), ?message) = raise(syntax_error((start + from, start + to), message)))
);

/// A term in the format of a problem, with its function symbols and variables.
export read_term := rs(text, symbols, variables)(
  read_term(problem(ari, _, symbols, _, _), text)          = ari_format::read_alone(text, symbols),
  read_term(problem(tpdb, _, symbols, variables, _), text) = tpdb_format::read_alone(text, symbols, variables),
);

/// The text of a term.
export show := proc(p, t)(
  let (problem(format, _, _, _, _), out) := (p, array::from_list([]));
  let write := proc(u)(
    if is_var(u) then return array::push(out, term::name(u));
    let (name, separator) := (name_of(term::head(u)), if format == ari then " " else "(");
    if term::arity(u) == 0 then return array::push(out, name);
    array::push(out, if format == ari then "(" ++ name else name);
    for argument in term::args(u) do (
      array::push(out, separator);
      write(argument);
      if format == tpdb then separator := ", "
    );
    array::push(out, ")")
  );
  write(t);
  string::concat(array::to_list(out))
);

/// `t` with its variables renamed, where they have to be, so that none is read as a function symbol.
export without_clashes := proc(p, t)(
  let (problem(_, _, symbols, _, _), used) := (p, term::variables(t));
  let is_symbol_name := proc(name)(table::has(symbols, name) | table::has(symbols, "|" ++ name ++ "|"));
  let free := proc(name)(
    if is_symbol_name(name) | list::contains(used, term::var(name)) then free(name ++ "_") else name
  );
  let clashing := list::filter(used, proc(x)(is_symbol_name(term::name(x))));
  term::subst(t, map::from_list(list::map(clashing, proc(x)((x, term::var(free(term::name(x))))))))
);

/// The lines of a file with the format and the function symbols of a problem, and these rules.
export file_lines := proc(p, pairs, comment)(
  let (problem(format, _, symbols, _, _), renamed) := (p, without_clashes(p, pairs));
  let written := proc(before, between, after)(
    list::map(renamed, rs(l, r)((l -> r) = string::concat([before, show(p, l), between, show(p, r), after])))
  );
  if format == ari then
    ["; " ++ comment, "(format TRS)"]
      ++ list::map(table::entries(symbols), rs(name, n)((name, n) = string::concat(["(fun ", name, " ", n, ")"])))
      ++ written("(rule ", " ", ")")
  else
    [string::join(["(VAR", ..list::map(term::variables(renamed), term::name)], " ") ++ ")", "(RULES"]
      ++ written("  ", " -> ", "")
      ++ [")", "(COMMENT " ++ comment ++ ")"]
);
