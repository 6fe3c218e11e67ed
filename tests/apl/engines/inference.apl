// `prove --infer` on finite specifications, where it needs no other program.
import "../vfs/generator.apl"::{specification};

test "it agrees with a search, and its lines can be pasted" (
  let pasted := array::new(0, 0);
  random::trials(30, proc(generator)(
    let text := specification(generator);
    let searched := vfs::verdicts(vfs::check(vfs::read(text), {}));
    for found in vfs::prove(vfs::read(text), {infer: true})#("results") do
      if found#("kind") == safety | found#("kind") == range then (
        assert(found#("verdict") == searched#(found#("name")));
        if map::get(found, "invariant") is some(?line) then (
          assert(vfs::verdicts(vfs::prove(vfs::read(text ++ line), {}))#(found#("name")) == holds);
          array::push(pasted, line)
        )
      )
  ));
  assert(array::size(pasted) > 0);
);
