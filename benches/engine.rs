//! One workload for each part of the engine. `cargo bench --bench engine [NAME]` runs them.

use aplan::Engine;
use criterion::{Criterion, criterion_group, criterion_main};

/// Each function of `workloads.apl`, with the value that it must give.
const WORKLOADS: [(&str, &str); 6] = [
    ("construction", "100000"),
    ("matching", "256000"),
    ("normalization", "40321"),
    ("choice", "19683"),
    ("unification", "2000"),
    ("parsing", "10000"),
];

fn workloads(criterion: &mut Criterion) {
    // As an imported file it is compiled like a script. Code given to `eval` allows for later definitions.
    let import = format!("import {:?} as work;", concat!(env!("CARGO_MANIFEST_DIR"), "/benches/workloads.apl"));
    for (name, expected) in WORKLOADS {
        let mut engine = Engine::new();
        engine.eval(&import).unwrap_or_else(|error| panic!("{error}"));
        let call = format!("work::{name}()");
        criterion.bench_function(name, |bencher| {
            bencher.iter(|| assert_eq!(engine.eval(&call).unwrap().to_string(), expected));
        });
    }
}

criterion_group!(benches, workloads);
criterion_main!(benches);
