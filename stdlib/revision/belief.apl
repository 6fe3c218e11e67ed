// Belief revision over possible worlds (Grove; Sousa and Wassermann, sections 2 and 4.2).
//
// A world is a map from variables to values. A belief, and a sentence, is the set of the worlds in which it is true.
// `d` is a distance between two worlds: zero if they are the same, and otherwise positive.
strict;
marks infinity;

/// All the worlds, given a map from each variable to the list of its values.
export worlds := proc(domains)(
  set::from_list(list::map(list::product(map::values(domains)), proc(values)(
    map::from_list(list::zip(map::keys(domains), values))
  )))
);

/// The worlds of a set in which `holds(world)` is true.
export models := proc(among, holds)(set::from_list(list::filter(set::to_list(among), holds)));

/// The paper's d: the number of variables on which two worlds differ.
export distance := proc(a, b)(
  list::length(list::filter(map::keys(a), proc(name)(map::at(a, name) != map::at(b, name))))
);

/// The paper's D: the least distance from a world to one of a set, or `infinity`.
export distance_to := proc(world, others, d)(
  case list::sort(list::map(set::to_list(others), proc(other)(d(other, world)))) of (
    [?least, .._] = least,
    []            = infinity,
  )
);

// The worlds of a set, grouped by their distance from a belief, the nearest first.
shells := proc(belief, among, d)(
  let groups := list::sort(list::group_by(set::to_list(among), proc(world)(distance_to(world, belief, d))));
  list::map(groups, rs(group)((_, group) = set::from_list(group)))
);

/// The system of spheres around a belief: ever larger sets, from the belief to all the worlds.
export spheres := proc(belief, all, d)(
  list::reverse(list::fold(shells(belief, all, d), [], rs(shell, inner, rest)(
    ([], shell)              = [shell],
    ([inner, ..rest], shell) = [set::union(inner, shell), inner, ..rest],
  )))
);

/// Expansion: the sentence is believed as well.
export expand := proc(belief, sentence)(set::intersection(belief, sentence));

/// Revision: the worlds of the sentence in the least sphere that has any.
export revise := proc(belief, sentence, d)(case shells(belief, sentence, d) of ([?nearest, .._] = nearest, [] = #{}));

/// Contraction: the belief, with the nearest of all the worlds in which the sentence is false.
export contract := proc(belief, sentence, all, d)(
  set::union(belief, revise(belief, set::difference(all, sentence), d))
);
