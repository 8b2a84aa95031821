//! Defaults of the groups that configure a cluster: access, networking, storage, devices and extensions.
//!
//! Follows `pkg/apis/rbac/v1/defaults.go` and `pkg/apis/storage/v1/defaults.go`, and the like for other kinds, in
//! Kubernetes v1.34.

use super::DefaultRule::{self, Bool, Code, Int, Json, Text};
use super::{Fields, clock};
use crate::document::value::Value;

const RBAC: &str = "rbac.authorization.k8s.io";
const WEBHOOK: &[DefaultRule] = &[Text("failurePolicy", "Fail"), Int("timeoutSeconds", 10), Code(matching)];

pub fn rules(group: &str, name: &str) -> &'static [DefaultRule] {
    match (group, name) {
        ("admissionregistration", "ValidatingWebhook") => WEBHOOK,
        ("admissionregistration", "MutatingWebhook") => {
            &[Code(|webhook| super::apply(WEBHOOK, webhook)), Text("reinvocationPolicy", "Never")]
        }
        ("admissionregistration", "MutatingAdmissionPolicySpec" | "ValidatingAdmissionPolicySpec") => {
            &[Text("failurePolicy", "Fail")]
        }
        ("admissionregistration", "MatchResources") => &[Code(matching)],
        ("admissionregistration", "RuleWithOperations" | "NamedRuleWithOperations") => &[Text("scope", "*")],
        ("admissionregistration" | "apiextensions" | "apiregistration", "ServiceReference") => &[Int("port", 443)],
        ("apiextensions", "CustomResourceDefinition") => &[Code(stored_versions)],
        ("apiextensions", "CustomResourceDefinitionSpec") => {
            &[Json("conversion", r#"{"strategy": "None"}"#), Code(|spec| spec.edit(&["names"], custom_names))]
        }
        ("authentication", "TokenRequestSpec") => &[Int("expirationSeconds", 3600)],
        ("discovery", "EndpointPort") => &[Text("name", ""), Text("protocol", "TCP")],
        ("flowcontrol", "FlowSchemaSpec") => &[Int("matchingPrecedence", 1000)],
        ("flowcontrol", "ExemptPriorityLevelConfiguration") => {
            &[Int("lendablePercent", 0), Int("nominalConcurrencyShares", 0)]
        }
        ("flowcontrol", "LimitedPriorityLevelConfiguration") => {
            &[Int("lendablePercent", 0), Int("nominalConcurrencyShares", 30)]
        }
        ("flowcontrol", "QueuingConfiguration") => {
            &[Int("handSize", 8), Int("queueLengthLimit", 50), Int("queues", 64)]
        }
        ("networking", "IngressClassParametersReference") => &[Text("scope", "Cluster")],
        ("networking", "NetworkPolicyPort") => &[Text("protocol", "TCP")],
        ("networking", "NetworkPolicySpec") => &[Code(policy_types)],
        ("rbac", "RoleRef") => &[Text("apiGroup", RBAC)],
        ("rbac", "Subject") => &[Code(subject_group)],
        ("resource", "DeviceSubRequest" | "ExactDeviceRequest") => &[Code(device_count)],
        ("resource", "DeviceRequest") => &[Code(flat_device_request)],
        ("resource", "DeviceTaint") => &[Code(|taint| taint.fill("timeAdded", clock::now(taint.arena)))],
        ("scheduling", "PriorityClass") => &[Text("preemptionPolicy", "PreemptLowerPriority")],
        ("storage", "StorageClass") => &[Text("reclaimPolicy", "Delete"), Text("volumeBindingMode", "Immediate")],
        ("storage", "CSIDriverSpec") => &[
            Bool("attachRequired", true),
            Text("fsGroupPolicy", "ReadWriteOnceWithFSType"),
            Bool("podInfoOnMount", false),
            Bool("requiresRepublish", false),
            Bool("seLinuxMount", false),
            Bool("storageCapacity", false),
            Json("volumeLifecycleModes", r#"["Persistent"]"#),
        ],
        _ => &[],
    }
}

fn matching(matcher: &mut Fields<'_>) {
    matcher.fill("matchPolicy", "Equivalent");
    matcher.fill("namespaceSelector", Value::EMPTY_MAP);
    matcher.fill("objectSelector", Value::EMPTY_MAP);
}

fn custom_names(names: &mut Fields<'_>) {
    let kind = names.text("kind");
    if !kind.is_empty() {
        names.fill("singular", Value::string(names.arena, &kind.to_lowercase()));
        names.fill("listKind", Value::string(names.arena, &format!("{kind}List")));
    }
}

fn stored_versions(definition: &mut Fields<'_>) {
    if let Some(version) = storage_version(definition.get("spec"))
        && definition.get("status").at(&["storedVersions"]).items().is_empty()
    {
        definition.edit(&["status"], |status| status.set("storedVersions", Value::list(status.arena, [version])));
    }
}

/// The name of the version that a CRD stores its objects in.
pub fn storage_version(spec: Value<'_>) -> Option<Value<'_>> {
    spec.at(&["versions"]).items().iter().find(|version| version.at(&["storage"]).as_bool() == Some(true))?.get("name")
}

fn policy_types(spec: &mut Fields<'_>) {
    const BOTH: &[Value<'static>] = &[Value::String("Ingress"), Value::String("Egress")];
    spec.fill("policyTypes", Value::List(if spec.has("egress") { BOTH } else { &BOTH[..1] }));
}

fn subject_group(subject: &mut Fields<'_>) {
    if matches!(subject.text("kind"), "User" | "Group") {
        subject.fill("apiGroup", RBAC);
    }
}

pub fn device_count(request: &mut Fields<'_>) {
    request.fill("allocationMode", "ExactCount");
    if request.text("allocationMode") == "ExactCount" {
        request.fill("count", 1);
    }
}

/// In v1beta1 a request has the fields of `exactly` itself.
fn flat_device_request(request: &mut Fields<'_>) {
    if !request.text("deviceClassName").is_empty() {
        device_count(request);
    }
}
