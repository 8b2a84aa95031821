//! Runs cases one after another on one control plane, and leaves it clean after each.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::control_plane::{Api, ControlPlane, Reply, Webhook, eventually};
use crate::parity::{Case, Request, items, text};
use crate::sentinel::{MUTATING, PROBE, Sentinel, VALIDATING};
use crate::verdict;

const CRD: &str = "CustomResourceDefinition";
/// These depend on cluster state that a case does not describe.
const DISABLED_PLUGINS: &str = "Priority,DefaultTolerationSeconds,StorageObjectInUseProtection,TaintNodesByCondition,\
    DefaultStorageClass,DefaultIngressClass,LimitRanger,RuntimeClass,PodSecurity,ResourceQuota,\
    PersistentVolumeClaimResize";

pub struct Recorder {
    cluster: ControlPlane,
    admin: Api,
    /// Runs after the mutating policies, so it sees their result.
    capture: Webhook,
    sentinel: Sentinel,
    audit: TempDir,
    /// What the current case has created, in order.
    stored: Vec<Value>,
}

/// A request that was sent, with its reply and the last review that the webhook saw.
struct Exchange {
    reply: Reply,
    review: Option<Value>,
    audit_id: String,
}

impl Recorder {
    pub fn start(cases: &[Case]) -> Result<Self, String> {
        let audit = tempfile::tempdir().map_err(|error| error.to_string())?;
        let rules = json!([{"level": "None", "namespaces": [PROBE]}, {"level": "Metadata", "verbs": ["create", "update", "delete"]}]);
        let policy = json!({"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": ["RequestReceived"], "rules": rules});
        std::fs::write(audit.path().join("policy"), policy.to_string()).map_err(|error| error.to_string())?;
        // Alpha and beta versions are off unless a case sends one.
        let mut versions = cases.iter().map(|case| text(&case.request.object["apiVersion"]));
        let is_unstable = versions.any(|it| it.contains(".k8s.io/v1beta") || it.contains(".k8s.io/v1alpha"));
        let options = if is_unstable { ControlPlane::options().every_api() } else { ControlPlane::options() };
        let cluster = options
            .native_mutation(true)
            .flag(format!("--disable-admission-plugins={DISABLED_PLUGINS}"))
            .flag(format!("--audit-policy-file={}", audit.path().join("policy").display()))
            .flag(format!("--audit-log-path={}", audit.path().join("log").display()))
            .start();
        let (admin, sentinel) = (cluster.admin(), Sentinel::new(&cluster));
        let mut recorder = Self { cluster, admin, capture: Webhook::capturing(), sentinel, audit, stored: Vec::new() };
        recorder.register_capture();
        recorder.prepare_kinds(cases)?;
        Ok(recorder)
    }

