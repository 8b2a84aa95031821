//! The kinds and types of one release, and their text. `src/kubernetes/schema/builtin/mod.rs` describes the lines.

use std::collections::BTreeMap;

use serde_json::Value;

/// An API version and a kind.
pub type KindName = (String, String);

#[derive(Default)]
pub struct Tables {
    pub kinds: BTreeMap<KindName, Kind>,
    pub types: BTreeMap<String, Value>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Kind {
    pub root_type: String,
    /// The plural, then the short names; none for a kind that only subresources take.
    pub names: Vec<String>,
    pub namespaced: bool,
    pub subresources: BTreeMap<String, KindName>,
}

impl Tables {
    pub fn kinds_text(&self) -> String {
        self.kinds.iter().map(|(name, kind)| kind_line(name, kind)).collect()
    }

    pub fn types_text(&self) -> String {
        self.types.iter().map(|(name, schema)| format!("{name} {schema}\n")).collect()
    }

    /// The lines that turn `neighbour` into this release.
    pub fn difference_from(&self, neighbour: &Self) -> String {
        let gone = neighbour.kinds.keys().filter(|name| !self.kinds.contains_key(name));
        let gone = gone.map(|(api_version, kind)| format!("gone {api_version} {kind}\n"));
        let kinds = self.kinds.iter().filter(|(name, kind)| neighbour.kinds.get(name) != Some(kind));
        let kinds = kinds.map(|(name, kind)| format!("kind {}", kind_line(name, kind)));
        let types = self.types.iter().filter_map(|(name, schema)| {
            Some(format!("type {name} {}\n", merge_patch(neighbour.types.get(name), schema)?))
        });
        gone.chain(kinds).chain(types).collect()
    }

    /// Applies a line of a difference, given as its first word and the rest. `None` if it is malformed.
    pub fn apply(&mut self, word: &str, rest: &str) -> Option<()> {
        let (first, rest) = rest.split_once(' ')?;
        match word {
            "gone" => drop(self.kinds.remove(&(first.to_owned(), rest.to_owned()))?),
            "kind" => {
                let (name, columns) = rest.split_once(' ')?;
                self.kinds.insert((first.to_owned(), name.to_owned()), read_kind(columns)?);
            }
            "type" => {
                json_patch::merge(self.types.entry(first.to_owned()).or_default(), &serde_json::from_str(rest).ok()?)
            }
            _ => return None,
        }
        Some(())
    }
}

fn kind_line((api_version, name): &KindName, kind: &Kind) -> String {
    let names = if kind.names.is_empty() { "-".to_owned() } else { kind.names.join(",") };
    let scope = if kind.namespaced { "Namespaced" } else { "Cluster" };
    let subresources = kind.subresources.iter().map(|(name, (version, kind))| format!(" {name}:{version}:{kind}"));
    format!("{api_version} {name} {} {names} {scope}{}\n", kind.root_type, subresources.collect::<String>())
}

fn read_kind(columns: &str) -> Option<Kind> {
    let mut columns = columns.split(' ');
    let subresource = |column: &str| {
        let mut parts = column.split(':').map(str::to_owned);
        Some((parts.next()?, (parts.next()?, parts.next()?)))
    };
    Some(Kind {
        root_type: columns.next()?.to_owned(),
        names: columns.next()?.split(',').filter(|name| *name != "-").map(str::to_owned).collect(),
        namespaced: columns.next()? == "Namespaced",
        subresources: columns.map(subresource).collect::<Option<_>>()?,
    })
}

/// The RFC 7386 patch from `old` to `new`, or `None` if they are equal.
fn merge_patch(old: Option<&Value>, new: &Value) -> Option<Value> {
    match (old, new) {
        _ if old == Some(new) => None,
        (Some(Value::Object(old)), Value::Object(new)) => {
            let removed = old.keys().filter(|key| !new.contains_key(*key)).map(|key| (key, Value::Null));
            let changed = new.iter().filter_map(|(key, value)| Some((key, merge_patch(old.get(key), value)?)));
            Some(removed.chain(changed).collect())
        }
        _ => Some(new.clone()),
    }
}
