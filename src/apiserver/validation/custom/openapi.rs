//! OpenAPI's keywords: types, bounds, patterns, formats, and the four that combine schemas.
//!
//! Follows `pkg/validation/validate` in the kube-openapi of Kubernetes v1.34, and
//! `staging/src/k8s.io/apiextensions-apiserver/pkg/apiserver/validation/ratcheting.go`.

use std::cmp::Ordering;

use super::super::{ErrorKind, FieldError, Place};
use super::node::{Bound, Node, Size, number};
use super::ratchet::Stored;
use crate::document::value::Value;
use crate::document::value::names::{is_dns_label, is_dns_subdomain};

pub fn check<'a>(node: &'a Node, place: Place<'a>, stored: Option<Stored<'a>>) {
    crate::cel::with_stack(|| {
        let Some(old) = stored else { return keywords(node, place, None) };
        let errors = place.trial(|_| keywords(node, place, stored));
        if !errors.is_empty() && !old.is_unchanged(place.value) {
            place.report_all(errors);
        }
    });
}

fn keywords<'a>(node: &'a Node, place: Place<'a>, stored: Option<Stored<'a>>) {
    check_type(node, place);
    if !place.value.is_null() {
        combinations(node, place, stored);
    }
    match place.value {
        Value::String(text) => string(node, place, text),
        Value::Int(_) | Value::Float(_) => numeric(node, place),
        Value::List(items) => {
            let stored = Stored::items(stored);
            if let Some(schema) = &node.items {
                place.items().for_each(|item| check(schema, item, stored(item.value)));
            }
            count(node.item_count, place, items.len(), "items");
        }
        Value::Map(_) => object(node, place, stored),
        Value::Null | Value::Bool(_) => {}
    }
    let choices = node.choices.as_ref().map(|choices| choices.value().items());
    if let Some(choices) = choices.filter(|all| !all.iter().any(|&choice| is_choice(choice, place.value))) {
        place.unsupported(
            choices.iter().map(|choice| choice.as_str().map_or_else(|| choice.to_string(), str::to_owned)),
        );
    }
}

/// A number is converted to the type of the choice before they are compared.
fn is_choice(choice: Value<'_>, value: Value<'_>) -> bool {
    match (choice, value) {
        (Value::Int(choice), Value::Float(value)) => choice == value as i64,
        (Value::Float(choice), Value::Int(value)) => choice == value as f64,
        _ => !value.is_null() && choice == value,
    }
}

/// The path as these messages spell it, which for the root is empty.
fn path(place: Place<'_>) -> String {
    Some(place.to_string()).filter(|path| path != "<nil>").unwrap_or_default()
}

fn complain(place: Place<'_>, demand: std::fmt::Arguments<'_>) {
    place.invalid(&format!("{} in body {demand}", path(place)));
}

fn wrong_type(place: Place<'_>, wanted: &str, found: &str) {
    let detail = format!("{} in body must be of type {wanted}: {}", path(place), Value::from(found));
    place.saying(found).report(ErrorKind::TypeInvalid, &detail);
}

fn check_type(node: &Node, place: Place<'_>) {
    let takes = |name| node.type_name.split(',').any(|own| own == name);
    let found = if place.value.as_int().is_some() { "integer" } else { place.value.type_name() };
    let fits = match place.value {
        _ if node.type_name.is_empty() || takes(found) => true,
        Value::Null => node.is_nullable,
        Value::Int(_) => takes("number"),
        Value::Float(number) => takes("integer") && is_whole(number),
        // Where a string has a format, the API server lets a list through.
        Value::List(_) => node.format.is_some() && !takes("integer") && !takes("number"),
        _ => false,
    };
    match (&node.format, place.value) {
        _ if fits => {}
        (Some((format, _)), Value::Int(_)) => wrong_type(place, format, "int64"),
        (Some((format, _)), Value::Float(_)) => wrong_type(place, format, "float64"),
        (Some((format, _)), Value::Bool(_) | Value::Map(_)) => wrong_type(place, format, ""),
        _ => wrong_type(place, &node.type_name, found),
    }
}

/// Whole but for rounding, and small enough for JSON to hold exactly.
fn is_whole(number: f64) -> bool {
    number.abs() < 2f64.powi(53) && (number - number.round()).abs() <= 2e-9 * number.abs()
}

fn string(node: &Node, place: Place<'_>, text: &str) {
    let length = if node.length.least > 0 || node.length.most.is_some() { text.chars().count() } else { 0 };
    if let Some(most) = node.length.most.filter(|&most| length > most) {
        place.too_long(most);
    } else if length < node.length.least {
        complain(place, format_args!("should be at least {} chars long", node.length.least));
    } else if let Some((source, pattern)) = &node.pattern {
        match pattern.as_ref().and_then(|pattern| pattern.is_match(text)) {
            Some(true) => {}
            Some(false) => complain(place, format_args!("should match '{source}'")),
            None => place.report(ErrorKind::Unchecked, &format!("the pattern '{source}' does not compile")),
        }
    }
    if let Some((name, _)) = node.format.as_ref().filter(|(_, has_format)| !has_format(text)) {
        wrong_type(place, name, text);
    }
    match &*node.format_name {
        _ if !place.is_since(35) => {}
        "k8sshortname" if !is_dns_label(text) => wrong_type(place, "k8s-short-name", text),
        "k8slongname" if !is_dns_subdomain(text) => wrong_type(place, "k8s-long-name", text),
        _ => {}
    }
}

