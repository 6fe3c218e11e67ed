//! Random programs must print the same on the reference evaluator and in every configuration of the engine.
//!
//! `APLAN_SEEDS=FIRST..LAST` tries other programs than the usual ones.

use crate::configurations::CONFIGURATIONS;
use crate::random::{Generator, MARKS, OPAQUE, TRACE, Type, opaque};
use crate::reference::{DECLARATIONS, Evaluator, Expression, Rule, Stop, TUPLE, Value, system_source};
use crate::support::assert_none;
use aplan::Engine;
use std::ops::Range;

const USUAL_SEEDS: Range<u64> = 0..100;

/// Prints a line for each question, whatever happens in it.
const SHOW: &str = "show := proc(work)(
  let outcome := proc()(try work() catch (?why = raised(why)));
  if system::error_of(proc()(print(term::show(outcome())))) != none then print(\"error\")
);";

#[derive(Default)]
struct Case {
    definitions: String,
    reference: Evaluator,
    /// Each with its answer, or with none if it is an error.
    questions: Vec<(String, Option<Value>)>,
    undecided: usize,
}

impl Case {
    fn new(generator: &Generator) -> Self {
        let mut case = Self::default();
        if generator.uses_sorts {
            case.definitions += DECLARATIONS;
            case.define(OPAQUE, &opaque());
        }
        case
    }

    fn define(&mut self, name: &str, value: &Expression) {
        self.definitions += &format!("{name} := {value};\n");
        let Ok(value) = self.reference.top_level(value) else { panic!("a definition has a value") };
        self.reference.globals.insert(name.into(), value);
    }

    /// Asks the reference once, and the engine in each of these ways.
    fn ask(&mut self, codes: &[String], answer: impl FnOnce(&mut Evaluator) -> Result<Value, Stop>) {
        self.reference.refuel();
        let answer = match answer(&mut self.reference) {
            Ok(value) => Some(value),
            Err(Stop::Raised(term)) => Some(Value::Application("raised", vec![term])),
            Err(Stop::Mistake) => None,
            Err(Stop::Undecided) => return self.undecided += codes.len(),
            Err(Stop::Break | Stop::Continue | Stop::Return(_)) => panic!("a jump left its function"),
        };
        self.questions.extend(codes.iter().map(|code| (code.clone(), answer.clone())));
    }

    /// The first difference, as a program that shows it.
    fn complaint(&self, seed: u64, printer: &mut Engine) -> Option<String> {
        let line = |code: &str| format!("show(proc()({code}));\n");
        let preamble = format!("marks {MARKS};\n{SHOW}\n{}", self.definitions);
        let program = self.questions.iter().fold(preamble.clone(), |program, (code, _)| program + &line(code));
        let mut text_of = |value: &Value| printer.eval(&format!("'({value})")).unwrap().to_string();
        let answers: Vec<String> =
            self.questions.iter().map(|(_, answer)| answer.as_ref().map_or("error".into(), &mut text_of)).collect();
        CONFIGURATIONS.iter().filter(|configuration| seed.is_multiple_of(configuration.stride)).find_map(
            |configuration| {
                let (output, ending) = configuration.run(&program);
                let printed: Vec<&str> = output.lines().collect();
                let index = (0..answers.len()).find(|&index| printed.get(index) != Some(&answers[index].as_str()))?;
                let got = printed.get(index).map_or_else(|| format!("{ending:?}"), |text| text.to_string());
                let (name, code, wanted) = (configuration.name, line(&self.questions[index].0), &answers[index]);
                Some(format!("{name}:\n{preamble}{code}// expected {wanted}\n// got      {got}"))
            },
        )
    }
}

pub fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("APLAN_SEEDS") else { return USUAL_SEEDS };
    let (first, last) = text.split_once("..").expect("APLAN_SEEDS is FIRST..LAST");
    first.parse().unwrap()..last.parse::<u64>().unwrap() + 1
}

