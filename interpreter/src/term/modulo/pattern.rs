//! Patterns, prepared for matching modulo laws.

use super::{Operator, Theory, operator_of};
use crate::term::{Object, Term, deeper};

/// A sum is compiled in at most this many ways; see [`Matcher::group`].
const MOST_VARIANTS: usize = 64;

#[derive(Clone)]
pub enum Node {
    Any,
    Variable(usize),
    /// A term that is no node.
    Constant(Term),
    /// A term with this key, and a pattern for the child at each position.
    Free(u32, Vec<(usize, Node)>),
    /// An application: a pattern for its head, then one for each argument.
    Head(Vec<(usize, Node)>),
    /// An application of an operator that has laws but is not associative.
    Pair(Operator, Box<[Node; 2]>),
    Group(Box<Group>),
    Either(Vec<Node>),
}

/// The operands of an associative operator.
#[derive(Clone)]
pub struct Group {
    pub(super) operator: Operator,
    /// Tells it from the other groups of its matcher.
    pub(super) number: usize,
    /// If they commute, these are in the order in which they are best matched.
    pub(super) items: Vec<Item>,
    /// Variables that must be the units of other operators.
    pub(super) presets: Vec<(usize, Term)>,
    /// Patterns for the values of some of its variables.
    pub(super) afterwards: Vec<(usize, Node)>,
    pub(super) is_root: bool,
    /// What becomes of the operands before and after those that the rule changes. If they commute, both are the same.
    pub(super) ends: [End; 2],
    /// No multiset with fewer operands matches.
    pub(super) fewest: u32,
    /// Its only items, if they are first given half of the operands each; see [`Rule::distributed`].
    pub(super) halves: Option<[usize; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    /// There are none.
    Closed,
    /// They stay around the result.
    Context,
    /// The first or last item is a variable that the rule only puts back. It takes them all, since it would make no
    /// difference to leave some as context.
    Rest,
}

#[derive(Clone)]
pub(super) enum Item {
    /// It matches one operand.
    Rigid(Node),
    Variable {
        variable: usize,
        times: u32,
    },
}

/// When the value of a variable is wanted. One that takes the rest of a sum is built no sooner.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Always,
    /// Once the condition holds.
    Finally,
    Never,
}

#[derive(Clone, Copy)]
pub struct Variable {
    pub need: Need,
    /// The condition fails if it is a sum, so it need not be tried with one.
    pub is_single: bool,
    /// The condition fails if it has this value, or `ABSENT`.
    pub excluded: Term,
    /// It may be bound to several operands of the subject itself. Set by [`Matcher::new`].
    pub spans_root: bool,
    may_span: bool,
}

impl Default for Variable {
    fn default() -> Self {
        Self { need: Need::Always, is_single: false, excluded: Term::ABSENT, spans_root: false, may_span: false }
    }
}

/// What a matcher is made for.
pub struct Rule {
    /// A pattern for each input, with only `Free` for applications.
    pub inputs: Vec<Node>,
    pub variables: Vec<Variable>,
    /// How many of the variables are reported. They come first.
    pub reported: usize,
    /// Whether the last input is the whole subject, so that a part of it may match.
    pub is_root: bool,
    /// The operands of the right side, for the operator at the root: each a variable that the rule uses nowhere else.
    pub carried: Vec<Option<usize>>,
    /// Two variables, if the rule distributes over their sum: `f(x + y) = f(x) + f(y)`. Any division of the operands
    /// leads to the same end, and halves get there in the least time.
    pub distributed: Option<[usize; 2]>,
    /// The right side, if it is an atom to which the rule is not to apply: `0 * x = 0` matches `0` when `x` is the unit.
    pub result: Option<Term>,
    pub is_conditional: bool,
    pub wants_every: bool,
    /// Whether it can do with the part that matched in the place of the context.
    pub accepts_part: bool,
}

