//! The workloads that keep Pods running.
//!
//! Follows `pkg/apis/apps/validation/validation.go` of Kubernetes v1.34.

use super::super::forms::{amount, count_or_percent, count_or_share, dns_label};
use super::super::rule::Rule::{Each, Fields, Form, Holds, OneOf, Required, Since, With};
use super::super::rule::{NON_NEGATIVE, Rule, Table};
use super::super::selector::{self, SELECTOR};
use super::super::{Place, pod};
use super::storage::CLAIM_SPEC;
use crate::document::value::Value;
use crate::kubernetes::release::Gate;

const COUNTS: Table = &[("replicas", NON_NEGATIVE), ("minReadySeconds", NON_NEGATIVE)];
const HISTORY: Table = &[("revisionHistoryLimit", NON_NEGATIVE)];
const MISMATCH: &str = "`selector` does not match template `labels`";

const RETENTION: &[Rule] = &[OneOf(&["Retain", "Delete"])];
const STATEFUL_SET: Table = &[
    (
        "podManagementPolicy",
        &[Holds(|policy| matches!(policy.text(), "OrderedReady" | "Parallel"), "must be 'OrderedReady' or 'Parallel'")],
    ),
    ("persistentVolumeClaimRetentionPolicy", &[Fields(&[("whenDeleted", RETENTION), ("whenScaled", RETENTION)])]),
    ("ordinals", &[Fields(&[("start", NON_NEGATIVE)])]),
];
const UNAVAILABLE: &[Rule] = &[With(count_or_share), Holds(|most| amount(most.value) != 0, "cannot be 0")];
/// An update cannot change these, so the API server does not look at them again.
const NEW_STATEFUL_SET: Table = &[
    ("serviceName", &[Since(33, &[With(service_name)])]),
    ("volumeClaimTemplates", &[Since(34, &[Each(&[Fields(&[("spec", &[CLAIM_SPEC])])])])]),
];

pub fn deployment(spec: Place<'_>) {
    selected_template(spec, "deployment", "ReplicaSet");
    spec.check(HISTORY);
    let (strategy, rolling) = (spec.field("strategy"), spec.at(&["strategy", "rollingUpdate"]));
    match strategy.text_of("type") {
        "Recreate" if rolling.is_empty() => {}
        "Recreate" => rolling.forbidden("may not be specified when strategy `type` is 'Recreate'"),
        "RollingUpdate" => {
            rolling.check(&[("maxUnavailable", &[With(count_or_share)]), ("maxSurge", &[With(count_or_percent)])]);
            if rolling_amounts(rolling) == [0, 0] {
                rolling.field("maxUnavailable").invalid("may not be 0 when `maxSurge` is 0");
            }
        }
        _ => strategy.unsupported(["Recreate", "RollingUpdate"]),
    }
    if let Some(deadline) = spec.get("progressDeadlineSeconds") {
        deadline.follow(NON_NEGATIVE);
        if deadline.value.as_int() <= spec.int_of("minReadySeconds").or(Some(0)) {
            deadline.invalid("must be greater than minReadySeconds");
        }
    }
}

pub fn replica_set(spec: Place<'_>) {
    selected_template(spec, "deployment", "ReplicaSet");
}

pub fn replication_controller(spec: Place<'_>) {
    spec.check(COUNTS);
    let (selector, template) = (spec.field("selector"), spec.field("template"));
    if selector.value.entries().is_empty() {
        selector.required("");
    }
    if template.is_empty() {
        return template.required("");
    }
    let labels = template.at(&["metadata", "labels"]);
    if !selector::includes(labels.value, selector.value) {
        labels.invalid(MISMATCH);
    }
    pod::template(template);
    keeps_running(template, "ReplicationController");
}

