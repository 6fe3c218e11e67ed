getters := [];
for i in 1..3 do getters := [proc()(i), ..getters];
print(list::map(getters, proc(get)(get())));  // => [3, 2, 1]
