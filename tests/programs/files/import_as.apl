import "modules/counter.apl" as counter;  // => loading
print(counter::answer, answer, secret);   // => 42 answer secret
