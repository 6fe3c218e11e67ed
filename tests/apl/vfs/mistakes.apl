// Faulty specifications, each with the text that is underlined and the message.

refusal := proc(text)(
  let marked := rs(start, stop)((start, stop) = string::slice(text, start, stop));
  try vfs::read(text) catch (
    syntax_error(?span, ?message)     = (marked(span), message),
    mistake(?span, ?message, ?hints)  = (marked(span), string::join([message, ..hints], "; ")),
  )
);

DECLARED := "type Id = 0..1; agent phil(Id) { state: {idle, hungry} = idle; } attribute n: 0..3 = 0;
  attribute c: {red, blue};";

test "syntax" (
  assert(refusal("protocl p {}") == ("protocl", "expected a declaration, found `protocl`; did you mean `protocol`?"));
  assert(refusal("const N = 1\nconst M = 2;") == ("", "expected `;` before `const`"));
  assert(refusal("init true && true;") == ("&&", "write `&` for conjunction"));
  assert(refusal("protocol p { pre true; pre false; }") == ("pre", "this protocol already has a `pre`"));
  assert(refusal("/* open") == ("/*", "this comment is never closed"));
);

test "names" (
  for (text, expected) in [
    ("init phil(0).state = hungy;", ("hungy", "unknown name `hungy`; did you mean `hungry`?")),
    ("init phil(0).stat = idle;", ("stat", "unknown attribute `stat`; did you mean `state`?")),
    ("protocol p by phill(0) {}", ("phill(0)", "unknown agent `phill`; did you mean `phil`?")),
    ("init state = idle;", ("state", "`state` belongs to an agent; name the agent: `phil(..).state`")),
    ("attribute k: boool;", ("boool", "unknown type `boool`; did you mean `bool`?")),
    ("const n = 1;", ("n", "`n` is declared twice; rename one of them")),
    ("safety range: true;", ("range", "`range` is the name of a built-in check; choose another name")),
    ("define d(i) = d(i);", ("d(i)", "`d` is defined in terms of itself")),
    ("type T = list(T);", ("T", "`T` is defined in terms of itself")),
    ("define unused(i) = i + m;", ("m", "unknown name `m`")),
  ] do assert(refusal(DECLARED ++ text) is (?place, ?message) & expected is ($place, ?start)
    & string::starts_with(message, start));
);

test "types" (
  for (text, expected) in [
    ("init n;", ("n", "expected a formula, found `n` of type 0..3")),
    ("init n = true;", ("true", "expected an integer, found `true`")),
    ("init c = idle;", ("c = idle", "`c` of type {red, blue} can never equal `idle`")),
    ("init phil.state = idle;", ("phil", "`phil` takes 1 argument, not 0")),
    ("init old(n) = 0;", ("old(n)", "`old` belongs in `post` or in a `safety` property")),
    ("attribute k: 3..2;", ("3..2", "the range 3..2 is empty")),
    ("attribute k: 0..n;", ("n", "this must be a constant with a defined value")),
    ("attribute k: 0..2 = 3;", ("3", "the initial value 3 is outside 0..2")),
    ("protocol p { post n := n / 2; }", ("n / 2", "expected an integer, found `n / 2` of type real")),
    ("protocol p(i: Id) { post i := 0; }", ("i", "only an attribute can be assigned")),
  ] do assert(refusal(DECLARED ++ text) == expected);
);

test "a file as editors save it" (
  let plain := vfs::read("attribute стан: bool = true; // так\ninit стан;");
  assert(
    vfs::read(string::from_bytes([239, 187, 191]) ++ "attribute\tстан: bool = true; // так\r\ninit стан;\r\n") == plain
  );
);
