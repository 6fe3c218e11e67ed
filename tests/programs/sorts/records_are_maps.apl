sort Step = {action: Symbol, cost: Int, note?: String};
cost := 2;
step := Step{action: send, cost};
print(step == {action: send, 'cost: 2}, Step{..step, note: "n"}, map::put(step, extra, 1) is Step);  // => true {action: send, cost: 2, note: "n"} false
print(case step of (Step{note: _} = noted, Step{cost: ?c} = c));  // => 2