fn compare(make: fn(&mut Generator) -> Case, uses_sorts: bool) {
    let (mut printer, mut complaints) = (Engine::new(), Vec::new());
    let (mut values, mut others) = (0, 0);
    for seed in seeds() {
        let mut generator = Generator::new(seed);
        generator.uses_sorts = uses_sorts;
        // The reference recurses as deeply as its fuel lasts.
        let case = stacker::grow(64 << 20, || make(&mut generator));
        complaints.extend(case.complaint(seed, &mut printer).map(|complaint| format!("// seed {seed}, {complaint}")));
        let answered = case.questions.iter().filter(|(_, answer)| answer.is_some()).count();
        (values, others) = (values + answered, others + case.questions.len() - answered + case.undecided);
    }
    complaints.sort_by_key(String::len);
    println!("{values} questions had a value, and {others} an error or no promised answer");
    assert_none(complaints);
    assert!(values > 2 * others, "the programs stop too early to test much");
}

type Strategy = fn(&mut Evaluator, Value, &[Rule]) -> Result<Value, Stop>;

const STRATEGIES: [(&str, Strategy); 5] = [
    ("normalize", Evaluator::normalize),
    ("applr", Evaluator::applr),
    ("appls", Evaluator::appls),
    ("ndcs", Evaluator::ndcs),
    ("rules::results", Evaluator::results),
];

/// One system three times: as written, compiled from data, and as an index from which a rule was removed.
const SYSTEMS: [&str; 3] = ["Written", "Made", "Grown"];
const FROM_DATA: &str = "Made := rules::make(rules::list(Written));
Grown := rules::add(rs()(), rule(extra, true, f(?x), c));
for listed in rules::list(Written) do Grown := rules::add(Grown, listed);
Grown := rules::remove(Grown, extra);
";

fn rule_system(generator: &mut Generator) -> Case {
    let mut case = Case::new(generator);
    for (signature, procedure) in generator.procedures(1, 1, false) {
        case.define(&signature.name, &procedure);
    }
    let system = generator.system();
    case.definitions += &format!("Written := {};\n{FROM_DATA}", system_source(&system, generator.uses_sorts));
    for round in 0..8 {
        let subject = if round == 0 { generator.term(Type::Any, 3) } else { generator.subject(&system, round % 3) };
        for (name, strategy) in STRATEGIES {
            let codes = SYSTEMS.map(|system| format!("{name}('({subject}), {system})"));
            case.ask(&codes, |reference| strategy(reference, subject.clone(), &system));
        }
        let arguments = match &subject {
            Value::Application(TUPLE, pair) => format!("'({}), '({})", pair[0], pair[1]),
            whole => format!("'({whole})"),
        };
        let codes = SYSTEMS.map(|system| format!("{system}({arguments})"));
        case.ask(&codes, |reference| reference.call_system(subject, &system));
    }
    case
}

fn procedures(generator: &mut Generator) -> Case {
    let mut case = Case::new(generator);
    let (count, depth) = (1 + generator.below(3), 1 + generator.below(3));
    let procedures = generator.procedures(count, depth, true);
    case.define(TRACE, &Expression::Constant(Value::Nil));
    procedures.iter().for_each(|(signature, procedure)| case.define(&signature.name, procedure));
    for (signature, _) in procedures.iter().cycle().take(8) {
        let counter = Value::integer(1 + generator.below(3));
        let others = signature.parameters.iter().map(|&kind| generator.term(kind, 2));
        let arguments = [counter].into_iter().chain(others).map(Expression::Constant).collect();
        let result = vec![Expression::Call(signature.name.clone(), arguments), Expression::Name(TRACE.into())];
        let reset = Expression::Assign(TRACE.into(), Box::new(Expression::Constant(Value::Nil)));
        let question = Expression::Block(vec![reset, Expression::Build(TUPLE, result)]);
        case.ask(&[question.to_string()], |reference| reference.top_level(&question));
    }
    case
}

#[test]
fn rule_systems_agree_with_the_reference() {
    compare(rule_system, false);
}

#[test]
fn procedures_agree_with_the_reference() {
    compare(procedures, false);
}

#[test]
fn rule_systems_with_sorts_agree_with_the_reference() {
    compare(rule_system, true);
}

#[test]
fn procedures_with_sorts_agree_with_the_reference() {
    compare(procedures, true);
}
