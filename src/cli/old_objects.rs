//! The objects of `--old`, and which of them a manifest replaces.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::document::diagnostic::Diagnostic;
use crate::document::input;
use crate::document::value::{Document, Value};
use crate::engine::admission::Review;

/// By name.
pub struct OldObjects(HashMap<String, Vec<Document>>);

impl OldObjects {
    pub fn load(paths: &[PathBuf]) -> Result<Self, Vec<Diagnostic>> {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for object in input::read(paths)? {
            by_name
                .entry(object.name().to_owned())
                .or_default()
                .push(Document::build(|arena| object.node.to_value(arena)));
        }
        if by_name.is_empty() && !paths.is_empty() {
            return Err(vec![Diagnostic::error("no objects were found in --old")]);
        }
        Ok(Self(by_name))
    }

    /// Null if `--old` was not given. What is sent to a subresource may be of another kind, and have no name.
    pub fn find(&self, manifest: Value<'_>, is_subresource: bool) -> Result<Value<'_>, String> {
        if self.0.is_empty() || Review::is_review(manifest) {
            return Ok(Value::Null);
        }
        let (kind, name) = (manifest.text_at(&["kind"]), manifest.text_at(&["metadata", "name"]));
        let namespace = manifest.text_at(&["metadata", "namespace"]);
        let named = if name.is_empty() && self.0.len() == 1 { self.0.values().next() } else { self.0.get(name) };
        let fits = |old: &Value<'_>| {
            let other = old.text_at(&["metadata", "namespace"]);
            (is_subresource || old.text_at(&["kind"]) == kind)
                && (namespace.is_empty() || other.is_empty() || other == namespace)
        };
        let mut found = named.into_iter().flatten().map(Document::value).filter(fits);
        match (found.next(), found.next()) {
            (Some(old), None) => Ok(old),
            (None, _) => Err(format!("--old holds no object for {kind} {name:?}")),
            _ => Err(format!("--old holds several objects for {kind} {name:?}")),
        }
    }
}