pub struct Matcher {
    pub(super) inputs: Vec<(usize, Node)>,
    pub variables: Vec<Variable>,
    pub(super) reported: usize,
    /// What the subject must not be: the unit, and the result if that would end nothing.
    pub(super) refused: Vec<Term>,
    /// Whether a match may leave a context.
    pub extends: bool,
    /// Whether a match has a cursor, by which to ask for the next.
    pub resumes: bool,
    /// Whether the context, and the variables that are needed `Finally`, are built only when a match is repeated.
    pub defers: bool,
    /// Whether a match gives the part of a multiset that matched, and not the context.
    pub reports_part: bool,
    pub(super) wants_every: bool,
    /// Whether the search in `soup` applies.
    pub(super) is_soup: bool,
    pub(super) occurrences: Vec<usize>,
    distributed: Option<[usize; 2]>,
    groups: usize,
}

impl Object for std::sync::Arc<Matcher> {
    fn noun(&self) -> &'static str {
        "matcher"
    }

    fn bytes(&self) -> usize {
        200 * (self.groups + self.variables.len())
    }
}

impl Node {
    fn for_each_variable(&self, action: &mut impl FnMut(usize)) {
        match self {
            Node::Variable(variable) => action(*variable),
            Node::Free(_, parts) | Node::Head(parts) => {
                deeper(|| parts.iter().for_each(|part| part.1.for_each_variable(action)));
            }
            _ => {}
        }
    }

    fn has_choices(&self) -> bool {
        match self {
            Node::Any | Node::Variable(_) | Node::Constant(_) => false,
            Node::Free(_, parts) | Node::Head(parts) => deeper(|| parts.iter().any(|part| part.1.has_choices())),
            _ => true,
        }
    }

    fn operator<'t>(&self, theory: &'t Theory) -> Option<&'t Operator> {
        if let Node::Free(key, _) = self { operator_of(theory, *key) } else { None }
    }

    /// Adds the operands other than the unit.
    fn push_operands<'n>(&'n self, operator: &Operator, operands: &mut Vec<&'n Node>) {
        match self {
            Node::Free(key, parts) if *key == operator.header.0 => {
                deeper(|| parts.iter().for_each(|part| part.1.push_operands(operator, operands)));
            }
            Node::Constant(term) if Some(*term) == operator.unit => {}
            _ => operands.push(self),
        }
    }

    /// Whether it can only match one operand of `outer`.
    fn is_rigid(&self, theory: &Theory, variables: &[Variable], outer: &Operator) -> bool {
        match (self, self.operator(theory)) {
            (Node::Any | Node::Variable(_), _) => false,
            (Node::Constant(term), _) => Some(*term) != outer.unit,
            (_, Some(inner)) if inner.header == outer.header => false,
            (_, Some(inner)) if inner.collapses() => {
                let mut operands = Vec::new();
                self.push_operands(inner, &mut operands);
                let is_solid = |node: &Node| match *node {
                    Node::Variable(variable) => Some(variables[variable].excluded) == inner.unit,
                    _ => false,
                };
                let is_rigid = |node: &Node, operator: &Operator| deeper(|| node.is_rigid(theory, variables, operator));
                !inner.idempotent && operands.iter().filter(|node| is_solid(node)).count() > 1
                    || operands.iter().any(|node| is_rigid(node, inner) && is_rigid(node, outer))
            }
            _ => true,
        }
    }
}

