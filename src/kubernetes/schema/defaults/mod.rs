//! The defaults of built-in types that OpenAPI does not declare.
//!
//! A type's rules run once its fields are decoded and defaulted, so a zero that vanishes counts as absent.
//! What they add must already be in normal form.

pub mod clock;
mod cluster;
mod core;
mod fields;
mod gated;
mod image;
mod pod;
mod pod_resources;
mod workloads;

pub use cluster::storage_version;
pub use core::{allocatable, is_externally_accessible, name_label};
pub use fields::Fields;
pub use pod_resources::default_late;
pub use workloads::scaling_behavior;

use crate::document::value::{Arena, Value, json};
use crate::kubernetes::release::Emulation;

/// All but `Code` give one field a value if it has none.
#[derive(Clone, Copy)]
pub enum DefaultRule {
    Text(&'static str, &'static str),
    Int(&'static str, i64),
    Bool(&'static str, bool),
    Json(&'static str, &'static str),
    Code(fn(&mut Fields<'_>)),
}

impl DefaultRule {
    /// The field that it fills, unless it is code.
    pub fn field(self) -> Option<&'static str> {
        match self {
            Self::Text(key, _) | Self::Int(key, _) | Self::Bool(key, _) | Self::Json(key, _) => Some(key),
            Self::Code(_) => None,
        }
    }
}

/// The rules of a type, by its full OpenAPI name.
pub fn rules(name: &str, emulation: Emulation) -> Box<[DefaultRule]> {
    let mut parts = name.strip_prefix("io.k8s.").unwrap_or_default().rsplit('.');
    let (Some(name), Some(version), Some(group)) = (parts.next(), parts.next(), parts.next()) else {
        return Box::default();
    };
    let always = match group {
        "core" => pod::rules(name).unwrap_or_else(|| core::rules(name)),
        "apps" | "batch" | "autoscaling" => workloads::rules(version, name),
        _ => cluster::rules(group, name),
    };
    always.iter().copied().chain(gated::rules(name, emulation)).collect()
}

pub fn apply(rules: &[DefaultRule], fields: &mut Fields<'_>) {
    for rule in rules {
        match *rule {
            DefaultRule::Text(key, text) => fields.fill(key, text),
            DefaultRule::Int(key, number) => fields.fill(key, number),
            DefaultRule::Bool(key, flag) => fields.fill(key, flag),
            DefaultRule::Json(key, text) if fields.get(key).is_null() => fields.set(key, literal(fields.arena, text)),
            DefaultRule::Json(..) => {}
            DefaultRule::Code(run) => run(fields),
        }
    }
}

/// All that [`apply`] does to a struct in which each rule's [`field`](DefaultRule::field) has a value.
#[inline]
pub fn apply_code(rules: &[DefaultRule], fields: &mut Fields<'_>) {
    for rule in rules {
        if let DefaultRule::Code(run) = rule {
            run(fields);
        }
    }
}

/// A value written as JSON in this crate's source.
pub fn literal<'a>(arena: &'a Arena, text: &'static str) -> Value<'a> {
    if text == "{}" { Value::EMPTY_MAP } else { json::parse(arena, text.as_bytes()).unwrap_or_default() }
}

/// A time as objects hold it, to the second.
pub fn time(arena: &Arena, instant: jiff::Timestamp) -> Value<'_> {
    Value::string(arena, &format!("{instant:.0}"))
}
