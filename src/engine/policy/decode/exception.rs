//! PolicyExceptions. A slip here would switch a policy off, so whatever is not understood is an error.

use std::collections::HashSet;

use jiff::Timestamp;

use super::common::{invalid, label_selector, name, subdomain, unique};
use super::enforcement;
use super::expressions::Compiler;
use super::policy::conditions;
use crate::document::value::names::is_dns_label;
use crate::document::yaml::Field;
use crate::engine::authorization::read_subjects;
use crate::engine::policy::exception::{Exception, ExceptionAction};
use crate::kubernetes::release::Emulation;

const MATCH: [&str; 5] = ["namespaces", "names", "objectSelector", "subjects", "matchConditions"];
const ACTIONS: [(&str, ExceptionAction); 3] =
    [("Skip", ExceptionAction::Skip), ("Warn", ExceptionAction::Warn), ("Audit", ExceptionAction::Audit)];

pub fn exception(document: &Field<'_>, emulation: Emulation) -> Option<Exception> {
    let root = document.fields(&["apiVersion", "kind", "metadata", "spec"]);
    root.get("apiVersion").required().choice(&[("celadon.dev/v1alpha1", ())]);
    let name = name(&root);
    enforcement::forbid(&root);
    let spec = root.get("spec").fields(&["policies", "match", "action", "expires", "reason"]);
    let mut seen = HashSet::new();
    let policy = |item: Field<'_>| {
        item.clone().required().text().inspect(|name| {
            subdomain(&item, name);
            unique(&mut seen, &item, name);
        })
    };
    let policies = spec.get("policies").required().items().into_iter().filter_map(policy).collect();

    let criteria = spec.get("match");
    let parts = criteria.fields(&MATCH);
    let given = criteria.node().map(|node| node.pairs()).unwrap_or_default();
    if given.is_empty() {
        criteria.error(format_args!("Required value: at least one of {}", MATCH.join(", ")));
    }
    // A template that renders an empty list must not widen the exception.
    let part = |key| if given.iter().any(|pair| pair.key == key) { parts.get(key).required() } else { parts.get(key) };
    let selector = part("objectSelector");
    let object_selector = label_selector(&selector);
    if selector.is_present() && object_selector.is_empty() {
        selector.error("Required value: an empty selector would select every object");
    }
    let namespaces = strings(&part("namespaces"), is_dns_label, "must be the name of a namespace");
    let names = strings(&part("names"), |name| !name.contains('*'), "must be a whole name, without wildcards");
    let subjects = read_subjects(&part("subjects"), false);
    let conditions = conditions(&part("matchConditions"), &Compiler::new(false, emulation.tolerating_default_cel()));

    let (action, expires) = (spec.get("action").choice(&ACTIONS), expiry(&spec.get("expires")));
    let reason = spec.get("reason").required().str()?.trim().to_owned();
    if reason.is_empty() {
        spec.get("reason").error("Required value: the reason is blank");
    }
    Some(Exception {
        name: name?,
        policies,
        namespaces,
        names,
        object_selector,
        subjects,
        conditions,
        match_location: criteria.location(),
        action: action.unwrap_or(ExceptionAction::Skip),
        expires: expires.map(|time| (time, spec.get("expires").location())),
        reason,
    })
}

fn strings(field: &Field<'_>, is_valid: impl Fn(&str) -> bool, why: &str) -> Vec<String> {
    let mut seen = HashSet::new();
    let read = |item: Field<'_>| {
        let text = item.clone().required().str()?;
        if !is_valid(text) {
            invalid(&item, text, why);
        }
        seen.insert(text.to_owned()).then(|| text.to_owned())
    };
    field.items().into_iter().filter_map(read).collect()
}

fn expiry(field: &Field<'_>) -> Option<Timestamp> {
    let text = field.str()?;
    text.parse().map_err(|_| invalid(field, text, "must be a time with its zone, such as 2027-03-01T00:00:00Z")).ok()
}
