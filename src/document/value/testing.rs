//! Values for tests.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Arena, Value, json};

pub fn parse<'a>(arena: &'a Arena, text: &str) -> Value<'a> {
    json::parse(arena, arena.alloc_str(text).as_bytes()).unwrap()
}

pub fn from_serde<'a>(arena: &'a Arena, value: &serde_json::Value) -> Value<'a> {
    parse(arena, &value.to_string())
}

pub fn to_serde(value: Value<'_>) -> serde_json::Value {
    serde_json::to_value(value).unwrap()
}

/// Settings that make a property test quick, and the same on every run.
pub fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// Small JSON documents. Keys and scalars are few, so that two documents often overlap.
pub fn any_json() -> impl Strategy<Value = serde_json::Value> {
    use serde_json::Value as Json;
    let text = || prop_oneof![4 => "[a-c]", 1 => "[a~/01\"\\\\\n\u{1}é😀-]{0,3}"];
    let scalar = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        (0..3_i64).prop_map(Json::from),
        any::<i64>().prop_map(Json::from),
        any::<i32>().prop_map(|n| Json::from(f64::from(n) + 0.25)),
        text().prop_map(Json::from),
    ];
    scalar.prop_recursive(4, 40, 5, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..6).prop_map(Json::from),
            prop::collection::vec((text(), inner), 0..5).prop_map(Json::from_iter),
        ]
    })
}
