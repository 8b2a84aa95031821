//! Small policies and reviews for tests of the server, and a folder that changes as a ConfigMap volume does.

use std::path::{Path, PathBuf};

use base64::Engine;
use serde_json::{Value, json};
use tempfile::TempDir;

/// A file of the benchmark workload.
pub fn workload(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/workload").join(name)
}

pub fn workload_json(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(workload(name)).expect("reading the workload")).expect("valid JSON")
}

/// An admission policy with a binding of the same name. By default it is for new ConfigMaps, and fails closed.
#[derive(Clone)]
pub struct Policy {
    kind: &'static str,
    name: String,
    spec: Value,
    binding: Value,
    is_shadow: bool,
}

impl Policy {
    pub fn applying(name: &str, expression: &str) -> Self {
        let mutation = json!({"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": expression}});
        Self::new("MutatingAdmissionPolicy", name, json!({"reinvocationPolicy": "Never", "mutations": [mutation]}))
    }

    /// Sets the label that has the policy's name to the value of a CEL expression.
    pub fn labelling(name: &str, value: &str) -> Self {
        Self::applying(name, &format!("Object{{metadata: Object.metadata{{labels: {{'{name}': string({value})}}}}}}"))
    }

    pub fn validating(name: &str, expression: &str) -> Self {
        Self::new("ValidatingAdmissionPolicy", name, json!({"validations": [{"expression": expression}]}))
            .bound("validationActions", json!(["Deny"]))
    }

    fn new(kind: &'static str, name: &str, spec: Value) -> Self {
        let policy = Self { kind, name: name.to_owned(), spec, binding: json!({"policyName": name}), is_shadow: false };
        policy.with("failurePolicy", json!("Fail")).on("", "v1", "configmaps")
    }

    pub fn on(mut self, group: &str, version: &str, resource: &str) -> Self {
        let rule =
            json!({"apiGroups": [group], "apiVersions": [version], "operations": ["CREATE"], "resources": [resource]});
        self.spec["matchConstraints"] = json!({"resourceRules": [rule]});
        self
    }

    /// Sets a field of the policy's spec.
    pub fn with(mut self, field: &str, value: Value) -> Self {
        self.spec[field] = value;
        self
    }

    /// Sets a field of the binding's spec.
    pub fn bound(mut self, field: &str, value: Value) -> Self {
        self.binding[field] = value;
        self
    }

    pub fn in_shadow(self) -> Self {
        Self { is_shadow: true, ..self }
    }

    /// The policy and its binding, as YAML documents.
    pub fn text(&self) -> String {
        let document = |kind: &str, spec: &Value| {
            let (version, metadata) = ("admissionregistration.k8s.io/v1", json!({"name": self.name}));
            json!({"apiVersion": version, "kind": kind, "metadata": metadata, "spec": spec})
        };
        let mut binding = document(&format!("{}Binding", self.kind), &self.binding);
        if self.is_shadow {
            binding["metadata"]["annotations"] = json!({"celadon.dev/enforcement": "Shadow"});
        }
        format!("---\n{}\n---\n{binding}\n", document(self.kind, &self.spec))
    }
}

/// A PolicyException named `waiver`, as a YAML document. `spec` needs only its `match`.
pub fn exception(policy: &str, mut spec: Value) -> String {
    (spec["policies"], spec["reason"]) = (json!([policy]), json!("a fix is due"));
    let metadata = json!({"name": "waiver"});
    format!(
        "---\n{}\n",
        json!({"apiVersion": "celadon.dev/v1alpha1", "kind": "PolicyException", "metadata": metadata, "spec": spec})
    )
}

pub fn config_map(namespace: &str, name: &str, data: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": namespace, "name": name}, "data": data})
}

/// The review of a new ConfigMap.
pub fn config_map_review(object: &Value) -> Value {
    json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
        "uid": "1", "operation": "CREATE", "userInfo": {"username": "dev"}, "object": object,
        "name": object["metadata"]["name"], "namespace": object["metadata"]["namespace"],
        "kind": {"group": "", "version": "v1", "kind": "ConfigMap"},
        "resource": {"group": "", "version": "v1", "resource": "configmaps"},
    }})
}

/// A review's object once the answer's patch is applied.
#[track_caller]
pub fn patched(review: &Value, answer: &Value) -> Value {
    assert_eq!(answer["response"]["allowed"], true, "{answer}");
    let mut object = review["request"]["object"].clone();
    if let Some(encoded) = answer["response"]["patch"].as_str() {
        let patch = base64::engine::general_purpose::STANDARD.decode(encoded).expect("a patch in base64");
        let patch: json_patch::Patch = serde_json::from_slice(&patch).expect("a JSON Patch");
        json_patch::patch(&mut object, &patch).expect("a patch that applies");
    }
    object
}

/// A folder that is updated as the kubelet updates a ConfigMap or Secret volume: by swapping one link.
pub struct Volume(TempDir);

impl Volume {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let volume = Self(tempfile::tempdir().expect("creating a folder"));
        volume.update(files);
        volume
    }

    /// A volume with one file of policies.
    pub fn of(policies: &[Policy]) -> Self {
        Self::new(&[("policies.yaml", &policies.iter().map(Policy::text).collect::<String>())])
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn update(&self, files: &[(&str, &str)]) {
        self.swap(files).expect("updating a volume");
    }

    fn swap(&self, files: &[(&str, &str)]) -> std::io::Result<()> {
        use std::fs;
        use std::os::unix::fs::symlink;
        let (root, generation) = (self.path(), format!("..{:016x}", fastrand::u64(..)));
        let previous = fs::canonicalize(root.join("..data"));
        fs::create_dir(root.join(&generation))?;
        files.iter().try_for_each(|(name, text)| fs::write(root.join(&generation).join(name), text))?;
        symlink(&generation, root.join("..data_tmp"))?;
        fs::rename(root.join("..data_tmp"), root.join("..data"))?;
        for (name, _) in files.iter().filter(|(name, _)| !root.join(name).is_symlink()) {
            symlink(Path::new("..data").join(name), root.join(name))?;
        }
        for entry in fs::read_dir(root)? {
            let link = entry?.path();
            if !link.exists() {
                fs::remove_file(link)?;
            }
        }
        previous.map_or(Ok(()), fs::remove_dir_all)
    }
}
