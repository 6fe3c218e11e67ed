R := rs(x)(say(x) = (io::put(x); done));
print(normalize(f(say("a"), g(say("b")), say("c")), R));  // => abcf(done, g(done), done)
