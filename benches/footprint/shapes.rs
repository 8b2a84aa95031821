//! Reviews that are each as bad as their kind can be within the limits, and the policies that they are bad for.

use serde_json::json;

use crate::chart;
use crate::control_plane::{Policy, Volume, config_map, config_map_review};
use crate::reviews::{RESTRICT, expensive_policies, list_of_zeros, review_of_size, review_with_extra};

/// Room for the rest of a review.
const ENVELOPE: usize = 1000;
/// What the server reckons for each value before it parses a body.
const BYTES_PER_NODE: usize = 96;
const LARGEST_MUTATION: usize = 16 << 20;
const MUTATE: &str = "/mutate?timeout=30s";
const VALIDATE: &str = "/validate?timeout=30s";

pub struct Shape {
    pub name: &'static str,
    pub route: &'static str,
    pub body: Vec<u8>,
}

/// Each costly policy applies only to a list of one length, so that one set serves every shape.
pub fn policies() -> Volume {
    let only_for = |length: usize, policy: Policy| {
        let expression = format!("object.?extra.orValue([]).size() == {length}");
        policy.with("matchConditions", json!([{"name": "length", "expression": expression}]))
    };
    let pairs = json!({"expression": "object.extra.map(a, object.extra.map(b, [a, b, a, b, a, b])).size() > 0"});
    let hungry =
        |n| Policy::validating(&format!("hungry-{n}"), "true").with("validations", vec![pairs.clone(); 10].into());
    let mut policies = vec![
        Policy::applying("copy", "Object{data: {'copy': object.?data.?copied.orValue('')}}"),
        Policy::validating("look-up", "!has(object.data.key) || object.data[object.data.key] == ''"),
    ];
    policies.extend((0..10).map(|n| only_for(150, hungry(n))));
    policies.extend(expensive_policies(300).into_iter().map(|policy| only_for(250, policy)));
    Volume::new(&[
        ("admission.yaml", &policies.iter().map(Policy::text).collect::<String>()),
        ("access.yaml", RESTRICT),
    ])
}

pub fn tiny_values() -> Vec<u8> {
    review_with_extra(&list_of_zeros((chart::body_bytes() - ENVELOPE) / 2))
}

pub fn hungry() -> Vec<u8> {
    review_with_extra(&list_of_zeros(150))
}

pub fn slow() -> Vec<u8> {
    review_with_extra(&list_of_zeros(250))
}

pub fn all() -> Vec<Shape> {
    let (room, most_nodes) = (chart::body_bytes() - ENVELOPE, chart::review_memory() / BYTES_PER_NODE - ENVELOPE);
    let padded = |extra: String| {
        let padding = "x".repeat(room - extra.len());
        review_with_extra(&format!(r#"{{"a":{extra},"b":"{padding}"}}"#))
    };
    let with_data = |key: &str, bytes: usize, padding: usize| {
        let data = json!({key: "x".repeat(bytes - ENVELOPE), "padding": "x".repeat(padding)});
        config_map_review(&config_map("default", "big", data)).to_string().into_bytes()
    };
    let keys: Vec<_> = (0..most_nodes / 2).map(|key| format!(r#""{}":0"#, key * 7919 % 1_000_003)).collect();
    let towers = vec!["[".repeat(500) + &"]".repeat(500); most_nodes / 501];
    let escapes = format!(r#""{}""#, r"xxxxxx\n".repeat(room / 8));
    let shapes = [
        ("One string", MUTATE, review_of_size(chart::body_bytes())),
        ("One string with escapes", MUTATE, review_with_extra(&escapes)),
        ("16 MiB of it copied into the patch", MUTATE, with_data("copied", LARGEST_MUTATION, room - LARGEST_MUTATION)),
        ("4 MiB, all copied into the patch", MUTATE, with_data("copied", 4 << 20, 0)),
        ("A string that an error quotes", VALIDATE, with_data("key", room, 0)),
        ("Only tiny values", MUTATE, tiny_values()),
        ("The most list items allowed", MUTATE, padded(list_of_zeros(most_nodes))),
        ("The most keys allowed", MUTATE, padded(format!("{{{}}}", keys.join(",")))),
        ("The most lists allowed, 500 deep", MUTATE, padded(format!("[{}]", towers.join(",")))),
        ("1 KB that makes CEL allocate", VALIDATE, hungry()),
        ("1 KB that makes CEL loop", "/validate?timeout=2s", slow()),
    ];
    shapes.into_iter().map(|(name, route, body)| Shape { name, route, body }).collect()
}
