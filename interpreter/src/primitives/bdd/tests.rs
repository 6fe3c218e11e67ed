//! Compares the kernel with truth tables.

use dashu_int::UBig;

use super::manager::{Manager, Pause};
use super::nodes::Edge;
use crate::machine::Signal;

const WIDTH: usize = 6;

/// Bit `i` is the value of the function when the variables spell `i`, the first variable being the highest bit.
type Truth = u64;

fn truth_of_variable(variable: usize) -> Truth {
    (0..64).filter(|row| row >> (WIDTH - 1 - variable) & 1 == 1).fold(0, |truth, row| truth | 1 << row)
}

fn cofactor(truth: Truth, variable: usize, value: bool) -> Truth {
    let distance = 1 << (WIDTH - 1 - variable);
    let half = if value { truth >> distance } else { truth } & !truth_of_variable(variable);
    half | half << distance
}

fn truth_of(manager: &Manager, f: Edge) -> Truth {
    if f.is_constant() {
        return if f == Edge::TRUE { !0 } else { 0 };
    }
    let (level, low, high) = manager.nodes.open(f);
    let variable = manager.variables.iter().position(|&variable| variable == manager.variable_at(level)).unwrap();
    let selector = truth_of_variable(variable);
    selector & truth_of(manager, high) | !selector & truth_of(manager, low)
}

fn assert_queries(manager: &mut Manager, f: Edge, truth: Truth) {
    let variables = manager.variables.clone();
    assert_eq!(manager.count(f, &variables), Some(UBig::from(truth.count_ones())));
    let first_row = (0..WIDTH).rev().map(|bit| truth.trailing_zeros() >> bit & 1 == 1).collect();
    assert_eq!(manager.pick(f, &variables), (truth != 0).then_some(first_row));
    let support = (0..WIDTH).filter(|&variable| cofactor(truth, variable, true) != truth);
    assert_eq!(manager.support(f), support.map(|variable| variables[variable]).collect::<Vec<_>>());
}

#[test]
fn random_operations_agree_with_truth_tables_across_collection_and_sifting() {
    for seed in 1..=40u64 {
        let mut state = seed;
        let mut below = |bound: usize| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize % bound
        };
        let mut manager = Manager::new(Signal::default());
        let variables: Vec<Edge> = [1, 2, 1, 1, 1].iter().flat_map(|&n| manager.add_variables(n).unwrap()).collect();
        let mut pool: Vec<(Edge, Truth)> = (0..24).map(|i| (variables[i % 6], truth_of_variable(i % 6))).collect();
        for step in 0..600 {
            let [(f, a), (g, b), (h, c)] = [(); 3].map(|()| pool[below(pool.len())]);
            let (x, y) = (below(WIDTH), below(WIDTH));
            let exists = |truth, variable| cofactor(truth, variable, false) | cofactor(truth, variable, true);
            let (result, truth) = match below(7) {
                0 => (manager.and(f, !g), a & !b),
                1 => (manager.xor(f, variables[x]), a ^ truth_of_variable(x)),
                2 => (manager.xor(!f, g), !a ^ b),
                3 => (manager.ite(f, g, h), a & b | !a & c),
                4 => {
                    let cube = manager.all(&[variables[x], variables[y]]).unwrap();
                    (manager.and_exists(f, g, cube), exists(exists(a & b, x), y))
                }
                5 => {
                    let replaced = b & cofactor(a, x, true) | !b & cofactor(a, x, false);
                    (manager.substitute(f, &[(variables[x], g)]), replaced)
                }
                _ => (manager.simplify(f, g).and_then(|simpler| manager.ite(g, simpler, h)), a & b | !b & c),
            };
            let result = result.unwrap();
            assert_eq!(truth_of(&manager, result), truth, "seed {seed}");
            assert_eq!(manager.intersects(f, g) == Ok(Edge::TRUE), a & b != 0, "seed {seed}");
            assert!(pool.iter().all(|&(other, known)| (other == result) == (known == truth)), "seed {seed}");
            assert_queries(&mut manager, result, truth);
            pool[below(24)] = (result, truth);
            let roots = pool.iter().map(|&(f, _)| f).collect();
            match step % 50 {
                20 => manager.tidy(roots),
                40 => manager.reorder(roots),
                _ => {}
            }
        }
    }
}

/// Whether two words are equal, with all of one word above the other: the worst order.
fn compare_words(manager: &mut Manager, width: usize) -> Result<Edge, Pause> {
    let variables: Vec<Edge> = (0..2 * width).flat_map(|_| manager.add_variables(1).unwrap()).collect();
    let bits: Vec<Edge> = (0..width).map(|i| !manager.xor(variables[i], variables[width + i]).unwrap()).collect();
    loop {
        match manager.run(|manager| manager.all(&bits)) {
            Err(Pause::Crowded) => manager.tidy(bits.clone()),
            outcome => return outcome,
        }
    }
}

#[test]
fn an_operation_that_explodes_is_rescued_by_sifting() {
    let mut manager = Manager::new(Signal::default());
    manager.byte_limit = 1 << 28;
    let equal = compare_words(&mut manager, 40).unwrap();
    let variables = manager.variables.clone();
    assert_eq!(manager.count(equal, &variables), Some(UBig::ONE << 40));
    assert_eq!(manager.count(equal, &variables[1..]), None);
}

#[test]
fn the_memory_limit_stops_an_operation() {
    let mut manager = Manager::new(Signal::default());
    (manager.byte_limit, manager.reorders) = (1 << 20, false);
    assert_eq!(compare_words(&mut manager, 40), Err(Pause::Stopped));
}
