// Strings are sequences of bytes, normally UTF-8. Lengths and offsets count bytes, from 0, so that a file in any
// encoding can be cut and joined again without loss. `chars` and `width` are for text as people see it.
strict;

/// `length(s)` is the number of bytes.
export length: (String) -> Int := native::string::length;

/// `slice(s, start, stop)` is the bytes from offset `start` up to, and not including, `stop`.
export slice: (String, Int, Int) -> String := native::string::slice;

/// `find(s, part, start)` is `some(offset)` of the first `part` at or after `start`, or `none`.
export find: (String, String, Int) -> Option[Int] := native::string::find;

/// `find_last(s, part, stop)` is `some(offset)` of the last `part` that ends at or before `stop`, or `none`.
export find_last: (String, String, Int) -> Option[Int] := native::string::find_last;

/// `contains(s, part)` tells whether `part` occurs in `s`.
export contains := proc(s: String, part: String): Bool (find(s, part, 0) != none);

/// `starts_with(s, part)` tells whether `s` begins with `part`.
export starts_with := proc(s: String, part: String): Bool (
  length(part) <= length(s) & slice(s, 0, length(part)) == part
);

/// `ends_with(s, part)` tells whether `s` ends with `part`.
export ends_with := proc(s: String, part: String): Bool (
  length(part) <= length(s) & slice(s, length(s) - length(part), length(s)) == part
);

/// `captures(s, regex)` is `some([match, group1, ..])` for the first match of a regular expression, or `none`.
/// A group that took no part is `""`. The syntax is that of `parse::cursor`.
export captures: (String, String) -> Option[List[String]] := native::string::captures;

test "searching" (
  assert(length("") == 0 & length("їx") == 3);
  assert(slice("rewrite", 2, 5) == "wri" & slice("a", 1, 1) == "");
  assert(system::error_of(proc()(slice("a", 0, 2))) != none);
  assert(find("abab", "ab", 0) == some(0) & find("abab", "ab", 1) == some(2) & find("abab", "ab", 3) == none);
  assert(find_last("abab", "ab", 4) == some(2) & find_last("abab", "ab", 3) == some(0));
  assert(contains("abc", "bc") & ~contains("abc", "cb"));
  assert(starts_with("abc", "ab") & ~starts_with("a", "ab"));
  assert(ends_with("abc", "bc") & ~ends_with("c", "bc"));
  assert(captures("set N=8;", "([A-Z]+)=(-)?([0-9]+)") == some(["N=8", "N", "", "8"]));
  assert(captures("abc", "^b") == none);
);

/// `join(parts, separator)` writes the parts with the separator between them. A part that is not a string is written
/// as `print` would write it.
export join: (List[Any], String) -> String := native::string::join;

/// `concat(parts)` is `join` with no separator: `concat(["line ", 3])` is `"line 3"`.
export concat := proc(parts: List[Any]): String (join(parts, ""));

/// `split(s, separator)` lists the parts between the occurrences of a separator, which must not be empty.
export split: (String, String) -> List[String] := native::string::split;

/// `lines(s)` lists the lines, without their LF or CRLF ends.
export lines: (String) -> List[String] := native::string::lines;

/// `replace(s, old, new)` replaces every `old`, from left to right.
export replace := proc(s: String, old: String, new: String): String (join(split(s, old), new));

/// `repeat(s, n)` is `s` written `n` times.
export repeat := proc(s, n: Number): String (concat(list::repeat(s, n)));

/// `trim(s)` drops the spaces, tabs and line ends at both ends.
export trim: (String) -> String := native::string::trim;

/// `upper(s)` is `s` in capitals.
export upper: (String) -> String := native::string::upper;

/// `lower(s)` is `s` in small letters.
export lower: (String) -> String := native::string::lower;