    fn register_capture(&self) {
        let condition = format!("request.dryRun && request.?name.orValue('') != '{PROBE}'");
        let configuration = json!({
            "apiVersion": "admissionregistration.k8s.io/v1", "kind": "MutatingWebhookConfiguration",
            "metadata": {"name": "capture"},
            "webhooks": [{
                "name": "capture.example.com", "clientConfig": self.capture.client_config(),
                "admissionReviewVersions": ["v1"], "sideEffects": "None",
                "reinvocationPolicy": "IfNeeded", "timeoutSeconds": 30,
                "rules": [{"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["*"], "resources": ["*/*"]}],
                "matchConditions": [{"name": "case", "expression": condition}],
            }],
        });
        self.admin.create(&configuration).success();
    }

    /// Creates every CRD up front, because the server takes up to half a minute to notice new kinds.
    fn prepare_kinds(&mut self, cases: &[Case]) -> Result<(), String> {
        let resources = || cases.iter().flat_map(|case| &case.resources);
        let mut definitions = BTreeMap::new();
        for definition in resources().filter(|resource| resource["kind"] == CRD) {
            let name = text(&definition["metadata"]["name"]);
            match definitions.insert(name, definition) {
                None => drop(self.create(definition)?),
                Some(other) if other == definition => {}
                Some(_) => return Err(format!("two cases define the CRD {name} differently; record them apart")),
            }
        }
        let param_kinds: BTreeMap<_, _> =
            resources().map(|r| &r["spec"]["paramKind"]).map(|k| (k.to_string(), k)).collect();
        for kind in param_kinds.into_values() {
            if self.serves(kind) {
                self.sentinel.keep_watching(kind);
            }
        }
        self.sentinel.settle(VALIDATING);
        self.stored.clear();
        Ok(())
    }

    fn serves(&self, kind: &Value) -> bool {
        let version = text(&kind["apiVersion"]);
        let list = self.admin.get(&format!("/{}/{version}", if version.contains('/') { "apis" } else { "api" }));
        items(&list.body["resources"]).iter().any(|resource| resource["kind"] == kind["kind"])
    }

    pub fn record(&mut self, case: &Case) -> Result<Value, String> {
        let recording = self.run(case);
        self.clean();
        recording
    }

    fn run(&mut self, case: &Case) -> Result<Value, String> {
        let old = self.create_fixtures(case)?;
        let review = self.review(&case.request, &old)?;
        let expected = match self.create_policies(case) {
            Ok(()) => self.expected(case, &old)?,
            Err(message) => json!({"rejected": message}),
        };
        Ok(if case.request.is_plain_create() {
            json!({"expected": expected})
        } else {
            json!({"expected": expected, "review": review})
        })
    }

    fn create(&mut self, manifest: &Value) -> Result<Value, String> {
        let path = format!("{}?fieldValidation=Strict&fieldManager=kubectl", self.admin.collection_path(manifest));
        let created = self.admin.post(&path, manifest).result().map_err(|reply| reply.message().to_owned())?;
        self.stored.push(created.clone());
        Ok(created)
    }

    /// Creates all but the policies, and gives the old object as stored. A namespace that is not listed is bare.
    fn create_fixtures(&mut self, case: &Case) -> Result<Value, String> {
        let Request { object, old_object, .. } = &case.request;
        let fixtures = case.resources.iter().filter(|resource| !is_policy(resource) && resource["kind"] != CRD);
        let (namespaces, others): (Vec<_>, Vec<_>) = fixtures.partition(|fixture| fixture["kind"] == "Namespace");
        namespaces.into_iter().try_for_each(|namespace| self.create(namespace).map(drop))?;
        let placed = others.iter().copied().chain([object, old_object]);
        for name in placed.filter_map(|object| object["metadata"]["namespace"].as_str()).collect::<BTreeSet<_>>() {
            if self.admin.get(&format!("/api/v1/namespaces/{name}")).status == 404 {
                self.create(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}))?;
            }
        }
        others.into_iter().try_for_each(|fixture| self.create(fixture).map(drop))?;
        if old_object.is_null() { Ok(Value::Null) } else { self.create(old_object) }
    }

    /// Validating policies go first: a mutation that fails would hide the probe from their sentinel.
    fn create_policies(&mut self, case: &Case) -> Result<(), String> {
        for kind in [VALIDATING, MUTATING] {
            let policies: Vec<_> = case.resources.iter().filter(|r| text(&r["kind"]).starts_with(kind)).collect();
            for policy in &policies {
                let mut policy = (*policy).clone();
                policy["apiVersion"] = self.sentinel.api_version(kind).into();
                self.create(&policy)?;
            }
            if !policies.is_empty() {
                self.sentinel.settle(kind);
            }
        }
        Ok(())
    }

    /// Always a dry run.
    fn send(&self, request: &Request, old: &Value) -> Result<Exchange, String> {
        let mut path =
            if old.is_null() { self.admin.collection_path(&request.object) } else { self.admin.object_path(old) };
        if !request.sub_resource.is_empty() {
            path = format!("{path}/{}", request.sub_resource);
        }
        let mut object = request.object.clone();
        let method = match request.operation.as_str() {
            "CREATE" => "POST",
            "DELETE" => "DELETE",
            "UPDATE" => {
                object["metadata"]["resourceVersion"] = old["metadata"]["resourceVersion"].clone();
                "PUT"
            }
            other => return Err(format!("cannot record the operation {other}")),
        };
        let body = if object.is_null() { String::new() } else { object.to_string() };
        let audit_id = format!("{:032x}", fastrand::u128(..));
        let client = self.cluster.user(&request.user).with_header("Audit-ID", &audit_id);
        self.capture.take();
        let reply = client.send(method, &format!("{path}?dryRun=All&fieldManager=kubectl"), body.as_bytes());
        let reply = reply.map_err(|error| format!("kube-apiserver gave no reply, so it may have panicked: {error}"))?;
        Ok(Exchange { reply, review: self.capture.take().pop().map(|mut review| review["request"].take()), audit_id })
    }

    /// What a webhook gets while no policy is installed.
    fn review(&self, request: &Request, old: &Value) -> Result<Value, String> {
        // A new role, or the webhook itself, may not be in force yet.
        let mut exchange = self.send(request, old)?;
        for _ in 0..50 {
            if exchange.review.is_none() {
                std::thread::sleep(Duration::from_millis(100));
                exchange = self.send(request, old)?;
            }
        }
        let review =
            exchange.review.ok_or_else(|| format!("the request does not reach admission: {:?}", exchange.reply))?;
        // The old object's uid also turns up in labels and in the preconditions of a delete.
        let uid = old["metadata"]["uid"].as_str().unwrap_or(verdict::UID);
        let mut review: Value =
            serde_json::from_str(&review.to_string().replace(uid, verdict::UID)).map_err(|e| e.to_string())?;
        review["uid"] = "00000000-0000-0000-0000-000000000000".into();
        verdict::steady(&mut review["object"]);
        verdict::steady(&mut review["oldObject"]);
        Ok(review)
    }

    fn expected(&self, case: &Case, old: &Value) -> Result<Value, String> {
        let Exchange { reply, review, audit_id } =
            eventually("the server knows the case's kinds", || match self.send(&case.request, old) {
                Ok(exchange) if verdict::is_premature(case, &exchange.reply) => Err(exchange.reply),
                done => Ok(done),
            })?;
        let mut expected = verdict::expected(case, &reply, review.map(|mut review| review["object"].take()))?;
        if verdict::validating_policies(case).next().is_some() {
            let published =
                verdict::published(case, &eventually("the request is audited", || self.audit_event(&audit_id)));
            if !published.is_empty() {
                expected["auditAnnotations"] = published.into();
            }
        }
        Ok(expected)
    }

    fn audit_event(&self, id: &str) -> Result<Value, Box<dyn std::error::Error>> {
        let log = std::fs::read_to_string(self.audit.path().join("log"))?;
        Ok(serde_json::from_str(log.lines().rfind(|line| line.contains(id)).ok_or("no such event yet")?)?)
    }

    /// Policies go first, since they may forbid deleting the rest.
    fn clean(&mut self) {
        let stored = std::mem::take(&mut self.stored);
        for kind in [MUTATING, VALIDATING] {
            let policies: Vec<_> = stored.iter().filter(|object| text(&object["kind"]).starts_with(kind)).collect();
            policies.iter().for_each(|policy| self.delete(policy));
            if !policies.is_empty() {
                self.sentinel.settle(kind);
            }
        }
        stored.iter().rev().filter(|object| !is_policy(object)).for_each(|object| self.delete(object));
    }

    /// No controller runs, so nothing else would remove a finalizer.
    fn delete(&self, object: &Value) {
        let path = self.admin.object_path(object);
        if object["metadata"].get("finalizers").is_some() {
            self.admin.patch(&path, &json!({"metadata": {"finalizers": null}}));
        }
        let options = json!({"gracePeriodSeconds": 0, "propagationPolicy": "Background"});
        let mut left = self.admin.request("DELETE", &path, Some(&options)).body;
        if left["kind"] == "Namespace" {
            left["spec"] = json!({});
            self.admin.put(&format!("{path}/finalize"), &left);
        }
    }
}

fn is_policy(object: &Value) -> bool {
    [MUTATING, VALIDATING].iter().any(|kind| text(&object["kind"]).starts_with(kind))
}
