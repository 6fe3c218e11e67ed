// The workloads of engine.rs that set a record beside an application of as many arguments.

sort Item = {name: Symbol, weight: Int, parts: List[Int], owner: Symbol};

records := [Item{name: bolt, weight: i, parts: [i], owner: store} for i in 1..1000];
applications := [item(bolt, i, [i], store) for i in 1..1000];

repeated := proc(pass)(proc()(
  let total := 0;
  for _ in 1..100 do total := total + pass();
  total
));

export read_argument := repeated(proc()(
  let total := 0;
  for entry in applications do (let item(_, weight, _, _) := entry; total := total + weight);
  total
));

export read_field := repeated(proc()(
  let total := 0;
  for entry in records do total := total + entry#weight;
  total
));

export match_record := repeated(proc()(
  let total := 0;
  for entry in records do if entry is Item{weight: ?weight} then total := total + weight;
  total
));

export build_application := repeated(proc()(
  let last := [];
  for i in 1..1000 do last := item(bolt, i, last, store);
  term::arg(last, 1)
));

export build_record := repeated(proc()(
  let last := [];
  for i in 1..1000 do last := {name: bolt, weight: i, parts: last, owner: store};
  last#weight
));

export update_record := repeated(proc()(
  let last := records#(0);
  for entry in records do last := Item{..entry, weight: last#weight + 1, owner: shop};
  last#weight
));
