//! And-inverter graphs. A literal is twice the number of its node, plus 1 if it is negated. Node 0 is false, and a gate
//! has a higher number than its operands.

use rustc_hash::FxHashMap;

pub type Literal = u32;

pub const FALSE: Literal = 0;
pub const TRUE: Literal = 1;

/// So that every literal is a small integer of the language.
pub const MOST_NODES: usize = 1 << 29;

pub fn node(literal: Literal) -> usize {
    (literal >> 1) as usize
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// `None` for an input, and for the constant.
    operands: Option<[Literal; 2]>,
    /// How many gates read it.
    readers: u32,
    /// The last walk that met it, and what that walk made of it.
    walk: u32,
    result: Literal,
}

pub struct Graph {
    nodes: Vec<Node>,
    gates: FxHashMap<[Literal; 2], Literal>,
    walks: u32,
}

impl Graph {
    pub fn new() -> Self {
        Self { nodes: vec![Node::default()], gates: FxHashMap::default(), walks: 0 }
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>() + self.gates.capacity() * 3 * size_of::<Literal>()
    }

    pub fn operands(&self, node: usize) -> Option<[Literal; 2]> {
        self.nodes[node].operands
    }

    pub fn is_input(&self, node: usize) -> bool {
        node != 0 && self.operands(node).is_none()
    }

    pub fn is_shared(&self, node: usize) -> bool {
        self.nodes[node].readers > 1
    }

    pub fn input(&mut self) -> Literal {
        self.nodes.push(Node::default());
        2 * (self.size() as Literal - 1)
    }

    pub fn and(&mut self, first: Literal, second: Literal) -> Literal {
        let operands = [first.min(second), first.max(second)];
        match operands {
            [FALSE, _] => return FALSE,
            [TRUE, other] => return other,
            [low, high] if low == high => return low,
            [low, high] if low ^ 1 == high => return FALSE,
            _ => {}
        }
        if let Some(&known) = self.gates.get(&operands) {
            return known;
        }
        let gate = self.input();
        self.nodes[node(gate)].operands = Some(operands);
        operands.iter().for_each(|&operand| self.nodes[node(operand)].readers += 1);
        self.gates.insert(operands, gate);
        gate
    }

    /// Starts a walk in which no node has been met.
    fn begin(&mut self) {
        self.walks = self.walks.wrapping_add(1);
        if self.walks == 0 {
            self.nodes.iter_mut().for_each(|node| node.walk = 0);
            self.walks = 1;
        }
    }

    /// Whether this walk meets a node for the first time.
    fn meet(&mut self, node: usize) -> bool {
        std::mem::replace(&mut self.nodes[node].walk, self.walks) != self.walks
    }

    /// The nodes below some literals that this walk has not met, in no order.
    fn descend(&mut self, roots: &[Literal]) -> Vec<usize> {
        let mut found: Vec<usize> = roots.iter().map(|&root| node(root)).filter(|&root| self.meet(root)).collect();
        let mut place = 0;
        while let Some(&next) = found.get(place) {
            for operand in self.operands(next).into_iter().flatten() {
                if self.meet(node(operand)) {
                    found.push(node(operand));
                }
            }
            place += 1;
        }
        found
    }

    /// The inputs below some literals, oldest first.
    pub fn support(&mut self, roots: &[Literal]) -> Vec<Literal> {
        self.begin();
        let below = self.descend(roots).into_iter();
        let mut inputs: Vec<Literal> = below.filter(|&node| self.is_input(node)).map(|node| 2 * node as u32).collect();
        inputs.sort_unstable();
        inputs
    }

    /// The roots with the second literal of each pair in place of the first. Other inputs become `otherwise(input)`.
    pub fn substitute(
        &mut self,
        roots: &[Literal],
        pairs: &[(Literal, Literal)],
        otherwise: impl Fn(Literal) -> Literal,
    ) -> Vec<Literal> {
        self.begin();
        for &(old, new) in [(FALSE, FALSE)].iter().chain(pairs) {
            if self.meet(node(old)) {
                self.nodes[node(old)].result = new ^ (old & 1);
            }
        }
        let result = |graph: &Self, literal: Literal| graph.nodes[node(literal)].result ^ (literal & 1);
        let mut below = self.descend(roots);
        below.sort_unstable();
        for next in below {
            self.nodes[next].result = match self.operands(next) {
                Some([first, second]) => self.and(result(self, first), result(self, second)),
                None => otherwise(2 * next as Literal),
            };
        }
        roots.iter().map(|&root| result(self, root)).collect()
    }
}
