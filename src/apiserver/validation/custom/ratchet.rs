//! Pairs each part of an update with its stored form. A fault in a part that did not change is forgiven.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/cel/common/equality.go` of Kubernetes v1.34.

use foldhash::HashMap;

use super::node::{ListKind, Node};
use crate::document::value::Value;

#[derive(Clone, Copy)]
pub struct Stored<'a> {
    pub node: &'a Node,
    pub value: Value<'a>,
}

impl<'a> Stored<'a> {
    pub fn field(self, key: &str) -> Option<Self> {
        Some(Self { node: self.node.child(key)?, value: self.value.get(key)? })
    }

    /// Finds the stored form of a new item. Only the items of a list of type `map` have one.
    pub fn items(stored: Option<Self>) -> impl Fn(Value<'_>) -> Option<Self> {
        let index = stored.and_then(|Self { node, value }| {
            let ListKind::Map(keys) = &node.list else { return None };
            // Of two items with one identity, the first counts.
            let items: HashMap<_, _> = value.items().iter().rev().map(|&item| (identity(keys, item), item)).collect();
            Some((keys, node.items.as_deref()?, items))
        });
        move |item| {
            let (keys, node, items) = index.as_ref()?;
            Some(Self { node, value: *items.get(&identity(keys, item))? })
        }
    }

    /// A part with a field that the schema does not describe always counts as changed.
    pub fn is_unchanged(self, new: Value<'_>) -> bool {
        match (new, self.value) {
            (Value::Map(new), Value::Map(old)) if new.len() == old.len() => {
                new.iter().all(|(key, child)| self.field(key).is_some_and(|old| old.is_unchanged(child)))
            }
            (Value::List(new), Value::List(old)) if matches!(self.node.list, ListKind::Map(_)) => {
                let stored = Self::items(Some(self));
                new.len() == old.len() && new.iter().all(|&item| stored(item).is_some_and(|old| old.is_unchanged(item)))
            }
            (new, old) => new == old,
        }
    }
}

/// The item's keys, as a JSON object.
pub fn identity(keys: &[Box<str>], item: Value<'_>) -> String {
    let present = item.entries().iter().filter(|(name, _)| keys.iter().any(|key| **key == **name));
    let entries: Vec<_> = present.map(|&(name, value)| format!("{}:{value}", Value::from(name))).collect();
    format!("{{{}}}", entries.join(","))
}
