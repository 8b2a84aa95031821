//! Which rules hold for which built-in kind.

mod autoscaler;
mod batch;
mod config;
mod cron;
mod ingress;
mod network_policy;
mod rbac;
mod service;
pub mod storage;
mod workloads;

use super::metadata::Name::{self, Label, Label1035, PathSegment, Subdomain};
use super::rule::Rule::{self, Each, Enum, Fields, Form, Required, With};
use super::rule::{NON_NEGATIVE, Table};
use super::selector::SELECTOR;
use super::{Place, forms, metadata, pod};
use crate::engine::policy::{self, STATIC_SUFFIX};
use crate::kubernetes::release::Gate;
use crate::kubernetes::schema::Kind;

pub struct KindRules {
    pub name: Name,
    /// Whether a finalizer that is not Kubernetes' own needs a domain.
    pub wants_qualified_finalizers: bool,
    pub rules: &'static [Rule],
}

/// The rules of a `spec`.
macro_rules! spec {
    ($($rule:expr),*) => {
        &[Fields(&[("spec", &[$($rule),*])])]
    };
}

pub fn rules(kind: &Kind) -> KindRules {
    let (name, rules): (Name, &[Rule]) = match kind.kind.as_str() {
        "Pod" => (Subdomain, &[With(pod::pod)]),
        "PodTemplate" => (Subdomain, &[Fields(&[("template", &[With(pod::template)])])]),
        "Deployment" => (Subdomain, spec![With(workloads::deployment)]),
        "ReplicaSet" => (Subdomain, spec![With(workloads::replica_set)]),
        "ReplicationController" => (Subdomain, spec![With(workloads::replication_controller)]),
        "StatefulSet" => (Label, spec![With(workloads::stateful_set)]),
        "DaemonSet" => (Subdomain, spec![With(workloads::daemon_set)]),
        "Job" => (Subdomain, &[With(batch::job)]),
        "CronJob" => (Subdomain, &[With(batch::cron_job)]),
        "Service" if kind.emulation.is_on(Gate::RelaxedServiceNameValidation) => (Label, spec![With(service::spec)]),
        "Service" => (Label1035, spec![With(service::spec)]),
        "Ingress" => (Subdomain, &[With(ingress::ingress)]),
        "IngressClass" => (Subdomain, spec![Fields(ingress::CLASS)]),
        "NetworkPolicy" => (Subdomain, spec![Fields(network_policy::SPEC)]),
        "ConfigMap" => (Subdomain, &[With(config::config_map)]),
        "Secret" => (Subdomain, &[With(config::secret)]),
        "PersistentVolumeClaim" => (Subdomain, &[With(storage::claim)]),
        "PersistentVolume" => (Subdomain, spec![Fields(storage::VOLUME_SPEC)]),
        "StorageClass" => (Subdomain, &[Fields(storage::CLASS)]),
        "HorizontalPodAutoscaler" => (Subdomain, spec![With(autoscaler::spec)]),
        "PodDisruptionBudget" => (PathSegment, spec![With(disruption_budget)]),
        "Role" => (PathSegment, &[Fields(rbac::ROLE)]),
        "ClusterRole" => (PathSegment, &[Fields(rbac::CLUSTER_ROLE)]),
        "ClusterRoleBinding" | "RoleBinding" => (PathSegment, &[With(rbac::binding)]),
        "Namespace" => (Label, spec![Fields(&[("finalizers", &[Each(&[With(namespace_finalizer)])])])]),
        "PriorityClass" => (Subdomain, &[With(priority_class)]),
        "RuntimeClass" => (Subdomain, &[Fields(RUNTIME_CLASS)]),
        "ControllerRevision"
        | "CustomResourceDefinition"
        | "DeviceClass"
        | "EndpointSlice"
        | "Endpoints"
        | "FlowSchema"
        | "Lease"
        | "LimitRange"
        | "Node"
        | "PriorityLevelConfiguration"
        | "ResourceClaim"
        | "ResourceClaimTemplate"
        | "ResourceQuota"
        | "ServiceAccount" => (Subdomain, &[]),
        _ if kind.group == policy::GROUP => (Subdomain, &[With(not_static)]),
        _ => (PathSegment, &[]),
    };
    let wants_qualified_finalizers = match kind.group.as_str() {
        "" => kind.kind != "Event",
        "apps" | "autoscaling" | "batch" | "discovery.k8s.io" | "networking.k8s.io" => true,
        "rbac.authorization.k8s.io" | "scheduling.k8s.io" => true,
        _ => kind.kind == "StorageClass",
    };
    KindRules { name, wants_qualified_finalizers, rules }
}

/// The rules for a write to a subresource. A status has none here.
pub fn subresource_rules(subresource: &str) -> &'static [Rule] {
    match subresource {
        "scale" => spec![Fields(&[("replicas", NON_NEGATIVE)])],
        "ephemeralcontainers" => &[With(pod::update::ephemeral_containers)],
        "resize" => &[With(pod::update::resize)],
        _ => &[],
    }
}

const RUNTIME_CLASS: Table = &[
    ("handler", &[Form(forms::dns_label)]),
    ("overhead", &[Fields(&[("podFixed", &[With(|fixed| pod::resources::overhead(fixed.spelled_as_parent()))])])]),
    (
        "scheduling",
        &[Fields(&[
            ("nodeSelector", &[With(metadata::labels)]),
            (
                "tolerations",
                &[With(|all| all.spelled_as(all.field("tolerations")).items().for_each(pod::scheduling::toleration))],
            ),
        ])],
    ),
];

/// Follows `pkg/apis/policy/validation/validation.go` of Kubernetes v1.34.
fn disruption_budget(spec: Place<'_>) {
    if spec.count(&["minAvailable", "maxUnavailable"]) == 2 {
        spec.invalid("minAvailable and maxUnavailable cannot be both set");
    }
    spec.check(&[
        ("minAvailable", &[With(forms::count_or_share)]),
        ("maxUnavailable", &[With(forms::count_or_share)]),
        ("selector", &[SELECTOR]),
        ("unhealthyPodEvictionPolicy", &[Enum]),
    ]);
}

/// Follows `pkg/apis/admissionregistration/validation/static_suffix.go` of Kubernetes v1.37.
fn not_static(object: Place<'_>) {
    let name = object.at(&["metadata", "name"]);
    if object.is_create()
        && object.is_on(Gate::ManifestBasedAdmissionControlConfig)
        && name.text().ends_with(STATIC_SUFFIX)
    {
        let reserved = "are reserved for static manifest-based configurations and cannot be managed via the API";
        name.invalid(&format!("names ending with {STATIC_SUFFIX:?} {reserved}"));
    }
}

fn namespace_finalizer(finalizer: Place<'_>) {
    finalizer.spelled_as_parent().follow(&[Form(forms::qualified_name), With(metadata::qualified_finalizer)]);
}

/// Follows `pkg/apis/scheduling/validation/validation.go` of Kubernetes v1.34.
fn priority_class(class: Place<'_>) {
    class.check(&[("preemptionPolicy", &[Required, pod::PREEMPTION_POLICY])]);
    let name = class.at(&["metadata", "name"]);
    match name.text() {
        "system-cluster-critical" | "system-node-critical" => {}
        text if text.starts_with("system-") => name.forbidden(&format!(
            "priority class names with 'system-' prefix are reserved for system use only. \
             error: {text} is not a known system priority class"
        )),
        _ if class.int_of("value") > Some(1_000_000_000) => {
            class.field("value").forbidden("maximum allowed value of a user defined priority is 1000000000");
        }
        _ => {}
    }
}
