sort Step = {action: Symbol, cost: Int};
f := proc(steps: List[Step])([step#cots for step in steps]);  // rejected: did you mean `cost`
