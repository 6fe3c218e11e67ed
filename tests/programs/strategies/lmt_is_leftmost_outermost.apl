R := rs(x)(f(a) = outer, a = b, say(x) = (io::put(x); done));
print(strategy::lmt(g(h(say("1")), say("2"), f(a)), R));  // => 12g(h(done), done, outer)
