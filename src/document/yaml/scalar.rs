//! What an unquoted scalar means to kubectl: YAML 1.1 as go-yaml reads it, and then a trip through JSON.
//!
//! Follows `vendor/go.yaml.in/yaml/v2/resolve.go` and `vendor/sigs.k8s.io/yaml/yaml.go` in Kubernetes v1.34.

use std::borrow::Cow;

use super::NodeKind;

/// The meaning of an unquoted scalar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plain {
    Null,
    Bool(bool),
    Int(i64),
    /// May be infinite or NaN, which JSON cannot carry.
    Float(f64),
    Text,
}

pub fn resolve(text: &str) -> Plain {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Plain::Null,
        "true" | "True" | "TRUE" | "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Plain::Bool(true),
        "false" | "False" | "FALSE" | "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Plain::Bool(false),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Plain::Float(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" => Plain::Float(f64::NEG_INFINITY),
        ".nan" | ".NaN" | ".NAN" => Plain::Float(f64::NAN),
        _ if starts_like_a_number(text) => number(text).unwrap_or(Plain::Text),
        _ => Plain::Text,
    }
}

fn number(text: &str) -> Option<Plain> {
    // After a leading dot, an underscore must sit between digits. Otherwise it may be anywhere.
    let stray = |pair: &[u8]| pair.contains(&b'_') && !pair.iter().any(u8::is_ascii_digit);
    if text.starts_with('.') && (text.ends_with('_') || text.as_bytes().windows(2).any(stray)) {
        return None;
    }
    let text = if text.contains('_') { Cow::Owned(text.replace('_', "")) } else { Cow::Borrowed(text) };
    integer(&text).or_else(|| {
        let numeric = text.bytes().all(|b| b.is_ascii_digit() || b"+-.eE".contains(&b));
        text.parse().ok().filter(|float: &f64| numeric && float.is_finite()).map(Plain::Float)
    })
}

fn integer(text: &str) -> Option<Plain> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ if unsigned.starts_with('0') => (8, unsigned),
        _ => (10, unsigned),
    };
    if digits.starts_with(['+', '-']) && !text.starts_with("0b") {
        return None;
    }
    let magnitude = i128::from_str_radix(digits, radix).ok()?;
    match i64::try_from(if text.starts_with('-') { -magnitude } else { magnitude }) {
        Ok(int) => Some(Plain::Int(int)),
        Err(_) => u64::try_from(magnitude).ok().filter(|_| unsigned == text).map(|big| Plain::Float(big as f64)),
    }
}

/// kubectl sends `2.0` as `2`, so the API server sees an integer.
pub fn float_node(float: f64) -> NodeKind {
    float.to_string().parse().map_or(NodeKind::Float(float), NodeKind::Int)
}

/// A float as go-yaml prints it.
pub fn go_float(float: impl std::fmt::LowerExp + std::fmt::Display) -> String {
    let scientific = format!("{float:e}");
    match scientific.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) if !(-4..6).contains(&exponent) => format!("{digits}e{exponent:+03}"),
        Some(_) => float.to_string(),
        None => scientific.replace("inf", ".inf").replace("NaN", ".nan"),
    }
}

/// Whether a reader could take this text, unquoted, for something other than a string.
pub fn looks_typed(text: &str) -> bool {
    resolve(text) != Plain::Text || text == "<<" || starts_like_a_number(text) && (is_date(text) || is_base_60(text))
}

fn starts_like_a_number(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | '.'))
}

fn is_date(text: &str) -> bool {
    let (date, time) = text.split_once(['T', 't', ' ']).map_or((text, None), |(date, time)| (date, Some(time)));
    let mut parts = date.split('-');
    let mut next_has = |lengths: std::ops::RangeInclusive<usize>| {
        parts.next().is_some_and(|part| lengths.contains(&part.len()) && part.bytes().all(|b| b.is_ascii_digit()))
    };
    next_has(4..=4)
        && next_has(1..=2)
        && next_has(1..=2)
        && parts.next().is_none()
        && time.is_none_or(|time| time.starts_with(|c: char| c.is_ascii_digit()) && time.contains(':'))
}

/// `1:30` is a string to kubectl, but 90 to other YAML 1.1 readers.
fn is_base_60(text: &str) -> bool {
    let digits = |text: &str| text.bytes().all(|b| b.is_ascii_digit() || b == b'_');
    let text = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    whole.split_once(':').is_some_and(|(first, rest)| {
        first.starts_with(|c: char| c.is_ascii_digit())
            && digits(first)
            && digits(fraction)
            && rest.split(':').all(|part| matches!(part.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every row was checked with kubectl 1.34.
    #[test]
    fn resolves_as_kubectl_does() {
        let rows: &[(Plain, &[&str])] = &[
            (Plain::Null, &["", "~", "null", "Null", "NULL"]),
            (Plain::Bool(true), &["y", "Y", "yes", "On", "True"]),
            (Plain::Bool(false), &["n", "NO", "off"]),
            (Plain::Int(420), &["0644"]),
            (Plain::Int(15), &["0o17"]),
            (Plain::Int(31), &["0x1F", "0X1f"]),
            (Plain::Int(-3), &["-0b11"]),
            (Plain::Int(-8), &["-010"]),
            (Plain::Int(-1), &["0b-1", "-_1"]),
            (Plain::Int(1), &["+1", "1_", "+0x1"]),
            (Plain::Int(1000), &["1_000"]),
            (Plain::Float(8.0), &["08", "0_8"]),
            (Plain::Float(1000.0), &["1e3", "1E3", "1.e3"]),
            (Plain::Float(0.5), &[".5", "+.5", ".5_0"]),
            (Plain::Float(9_223_372_036_854_775_808.0), &["9223372036854775808"]),
            (Plain::Text, &["yEs", "tRue", "nUll", "1:30", "2001-01-01", "1e400", "_1", "0x", "=", "._5", "0x1p3"]),
            (Plain::Text, &["0xFFFFFFFFFFFFFFFFFF", "0x-1", "+", ".e3", "+inf", "1.2.3", "500m"]),
        ];
        for (meaning, texts) in rows {
            for text in *texts {
                assert_eq!(resolve(text), *meaning, "{text}");
            }
        }
    }

    #[test]
    fn prints_floats_as_go_does() {
        let printed = [1.5, 1e21, 1e-7, 100_000_000.5, 100_000.0, 0.0001, f64::NEG_INFINITY].map(go_float);
        assert_eq!(printed, ["1.5", "1e+21", "1e-07", "1.000000005e+08", "100000", "0.0001", "-.inf"]);
    }
}
