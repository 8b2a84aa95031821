//! What the fuzz targets in `fuzz/` check. Each function takes any input, and panics if a property fails.
#![expect(clippy::expect_used, reason = "a panic is how a fuzz target reports")]

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use base64::Engine as _;
use serde_json::Value as Json;

use crate::apiserver::Bundle;
use crate::cel::{Environment, Evaluation, Failure, Inputs, Limits, POLICY_BUDGET, Program, Purpose};
use crate::document::diagnostic::Source;
use crate::document::value::selector::{LabelSelector, Operator, Requirement};
use crate::document::value::{Arena, Value, json};
use crate::document::yaml::{self, Node, NodeKind};
use crate::engine::admission::{Engine, Review};
use crate::engine::authorization::Effect;
use crate::kubernetes::quantity::Quantity;
use crate::kubernetes::rbac::{
    AccessTarget, Attributes, ResourceAttributes, escape_field_value, parse_field_selector, parse_label_selector,
};

/// Any string survives being written and read, as a value, an item and a key.
pub fn yaml_scalar(text: &str) {
    let arena = Arena::new();
    let item = Value::list(&arena, [text.into()]);
    assert_reads_back(Value::map(&arena, [(text, text.into()), ("some other key", item)]));
}

/// Whatever parses has spans inside its text and survives being written; and every error can be shown.
pub fn yaml_document(text: &str) {
    let (source, arena) = (Source::new("fuzz.yaml", text), Arena::new());
    match yaml::parse(&source) {
        Err(error) => assert!(error.render().contains("fuzz.yaml")),
        Ok(documents) => {
            for document in documents {
                assert_spans(text, &document.node);
                assert!(document.notes.iter().all(|note| !note.diagnostic(&source).render().is_empty()));
                assert_reads_back(Value::map(&arena, [("document", document.node.to_value(&arena))]));
            }
        }
    }
    // Loading even an empty bundle takes far longer than all the above.
    if let Ok(objects) = crate::document::input::from_text("fuzz.yaml", text)
        && !objects.is_empty()
    {
        let (_, errors) = Bundle::with_errors(objects.into_iter().map(Ok), Default::default());
        assert!(errors.iter().all(|error| !error.render().is_empty()));
    }
}

fn assert_reads_back(value: Value<'_>) {
    let (written, arena) = (yaml::to_string(value), Arena::new());
    match yaml::parse(&Source::new("written.yaml", &*written)).as_deref() {
        // As JSON, since a whole float is written as an integer.
        Ok([only]) => assert_eq!(only.node.to_value(&arena).to_string(), value.to_string(), "{written}"),
        // The wrapping map, or aliases written out, can pass a limit.
        other => assert!(other.is_err_and(|error| error.message.contains("deeper")), "{written}{other:?}"),
    }
}

fn assert_spans(text: &str, node: &Node) {
    assert!(text.get(node.span.range()).is_some(), "{node:?}");
    if let NodeKind::String(decoded, style) = &node.kind {
        let second_half = decoded.floor_char_boundary(decoded.len() / 2)..decoded.len();
        assert!(text.get(style.locate(text, node.span, decoded, second_half).range()).is_some(), "{node:?}");
    }
    node.items().iter().chain(node.pairs().iter().map(|pair| &pair.value)).for_each(|child| assert_spans(text, child));
}

/// A label or field selector that parses means the same when it is printed and parsed again.
pub fn selector(text: &str) {
    let arena = Arena::new();
    if let Ok(labels) = parse_label_selector(&arena, text) {
        let owned = labels.iter().map(|term| Requirement {
            key: term.key.into(),
            operator: term.operator,
            values: term.values.iter().map(ToString::to_string).collect(),
        });
        let printed = LabelSelector { requirements: owned.collect() }.to_string();
        assert_eq!(parse_label_selector(&arena, &printed), Ok(labels), "{printed}");
    }
    // A key has no escapes, so one with a backslash or a `!` need not read back.
    let terms = parse_field_selector(&arena, text).unwrap_or_default();
    for term in terms.iter().filter(|term| !term.key.contains(['\\', '!'])) {
        let operator = if term.operator == Operator::In { "=" } else { "!=" };
        let printed = [term.key, operator, &escape_field_value(&term.values.concat())].concat();
        assert_eq!(parse_field_selector(&arena, &printed), Ok(&[*term][..]), "{printed}");
    }
}

/// Two quantities, with a space between: printing keeps the amount, and arithmetic agrees with order.
pub fn quantity(text: &str) {
    let parse = |text: &str| {
        let quantity = Quantity::parse(text).ok()?;
        assert!(!Quantity::is_canonical(text) || Quantity::respell(text).as_deref() == Ok(text));
        // Like the API server's, the printed form loses its suffix past the largest, and is capped in binary.
        if quantity.as_float().abs() < 1e18 && quantity.sign() != 0 && quantity.as_float() != 0.0 {
            assert_eq!(Quantity::parse(&quantity.to_string()), Ok(quantity));
        }
        Some(quantity)
    };
    let (left, right) = text.split_once(' ').unwrap_or((text, "1m"));
    let (Some(left), Some(right)) = (parse(left), parse(right)) else { return };
    assert_eq!(left.cmp(&right), right.cmp(&left).reverse());
    if let Ok(difference) = left.checked_sub(&right) {
        assert_eq!(difference.sign().cmp(&0), left.cmp(&right));
        assert!(difference.checked_add(&right).ok().is_none_or(|sum| sum == left));
    }
}

