//! What probing a server would find of a field, from how `encoding/json` writes it.

use serde_json::{Value, json};

use super::source::Field;

/// `None` is a field that stays as it was sent. `known` is the same property in the neighbouring release.
pub fn presence<'a>(field: &Field, schema: &Value, known: Option<&'a Value>) -> Option<&'a str> {
    let omits = field.omit_empty || field.omit_zero;
    let Some(zero) = zero(schema) else {
        return match schema["$ref"].as_str().and_then(|name| name.rsplit('.').next()) {
            _ if field.is_pointer() => (!omits && !field.markers.has("default")).then_some("nullable"),
            None => Some(if omits { "omit-zero" } else { "nullable" }),
            Some(_) if field.omit_zero => Some("omit-zero"),
            Some("Time" | "MicroTime" | "RawExtension") => Some("nullable"),
            Some("IntOrString") => field.is_required().then_some("always"),
            Some(_) => Some("always"),
        };
    };
    // Most defaults are set by the server's own code, and only a probe shows that one replaces the zero or the null.
    if let Some(known) = known.filter(|known| !omits && ["type", "default"].iter().all(|key| known[key] == schema[key]))
    {
        return known["presence"].as_str();
    }
    match schema.get("default") {
        _ if omits && !field.is_pointer() => Some("omit-zero"),
        Some(default) if *default == zero => Some("always"),
        Some(_) => (!field.is_pointer()).then_some("omit-zero"),
        None => (!omits).then_some("nullable"),
    }
}

/// The zero of a scalar.
pub fn zero(schema: &Value) -> Option<Value> {
    match schema["type"].as_str()? {
        "boolean" => Some(json!(false)),
        "integer" | "number" => Some(json!(0)),
        "string" if schema["format"] != "byte" => Some(json!("")),
        _ => None,
    }
}
