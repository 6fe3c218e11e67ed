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

/// The same for `records.apl`. These are timed as bytecode too.
const RECORDS: [(&str, &str); 6] = [
    ("read_argument", "50050000"),
    ("read_field", "50050000"),
    ("match_record", "50050000"),
    ("build_application", "100000"),
    ("build_record", "100000"),
    ("update_record", "100100"),
];

fn measure(criterion: &mut Criterion, file: &str, (name, expected): (&str, &str), is_native: bool) {
    let mut engine = Engine::new();
    if !is_native {
        engine.disable_native();
    }
    // As an imported file it is compiled like a script. Code given to `eval` allows for later definitions.
    let import = format!("import {:?} as work;", format!("{}/benches/{file}", env!("CARGO_MANIFEST_DIR")));
    engine.eval(&import).unwrap_or_else(|error| panic!("{error}"));
    let (call, tier) = (format!("work::{name}()"), if is_native { "" } else { "/bytecode" });
    criterion.bench_function(&format!("{name}{tier}"), |bencher| {
        bencher.iter(|| assert_eq!(engine.eval(&call).unwrap().to_string(), expected));
    });
}

fn workloads(criterion: &mut Criterion) {
    for workload in WORKLOADS {
        measure(criterion, "workloads.apl", workload, true);
    }
    for is_native in [true, false] {
        RECORDS.into_iter().for_each(|workload| measure(criterion, "records.apl", workload, is_native));
    }
}

criterion_group!(benches, workloads);
criterion_main!(benches);
