//! Loads policies, and puts requests to them.

use std::fmt;
use std::path::Path;

use super::{Admission, Authorization, LoadError, Problem, ReviewError};
use crate::apiserver::{self, Bundle, Submission};
use crate::document::diagnostic::Diagnostic;
use crate::document::input::{self, Object};
use crate::document::value::{Arena, json};
use crate::engine::admission::{Decision, Engine, Interrupted, Limits, Request, Review};
use crate::kubernetes::release::Emulation;

/// Room for documents and expressions at their nesting limits.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 64 << 20 } else { 8 << 20 };

/// Compiled admission and authorization policies, with the params, Namespaces, CRDs and RBAC objects that were loaded
/// beside them and stand in for a cluster.
///
/// A set never changes, and is `Send` and `Sync`. Deciding does no I/O.
pub struct PolicySet {
    bundle: Bundle,
}

impl PolicySet {
    /// Loads files and folders, as `--policies` does.
    ///
    /// ```
    /// let policies = celadon::PolicySet::load(["examples/policy.yaml"])?;
    /// assert!(policies.notices().is_empty());
    /// # Ok::<(), celadon::LoadError>(())
    /// ```
    pub fn load(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, LoadError> {
        Self::from_objects(input::stream(&paths.into_iter().collect::<Vec<_>>()))
    }

    /// Loads YAML or JSON from memory. Each source is a name for error messages, and the content of a file.
    ///
    /// ```
    /// let typo = "apiVersion: celadon.dev/v1alpha1\nkind: AnonymousPolicy\nmetadata: {name: probes}\nspec: {rulez: []}";
    /// let error = celadon::PolicySet::from_sources([("probes.yaml", typo)]).unwrap_err();
    /// let problem = &error.problems()[0];
    /// assert_eq!(problem.policy.as_deref(), Some("AnonymousPolicy/probes"));
    /// assert_eq!(problem.to_string(), r#"probes.yaml:4:8: unknown field "spec.rulez""#);
    /// assert_eq!(&typo[problem.range.clone().unwrap()], "rulez");
    /// ```
    pub fn from_sources(
        sources: impl IntoIterator<Item = (impl AsRef<str>, impl Into<Vec<u8>>)>,
    ) -> Result<Self, LoadError> {
        Self::from_objects(sources.into_iter().flat_map(|(name, text)| input::stream_bytes(name.as_ref(), text.into())))
    }

    fn from_objects(objects: impl Iterator<Item = Result<Object, Diagnostic>>) -> Result<Self, LoadError> {
        let (bundle, rejections) = with_stack(|| Bundle::with_rejections(objects, Emulation::default()));
        if rejections.is_empty() { Ok(Self { bundle }) } else { Err(LoadError::new(&rejections)) }
    }

    /// What was loaded but will not run, such as a policy with no binding, or one for Kyverno. Show these to the user.
    pub fn notices(&self) -> Vec<Problem> {
        self.bundle.notices.iter().map(|notice| Problem::new(notice, None)).collect()
    }

    /// Runs the mutating policies on the JSON of an AdmissionReview, as a mutating webhook does.
    ///
    /// ```
    /// let policies = celadon::PolicySet::load(["examples/policy.yaml"])?;
    /// let review = br#"{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
    ///     "uid": "1", "operation": "CREATE", "namespace": "shop",
    ///     "kind": {"version": "v1", "kind": "Pod"}, "resource": {"version": "v1", "resource": "pods"},
    ///     "object": {"apiVersion": "v1", "kind": "Pod", "spec": {"containers": [{"name": "app"}]}}}}"#;
    /// let admission = policies.mutate(review)?;
    /// assert_eq!(admission.object["spec"]["containers"][0]["resources"]["requests"]["memory"], "128Mi");
    ///
    /// let response: serde_json::Value = serde_json::from_slice(admission.response())?;
    /// assert_eq!(response["response"]["patchType"], "JSONPatch");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn mutate(&self, review: &[u8]) -> Result<Admission, ReviewError> {
        self.review(review, |engine, arena, request| engine.mutate(arena, request))
    }

