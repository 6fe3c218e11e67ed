// Only every other number needs parentheses to keep a dot from being a decimal point.
chain := rs(n, rest)(chain([n]) = n, chain([n, ..rest]) = n.chain(rest));
print(chain([1, 2]), chain([1, 2, 3]), chain([1, 2, 3, 4]));    // => (1).2 1.(2).3 (1).2.(3).4
print(chain([1, 2, 3, a, 4, 5]));                               // => 1.(2).3.a.(4).5
random::trials(300, proc(g)(
  let links := [1, 23, -4, 1/2, a, '(x^2), '(2^x), '(-(5)), '(~6), '(7[8]), (1).(2), '(((1).2)^3)];
  let t := chain(list::map(list::range(1, random::int(g, 2, 7)), proc(_)(random::choose(g, links))));
  assert(term::parse(term::show(t)) == t, t)
));
