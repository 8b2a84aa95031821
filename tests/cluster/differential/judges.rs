//! Asks the API server, and celadon, what becomes of each manifest.

use std::path::Path;

use serde_json::{Value, json};

use super::sentinel::{MUTATING, Sentinel};
use super::{Group, first_difference, release, text};
use crate::control_plane::{self, Api, ControlPlane, Reply, Webhook, eventually, run_with_input};

#[derive(Debug, PartialEq)]
pub enum Verdict {
    /// The object after mutation.
    Admitted(Value),
    Denied(u64, String),
    Undecodable(String),
    /// The API server panicked, and dropped the connection.
    Unanswered,
}

impl Verdict {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Admitted(_) => "admitted",
            Self::Denied(..) => "denied",
            Self::Undecodable(_) => "undecodable",
            Self::Unanswered => "unanswered",
        }
    }

    pub fn difference(&self, celadon: &Self, is_exact: bool) -> Option<String> {
        let agree = match (self, celadon) {
            (Self::Admitted(wanted), Self::Admitted(got)) => return first_difference(wanted, got),
            (Self::Denied(wanted, _), Self::Denied(got, _)) if wanted == got => !is_exact || self == celadon,
            (Self::Undecodable(wanted), Self::Undecodable(got)) => !is_exact || got.contains(wanted),
            _ => *self == Self::Unanswered,
        };
        let [wanted, got] = [self, celadon].map(|verdict| format!("{verdict:?}"));
        (!agree).then(|| format!("the API server says {wanted:.500}, celadon says {got:.500}"))
    }

    /// Without what differs from run to run.
    fn admitted(mut object: Value) -> Self {
        fn steady(value: &mut Value) {
            match value {
                Value::Array(items) => items.iter_mut().for_each(steady),
                Value::Object(map) => {
                    map.remove("managedFields");
                    map.entry("timeAdded").and_modify(|time| *time = json!(time.is_string()));
                    map.values_mut().for_each(steady);
                }
                _ => {}
            }
        }
        steady(&mut object);
        Self::Admitted(object)
    }
}

pub struct ApiServer {
    admin: Api,
    sentinel: Sentinel,
    /// Runs after the policies, and ends the request there.
    capture: Webhook,
}

impl ApiServer {
    pub fn new(cluster: &ControlPlane) -> Self {
        let (admin, sentinel) = (cluster.admin(), Sentinel::new(cluster));
        let capture = Webhook::admission(|_| json!({"allowed": false}));
        let configuration = json!({
            "apiVersion": "admissionregistration.k8s.io/v1", "kind": "MutatingWebhookConfiguration",
            "metadata": {"name": "capture"},
            "webhooks": [{
                "name": "capture.example.com", "clientConfig": capture.client_config(), "timeoutSeconds": 30,
                "admissionReviewVersions": ["v1"], "sideEffects": "None",
                "rules": [{"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["CREATE"], "resources": ["*"]}],
                "matchConditions": [{"name": "case", "expression": "request.?name.orValue('').startsWith('case-')"}],
            }],
        });
        admin.create(&configuration).success();
        let probe = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "case-probe"}});
        eventually("the webhook is called", || capture.take().pop().ok_or_else(|| admin.dry_run(&probe)));
        Self { admin, sentinel, capture }
    }

    /// One verdict for each manifest, in order.
    pub fn judge(&mut self, groups: &[Group]) -> Vec<Verdict> {
        let policies =
            || groups.iter().flat_map(|group| &group.resources).filter(|it| text(&it["kind"]).starts_with(MUTATING));
        for policy in policies() {
            self.admin.create(policy).success();
        }
        self.sentinel.settle(MUTATING);
        let verdicts =
            groups.iter().flat_map(|group| &group.manifests).map(|manifest| self.verdict(manifest)).collect();
        for policy in policies() {
            self.admin.remove(policy).success();
        }
        verdicts
    }

    fn verdict(&self, manifest: &Value) -> Verdict {
        // Policies learn the schema of a new CRD some seconds after it is served.
        let path = format!("{}?dryRun=All", self.admin.collection_path(manifest));
        let reply = eventually("the kind's schema is known", || {
            match self.admin.send("POST", &path, manifest.to_string().as_bytes()) {
                Ok(reply) if reply.status == 503 => Err(reply),
                other => Ok(other),
            }
        });
        let Ok(Reply { status, body, .. }) = reply else { return Verdict::Unanswered };
        let message = text(body.pointer("/details/causes/0/message").unwrap_or(&body["message"])).to_owned();
        match self.capture.take().pop() {
            Some(mut review) => Verdict::admitted(review["request"]["object"].take()),
            None if text(&body["message"]).contains("cannot be handled as a") => Verdict::Undecodable(message),
            None => Verdict::Denied(status.into(), message),
        }
    }
}

/// A manifest that cannot be decoded gets no line of the report, so those that should fail are run alone.
pub fn celadon(folder: &Path, cases: &[(&Group, &Value)], wanted: &[Verdict]) -> Vec<Verdict> {
    let is_alone = |wanted: &Verdict| matches!(wanted, Verdict::Undecodable(_));
    let together: Vec<_> =
        cases.iter().zip(wanted).filter(|(_, wanted)| !is_alone(wanted)).map(|(case, _)| *case).collect();
    let mut together = apply(folder, &together).into_iter();
    let next = |(case, wanted)| {
        if is_alone(wanted) { apply(folder, std::slice::from_ref(case)).pop() } else { together.next() }
    };
    cases.iter().zip(wanted).filter_map(next).collect()
}

fn apply(folder: &Path, cases: &[(&Group, &Value)]) -> Vec<Verdict> {
    let mut resources: Vec<_> = cases.iter().flat_map(|(group, _)| &group.resources).collect();
    resources.sort_by_key(|resource| (text(&resource["kind"]), text(&resource["metadata"]["name"])));
    resources.dedup();
    let policies = folder.join("policies.json");
    std::fs::write(&policies, json!({"apiVersion": "v1", "kind": "List", "items": resources}).to_string()).unwrap();
    let manifests: String = cases.iter().map(|(_, manifest)| format!("{manifest}\n")).collect();
    let mut command = control_plane::celadon();
    command.args(["apply", "--output=report", "-"]).args(release::flags());
    let outcome = run_with_input(command.arg("-p").arg(&policies), &manifests);
    let reports: Vec<Value> = outcome.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    if reports.len() == cases.len() {
        let verdict = |mut report: Value| match report["code"].as_u64() {
            None => Verdict::admitted(report["object"].take()),
            Some(code) => Verdict::Denied(code, text(&report["message"]).to_owned()),
        };
        return reports.into_iter().map(verdict).collect();
    }
    if cases.len() == 1 {
        assert_eq!(outcome.code, Some(2), "{}", outcome.stderr);
        return vec![Verdict::Undecodable(outcome.stderr)];
    }
    cases.chunks(cases.len().div_ceil(2)).flat_map(|half| apply(folder, half)).collect()
}
