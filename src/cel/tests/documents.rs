//! Building the parts of an apply configuration as documents changes no result, message or cost.

use proptest::prelude::*;

use crate::cel::{Environment, Evaluation, Inputs, Limits, POLICY_BUDGET, Program, Purpose, Type};
use crate::document::value::Arena;
use crate::document::value::testing::{parse, seeded};

const LEAVES: [&str; 12] = [
    "'a'",
    "1",
    "true",
    "object.text",
    "object.list",
    "object",
    "null",
    "1.5",
    "1u",
    "object.?absent",
    "object.absent",
    "Object.other{}",
];

/// A value for the place that is called `name`, with an occasional mistake.
fn value(random: &mut fastrand::Rng, name: &str, depth: usize) -> String {
    let choice = if depth == 0 { 0 } else { random.u8(..14) };
    let leaf = LEAVES[random.usize(..LEAVES.len()).min(random.usize(..LEAVES.len()))];
    let mut inner = |name: &str| value(random, name, depth - 1);
    match choice {
        0..3 => leaf.to_owned(),
        3..6 => format!("{name}{{b: {}, a: {}}}", inner(&format!("{name}.b")), inner(&format!("{name}.a"))),
        6 => format!("{name}{{?a: dyn(optional.of({}))}}", inner(&format!("{name}.a"))),
        7 => format!("[{}]", inner(name)),
        8 => format!("{{'z': dyn({leaf}), object.text: dyn({})}}", inner(name)),
        9 => format!("{{{leaf}: {}}}", inner(name)),
        10 => format!("object.list.map(item, {})", inner(name)),
        11 => format!("(has(object.text) ? {} : dyn(0))", inner(name)),
        12 => format!("([{}] + [])", inner(name)),
        _ => format!("{name}{{a: {}}}.a", inner(&format!("{name}.a"))),
    }
}

/// The result or the failure, and the cost. `None` if it does not compile.
fn run(source: &str, result_types: &[Type]) -> Option<(String, u64)> {
    let environment = Environment::admission(Purpose::ApplyConfiguration, false, &[]);
    let (program, arena) = (Program::compile(source, &environment, result_types).ok()?, Arena::new());
    let inputs = Inputs { object: parse(&arena, r#"{"text": "t", "list": [1, 2]}"#), ..Inputs::default() };
    let mut evaluation = Evaluation::new(&arena, inputs, POLICY_BUDGET, Limits::NONE);
    let result = evaluation.apply_configuration(&program);
    Some((format!("{result:?}"), evaluation.cost()))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, ..seeded() })]

    #[test]
    fn a_configuration_is_what_its_expression_gives_as_any_other(seed: u64) {
        let source = format!("Object{{spec: {}}}", value(&mut fastrand::Rng::with_seed(seed), "Object.spec", 4));
        let plain = run(&source, &[]);
        prop_assume!(plain.is_some());
        prop_assert_eq!(run(&source, &Purpose::ApplyConfiguration.result_types()), plain, "{}", source);
    }
}