impl Matcher {
    pub fn new(theory: &Theory, rule: Rule) -> Self {
        let Rule {
            inputs, mut variables, reported, is_root, carried, distributed, is_conditional, wants_every, ..
        } = rule;
        let mut occurrences = vec![0; variables.len()];
        inputs.iter().for_each(|input| input.for_each_variable(&mut |variable| occurrences[variable] += 1));
        for (variable, _) in variables.iter_mut().zip(&occurrences).filter(|(_, count)| **count > 1) {
            variable.need = Need::Always;
        }
        let root = inputs.last().and_then(|input| input.operator(theory)).filter(|_| is_root);
        let refused = root.map_or(Vec::new(), |operator| operator.unit.into_iter().chain(rule.result).collect());
        let (resumes, defers) = (is_conditional || wants_every, false);
        let mut this = Self {
            inputs: Vec::new(),
            variables,
            reported,
            refused,
            extends: false,
            resumes,
            defers,
            reports_part: false,
            wants_every,
            is_soup: false,
            distributed,
            occurrences,
            groups: 0,
        };
        for (index, input) in inputs.iter().enumerate() {
            let node = match root {
                Some(operator) if operator.associative && index + 1 == inputs.len() => {
                    this.group(theory, operator, input, Some(&carried))
                }
                _ => this.prepare(theory, input),
            };
            this.inputs.push((index, node));
        }
        this.inputs.sort_by_key(|input| input.1.has_choices());
        let is_deferred = |variable: &Variable| variable.need == Need::Finally && variable.may_span;
        this.is_soup = this.has_soup_shape();
        this.reports_part = rule.accepts_part && this.is_soup && this.extends;
        this.defers = is_conditional && (this.extends && !this.reports_part || this.variables.iter().any(is_deferred));
        this
    }

    fn prepare(&mut self, theory: &Theory, node: &Node) -> Node {
        let operator = node.operator(theory);
        let mut prepare_all = |parts: &[(usize, Node)]| {
            let mut parts: Vec<_> =
                deeper(|| parts.iter().map(|part| (part.0, self.prepare(theory, &part.1))).collect());
            // What the other parts bind narrows the choices.
            parts.sort_by_key(|part| part.1.has_choices());
            parts
        };
        match (node, operator) {
            (_, Some(operator)) if operator.associative => deeper(|| self.group(theory, operator, node, None)),
            (Node::Free(_, parts), Some(operator)) => {
                Node::Pair(*operator, Box::new([0, 1].map(|index| deeper(|| self.prepare(theory, &parts[index].1)))))
            }
            (Node::Free(key, parts), None) => Node::Free(*key, prepare_all(parts)),
            (Node::Head(parts), _) => Node::Head(prepare_all(parts)),
            _ => node.clone(),
        }
    }

    fn as_variable(&mut self, node: &Node) -> Option<usize> {
        match node {
            Node::Variable(variable) => Some(*variable),
            Node::Any => Some(self.hidden(Need::Never)),
            _ => None,
        }
    }

    fn hidden(&mut self, need: Need) -> usize {
        self.variables.push(Variable { need, ..Variable::default() });
        self.occurrences.push(1);
        self.variables.len() - 1
    }

    /// An operand such as `c * x`, where `*` has a unit, can stand for several operands of a sum. Trying it on every
    /// set of them would take exponential time, so the sum is compiled also with `x` in its place, and with `c`.
    fn group(&mut self, theory: &Theory, operator: &Operator, node: &Node, carried: Option<&[Option<usize>]>) -> Node {
        let (mut operands, is_root) = (Vec::new(), carried.is_some());
        node.push_operands(operator, &mut operands);
        let (items, presets, afterwards) = Default::default();
        let ends = [if is_root { End::Context } else { End::Closed }; 2];
        let mut variants = vec![Group {
            operator: *operator,
            number: self.groups,
            items,
            presets,
            afterwards,
            is_root,
            ends,
            fewest: 0,
            halves: None,
        }];
        self.groups += 1;
        for operand in operands {
            let is_rigid = operand.is_rigid(theory, &self.variables, operator);
            if !is_rigid {
                operand.for_each_variable(&mut |variable| {
                    self.variables[variable].spans_root |= is_root;
                    self.variables[variable].may_span = true;
                });
            }
            let mut factors = Vec::new();
            let inner = operand.operator(theory).inspect(|inner| operand.push_operands(inner, &mut factors));
            let factors: Option<Vec<usize>> = factors.into_iter().map(|factor| self.as_variable(factor)).collect();
            if let Some(variable) = self.as_variable(operand) {
                variants.iter_mut().for_each(|group| group.items.push(Item::Variable { variable, times: 1 }));
                continue;
            }
            let prepared = self.prepare(theory, operand);
            match (inner, factors) {
                _ if is_rigid => variants.iter_mut().for_each(|group| group.items.push(Item::Rigid(prepared.clone()))),
                (Some(&Operator { unit: Some(unit), idempotent: false, .. }), Some(factors))
                    if !factors.is_empty() && variants.len() * (factors.len() + 1) <= MOST_VARIANTS =>
                {
                    for mut group in std::mem::take(&mut variants) {
                        let collapsed = factors.iter().enumerate().map(|(kept, &variable)| {
                            let mut group = group.clone();
                            let others = factors.iter().enumerate().filter(|&(index, _)| index != kept);
                            group.presets.extend(others.map(|(_, &other)| (other, unit)));
                            group.items.push(Item::Variable { variable, times: 1 });
                            group
                        });
                        let collapsed: Vec<Group> = collapsed.collect();
                        group.items.push(Item::Rigid(prepared.clone()));
                        variants.extend(std::iter::once(group).chain(collapsed));
                    }
                }
                _ => {
                    let variable = self.hidden(Need::Always);
                    for group in &mut variants {
                        group.items.push(Item::Variable { variable, times: 1 });
                        group.afterwards.push((variable, prepared.clone()));
                    }
                }
            }
        }
        let mut nodes: Vec<Node> =
            variants.into_iter().map(|group| self.arrange(group, carried.unwrap_or(&[]))).collect();
        if nodes.len() == 1 { nodes.swap_remove(0) } else { Node::Either(nodes) }
    }

