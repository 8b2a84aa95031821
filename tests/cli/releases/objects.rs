//! The kinds, fields, defaults and validation of each release.

use serde_json::{Value, json};

use super::{for_pods, offline, pod, pod_with_image_volume, reports, verdicts, yaml};
use crate::control_plane::Policy;

fn object(api_version: &str, kind: &str, rest: &str) -> Value {
    yaml(&format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: a}}, {rest}}}"))
}

#[test]
fn a_policy_sees_a_gated_field_from_the_release_that_turns_it_on() {
    let no_volumes = for_pods("!has(object.spec.volumes)");
    assert_eq!(verdicts("", &no_volumes, &pod_with_image_volume()), "++++---");
    assert_eq!(verdicts("--feature-gates ImageVolume=true", &no_volumes, &pod_with_image_volume()), "-------");
    assert_eq!(verdicts("--feature-gates ImageVolume=false", &no_volumes, &pod_with_image_volume()), "+++++!!");
    assert_eq!(verdicts("", &for_pods("!has(object.spec.hostUsers)"), &pod("hostUsers: false")), "-+-----");
    let limited = pod("resources: {limits: {cpu: '1'}}");
    assert_eq!(verdicts("", &for_pods("!has(object.spec.resources)"), &limited), "-++----");
}

#[test]
fn a_pods_status_keeps_a_gated_field_if_its_spec_uses_the_feature() {
    let resized = |mut pod: Value| {
        pod["status"] = yaml("{resize: Proposed, containerStatuses: [{name: app, allocatedResources: {cpu: '1'}}]}");
        pod
    };
    let kept = |subresource: &str, old: &Value, field: &str| {
        let mut review = yaml(
            "{apiVersion: admission.k8s.io/v1, kind: AdmissionReview, request: {uid: a, operation: UPDATE, \
             kind: {version: v1, kind: Pod}, resource: {version: v1, resource: pods}, namespace: default, name: web}}",
        );
        let update = json!({"subResource": subresource, "oldObject": old, "object": resized(old.clone())});
        json_patch::merge(&mut review["request"], &update);
        let rules =
            yaml("{resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [UPDATE], resources: ['*/*']}]}");
        let policy = Policy::validating("p", &format!("has(object.status.{field})")).with("matchConstraints", rules);
        verdicts("--feature-gates InPlacePodVerticalScaling=false", &[policy], &review)
    };
    let allocated = "containerStatuses[0].allocatedResources";
    let resizable =
        pod("containers: [{name: app, image: a, resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}]");
    assert_eq!(kept("status", &pod(""), allocated), "-+--!!!");
    assert_eq!(kept("status", &resizable, allocated), "++++!!!");
    assert_eq!(kept("", &resized(pod("")), allocated), "----!!!");
    assert_eq!(kept("", &resized(pod("")), "resize"), "+-++!!!");
}

#[test]
fn a_field_that_only_the_assumed_release_drops_gets_a_notice() {
    let driver = object("storage.k8s.io/v1", "CSIDriver", "spec: {serviceAccountTokenInSecrets: true}");
    for (manifest, field, flag) in [
        (pod_with_image_volume(), "spec.volumes[0].image", "--kube-version 1.35"),
        (pod("hostnameOverride: other"), "spec.hostnameOverride", "--kube-version 1.35"),
        (driver, "spec.serviceAccountTokenInSecrets", "--kube-version 1.35"),
        (
            pod("os: {name: linux}, containers: [{name: a, image: a, lifecycle: {stopSignal: SIGINT}}]"),
            "spec.containers[0].lifecycle.stopSignal",
            "--feature-gates ContainerStopSignals=true",
        ),
    ] {
        for command in ["apply", "check"] {
            let said = |flags| offline(command, flags, &for_pods("true"), &manifest).stderr;
            let notice = said("");
            assert!(notice.contains(&format!("{field} is dropped")) && notice.contains(flag), "{notice}");
            assert!(!said(flag).contains(field) && !said("--kube-version 1.34").contains(flag), "{command} {field}");
        }
    }
    let misspelt = offline("apply", "", &for_pods("true"), &pod("hostnameOveride: other")).stderr;
    assert!(misspelt.contains("unknown field") && !misspelt.contains("--kube-version"), "{misspelt}");
}

#[test]
fn a_kind_is_served_by_its_own_releases_and_when_none_is_stated() {
    let policy = [Policy::validating("p", "false").on("*", "*", "*")];
    for (api_version, kind, expected) in [
        ("resource.k8s.io/v1", "DeviceClass", "-!!----"),
        ("resource.k8s.io/v1alpha3", "DeviceClass", "---!!!!"),
        ("certificates.k8s.io/v1", "ClusterTrustBundle", "-!!!!!-"),
        ("admissionregistration.k8s.io/v1", "MutatingAdmissionPolicyBinding", "+!!!!++"),
    ] {
        assert_eq!(verdicts("", &policy, &object(api_version, kind, "spec: {}")), expected, "{api_version} {kind}");
    }
    let early = offline("apply", "--kube-version 1.33", &policy, &object("resource.k8s.io/v1", "DeviceClass", ""));
    assert!(early.failure().contains("by Kubernetes 1.33, as it is by 1.34"));
}