test "cutting and joining" (
  assert(join(["a", 1, ["b"]], ", ") == "a, 1, [\"b\"]" & join([], ",") == "");
  assert(concat(["line ", 3]) == "line 3");
  assert(split("a,,b", ",") == ["a", "", "b"] & split("", ",") == [""]);
  assert(lines("a\r\n\nb\n") == ["a", "", "b"] & lines("a") == ["a"] & lines("") == []);
  assert(replace("a-b-c", "-", "--") == "a--b--c");
  assert(repeat("ab", 2) == "abab" & repeat("ab", -1) == "");
  assert(trim(" \ta b\r\n") == "a b");
  assert(upper("стан a") == "СТАН A" & lower("СТАН A") == "стан a");
);

/// `chars(s)` lists the characters, each as a string. Bytes that are not UTF-8 stand apart.
export chars: (String) -> List[String] := native::string::chars;

/// `bytes(s)` lists the bytes, as integers.
export bytes: (String) -> List[Int] := native::string::bytes;

/// `from_bytes(integers)` is the string of those bytes.
export from_bytes: (List[Int]) -> String := native::string::from_bytes;

/// `width(s)` is the number of columns that `s` takes on a terminal.
export width: (String) -> Int := native::string::width;

/// `pad_left(s, columns)` puts spaces before `s` until it is that wide.
export pad_left := proc(s: String, columns: Number): String (repeat(" ", columns - width(s)) ++ s);

/// `pad_right(s, columns)` puts spaces after `s` until it is that wide.
export pad_right := proc(s: String, columns: Number): String (s ++ repeat(" ", columns - width(s)));

test "characters and bytes" (
  let latin := from_bytes([99, 233, 33]);
  assert(bytes(latin) == [99, 233, 33] & bytes("é") == [195, 169]);
  assert(chars("aї") == ["a", "ї"] & concat(chars(latin)) == latin & upper(latin) == from_bytes([67, 233, 33]));
  assert(width("стан") == 4 & width("状態") == 4);
  assert(pad_left("ї", 3) == "  ї" & pad_right("ї", 3) == "ї  " & pad_left("long", 2) == "long");
);

/// `to_int(s, base)` is `some(n)` if `s` is an optional `-` and digits in a base from 2 to 36, or else `none`.
export to_int: (String, Int) -> Option[Int] := native::string::to_int;

/// `from_int(n, base)` writes an integer in a base from 2 to 36, with small letters.
export from_int: (Int, Int) -> String := native::string::from_int;

/// `to_number(s)` is `some(n)` if `s` is written like `-7`, `1.25`, `2e-3` or `1/3`, or else `none`. It is exact.
/// An exponent may be up to 100,000.
export to_number: (String) -> Option[Number] := native::string::to_number;

/// `decimal(x, places)` writes a number rounded to that many decimal places, halves away from zero.
export decimal := proc(x: Number, places: Int): String (
  let unit := 10^places;
  let scaled := math::floor(math::abs(x) * unit + 1 / 2);
  let whole := "\(if x < 0 & scaled != 0 then "-" else "")\(math::div(scaled, unit))";
  if places == 0 then whole else "\(whole).\(slice(from_int(unit + scaled % unit, 10), 1, places + 1))"
);

test "numbers" (
  assert(to_int("-fF", 16) == some(-255) & to_int("2", 2) == none & to_int("", 10) == none);
  assert(from_int(-255, 16) == "-ff" & from_int(2^70, 32) == "100000000000000");
  assert(list::map(["-7", "1.25", "2e-3", "1/3"], to_number) == [some(-7), some(5 / 4), some(1 / 500), some(1 / 3)]);
  assert(list::all(["", "1/0", "x", "1.", " 1", "1_0"], proc(s)(to_number(s) == none)));
  assert(decimal(2 / 3, 2) == "0.67" & decimal(-1 / 20, 1) == "-0.1" & decimal(-1 / 100, 1) == "0.0");
  assert(decimal(5 / 2, 0) == "3" & decimal(7, 3) == "7.000");
);

/// `diff(old, new, old_name, new_name)` is the unified diff of two texts, or `""` if they are equal.
export diff: (String, String, String, String) -> String := native::string::diff;

test "differences" (
  assert(diff("a\nb\n", "a\nc\n", "old", "new") == "--- old\n+++ new\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n");
  assert(diff("a\n", "a\n", "old", "new") == "");
);