    /// Runs the validating policies on the JSON of an AdmissionReview, as a validating webhook does.
    ///
    /// ```
    /// let policies = celadon::PolicySet::load(["policies/disallow-host-access"])?;
    /// let review = br#"{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
    ///     "uid": "1", "operation": "CREATE", "namespace": "shop",
    ///     "kind": {"version": "v1", "kind": "Pod"}, "resource": {"version": "v1", "resource": "pods"},
    ///     "object": {"apiVersion": "v1", "kind": "Pod", "spec": {"hostNetwork": true, "containers": []}}}}"#;
    /// let denial = policies.validate(review)?.denial.unwrap();
    /// assert!(denial.message.contains("disallow-host-access"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn validate(&self, review: &[u8]) -> Result<Admission, ReviewError> {
        self.review(review, |engine, arena, request| engine.validate(arena, request))
    }

    /// Takes JSON through all of admission, as `celadon apply` does: mutation, and then validation of the result.
    ///
    /// It may be an AdmissionReview, or a plain object. An object gets its defaults, and is created by an administrator.
    /// The crate's front page has an example.
    pub fn admit(&self, review_or_object: &[u8]) -> Result<Admission, ReviewError> {
        with_stack(|| {
            let arena = Arena::new();
            let document = json::parse(&arena, review_or_object).map_err(ReviewError::new)?;
            if ["apiVersion", "kind"].iter().any(|key| document.text_at(&[key]).is_empty()) {
                return Err(ReviewError::new("expected a Kubernetes object, with an apiVersion and a kind"));
            }
            let submitted = apiserver::submit(&arena, &self.bundle.cluster, document, &Submission::default())
                .map_err(|remark| ReviewError::new(remark.message()))?;
            let decision = apiserver::admit(self.engine(), &arena, &submitted).map_err(ReviewError::new)?;
            let unsent = Review { api_version: "admission.k8s.io/v1", uid: "", request: submitted.request };
            let mut admission = Admission::new(&Review::from_value(document).unwrap_or(unsent), decision)?;
            admission.notices.extend(submitted.schema_warning.clone());
            admission.notices.extend(submitted.remarks.iter().map(|remark| remark.message().to_owned()));
            Ok(admission)
        })
    }

    /// Decides the JSON of a SubjectAccessReview, as an authorization webhook does. RBAC is not asked.
    ///
    /// ```
    /// use celadon::{Effect, PolicySet};
    ///
    /// let policies = PolicySet::load(["examples/team-pods.yaml"])?;
    /// let review = br#"{"apiVersion": "authorization.k8s.io/v1", "kind": "SubjectAccessReview", "spec": {
    ///     "user": "dev", "groups": ["team-a"],
    ///     "resourceAttributes": {"verb": "list", "version": "v1", "resource": "pods",
    ///         "labelSelector": {"requirements": [{"key": "team", "operator": "In", "values": ["a"]}]}}}}"#;
    /// let answer = policies.authorize(review)?;
    /// assert_eq!((answer.effect, answer.policy.as_deref()), (Effect::Allow, Some("team-pods")));
    /// assert!(policies.authorize(b"{}").is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn authorize(&self, review: &[u8]) -> Result<Authorization, ReviewError> {
        with_stack(|| {
            let arena = Arena::new();
            let decided = self.bundle.authorization.review_with(&arena, review, &self.bundle.objects, Limits::NONE);
            decided.map(|it| Authorization::new(it.decision, it.to_json())).map_err(ReviewError::new)
        })
    }

    fn engine(&self) -> Engine<'_> {
        Engine::new(&self.bundle.admission, &self.bundle.cluster)
    }

    fn review(
        &self,
        body: &[u8],
        decide: impl for<'a> FnOnce(Engine<'a>, &'a Arena, &Request<'a>) -> Result<Decision<'a>, Interrupted>,
    ) -> Result<Admission, ReviewError> {
        with_stack(|| {
            let arena = Arena::new();
            // Unlike the server, this reads `managedFields`, since the caller gets the whole object back.
            let document = json::parse(&arena, body).map_err(ReviewError::new)?;
            let review = Review::from_value(document).map_err(ReviewError::new)?;
            Admission::new(&review, decide(self.engine(), &arena, &review.request).map_err(ReviewError::new)?)
        })
    }
}

/// Shows counts alone, since params may hold secrets.
impl fmt::Debug for PolicySet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Bundle { admission, authorization, .. } = &self.bundle;
        (f.debug_struct("PolicySet"))
            .field("admission", &admission.policies().len())
            .field("authorization", &authorization.len())
            .finish_non_exhaustive()
    }
}

/// The caller's thread may have a small stack.
fn with_stack<T>(run: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_BYTES / 2, STACK_BYTES, run)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn pod(spec: serde_json::Value) -> Vec<u8> {
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}, "spec": spec}).to_string().into()
    }

    #[test]
    fn the_patch_turns_the_reviewed_object_into_the_result() {
        let policies = PolicySet::load(["benches/workload/policies.yaml"]).unwrap();
        let review = std::fs::read("benches/workload/review.json").unwrap();
        for admission in [policies.mutate(&review).unwrap(), policies.admit(&review).unwrap()] {
            let mut object = serde_json::from_slice::<serde_json::Value>(&review).unwrap()["request"]["object"].take();
            assert!(admission.is_allowed() && !admission.patch.is_empty());
            let patch: json_patch::Patch = serde_json::from_value(admission.patch.into()).unwrap();
            json_patch::patch(&mut object, &patch).unwrap();
            assert_eq!(object, admission.object);
        }
    }

    #[test]
    fn says_what_it_dropped_and_refuses_what_it_cannot_read() {
        let policies = PolicySet::load(["examples/policy.yaml"]).unwrap();
        let admission = policies.admit(&pod(json!({"containers": [], "hostNetwrok": true}))).unwrap();
        assert_eq!(admission.notices, [r#"unknown field "spec.hostNetwrok" is dropped"#]);
        for body in [&b"{"[..], b"[]", b"{}", &pod(json!({"containers": 1}))] {
            assert!(policies.admit(body).is_err() && policies.validate(body).is_err());
        }
    }

    #[test]
    fn a_shared_set_takes_deep_objects_on_a_small_stack() {
        let policies = PolicySet::load(["examples/policy.yaml"]).unwrap();
        let deep =
            format!(r#"{{"apiVersion": "x.io/v1", "kind": "A", "spec": {}{}}}"#, "[".repeat(500), "]".repeat(500));
        std::thread::scope(|scope| {
            let admit = || policies.admit(deep.as_bytes()).unwrap();
            let worker = std::thread::Builder::new().stack_size(128 << 10).spawn_scoped(scope, admit).unwrap();
            assert!(worker.join().unwrap().is_allowed());
        });
    }
}