#[test]
fn defaults_follow_the_release() {
    let at = |manifest: &Value, pointer: &str| {
        Value::from_iter(reports("", &[], manifest).map(|report| report["object"].pointer(pointer).cloned()))
    };
    let pull = "IfNotPresent";
    let policies = at(&pod_with_image_volume(), "/spec/volumes/0/image/pullPolicy");
    assert_eq!(policies, json!([null, null, null, null, pull, pull, pull]));
    let unavailable = "/spec/updateStrategy/rollingUpdate/maxUnavailable";
    assert_eq!(
        at(&object("apps/v1", "StatefulSet", "spec: {}"), unavailable),
        json!([null, null, null, null, null, null, 1])
    );
    assert_eq!(at(&object("v1", "ReplicationController", "spec: {}"), "/spec/replicas"), json!([1, 1, 1, 1, 1, 1, 1]));
    let job = "spec: {podFailurePolicy: {rules: [{onPodConditions: [{type: Ready}]}]}}";
    let status = "/spec/podFailurePolicy/rules/0/onPodConditions/0/status";
    assert_eq!(at(&object("batch/v1", "Job", job), status), json!(vec!["True"; 7]));
    assert_eq!(
        at(
            &object("batch/v1", "CronJob", &format!("spec: {{jobTemplate: {{{job}}}}}")),
            &format!("/spec/jobTemplate{status}")
        ),
        json!(["True", "", "", "True", "True", "True", "True"])
    );
    let slice = |version: &str| {
        let slice = object(&format!("resource.k8s.io/{version}"), "ResourceSlice", "spec: {devices: [{name: a}]}");
        at(&slice, "/spec/devices/0/basic")
    };
    assert_eq!(slice("v1beta1"), json!([{}, null, {}, {}, {}, {}, {}]));
    assert_eq!(slice("v1alpha3"), json!([{}, null, {}, null, null, null, null]));
}

#[test]
fn validation_follows_the_release() {
    let mut numbered = object("v1", "Service", "spec: {ports: [{port: 80}]}");
    numbered["metadata"]["name"] = "1st".into();
    let sleep = "containers: [{name: a, image: a, lifecycle: {preStop: {sleep: {seconds: 0}}}}]";
    for (manifest, expected) in [
        (numbered, "-----++"),
        (pod("hostAliases: [{ip: 010.0.0.1, hostnames: [a]}]"), "+++++--"),
        (pod("hostnameOverride: other, hostNetwork: true"), "+--+---"),
        (pod("volumes: [{name: a, image: {pullPolicy: Always}}]"), "++++---"),
        (pod(sleep), "+-+++++"),
        (pod("containers: [{name: a, image: a, restartPolicy: Sometimes}]"), "+--+---"),
    ] {
        assert_eq!(verdicts("--validate strict", &[], &manifest), expected, "{manifest}");
    }
}

#[test]
fn a_stateful_sets_history_limit_may_change_from_1_33() {
    let spec = "spec: {serviceName: a, selector: {matchLabels: {app: a}}, \
        template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}}";
    let (old, file) = (object("apps/v1", "StatefulSet", spec), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, old.to_string()).unwrap();
    let flags = format!("--validate strict --old {}", file.path().display());
    for (field, expected) in [("revisionHistoryLimit", "+-+++++"), ("replicas", "+++++++")] {
        let mut new = old.clone();
        new["spec"][field] = 3.into();
        assert_eq!(verdicts(&flags, &[], &new), expected, "{field}");
    }
}

#[test]
fn an_update_is_prepared_as_the_release_prepares_it() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let update = |old: &Value, new: &Value, expression: &str, flags: &str| {
        let rule = json!({"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["UPDATE"], "resources": ["*/*"]});
        let policy = Policy::validating("p", expression).with("matchConstraints", json!({"resourceRules": [rule]}));
        std::fs::write(&file, old.to_string()).unwrap();
        verdicts(&format!("--old {} {flags}", file.path().display()), &[policy], new)
    };
    let (old, mut renamed) = (pod(""), pod(""));
    renamed["metadata"]["generateName"] = "web-".into();
    let is_renamed = "has(object.metadata.generateName)";
    assert_eq!(update(&old, &renamed, is_renamed, "--subresource ephemeralcontainers"), "+-+++++");

    let slice = |endpoint: &str, ports: &str| {
        let fields = format!("addressType: IPv4, endpoints: [{{addresses: [1.1.1.1], {endpoint}}}], ports: {ports}");
        object("discovery.k8s.io/v1", "EndpointSlice", &fields)
    };
    let keeps_generation = "object.metadata.generation == oldObject.metadata.generation";
    for (new, expected) in [
        (slice("", "[]"), "+++++++"),
        (slice("deprecatedTopology: {}", "null"), "+++++++"),
        (slice("", "[{port: 80}]"), "-------"),
        (slice("deprecatedTopology: {a: b}", "null"), "-------"),
    ] {
        assert_eq!(update(&slice("", "null"), &new, keeps_generation, ""), expected, "{new}");
    }
}

#[test]
fn pod_security_knows_the_checks_of_the_release() {
    let namespace = "{apiVersion: v1, kind: Namespace, \
        metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: baseline}}}";
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("---\n{namespace}")).unwrap();
    let flags = format!("--validate strict --default-plugins -p {}", file.path().display());
    let unmasked = "hostUsers: false, containers: [{name: a, image: a, securityContext: {procMount: Unmasked}}]";
    let probed = "containers: [{name: a, image: a, livenessProbe: {tcpSocket: {host: other, port: 80}}}]";
    for (fields, expected) in [
        (unmasked, "-+--+++"),
        (probed, "-++----"),
        ("securityContext: {sysctls: [{name: net.ipv4.tcp_notsent_lowat, value: '1'}]}", "------+"),
    ] {
        assert_eq!(verdicts(&flags, &[], &pod(fields)), expected, "{fields}");
    }
}
