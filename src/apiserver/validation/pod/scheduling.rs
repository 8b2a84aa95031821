//! Where a Pod may run: affinities, tolerations, spread constraints and gates.

use foldhash::HashSet;

use super::super::Place;
use super::super::forms::{dns_label, dns_subdomain, label_value, qualified_name, unless};
use super::super::rule::Rule::{Each, Enum, Fields, Form, Holds, OneOf, Positive, RequiredBecause, Since, With};
use super::super::rule::{Rule, Table, unique};
use super::super::selector::{self, SELECTOR};
use crate::document::value::Value;
use crate::kubernetes::release::Gate;

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

pub const AFFINITY: Table = &[
    ("nodeAffinity", &[Fields(&[(REQUIRED, &[NODE_SELECTOR]), (PREFERRED, &[Each(&[Fields(PREFERRED_NODES)])])])]),
    ("podAffinity", POD_AFFINITY),
    ("podAntiAffinity", POD_AFFINITY),
];

pub const NODE_SELECTOR: Rule = Fields(&[(
    "nodeSelectorTerms",
    &[
        RequiredBecause("must have at least one node selector term"),
        // Only a requirement's values are held to the form of labels; a preference's are not.
        Each(&[NODE_TERM, Fields(&[("matchExpressions", &[Each(&[Fields(&[("values", LABEL_VALUES)])])])])]),
    ],
)]);
const LABEL_VALUES: &[Rule] = &[Since(33, &[Each(&[Form(label_value)])])];
const NODE_TERM: Rule =
    Fields(&[("matchExpressions", &[Each(&[With(node_label)])]), ("matchFields", &[Each(&[With(node_field)])])]);
const WEIGHT: &[Rule] = &[Holds(|weight| matches!(weight.value, Value::Int(1..=100)), "must be in the range 1-100")];
const PREFERRED_NODES: Table = &[("weight", WEIGHT), ("preference", &[NODE_TERM])];

const POD_AFFINITY: &[Rule] = &[Fields(&[
    (REQUIRED, &[Each(&[With(pod_term)])]),
    (PREFERRED, &[Each(&[Fields(&[("weight", WEIGHT), ("podAffinityTerm", &[With(pod_term)])])])]),
])];
const POD_TERM: Table = &[
    ("labelSelector", &[SELECTOR]),
    ("namespaceSelector", &[SELECTOR]),
    ("namespaces", &[Each(&[With(|name| name.spelled_as_parent().renamed("namespace").must_be(dns_label))])]),
    ("topologyKey", &[RequiredBecause("can not be empty"), Form(qualified_name)]),
];

const SPREAD: Table = &[
    ("maxSkew", &[Positive]),
    ("topologyKey", &[RequiredBecause("can not be empty")]),
    ("whenUnsatisfiable", &[Enum]),
    ("minDomains", &[Positive]),
    ("nodeAffinityPolicy", &[Enum]),
    ("nodeTaintsPolicy", &[Enum]),
    ("labelSelector", &[SELECTOR]),
];

fn node_label(requirement: Place<'_>) {
    match requirement.text_of("operator") {
        "Gt" | "Lt" if requirement.value.at(&["values"]).items().len() == 1 => {}
        "Gt" | "Lt" => {
            requirement.field("values").required("must be specified single value when `operator` is 'Lt' or 'Gt'")
        }
        _ => selector::operator(requirement),
    }
    requirement.field("key").must_be(qualified_name);
}

fn node_field(requirement: Place<'_>) {
    let values = requirement.field("values");
    match requirement.text_of("operator") {
        "In" | "NotIn" if values.value.items().len() == 1 => {}
        "In" | "NotIn" => {
            values.required("must be only one value when `operator` is 'In' or 'NotIn' for node field selector")
        }
        _ => requirement.field("operator").invalid("not a valid selector operator"),
    }
    match requirement.text_of("key") {
        "metadata.name" => values.follow(&[Each(&[Form(dns_subdomain)])]),
        _ => requirement.field("key").invalid("not a valid field selector key"),
    }
}

