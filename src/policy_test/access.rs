//! An `access` case: one question for the authorization policies.

use super::expect::Expectation;
use super::requester::{self, Requester};
use super::{Coverage, Findings};
use crate::apiserver::{self, Bundle, ResourceQuestion};
use crate::document::diagnostic::{Diagnostic, Location, OneLine};
use crate::document::value::Arena;
use crate::document::yaml::{Field, Fields, Text};
use crate::engine::authorization::PolicySet;
use crate::engine::cluster_state::ClusterState;
use crate::kubernetes::rbac::{self, AccessTarget, Attributes, Requirement};
use crate::kubernetes::schema::Catalog;

const RESOURCE_KEYS: [&str; 7] =
    ["resource", "apiGroup", "subResource", "namespace", "name", "labelSelector", "fieldSelector"];

pub struct AccessRequest {
    location: Location,
    requester: Requester,
    verb: String,
    /// If it is empty, the request is for a resource.
    path: String,
    /// With its group, as kubectl spells it.
    type_name: String,
    subresource: String,
    namespace: String,
    name: String,
    label_selector: Option<Text>,
    field_selector: Option<Text>,
}

impl AccessRequest {
    pub fn read(access: &Field<'_>) -> Self {
        let fields = access.fields(&[&["verb", "path"][..], &RESOURCE_KEYS, &requester::KEYS].concat());
        let text = |key| fields.get(key).str().unwrap_or_default().to_owned();
        fields.get("user").required();
        let (resource, path) = (text("resource"), text("path"));
        if path.is_empty() && resource.is_empty() {
            access.error("Required value: `resource` or `path`");
        }
        for field in RESOURCE_KEYS.map(|key| fields.get(key)).iter().filter(|it| it.is_present() && !path.is_empty()) {
            field.error("a request for a path has no such part");
        }
        // kubectl's spelling, `deployments.apps/scale`, may stand for all three parts.
        let (resource, subresource) = resource.split_once('/').unwrap_or((&resource, ""));
        let (resource, group) = resource.split_once('.').unwrap_or((resource, ""));
        let group = part(&fields, "apiGroup", group);
        Self {
            location: access.location(),
            requester: Requester::read(&fields),
            verb: fields.get("verb").required().str().unwrap_or_default().to_ascii_lowercase(),
            path,
            type_name: if group.is_empty() { resource.to_owned() } else { format!("{resource}.{group}") },
            subresource: part(&fields, "subResource", subresource),
            namespace: text("namespace"),
            name: text("name"),
            label_selector: fields.get("labelSelector").text(),
            field_selector: fields.get("fieldSelector").text(),
        }
    }

    pub fn run(&self, bundle: &Bundle, expect: &Expectation, coverage: &mut Coverage) -> Result<Findings, Diagnostic> {
        let arena = Arena::new();
        let (target, doubts) = self.target(&arena, bundle.cluster.catalog())?;
        let request = Attributes { user: self.requester.user(&arena), verb: &self.verb, target };
        let decision = apiserver::authorize(&bundle.authorization, &bundle.objects, &arena, &request);
        coverage.record_access(&bundle.authorization, &decision);
        let mut findings = Findings::default();
        let shadow = decision.shadow.iter().filter(|_| expect.shadow.is_none());
        let shadow = shadow.map(|it| Diagnostic::warning(format!("the shadow policy {it}")));
        let warnings = doubts.into_iter().chain(apiserver::missing_object(&request, &decision)).chain(shadow);
        findings.warnings.extend(warnings.map(|warning| warning.at(self.location.clone())));
        findings.faults.extend(expect.check_outcome(decision.effect.name(), &[decision.reason]));
        let unshadowed = decision.effect_once_enforced().name();
        if let Some(wanted) = expect.shadow.as_ref().filter(|wanted| wanted.as_str() != unshadowed) {
            let message = format!("expected the outcome {wanted} with shadow policies enforced, got {unshadowed}");
            findings.faults.push(Diagnostic::error(message).at(wanted.location.clone()));
        }
        if !findings.faults.is_empty() {
            findings.details.push(explain(&bundle.authorization, &request));
        }
        Ok(findings)
    }

    fn target<'a>(
        &'a self,
        arena: &'a Arena,
        catalog: &'a Catalog,
    ) -> Result<(AccessTarget<'a>, Vec<Diagnostic>), Diagnostic> {
        if !self.path.is_empty() {
            return Ok((AccessTarget::Path(&self.path), Vec::new()));
        }
        let question = ResourceQuestion {
            verb: &self.verb,
            type_name: &self.type_name,
            name: &self.name,
            subresource: &self.subresource,
            namespace: &self.namespace,
            label_selector: selector(&self.label_selector, |text| rbac::parse_label_selector(arena, text))?,
            field_selector: selector(&self.field_selector, |text| rbac::parse_field_selector(arena, text))?,
        };
        Ok(question.resolve(catalog))
    }
}

/// Says, policy by policy, whether it is for this request, or what keeps it from being so.
fn explain(policies: &PolicySet, request: &Attributes<'_>) -> String {
    let user = &request.user;
    let no_rule = format!("not matched: no rule is for {}", request.describe());
    let no_subject = format!("not matched: no subject is {:?} or one of the groups {:?}", user.name, user.groups);
    let selectors = policies.selector_policies().iter().map(|policy| {
        let verdict = if !policy.subjects.iter().any(|subject| subject.includes(user)) {
            &no_subject
        } else if policy.excludes(user) {
            "not matched: the user is in excludeSubjects"
        } else if policy.concerns(request) {
            "matched"
        } else {
            &no_rule
        };
        (format!("SelectorPolicy {}", policy.name), verdict)
    });
    let lists = policies.allow_lists().iter().map(|list| {
        let verdict = match (user.is_anonymous(), list.covers(request)) {
            (false, _) => "not matched: the user is not anonymous",
            (true, false) => &no_rule,
            (true, true) => "matched",
        };
        (format!("Allow-list {}", list.label()), verdict)
    });
    selectors.chain(lists).map(|(title, verdict)| format!("{}\n  {}\n", OneLine(title), OneLine(verdict))).collect()
}

/// A part of the resource's name that has a key of its own too.
fn part(fields: &Fields<'_>, key: &str, inline: &str) -> String {
    let field = fields.get(key);
    if field.is_present() && !inline.is_empty() {
        field.error("`resource` gives this already");
    }
    field.str().unwrap_or(inline).to_owned()
}

fn selector<'a, E: ToString>(
    text: &'a Option<Text>,
    parse: impl FnOnce(&'a str) -> Result<&'a [Requirement<'a>], E>,
) -> Result<&'a [Requirement<'a>], Diagnostic> {
    let Some(text) = text else { return Ok(&[]) };
    parse(text).map_err(|error| Diagnostic::error(error.to_string()).at(text.location.clone()))
}
