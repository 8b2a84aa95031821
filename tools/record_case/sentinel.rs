//! Tells when changed policies are in force, by changing one more and waiting until it objects to a probe.

use serde_json::{Value, json};

use crate::control_plane::{Api, ControlPlane, eventually};

/// The name of the probe, and of its namespace, policy and binding.
pub const PROBE: &str = "recorder-probe";
pub const MUTATING: &str = "MutatingAdmissionPolicy";
pub const VALIDATING: &str = "ValidatingAdmissionPolicy";

pub struct Sentinel {
    admin: Api,
    mutating_version: &'static str,
    tick: u64,
}

impl Sentinel {
    pub fn new(cluster: &ControlPlane) -> Self {
        let admin = cluster.admin();
        admin.create(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": PROBE}})).success();
        Self { admin, mutating_version: cluster.mutating_policy_version(), tick: 0 }
    }

    /// The API version in which this server serves a kind of policy or binding.
    pub fn api_version(&self, kind: &str) -> String {
        format!(
            "admissionregistration.k8s.io/{}",
            if kind.starts_with(MUTATING) { self.mutating_version } else { "v1" }
        )
    }

    /// Returns once all earlier changes to policies of `kind`, and to their bindings, are in force.
    pub fn settle(&mut self, kind: &str) {
        self.tick += 1;
        let tick = self.tick.to_string();
        self.install(kind, PROBE, &tick, &Value::Null);
        let metadata = json!({"name": PROBE, "namespace": PROBE, "labels": {PROBE: tick}});
        let probe = json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": metadata});
        eventually("the policies are in force", || {
            let reply = format!("{:?}", self.admin.dry_run(&probe));
            if reply.contains(&format!("binding '{PROBE}'")) { Ok(()) } else { Err(reply) }
        });
    }

    /// Upstream never restarts the informer of a built-in param kind once its last policy is gone.
    pub fn keep_watching(&mut self, param_kind: &Value) {
        self.tick += 1;
        self.install(VALIDATING, &format!("{PROBE}-{}", self.tick), "never", param_kind);
    }

    fn install(&self, kind: &str, name: &str, tick: &str, param_kind: &Value) {
        let selector = json!({"matchLabels": {PROBE: tick}});
        let rule = json!({"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["serviceaccounts"]});
        let constraints = json!({"objectSelector": selector, "resourceRules": [rule]});
        let mut policy = json!({"matchConstraints": constraints, "paramKind": param_kind});
        let mut binding = json!({"policyName": name, "matchResources": {"objectSelector": selector}});
        if kind == VALIDATING {
            policy["validations"] = json!([{"expression": "false"}]);
            binding["validationActions"] = json!(["Warn"]);
        } else {
            let expression = "[JSONPatch{op: 'remove', path: '/absent'}]";
            policy["mutations"] = json!([{"patchType": "JSONPatch", "jsonPatch": {"expression": expression}}]);
            policy["reinvocationPolicy"] = "Never".into();
        }
        let apply = self.admin.with_header("Content-Type", "application/apply-patch+yaml");
        for (kind, spec) in [(kind.to_owned(), policy), (format!("{kind}Binding"), binding)] {
            let object =
                json!({"apiVersion": self.api_version(&kind), "kind": kind, "metadata": {"name": name}, "spec": spec});
            let path = format!("{}?fieldManager={PROBE}", self.admin.object_path(&object));
            apply.request("PATCH", &path, Some(&object)).success();
        }
    }
}