fn pod_term(term: Place<'_>) {
    term.check(POD_TERM);
    label_keys(term, true);
    let mismatched: HashSet<_> = term.value.at(&["mismatchLabelKeys"]).strings().collect();
    for key in term.each("matchLabelKeys").filter(|key| mismatched.contains(key.text())) {
        key.invalid("exists in both matchLabelKeys and mismatchLabelKeys");
    }
}

fn label_keys(term: Place<'_>, are_merged: bool) {
    for keys in ["matchLabelKeys", "mismatchLabelKeys"].into_iter().filter_map(|list| term.get(list)) {
        match term.has("labelSelector") {
            true => keys.follow(&[Each(&[Form(qualified_name)])]),
            false => keys.forbidden("must not be specified when labelSelector is not set"),
        }
    }
    if !term.has("matchLabelKeys") {
        return;
    }
    // If storage has turned each key into a requirement, a key that the selector had already is there twice.
    let selector = term.value.at(&["labelSelector"]);
    let mut seen: HashSet<_> = selector.at(&["matchLabels"]).entries().iter().map(|(key, _)| *key).collect();
    let keys = selector.at(&["matchExpressions"]).items().iter().map(|requirement| requirement.text_at(&["key"]));
    let repeated: HashSet<_> = keys.filter(|key| !seen.insert(key)).collect();
    let clashing = if are_merged { repeated } else { seen };
    for key in term.each("matchLabelKeys").filter(|key| clashing.contains(key.text())) {
        (if are_merged { key.grafted_on(term) } else { key })
            .invalid("exists in both matchLabelKeys and labelSelector");
    }
}

pub fn spread(constraints: Place<'_>) {
    let mut seen = HashSet::default();
    // Of two alike, the API server names the earlier.
    for constraint in constraints.items().rev() {
        let (key, action) = (constraint.text_of("topologyKey"), constraint.text_of("whenUnsatisfiable"));
        if !seen.insert((key, action)) {
            constraint.field("{topologyKey, whenUnsatisfiable}").saying(&format!("{{{key}, {action}}}")).duplicate();
        }
    }
    for constraint in constraints.items() {
        constraint.check(SPREAD);
        label_keys(constraint, constraint.is_on(Gate::MatchLabelKeysInPodTopologySpreadSelectorMerge));
        let action = constraint.text_of("whenUnsatisfiable");
        if let Some(domains) = constraint.get("minDomains").filter(|_| action != "DoNotSchedule") {
            domains.invalid(&format!("can only use minDomains if whenUnsatisfiable=DoNotSchedule, not {action}"));
        }
    }
}

pub fn toleration(toleration: Place<'_>) {
    toleration.check(&[
        ("key", &[Form(qualified_name)]),
        ("effect", &[OneOf(&["NoSchedule", "PreferNoSchedule", "NoExecute"])]),
    ]);
    let (operator, value) = (toleration.field("operator"), toleration.text_of("value"));
    if !toleration.has("key") && operator.text() != "Exists" {
        let rule = "operator must be Exists when `key` is empty, which means \"match all values and all keys\"";
        operator.holding(operator.text()).invalid(rule);
    }
    if toleration.has("tolerationSeconds") && toleration.text_of("effect") != "NoExecute" {
        let effect = toleration.field("effect");
        effect.holding(effect.text()).invalid("effect must be 'NoExecute' when `tolerationSeconds` is set");
    }
    match operator.text() {
        "" | "Equal" => operator.holding(value).must_be(label_value),
        "Exists" if !value.is_empty() => {
            operator.holding(value).invalid("value must be empty when `operator` is 'Exists'")
        }
        "Exists" => {}
        "Lt" | "Gt" if toleration.is_on(Gate::TaintTolerationComparisonOperators) => {
            let is_canonical = value.parse::<i64>().is_ok_and(|number| number.to_string() == value);
            toleration
                .field("value")
                .must_be(|_| unless(is_canonical, "must be a valid decimal integer in canonical form"));
        }
        _ => operator.unsupported(["Equal", "Exists"]),
    }
}

pub fn gates(gates: Place<'_>) {
    let names = || gates.items().map(|gate| gate.holding(gate.text_of("name")));
    names().for_each(|name| name.must_be(qualified_name));
    unique(names());
}
