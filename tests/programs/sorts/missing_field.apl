sort Step = {action: Symbol, cost: Int};
print(Step{action: a});  // rejected: cost
