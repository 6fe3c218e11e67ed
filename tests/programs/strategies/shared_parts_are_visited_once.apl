// options: --max-steps 3000000
grown := proc(a, b, levels)(
  for _ in 1..levels do (let c := f(a, b); a := b; b := c);
  b
);
t := grown(p, q, 80);
u := grown(r, q, 80);
R := rs()(p = r);
print(normalize(t, R) == u, normalize({key: [t, g(t, 1, 2, t)]}, R) == {key: [u, g(u, 1, 2, u)]});  // => true true

// A call is no effect in itself, and the value of a call is shared too.
helper := proc(x)(list::last([x, r]));
print(normalize(t, rs()(p = helper(q))) == u, normalize(go, rs()(go = grown(p, q, 80), p = r)) == u);  // => true true
print(normalize(t, rules::add(rs()(), rule(1, true, p, r))) == u);  // => true
print(normalize(t, rs()(modulo(+, assoc, comm), p = r)) == u);  // => true

for pass in [strategy::ntb, strategy::nbt, strategy::applytb, strategy::applybt] do assert(pass(t, R) == u);
s := strategy::step(R);
for traverse in [strategy::top_down, strategy::bottom_up] do assert(traverse(strategy::attempt(s))(t) == some(u));
print(strategy::all_top_down(s)(t) == some(u), strategy::innermost(s)(t) == some(u));  // => true true
print(strategy::lmt(u, R) == u, strategy::once_bottom_up(s)(u));  // => true none

sum := a + b;
for _ in 1..80 do sum := sum + (c + sum);
print(ndcs(go, rs()(go = sum)));  // => a + b + c