fn numeric(node: &Node, place: Place<'_>) {
    let (whole, value) = (place.value.as_int(), number(place.value).unwrap_or_default());
    let is_in_range = match (&*node.type_name, &*node.format_name) {
        ("integer", "int32") => (f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&value),
        ("number", "float") => (value as f32).is_finite(),
        _ => true,
    };
    if !is_in_range && place.is_since(36) {
        let (name, format) = (&node.type_name, &node.format_name);
        let detail = format!("Checked value must be of type {name} with format {format} in {}", path(place));
        place.root().holding("").invalid(&detail);
    }
    // For a whole number, the API server cuts the fraction off the schema's number.
    let as_compared = |limit: f64| if whole.is_some() { limit.trunc() } else { limit };
    if let Some(factor) = node.multiple_of.map(as_compared) {
        let is_multiple = match whole {
            Some(whole) => whole.checked_rem(factor as i64) == Some(0),
            None => is_whole(if factor < 1.0 { 1.0 / factor * value } else { value / factor }),
        };
        if factor <= 0.0 {
            let detail = format!("factor MultipleOf declared for {} must be positive: {factor}", path(place));
            place.holding(factor as i64).invalid(&detail);
        } else if !is_multiple {
            complain(place, format_args!("should be a multiple of {factor}"));
        }
    }
    for (bound, beyond, relation) in
        [(node.minimum, Ordering::Less, "greater"), (node.maximum, Ordering::Greater, "less")]
    {
        let Some(Bound { value: limit, is_exclusive }) = bound else { continue };
        let order = whole.map_or(value.partial_cmp(&limit), |whole| Some(whole.cmp(&(limit as i64))));
        if order == Some(beyond) || is_exclusive && order == Some(Ordering::Equal) {
            let or_equal = if is_exclusive { "" } else { " or equal to" };
            complain(place, format_args!("should be {relation} than{or_equal} {}", as_compared(limit)));
        }
    }
}

fn count(size: Size, place: Place<'_>, count: usize, noun: &str) {
    if count < size.least {
        complain(place.holding(count as i64), format_args!("should have at least {} {noun}", size.least));
    }
    if let Some(most) = size.most.filter(|&most| count > most) {
        place.too_many(count, most);
    }
}

fn object<'a>(node: &'a Node, place: Place<'a>, stored: Option<Stored<'a>>) {
    count(node.property_count, place, place.value.entries().len(), "properties");
    for &(key, _) in place.value.entries() {
        match node.child(key) {
            Some(child) => check(child, place.field(key), stored.and_then(|stored| stored.field(key))),
            None if node.is_closed => {
                place.holding(key).invalid(&format!("{}.{key} in body is a forbidden property", path(place)));
            }
            None => {}
        }
    }
    node.required.iter().filter(|name| place.value.get(name).is_none()).for_each(|name| place.field(name).required(""));
}

fn combinations<'a>(node: &'a Node, place: Place<'a>, stored: Option<Stored<'a>>) {
    let attempt = |schema: &'a Node| place.trial(|_| keywords(schema, place, stored));
    let complain = |demand: &str| place.root().holding("").invalid(&format!("{:?} must {demand}", path(place)));
    let report_closest = |failures: Vec<Vec<FieldError>>| {
        place.report_all(failures.into_iter().min_by_key(Vec::len).unwrap_or_default());
    };
    if !node.any_of.is_empty() {
        let failures = node.any_of.iter().map(|schema| Some(attempt(schema)).filter(|errors| !errors.is_empty()));
        if let Some(failures) = failures.collect() {
            complain("validate at least one schema (anyOf)");
            report_closest(failures);
        }
    }
    if !node.one_of.is_empty() {
        let attempts: Vec<_> = node.one_of.iter().map(attempt).collect();
        match attempts.iter().filter(|errors| errors.is_empty()).count() {
            0 => complain("validate one and only one schema (oneOf). Found none valid"),
            1 => {}
            valid => complain(&format!("validate one and only one schema (oneOf). Found {valid} valid alternatives")),
        }
        report_closest(attempts);
    }
    let failures: Vec<_> = node.all_of.iter().map(attempt).filter(|errors| !errors.is_empty()).collect();
    if !failures.is_empty() {
        let none = if failures.len() == node.all_of.len() { ". None validated" } else { "" };
        place.report_all(failures.into_iter().flatten());
        complain(&format!("validate all the schemas (allOf){none}"));
    }
    if node.not.as_deref().is_some_and(|schema| attempt(schema).is_empty()) {
        complain("not validate the schema (not)");
    }
}
