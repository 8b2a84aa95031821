//! Environment variables, and the references to a Pod's own fields that volumes share with them.

use super::super::Place;
use super::super::forms::{completed, config_key, dns_label, dns_subdomain, no_backsteps, qualified_name, unless};
use super::super::rule::Rule::{Always, Fields, Form, Required, With};
use super::super::rule::{Rule, Table};
use super::mounts::Volumes;
use crate::kubernetes::release::Gate;

const IN_VARIABLE: &[&str] = &[
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];
pub const IN_VOLUME: &[&str] =
    &["metadata.annotations", "metadata.labels", "metadata.name", "metadata.namespace", "metadata.uid"];
const RESOURCES: &[&str] = &[
    "limits.cpu",
    "limits.ephemeral-storage",
    "limits.memory",
    "requests.cpu",
    "requests.ephemeral-storage",
    "requests.memory",
];
const BYTE_DIVISORS: &[&str] = &["1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"];

const KEY_REFERENCE: &[Rule] =
    &[Fields(&[("name", &[Always(|name| name.must_be(dns_subdomain))]), ("key", &[Required, Form(config_key)])])];
const VALUE_SOURCES: Table = &[
    ("fieldRef", &[With(|reference| field_reference(reference, IN_VARIABLE))]),
    ("resourceFieldRef", &[With(resource_reference)]),
    ("configMapKeyRef", KEY_REFERENCE),
    ("secretKeyRef", KEY_REFERENCE),
    ("fileKeyRef", &[Fields(FILE_KEY)]),
];
const FILE_KEY: Table = &[
    ("key", &[Required, Form(name)]),
    ("volumeName", &[Required, Form(dns_label)]),
    ("path", &[Required, Form(no_backsteps)]),
];
const WHOLE_OBJECT: &[Rule] = &[Fields(&[("name", &[Required, Form(|name| dns_subdomain(&completed(name)))])])];

fn name(text: &str) -> Vec<String> {
    let is_allowed = |byte: u8| (b' '..=b'~').contains(&byte) && byte != b'=';
    let form = "a valid environment variable name must consist only of printable ASCII characters other than '='";
    unless(text.bytes().all(is_allowed), form)
}

pub fn variable(variable: Place<'_>) {
    variable.check(&[("name", &[Required, Form(name)])]);
    let Some(source) = variable.get("valueFrom") else { return };
    source.check(VALUE_SOURCES);
    source.holding("").invalid(match source.value.entries().len() {
        0 if source.is_on(Gate::EnvFiles) => {
            "must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef`, `secretKeyRef` or `fileKeyRef`"
        }
        0 => "must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`",
        _ if variable.has("value") => "may not be specified when `value` is not empty",
        1 => return,
        _ => "may not have more than one field specified at a time",
    });
}

/// A variable is read only from a file in an `emptyDir`.
pub fn files(container: Place<'_>, volumes: &Volumes<'_>) {
    const PATH: &[&str] = &["valueFrom", "fileKeyRef"];
    let variables = container.value.at(&["env"]).items().iter().enumerate();
    for (index, _) in variables.filter(|(_, variable)| !variable.at(PATH).is_null()) {
        let name = container.field("env").index(index).at(PATH).field("volumeName");
        match volumes.get(name.text()) {
            None => name.not_found(),
            Some(volume) if volume.get("emptyDir").is_none() => {
                name.invalid("referenced volume must be of type emptyDir")
            }
            Some(_) => {}
        }
    }
}

/// An item of `envFrom`.
pub fn source(source: Place<'_>) {
    source.check(&[("prefix", &[Form(name)]), ("configMapRef", WHOLE_OBJECT), ("secretRef", WHOLE_OBJECT)]);
    source.spelled_as_parent().holding("").invalid(match source.count(&["configMapRef", "secretRef"]) {
        0 => "must specify one of: `configMapRef` or `secretRef`",
        1 => return,
        _ => "may not have more than one field specified at a time",
    });
}

pub fn field_reference(reference: Place<'_>, supported: &[&str]) {
    let (path, version) = (reference.field("fieldPath"), reference.text_of("apiVersion"));
    let subscript = path.text().strip_suffix("']").and_then(|rest| rest.split_once("['"));
    let problem = match subscript {
        _ if path.is_empty() => return path.required(""),
        _ if version != "v1" => format!("unsupported pod version: {version}"),
        Some(("metadata.labels", key)) => return reference.holding(key).must_be(qualified_name),
        Some(("metadata.annotations", key)) => {
            return reference.holding(key).must_be(|key| qualified_name(&key.to_lowercase()));
        }
        Some(_) => format!("field label does not support subscript: {}", path.text()),
        // An old name of `spec.nodeName`.
        None if path.text() == "spec.host" => return path.holding("spec.nodeName").one_of(supported),
        None if [IN_VARIABLE, IN_VOLUME, &["spec.restartPolicy", "spec.schedulerName", "status.phase"]]
            .iter()
            .any(|known| known.contains(&path.text())) =>
        {
            return path.one_of(supported);
        }
        None => format!("field label not supported: {}", path.text()),
    };
    path.invalid(&format!("error converting fieldPath: {problem}"));
}

pub fn resource_reference(reference: Place<'_>) {
    let resource = reference.field("resource");
    let name = resource.text().strip_prefix("limits.").or(resource.text().strip_prefix("requests."));
    let (noun, divisors) = match name.unwrap_or_default() {
        "cpu" => ("cpu", &["1m", "1"][..]),
        "memory" => ("memory", BYTE_DIVISORS),
        "ephemeral-storage" => ("local ephemeral storage", BYTE_DIVISORS),
        name if name.starts_with("hugepages-") => ("hugepages", BYTE_DIVISORS),
        _ if resource.is_empty() => return resource.required(""),
        _ => return resource.unsupported(RESOURCES),
    };
    let divisor = reference.field("divisor");
    if !matches!(divisor.text(), "" | "0") && !divisors.contains(&divisor.text()) {
        let listed = divisors.join(if noun == "cpu" { " and " } else { ", " });
        divisor
            .holding(resource.text())
            .invalid(&format!("only divisor's values {listed} are supported with the {noun} resource"));
    }
}
