//! Scalars to generate: few enough that objects and mutations collide, and odd enough to meet each rule.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{items, text};

const QUANTITIES: &str = r#"["0", "1", "2", "0.5", "500m", "1000m", "1.5Gi", "1024Mi", "128Mi", "1e3", "12e-2", "+1", "1.500",
    "0.1Ki", "1500000k", "-1", " 2 ", "100Ti", "1u", "0.0001", "9Ei", 3, 0.25]"#;
const TIMES: &str = r#"["2024-05-06T07:08:09Z", "2024-05-06T07:08:09.5+02:00", "1969-12-31T23:59:59.9Z"]"#;
const MICRO_TIMES: &str = r#"["2024-05-06T07:08:09.000000Z", "2024-05-06T07:08:09.123456-08:00"]"#;
const IMAGES: &str = r#"["app", "app:1", "app:latest", "App", "host:5000/a/b", "Host/app", "a_b.c/d", "app:latest@sha256:12", "",
    "app@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef", "a//b", "localhost/a__b:latest"]"#;
const FREE_FORM: &str = r#"[{}, {"a": 1}, {"a": {"b": "x"}, "c": [1, 2.5]}, {"a": {"c": false}}, {"c": [{"d": ""}]}]"#;

pub fn pick(random: &mut Rng, choices: &str) -> Value {
    let choices: Value = serde_json::from_str(choices).unwrap();
    random.choice(items(&choices)).unwrap().clone()
}

/// A value for a field of a scalar or free-form type, whose name is `type_name` if it has one.
pub fn value(random: &mut Rng, field: &str, type_name: &str, schema: &Value) -> Value {
    if let Some(allowed) = random.choice(items(&schema["enum"])).filter(|_| random.u8(..8) > 0) {
        return allowed.clone();
    }
    let choices = match (type_name.rsplit('.').next().unwrap(), text(&schema["type"]), text(&schema["format"])) {
        ("Quantity", ..) => QUANTITIES,
        ("MicroTime", ..) => MICRO_TIMES,
        ("JSONSchemaPropsOrArray" | "JSONSchemaPropsOrBool" | "JSONSchemaPropsOrStringArray", ..) => {
            r#"[{}, {"type": "string", "nullable": false, "description": ""}, {"required": [], "items": {"minimum": 0}}]"#
        }
        (name, ..) if name == "IntOrString" || schema["x-kubernetes-int-or-string"] == true => {
            r#"[0, 1, "", "http", "10%"]"#
        }
        (_, _, "date-time") => TIMES,
        (_, _, "byte") => r#"["", "aGk=", "aGl=", "aGVs\nbG8h"]"#,
        (_, "boolean", _) => "[true, false]",
        // A dry run takes a port outside the range, and numbers the next one from it.
        (_, "integer", _) if field.ends_with("odePort") => "[0, 30080, 30081]",
        (_, "integer", _) => "[0, 0, 1, 2, 80, -1]",
        (_, "number", _) => "[0, 1, 0.5, -2.25]",
        (_, "string", _) => texts(field),
        _ => FREE_FORM,
    };
    pick(random, choices)
}

/// OpenAPI lists no values for these fields, though defaults depend on them.
fn texts(field: &str) -> &'static str {
    match field {
        "image" | "reference" => IMAGES,
        "kind" => r#"["", "User", "Group", "ServiceAccount"]"#,
        "type" => r#"["", "a", "Container", "Pod"]"#,
        "restartPolicy" => r#"["Always", "Never"]"#,
        "allocationMode" => r#"["", "All", "ExactCount"]"#,
        _ => r#"["", "a", "b", "c", "a", "b", "é \"<x>\""]"#,
    }
}

/// Keys for the map in `field`.
pub fn key(random: &mut Rng, field: &str, holds_quantities: bool) -> String {
    let choices = match field {
        _ if holds_quantities => r#"["cpu", "cpu", "memory", "hugepages-2Mi", "example.com/gpu"]"#,
        "annotations" => r#"["a", "b", "x/y~z", "pod.beta.kubernetes.io/init-containers"]"#,
        _ => r#"["a", "b", "c", "x/y~z"]"#,
    };
    text(&pick(random, choices)).to_owned()
}

/// A value that is most likely wrong for wherever it is put.
pub fn misfit(random: &mut Rng) -> Value {
    random
        .choice([json!("?"), json!(true), json!(2.5), json!(4_294_967_299_i64), json!(["a"]), json!({"colour": "red"})])
        .unwrap()
}
