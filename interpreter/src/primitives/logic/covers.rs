//! From gates to clauses. A gate that only one other reads is merged into that one where this takes no more clauses, so a
//! wide conjunction, a multiplexer or an exclusive or needs one variable of the solver.

use super::graph::{Graph, Literal, node};
use rustc_hash::FxHashMap;

/// A disjunction of conjunctions, each in ascending order.
pub type Cubes = Vec<Vec<Literal>>;

/// Where a gate is true, and where it is false, in terms of nodes below it.
pub type Cover = [Cubes; 2];

const MOST_CUBES: usize = 12;
const DEEPEST: usize = 24;

#[derive(Default)]
pub struct Covers {
    known: FxHashMap<usize, Cover>,
}

impl Covers {
    pub fn bytes(&self) -> usize {
        self.known.len() * 256
    }

    /// `None` for an input or the constant.
    pub fn of(&mut self, graph: &Graph, gate: usize) -> Option<&Cover> {
        let operands = graph.operands(gate)?;
        Some(self.known.entry(gate).or_insert_with(|| merged(graph, operands, DEEPEST)))
    }
}

fn size(cover: &Cover) -> usize {
    cover[0].len() + cover[1].len()
}

fn merged(graph: &Graph, operands: [Literal; 2], depth: usize) -> Cover {
    // Each way to write an operand, with the clauses that it then needs for itself.
    let [firsts, seconds] = operands.map(|operand| {
        let alone = [vec![vec![operand]], vec![vec![operand ^ 1]]];
        match graph.operands(node(operand)).filter(|_| depth > 0 && !graph.is_shared(node(operand))) {
            Some(inner) => {
                let mut cover = merged(graph, inner, depth - 1);
                cover.rotate_left((operand & 1) as usize);
                let own = size(&cover);
                vec![(cover, 0), (alone, own)]
            }
            None => vec![(alone, 0)],
        }
    });
    let ways = firsts.iter().flat_map(|(first, left)| {
        seconds.iter().map(move |(second, right)| (conjunction(first, second), left + right))
    });
    let best = ways.min_by_key(|(cover, apart)| (size(cover) > MOST_CUBES, size(cover) + apart));
    best.expect("each operand can stand alone").0
}

fn conjunction(first: &Cover, second: &Cover) -> Cover {
    let products = first[0].iter().flat_map(|left| second[0].iter().filter_map(move |right| product(left, right)));
    [without_covered(products.collect()), without_covered([&first[1][..], &second[1]].concat())]
}

/// `None` if the two contradict each other.
fn product(left: &[Literal], right: &[Literal]) -> Option<Vec<Literal>> {
    let mut cube = [left, right].concat();
    cube.sort_unstable();
    cube.dedup();
    cube.windows(2).all(|pair| pair[0] ^ 1 != pair[1]).then_some(cube)
}

fn without_covered(mut cubes: Cubes) -> Cubes {
    cubes.sort_by_key(Vec::len);
    let mut kept = Cubes::new();
    for cube in cubes {
        if !kept.iter().any(|wider| wider.iter().all(|literal| cube.contains(literal))) {
            kept.push(cube);
        }
    }
    kept
}
