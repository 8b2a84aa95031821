//! What a CRD demands of its objects, beyond their shape. It is kept as text, since a webhook never reads it.

use std::any::Any;
use std::sync::OnceLock;

use super::discovery::without_descriptions;
use crate::document::value::{Arena, Value, json};

pub struct Constraints {
    text: Box<str>,
    /// Rules are CEL, which this layer does not know.
    compiled: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl Constraints {
    /// `scale` is the CRD's `subresources.scale`, or null.
    pub(super) fn new(schema: Value<'_>, scale: Value<'_>) -> Self {
        let arena = Arena::new();
        let both = [without_descriptions(&arena, schema), scale];
        Self { text: json::to_string(Value::List(&both)).into(), compiled: OnceLock::new() }
    }

    /// What `compile` makes of the schema and the scale's paths. It runs once, and always gives one type.
    pub fn compiled<T: Any + Send + Sync>(&self, compile: impl FnOnce(Value<'_>, Value<'_>) -> T) -> Option<&T> {
        let compiled = self.compiled.get_or_init(|| {
            let arena = Arena::new();
            match json::parse(&arena, self.text.as_bytes()) {
                Ok(Value::List(&[schema, scale])) => Box::new(compile(schema, scale)),
                _ => Box::new(()),
            }
        });
        compiled.downcast_ref()
    }
}