pub fn daemon_set(spec: Place<'_>) {
    selected_template(spec, "daemonset", "DaemonSet");
    spec.check(HISTORY);
    let (strategy, rolling) = (spec.field("updateStrategy"), spec.at(&["updateStrategy", "rollingUpdate"]));
    match strategy.text_of("type") {
        "OnDelete" => {}
        "RollingUpdate" => {
            rolling.check(&[("maxUnavailable", &[With(count_or_share)]), ("maxSurge", &[With(count_or_share)])]);
            match rolling_amounts(rolling).map(|amount| amount != 0) {
                [true, true] => rolling.field("maxSurge").invalid("may not be set when maxUnavailable is non-zero"),
                [false, false] => rolling.field("maxUnavailable").required("cannot be 0 when maxSurge is 0"),
                _ => {}
            }
        }
        _ => strategy.unsupported(["RollingUpdate", "OnDelete"]),
    }
}

pub fn stateful_set(spec: Place<'_>) {
    spec.check(STATEFUL_SET);
    if spec.is_create() {
        spec.check(NEW_STATEFUL_SET);
    }
    let strategy = spec.field("updateStrategy");
    let is_recreated = strategy.text_of("type") == "Recreate" && spec.is_on(Gate::StatefulSetRecreateStrategy);
    match (if is_recreated { "OnDelete" } else { strategy.text_of("type") }, strategy.get("rollingUpdate")) {
        ("RollingUpdate", Some(rolling)) => {
            rolling.check(&[("partition", NON_NEGATIVE), ("maxUnavailable", UNAVAILABLE)])
        }
        ("OnDelete", Some(rolling)) => rolling.invalid("only allowed for updateStrategy 'RollingUpdate'"),
        ("RollingUpdate" | "OnDelete", None) => {}
        _ => strategy.invalid("must be 'RollingUpdate' or 'OnDelete'"),
    }
    selected_template(spec.holding(as_controller_makes_it(spec)), "statefulset", "StatefulSet");
}

/// The controller sets the host's names, and makes a volume of each claim template, in place of any with that name.
fn as_controller_makes_it(spec: Place<'_>) -> Value<'_> {
    const VOLUMES: &[&str] = &["template", "spec", "volumes"];
    let arena = spec.walk.arena;
    let claims = spec.value.at(&["volumeClaimTemplates"]).items().iter();
    let names: std::collections::BTreeSet<_> = claims.map(|claim| claim.text_at(&["metadata", "name"])).collect();
    let made = names.iter().map(|&name| {
        Value::map(arena, [("name", name.into())]).with(arena, &["persistentVolumeClaim", "claimName"], name.into())
    });
    let own = spec.value.at(VOLUMES).items().iter().copied();
    let volumes = made.chain(own.filter(|volume| !names.contains(volume.text_at(&["name"]))));
    let spec = spec.value.with(arena, VOLUMES, Value::list(arena, volumes));
    ["hostname", "subdomain"].iter().fold(spec, |spec, field| spec.without(arena, &["template", "spec", field]))
}

fn service_name(name: Place<'_>) {
    if !name.is_empty() {
        name.follow(&[Form(dns_label)]);
    }
}

fn rolling_amounts(rolling: Place<'_>) -> [i64; 2] {
    ["maxUnavailable", "maxSurge"].map(|field| amount(rolling.value.at(&[field])))
}

/// `noun` and `owner` are what the API server calls the kind in two of its messages.
fn selected_template(spec: Place<'_>, noun: &str, owner: &str) {
    spec.check(COUNTS);
    let (selector, template) = (spec.field("selector"), spec.field("template"));
    selector.follow(&[Required, SELECTOR]);
    if !selector.is_empty() && selector::is_empty(selector.value) {
        selector.invalid(&format!("empty selector is invalid for {noun}"));
    }
    matches_template(spec);
    if owner == "StatefulSet" && !spec.is_since(34) {
        pod::template_metadata(template)
    } else {
        pod::template(template)
    }
    keeps_running(template, owner);
}

pub fn matches_template(spec: Place<'_>) {
    let labels = spec.at(&["template", "metadata", "labels"]);
    if !selector::selects(spec.value.at(&["selector"]), labels.value) {
        labels.invalid(MISMATCH);
    }
}

fn keeps_running(template: Place<'_>, owner: &str) {
    let spec = template.field("spec");
    spec.field("restartPolicy").one_of(&["Always"]);
    if let Some(deadline) = spec.get("activeDeadlineSeconds") {
        deadline.forbidden(&format!("activeDeadlineSeconds in {owner} is not Supported"));
    }
}
