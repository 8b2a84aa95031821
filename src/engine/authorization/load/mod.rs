//! Strict loading. A typo here could open a cluster, so whatever is not understood is an error.

mod allow_list;
mod rule;
mod selector_policy;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{AllowList, PolicySet, SelectorPolicy};
use crate::document::diagnostic::{Diagnostic, Location, Source};
use crate::document::yaml::{Decoder, Field, Node, Text};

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

enum Loaded {
    Policy(SelectorPolicy),
    AllowList(AllowList),
}

/// Whether a document is for [`PolicySet::load`]. The kind or the API group is enough, so that a slip
/// in the other is reported, and does not turn a policy into an object that nothing reads.
pub fn claims(document: &Node) -> bool {
    let (version, kind) = (document.text_at(&["apiVersion"]), document.text_at(&["kind"]));
    let is_our_group = version.split('/').next() == Some("celadon.dev");
    KINDS.iter().any(|known| known.0.eq_ignore_ascii_case(kind))
        || (is_our_group && !["PolicyTest", crate::kubernetes::schema::SAVED_KIND].contains(&kind))
}

impl PolicySet {
    /// The sound policies among documents that [`claims`] accepts, and every error in the others.
    /// A set with errors is for lint alone: it lacks policies, so it must never decide anything.
    pub fn load<'d>(documents: impl IntoIterator<Item = (&'d Arc<Source>, &'d Node)>) -> (Self, Vec<Diagnostic>) {
        let (mut policies, mut allow_lists, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        let mut names = Names::default();
        for (source, node) in documents {
            let decoder = Decoder::new(source);
            let loaded = read(&decoder.root(node), &mut names);
            let found = decoder.finish();
            match loaded.filter(|_| found.is_empty()) {
                Some(Loaded::Policy(policy)) => policies.push(policy),
                Some(Loaded::AllowList(list)) => allow_lists.push(list),
                None => {}
            }
            errors.extend(
                found.into_iter().map(|error| Diagnostic { rule: error.rule.or(Some("invalid-policy")), ..error }),
            );
        }
        (Self::new(policies, allow_lists), errors)
    }
}

fn read(document: &Field<'_>, names: &mut Names) -> Option<Loaded> {
    // Which other keys belong here depends on the kind.
    let kind = document.entries().into_iter().find(|entry| entry.0 == "kind").map(|entry| entry.1);
    let kind = kind.unwrap_or_else(|| document.fields(&["apiVersion", "metadata", "spec"]).get("kind"));
    let kind = kind.required().choice(&KINDS)?;
    if kind == Kind::Authentication {
        return allow_list::read_authentication(document).map(Loaded::AllowList);
    }
    let fields = document.fields(&["apiVersion", "kind", "metadata", "spec"]);
    fields.get("apiVersion").required().choice(&[("celadon.dev/v1alpha1", ())]);
    let name = names.read(kind, &fields.get("metadata"));
    if kind == Kind::Selector {
        selector_policy::read(name, &fields.get("spec")).map(Loaded::Policy)
    } else {
        allow_list::read_policy(name, &fields.get("spec")).map(Loaded::AllowList)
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
