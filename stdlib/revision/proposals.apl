// The changes that could help a model that misses a goal, the likeliest first.
//
// A proposal is `proposal(line, change, meaning)` (lines.apl).
strict;
marks proposal, goal, trace, use, view, guard, unreadable, takes, apply;
import "../smv/model.apl"::{machine_for};
import "../smv/machine.apl"::{reachable, layer, one};
import "../smv/encode.apl"::{value, of_values};
import "sites.apl"::{sites};
import "lines.apl"::{lines_of, reader, meaning};
import "edits.apl"::{literal};
import "goals.apl"::{is_linear};
import "replay.apl"::{record, first_departure, governed};
import "vocabulary.apl" as vocabulary;

MOST_SITUATIONS := 12;

/// A function `propose(size, most)` for a model and the counterexample to one of its goals. It looks at no more than
/// about `most` changes.
export proposer := proc(model, missed, counterexample, only, candidates)(
  let goal(_, formula, _) := missed;
  let (m, read, recorded) := (machine_for(model, formula), reader(model), record(counterexample));
  let is_decisive := is_linear(missed);
  let lines := suspects(model, m, read, sites(model, formula, only), situations(m, counterexample, is_decisive));
  let is_on_trace := proc(line)(list::any(map::at(line, 'views), rs(active, reached)(
    view(use(_, active, _, _), reached, _, _, _) = governed(recorded, map::at(line, 'time), '($active & $reached)) != 0
  )));
  let relevant := if is_decisive then list::filter(lines, is_on_trace) else lines;
  // A guard that can never be true is a removal in disguise.
  let is_absurd := proc(line, change)(
    change is guard(?text) & value(map::at(m, 'encoding), read(list::get(map::at(line, 'uses), 0), text, true)) == false
  );
  proc(size, most)(
    let (found, looked) := ([], 0);
    for line in relevant do if looked < most then for change in candidates(line, size) do (
      looked := looked + 1;
      let said := try meaning(read, line, change) catch (unreadable = continue);
      let departure := first_departure(recorded, map::at(line, 'time), said);
      if (departure > 0 | ~is_decisive) & ~is_absurd(line, change) then
        found := [(departure, proposal(line, change, said)), ..found]
    );
    likeliest_first(list::reverse(found))
  )
);

// Four clues point at a fault, and each takes its turn: a value that no line gives; following the counterexample for
// long; a rare kind of change; and nearness to the formula, in which order the proposals come.
likeliest_first := proc(found)(
  let latest := list::sort_by(found, rs(departure)((departure, _) = -departure));
  let novel := list::filter(latest, rs(line, change)(
    (_, proposal(line, change, _)) = list::any(list::take(list::reverse(term::args(change)), 1), proc(text)(
      list::contains(map::at(line, 'novel), text)
    ))
  ));
  let kinds := list::map(list::group_by(latest, rs(each)((_, each) = kind_of(each))), rs(group)((_, group) = group));
  let rarest := list::concat(list::sort_by(kinds, list::length));
  let turns := list::flat_map([novel, latest, rarest, found], list::enumerate);
  list::unique(list::map(list::sort_by(turns, rs(turn)((turn, _) = turn)), rs(each)((_, (_, each)) = each)))
);

// The form of a change, with how many of each sign it adds to a guard.
kind_of := rs(line, text, change)(
  kind_of(proposal(line, guard(text), _)) = list::map(["&", "|", "!", "<", ">"], proc(sign)(
    list::length(string::split(text, sign)) - list::length(string::split(map::at(line, 'guard), sign))
  )),
  kind_of(proposal(_, change, _)) = term::head(change),
);

// The single states, with their inputs, in which a different step might help.
situations := proc(m, counterexample, is_decisive)(
  let trace(steps, _) := counterexample;
  let on_trace := list::map(list::take(list::reverse(steps), MOST_SITUATIONS), proc(step)(
    of_values(map::at(m, 'encoding), step)
  ));
  let layers := if is_decisive then [] else list::map(list::range(0, MOST_SITUATIONS), proc(depth)(layer(m, depth)));
  on_trace ++ list::map(list::filter(layers, proc(states)(states != false)), proc(states)(one(m, states)))
);

// The lines of some sites, with the keys that candidates.apl adds.
suspects := proc(model, m, read, all_sites, singled)(
  list::flat_map(all_sites, proc(site)(
    let lines := lines_of(model, site);
    let (values, novel) := vocabulary::results(model, site, lines);
    let known := rules::memo(proc()(vocabulary::atoms(model, read, reachable(m), site, all_sites)));
    let words := {
      'values: values, 'novel: novel,
      'atoms: rules::memo(proc()(list::map(known(), rs(text)((text, _) = text)))),
      'exact_guards: rules::memo(proc()(list::unique(list::map(singled, proc(situation)(
        vocabulary::reduced_guard(known(), reachable(m), situation)
      ))))),
      'alternatives: proc(name)(
        list::map(vocabulary::sample(vocabulary::domain_named(model, read, site, name)), proc(each)(
          literal(model, each)
        ))
      ),
    };
    list::map(lines, proc(line)(map::merge(line, words)))
  ))
);

/// For each use of its site, the steps (a BDD) on which a proposal and the model disagree.
export differences := proc(encoding, proposed)(
  let proposal(line, _, said) := proposed;
  let allows := proc(target, e)(
    value(encoding, if map::at(line, 'time) == "define" then apply("in", [target, e]) else takes(target, e))
  );
  list::map(list::zip(map::at(line, 'uses), said), rs(active, target, old, new)(
    (use(_, active, target, old), (_, _, new)) =
      bdd::and(value(encoding, active), bdd::xor(allows(target, old), allows(target, new)))
  ))
);

/// In how many reachable states a difference shows. A state counts in part if only some inputs show it.
export extent := proc(m, difference)(
  let changed := bdd::and(reachable(m), bdd::exists(difference, bdd::all(map::at(m, 'later))));
  let bits := list::unique(map::at(m, 'now) ++ bdd::support(changed));
  bdd::count(changed, bits) / 2 ^ (list::length(bits) - list::length(map::at(m, 'now)))
);
