//! The policy library, held to a real API server.

use std::path::Path;

use crate::control_plane::ControlPlane;

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn the_api_server_accepts_every_admission_policy() {
    let cluster = ControlPlane::options().native_mutation(true).start();
    let served = format!("admissionregistration.k8s.io/{}", cluster.mutating_policy_version());
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).join("policies").read_dir().unwrap();
    let folders = folders.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let files = folders.map(|folder| std::fs::read_to_string(folder.join("policy.yaml")).unwrap());
    let policies: Vec<_> = files.filter(|text| text.contains("admissionregistration.k8s.io")).collect();
    cluster.apply(&policies.join("---\n").replace("admissionregistration.k8s.io/v1beta1", &served));

    let stored = cluster.kubectl(&["get", "mutatingadmissionpolicies,validatingadmissionpolicies", "-o", "name"]);
    assert_eq!(stored.success().lines().count(), policies.len());
    assert!(policies.len() >= 15);
}