    /// Finds the variables that take the rest, and orders the items.
    fn arrange(&mut self, mut group: Group, carried: &[Option<usize>]) -> Node {
        let is_rest = |item: Option<&Item>, carried: &[Option<usize>]| {
            matches!(item, Some(&Item::Variable { variable, .. }) if carried.contains(&Some(variable))
                && self.occurrences[variable] == 1
                && !group.presets.iter().any(|preset| preset.0 == variable))
        };
        if group.operator.commutative {
            let mut items: Vec<Item> = Vec::new();
            for item in std::mem::take(&mut group.items) {
                let earlier = items.iter_mut().find_map(|earlier| match (earlier, &item) {
                    (Item::Variable { variable, times }, Item::Variable { variable: same, .. }) => {
                        (variable == same).then_some(times)
                    }
                    _ => None,
                });
                match earlier {
                    Some(times) => *times += u32::from(!group.operator.idempotent),
                    None => items.push(item),
                }
            }
            items.sort_by_key(|item| match *item {
                Item::Rigid(Node::Constant(_)) => 0,
                Item::Rigid(_) => 1,
                Item::Variable { times: 2.., .. } => 2,
                Item::Variable { variable, .. } if self.variables[variable].is_single => 3,
                _ => 4 + u8::from(is_rest(Some(item), carried)),
            });
            if is_rest(items.last(), carried) {
                group.ends = [End::Rest; 2];
            }
            let widths = items.iter().map(|item| match (item, group.operator.unit) {
                (&Item::Variable { variable, .. }, Some(unit)) if self.variables[variable].excluded != unit => 0,
                (&Item::Variable { times, .. }, _) => times,
                (Item::Rigid(_), _) => 1,
            });
            group.fewest = if group.operator.idempotent { widths.max().unwrap_or(0) } else { widths.sum() };
            group.items = items;
        } else if group.items.len() > 1 && !carried.is_empty() {
            let sides = [(group.items.first(), &carried[..1]), (group.items.last(), &carried[carried.len() - 1..])];
            group.ends = sides.map(|(item, carried)| if is_rest(item, carried) { End::Rest } else { End::Context });
        }
        if let [Item::Variable { variable: first, times: 1 }, Item::Variable { variable: second, times: 1 }] =
            group.items[..]
            && self.distributed.is_some_and(|pair| pair == [first, second] || pair == [second, first])
            && [first, second].iter().all(|&half| self.occurrences[half] == 1 && !self.variables[half].is_single)
            && !group.is_root
            && (group.operator.commutative || !group.operator.idempotent)
        {
            group.halves = Some([first, second]);
        }
        self.extends |= group.ends.contains(&End::Context);
        Node::Group(Box::new(group))
    }
}
