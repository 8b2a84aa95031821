//! Strict loading. A typo here could open a cluster, so whatever is not understood is an error.

mod allow_list;
mod rule;
mod selector_policy;

use std::collections::BTreeMap;

pub use selector_policy::read_subjects;

use super::{AllowList, Enforcement, PolicySet, SelectorPolicy};
use crate::document::diagnostic::{Diagnostic, Location};
use crate::document::input::Object;
use crate::document::yaml::{Decoder, Field, Text};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Selector,
    Anonymous,
    Authentication,
}

const KINDS: [(&str, Kind); 3] = [
    ("SelectorPolicy", Kind::Selector),
    ("AnonymousPolicy", Kind::Anonymous),
    ("AuthenticationConfiguration", Kind::Authentication),
];

/// All that `kubectl get`, Helm or kustomize may leave in an object's metadata.
const METADATA: [&str; 15] = [
    "name",
    "namespace",
    "labels",
    "annotations",
    "generateName",
    "uid",
    "selfLink",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
    "ownerReferences",
    "finalizers",
    "managedFields",
];

enum Decoded {
    Policy(SelectorPolicy),
    AllowList(AllowList),
}

/// The kinds that [`SetBuilder`] takes.
pub fn kinds() -> impl Iterator<Item = &'static str> {
    KINDS.into_iter().map(|(name, _)| name)
}

/// Gathers a set one object at a time.
#[derive(Default)]
pub struct SetBuilder {
    policies: Vec<SelectorPolicy>,
    allow_lists: Vec<AllowList>,
    names: Names,
}

impl SetBuilder {
    /// Adds a policy if it is sound, and otherwise returns its errors.
    pub fn add(&mut self, object: &Object) -> Vec<Diagnostic> {
        let decoder = Decoder::new(&object.source);
        let decoded = read(&decoder.root(&object.node), &mut self.names);
        let errors = decoder.finish();
        match decoded.filter(|_| errors.is_empty()) {
            Some(Decoded::Policy(policy)) => self.policies.push(policy),
            Some(Decoded::AllowList(list)) => self.allow_lists.push(list),
            None => {}
        }
        errors
    }

    /// If anything that was added had errors, the set lacks policies, and must never decide anything.
    pub fn finish(self) -> PolicySet {
        PolicySet::new(self.policies, self.allow_lists)
    }
}

fn read(document: &Field<'_>, names: &mut Names) -> Option<Decoded> {
    // Which other keys belong here depends on the kind.
    let kind = document.entries().into_iter().find(|entry| entry.0 == "kind").map(|entry| entry.1);
    let kind = kind.unwrap_or_else(|| document.fields(&["apiVersion", "metadata", "spec"]).get("kind"));
    let kind = kind.required().choice(&KINDS)?;
    if kind == Kind::Authentication {
        return allow_list::read_authentication(document).map(Decoded::AllowList);
    }
    let fields = document.fields(&["apiVersion", "kind", "metadata", "spec"]);
    fields.get("apiVersion").required().choice(&[("celadon.dev/v1alpha1", ())]);
    let name = names.read(kind, &fields.get("metadata"));
    if kind == Kind::Selector {
        selector_policy::read(name, &fields.get("spec")).map(Decoded::Policy)
    } else {
        allow_list::read_policy(name, &fields.get("spec")).map(Decoded::AllowList)
    }
}

/// Where each name was first used.
#[derive(Default)]
struct Names(BTreeMap<(Kind, String), Location>);

impl Names {
    fn read(&mut self, kind: Kind, metadata: &Field<'_>) -> Option<Text> {
        let field = metadata.fields(&METADATA).get("name").required();
        let name = field.text()?;
        if let Some(first) = self.0.get(&(kind, name.to_string())) {
            let duplicate = field.diagnostic(format_args!("Duplicate value: {:?}", name.as_str()));
            field.report(duplicate.with_note(format!("it is also the name of the policy at {first}")));
        } else {
            self.0.insert((kind, name.to_string()), name.location.clone());
        }
        Some(name)
    }
}

fn read_enforcement(field: &Field<'_>) -> Enforcement {
    field.choice(&[("Enforce", Enforcement::Enforce), ("Shadow", Enforcement::Shadow)]).unwrap_or(Enforcement::Enforce)
}

fn invalid(field: &Field<'_>, value: &str, why: &str) {
    field.error(format_args!("Invalid value: {value:?}: {why}"));
}

fn forbid(field: &Field<'_>, why: &str) {
    if field.is_present() {
        field.error(format_args!("Forbidden: {why}"));
    }
}

/// A list of strings, each of which `objection` may find fault with.
fn checked_strings(field: &Field<'_>, objection: impl Fn(&str) -> Option<&'static str>) -> Vec<String> {
    let check = |item: Field<'_>| {
        let item = if item.is_present() { item } else { item.required() };
        let value = item.str()?;
        if let Some(why) = objection(value) {
            invalid(&item, value, why);
        }
        Some(value.to_owned())
    };
    field.items().into_iter().filter_map(check).collect()
}

#[cfg(test)]
mod tests;
