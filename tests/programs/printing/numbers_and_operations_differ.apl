print(-7, term::build(-, [7]));                                                                // => -7 -(7)
print(1 / 3, term::build(/, [1, 3]));                                                          // => 1/3 1 / 3
print(a.(1).(2));                                                                              // => a.(1).2
print(x + -1, x * (1 / 2), (-2)^x);  // => x + (-1) x * (1/2) (-2)^x
print(term::parse("-7") == -7, term::parse("1/3") == 1 / 3, is_number(term::parse("1 / 3")));  // => true true false
