//! The rules for `metadata`, which every kind has.
//!
//! Follows `staging/src/k8s.io/apimachinery/pkg/api/validation/objectmeta.go` of Kubernetes v1.34.

use super::Place;
use super::forms::{
    completed, dns_1035_label, dns_label, dns_subdomain, label_value, path_segment, qualified_name, unless,
};
use crate::document::value::Value;

const ANNOTATION_BYTES: usize = 256 << 10;
const STANDARD_FINALIZERS: [&str; 3] = ["kubernetes", "orphan", "foregroundDeletion"];

/// The form of a kind's names.
#[derive(Clone, Copy)]
pub enum Name {
    Subdomain,
    Label,
    /// A label that starts with a letter.
    Label1035,
    /// Anything that fits in a URL's path.
    PathSegment,
}

impl Name {
    fn complaints(self, text: &str, is_prefix: bool) -> Vec<String> {
        let whole = if is_prefix { completed(text) } else { text.into() };
        match self {
            Self::Subdomain => dns_subdomain(&whole),
            Self::Label => dns_label(&whole),
            Self::Label1035 => dns_1035_label(&whole),
            Self::PathSegment if is_prefix && matches!(text, "." | "..") => Vec::new(),
            Self::PathSegment => path_segment(text),
        }
    }
}

/// For the object that is written.
pub fn check(metadata: Place<'_>, name: Name) {
    check_form(metadata, name);
    if metadata.is_create() {
        metadata.check(&[("generation", super::rule::NON_NEGATIVE)]);
    } else {
        check_update(metadata);
    }
}

pub fn check_form(metadata: Place<'_>, name: Name) {
    names(metadata, name);
    if metadata.has("namespace") {
        metadata.field("namespace").must_be(dns_label);
    }
    common(metadata);
}

fn names(metadata: Place<'_>, form: Name) {
    if let Some(prefix) = metadata.get("generateName").filter(|prefix| !prefix.is_empty()) {
        prefix.must_be(|text| form.complaints(text, true));
    }
    match metadata.field("name") {
        name if name.is_empty() => name.required("name or generateName is required"),
        name => name.must_be(|text| form.complaints(text, false)),
    }
}

/// All but the names.
pub fn common(metadata: Place<'_>) {
    metadata.get("labels").into_iter().for_each(labels);
    metadata.get("annotations").into_iter().for_each(annotations);
    metadata.get("ownerReferences").into_iter().for_each(owners);
    metadata.get("finalizers").into_iter().for_each(finalizers);
}

pub fn labels(labels: Place<'_>) {
    for &(key, value) in labels.value.entries() {
        labels.holding(key).must_be(qualified_name);
        labels.holding(value).must_be(label_value);
    }
}

pub fn annotations(annotations: Place<'_>) {
    let mut bytes = 0;
    for &(key, value) in annotations.value.entries() {
        // Unlike a label's prefix, an annotation's may have capitals.
        if !qualified_name(key).is_empty() {
            annotations.holding(key).must_be(|key| qualified_name(&key.to_lowercase()));
        }
        bytes += key.len() + value.as_str().map_or(0, str::len);
    }
    if bytes > ANNOTATION_BYTES {
        annotations.too_long(ANNOTATION_BYTES);
    }
}

fn owners(owners: Place<'_>) {
    let mut controller = None;
    for owner in owners.items().map(Place::spelled_as_parent) {
        let api_version = owner.field("apiVersion");
        let version = api_version.text().split_once('/').map_or(api_version.text(), |(_, version)| version);
        api_version.must_be(|_| unless(!version.is_empty() && !version.contains('/'), "version must not be empty"));
        for field in ["kind", "name", "uid"] {
            owner.field(field).must_be(|text| unless(!text.is_empty(), "must not be empty"));
        }
        if (api_version.text(), owner.text_of("kind")) == ("v1", "Event") {
            owner.invalid("/v1, Kind=Event is disallowed from being an owner");
        }
        if owner.is_true("controller") {
            let own = format!("{}/{}", owner.text_of("kind"), owner.text_of("name"));
            match &controller {
                None => controller = Some(own),
                Some(first) => {
                    let rule = "Only one reference can have Controller set to true";
                    return owners.invalid(&format!("{rule}. Found \"true\" in references for {first} and {own}"));
                }
            }
        }
    }
}

fn finalizers(finalizers: Place<'_>) {
    finalizers.items().for_each(|finalizer| finalizer.spelled_as_parent().must_be(qualified_name));
    if ["orphan", "foregroundDeletion"].iter().all(|name| finalizers.value.strings().any(|own| own == *name)) {
        finalizers.invalid("finalizer orphan and foregroundDeletion cannot be both set");
    }
}

/// Most built-in kinds want a domain in a finalizer that is not Kubernetes' own.
pub fn qualified_finalizer(finalizer: Place<'_>) {
    if !finalizer.text().contains('/') && !STANDARD_FINALIZERS.contains(&finalizer.text()) {
        finalizer.invalid("name is neither a standard finalizer name nor is it fully qualified");
    }
}

fn check_update(metadata: Place<'_>) {
    let old = metadata.walk.old.at(&["metadata"]);
    if !old.at(&["deletionTimestamp"]).is_null() {
        let had: std::collections::HashSet<_> = old.at(&["finalizers"]).strings().collect();
        let own = metadata.value.at(&["finalizers"]).strings();
        let added: Vec<_> = own.filter(|name| !had.contains(name)).map(|name| Value::from(name).to_string()).collect();
        if !added.is_empty() {
            let rule = "no new finalizers can be added if the object is being deleted";
            let detail = format!("{rule}, found new finalizers []string{{{}}}", added.join(", "));
            metadata.field("finalizers").forbidden(&detail);
        }
    }
    for name in ["name", "namespace", "uid", "deletionTimestamp", "deletionGracePeriodSeconds"] {
        if metadata.has(name) && metadata.value.at(&[name]) != old.at(&[name]) {
            metadata.field(name).invalid("field is immutable");
        }
    }
}
