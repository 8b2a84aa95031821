//! Prints a recording as compact YAML: whatever fits on a line stays on one.

use serde_json::Value;

const WIDTH: usize = 120;

pub fn yaml(value: &Value) -> String {
    block(value, 0).trim_start().to_owned() + "\n"
}

/// Lines that each start with a line break and `indent` spaces.
fn block(value: &Value, indent: usize) -> String {
    let margin = format!("\n{:indent$}", "");
    let one_line = |value: &Value, used: usize| {
        let line = flow(value);
        let is_scalar = !line.starts_with(['[', '{']) || line.len() == 2;
        (is_scalar || indent + used + line.len() <= WIDTH).then_some(line)
    };
    let entry = |(key, value): (&String, &Value)| match (string(key), one_line(value, key.len() + 4)) {
        (key, Some(line)) => format!("{margin}{key}: {line}"),
        (key, None) => format!("{margin}{key}:{}", block(value, if value.is_array() { indent } else { indent + 2 })),
    };
    let item =
        |item| format!("{margin}- {}", one_line(item, 2).unwrap_or_else(|| block(item, indent + 2)).trim_start());
    match value {
        Value::Object(map) => map.iter().map(entry).collect(),
        Value::Array(items) => items.iter().map(item).collect(),
        scalar => flow(scalar),
    }
}

fn flow(value: &Value) -> String {
    let entry = |(key, value): (&String, &Value)| format!("{}: {}", string(key), flow(value));
    match value {
        Value::Object(map) => format!("{{{}}}", map.iter().map(entry).collect::<Vec<_>>().join(", ")),
        Value::Array(items) => format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", ")),
        Value::String(text) => string(text),
        scalar => scalar.to_string(),
    }
}

fn string(text: &str) -> String {
    let reserved = ["y", "n", "yes", "no", "on", "off", "true", "false", "null", "inf", "infinity", "nan"];
    let plain = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-._/".contains(c))
        && !reserved.contains(&text.to_lowercase().as_str());
    if plain {
        return text.to_owned();
    }
    // JSON lets through a few characters that YAML forbids, or takes for line breaks.
    let special = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}');
    let escape = |c: char| if special(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    Value::from(text).to_string().chars().map(escape).collect()
}