/// A pattern, and after a line break a text: what Go accepts compiles, and the searches agree with each other.
pub fn regex(input: &str) {
    static AGREES: LazyLock<Program> = LazyLock::new(|| {
        let source = "object.text.contains(object.text.find(object.pattern)) \
            == (object.text.matches(object.pattern) == (size(object.text.findAll(object.pattern)) > 0))";
        compile(source).expect("a valid expression")
    });
    let (pattern, text) = input.split_once('\n').unwrap_or((input, "aB_ 09\né"));
    let arena = Arena::new();
    match evaluate(&arena, &AGREES, Value::map(&arena, [("pattern", pattern.into()), ("text", text.into())])) {
        Ok((agrees, _)) => assert_eq!(agrees, "true"),
        // A translation that the regex crate refuses shows as this error, which only counts can explain.
        Err(failure) => assert!(!failure.to_string().ends_with("expression too large") || pattern.contains('{')),
    }
}

/// Issues point into the expression; and brackets around it change neither its value nor its cost.
pub fn cel(source: &str) {
    const OBJECT: &str = r#"{"kind": "Pod", "metadata": {"name": "probe", "labels": {"a": "b"}},
        "spec": {"replicas": 2, "ratio": 0.5, "none": null, "containers": [{"name": "app", "ports": [80, 443]}]}}"#;
    let program = match compile(source) {
        Ok(program) => program,
        Err(error) => return assert!(error.issues().iter().all(|issue| source.get(issue.range.clone()).is_some())),
    };
    let Ok(bracketed) = compile(&format!("(\n{source}\n)")) else { return };
    let arena = Arena::new();
    let object = json::parse(&arena, OBJECT.as_bytes()).expect("valid JSON");
    match [&program, &bracketed].map(|program| evaluate(&arena, program, object)) {
        [Err(Failure::Interrupted(_)), _] | [_, Err(Failure::Interrupted(_))] => {}
        [plain, bracketed] => assert_eq!(plain.ok(), bracketed.ok()),
    }
}

fn compile(source: &str) -> Result<Program, crate::cel::CompileError> {
    Program::compile(source, &Environment::admission(Purpose::JsonPatch, true, &[]), &[])
}

/// The value as text, and the cost.
fn evaluate<'a>(arena: &'a Arena, program: &'a Program, object: Value<'a>) -> Result<(String, u64), Failure> {
    let limits = Limits { deadline: Some(Instant::now() + Duration::from_secs(1)), arena_bytes: 256 << 20 };
    let mut evaluation = Evaluation::new(arena, Inputs { object, ..Inputs::default() }, POLICY_BUDGET, limits);
    Ok((evaluation.value(program)?.to_string(), evaluation.cost()))
}

fn load(path: &str) -> Bundle {
    Bundle::load(&[format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))], Default::default()).expect("policies that load")
}

/// Under the policy library, the response is JSON with the review's uid, and its patch gives the mutated object.
pub fn admission_review(body: &[u8]) {
    static LIBRARY: LazyLock<Bundle> = LazyLock::new(|| load("policies"));
    let arena = Arena::new();
    let Ok(review) = Review::parse(&arena, body, &LIBRARY.admission) else { return };
    let engine = Engine::new(&LIBRARY.admission, &LIBRARY.cluster);
    for decision in [engine.mutate(&arena, &review.request), engine.validate(&arena, &review.request)] {
        let decision = decision.expect("no limit was set");
        let response: Json = serde_json::from_slice(&review.respond(&decision)).expect("a JSON response");
        let response = &response["response"];
        assert!(response["uid"] == review.uid && response["allowed"] == decision.is_allowed());
        // serde_json reads less deep than we do.
        let read = |value: Value<'_>| serde_json::from_str::<Json>(&value.to_string());
        let (Ok(mut object), Ok(mutated)) = (read(review.request.object), read(decision.object)) else { return };
        if let Some(patch) = response["patch"].as_str() {
            let patch = base64::prelude::BASE64_STANDARD.decode(patch).expect("base64");
            let Ok(patch) = serde_json::from_slice::<json_patch::Patch>(&patch) else { return };
            json_patch::patch(&mut object, &patch).expect("a patch that applies");
        }
        assert!(!decision.is_allowed() || object == mutated);
    }
}

/// The response is JSON that says what was decided; nobody anonymous is allowed; and no one gains by dropping selectors.
pub fn access_review(body: &[u8]) {
    static POLICIES: LazyLock<Bundle> = LazyLock::new(|| load("testdata/authorization/policies.yaml"));
    let arena = Arena::new();
    let Ok(answer) = POLICIES.authorization.review(&arena, body) else { return };
    let (request, effect) = (answer.request, answer.decision.effect);
    let response: Json = serde_json::from_slice(&answer.to_json()).expect("a JSON response");
    let status = &response["status"];
    assert_eq!(
        [status["allowed"] == true, status["denied"] == true],
        [effect == Effect::Allow, effect == Effect::Deny]
    );
    assert_eq!(status["reason"].as_str().unwrap_or_default(), answer.decision.reason);
    assert!(effect != Effect::Allow || !request.user.is_anonymous());
    if let AccessTarget::Resource(resource) = request.target {
        let target =
            AccessTarget::Resource(ResourceAttributes { label_selector: &[], field_selector: &[], ..resource });
        let wider = POLICIES.authorization.decide(&arena, &Attributes { target, ..request }).effect;
        assert!(wider != Effect::Allow && (wider == Effect::Deny || effect != Effect::Deny));
    }
}
