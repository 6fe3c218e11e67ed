// Rule systems as data.
strict;

/// `rule(label, condition, left, right)`. The last three are code, with `?x` for the variables.
export sort Rule = rule(Any, Any, Any, Any);

/// What an operator may obey.
export sort Property = assoc | comm | idem | unit(Any);

/// `modulo(operator, property, ..)`, with any number of properties.
export sort Law = Any;

/// Whether an entry of a system is a rule, and not a law.
export is_rule := proc(entry: Rule | Law): Bool (entry is rule(_, _, _, _));
