//! What the policy files hold, by name and hash: to say what a reload changed, and to compare replicas.
//!
//! Hashes are of the objects, so comments, layout and the names of files do not count.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde_json::{Value, json};

use super::digest::sha256;
use crate::document::input::Object;
use crate::document::value::{Arena, json};
use crate::engine::load::Role;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.namespace.is_empty() { "" } else { "/" };
        write!(f, "{}/{}{separator}{}", self.kind, self.namespace, self.name)
    }
}

/// A policy with its bindings.
#[derive(Default, PartialEq, Eq)]
struct Entry {
    /// False if only a binding names it.
    is_present: bool,
    bindings: BTreeSet<String>,
    hashes: BTreeSet<String>,
}

#[derive(Default)]
pub struct Inventory {
    policies: BTreeMap<Name, Entry>,
    /// Params, Namespaces and so on, each with its hash.
    data: BTreeMap<Name, String>,
}

#[derive(Default)]
pub struct Changes<'a> {
    pub added: Vec<&'a Name>,
    pub changed: Vec<&'a Name>,
    pub removed: Vec<&'a Name>,
    /// Of policies that are still there.
    pub lost_bindings: Vec<(&'a Name, &'a str)>,
}

impl Inventory {
    pub fn add(&mut self, object: &Object) {
        let hash = || sha256(json::to_string(object.node.to_value(&Arena::new())));
        let name = |kind: &str, namespace: &str, name: &str| Name {
            kind: kind.into(),
            namespace: namespace.into(),
            name: name.into(),
        };
        match (Role::of(object), object.kind().strip_suffix("Binding")) {
            (Role::Admission, Some(kind)) => {
                let entry =
                    self.policies.entry(name(kind, "", object.node.text_at(&["spec", "policyName"]))).or_default();
                entry.bindings.insert(object.name().to_owned());
                entry.hashes.insert(hash());
            }
            (Role::Admission | Role::Exception | Role::Authorization, _) => {
                let entry = self.policies.entry(name(object.kind(), "", object.name())).or_default();
                entry.is_present = true;
                entry.hashes.insert(hash());
            }
            (Role::Data, _) if object.kind() != "PolicyTest" => {
                self.data.insert(name(object.kind(), object.namespace(), object.name()), hash());
            }
            _ => {}
        }
    }

    pub fn data(&self) -> impl Iterator<Item = &Name> {
        self.data.keys()
    }

    pub fn hash(&self) -> String {
        let policies = self.present().flat_map(|(_, entry)| &entry.hashes);
        sha256(policies.chain(self.data.values()).map(String::as_str).collect::<String>())
    }

    /// For `/statusz`.
    pub fn to_json(&self) -> Value {
        let policy = |(name, entry): (&Name, &Entry)| {
            let hash = sha256(entry.hashes.iter().map(String::as_str).collect::<String>());
            json!({"kind": name.kind, "name": name.name, "bindings": entry.bindings, "hash": hash})
        };
        json!({"hash": self.hash(), "policies": self.present().map(policy).collect::<Value>()})
    }

    pub fn changes_since<'a>(&'a self, before: &'a Self) -> Changes<'a> {
        let mut changes = Changes::default();
        for (name, entry) in self.present() {
            match before.get(name) {
                None => changes.added.push(name),
                Some(old) if old == entry => {}
                Some(old) => {
                    changes.changed.push(name);
                    changes
                        .lost_bindings
                        .extend(old.bindings.difference(&entry.bindings).map(|it| (name, it.as_str())));
                }
            }
        }
        changes.removed.extend(before.present().map(|(name, _)| name).filter(|name| self.get(name).is_none()));
        changes
    }

    fn get(&self, name: &Name) -> Option<&Entry> {
        self.policies.get(name).filter(|entry| entry.is_present)
    }

    fn present(&self) -> impl Iterator<Item = (&Name, &Entry)> {
        self.policies.iter().filter(|(_, entry)| entry.is_present)
    }
}
