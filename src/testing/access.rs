//! An `access` case: one question for the authorization policies.

use super::expect::Expectation;
use super::requester::{self, Requester};
use super::{Coverage, Findings};
use crate::access::{self, Attributes, Requirement, Resource, Target};
use crate::bundle::Bundle;
use crate::diagnostic::Diagnostic;
use crate::value::Arena;
use crate::yaml::{Field, Fields, Text};

const RESOURCE_KEYS: [&str; 7] =
    ["resource", "apiGroup", "subResource", "namespace", "name", "labelSelector", "fieldSelector"];

pub struct AccessRequest {
    requester: Requester,
    verb: String,
    /// If it is empty, the request is for a resource.
    path: String,
    group: String,
    resource: String,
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
        Self {
            requester: Requester::read(&fields),
            verb: fields.get("verb").required().str().unwrap_or_default().to_owned(),
            path,
            group: part(&fields, "apiGroup", group),
            resource: resource.to_owned(),
            subresource: part(&fields, "subResource", subresource),
            namespace: text("namespace"),
            name: text("name"),
            label_selector: fields.get("labelSelector").text(),
            field_selector: fields.get("fieldSelector").text(),
        }
    }

    pub fn run(&self, bundle: &Bundle, expect: &Expectation, coverage: &mut Coverage) -> Result<Findings, Diagnostic> {
        let arena = Arena::new();
        let question = self.attributes(&arena)?;
        let decision = bundle.authorization.decide(&arena, &question);
        coverage.record_access(&bundle.authorization, &decision);
        let mut findings = Findings::default();
        findings.faults.extend(expect.check_outcome(decision.effect.name(), &[decision.reason]));
        if !findings.faults.is_empty() && decision.policy.is_none() {
            findings.details.push("No policy has both a subject and a rule for this request.\n".to_owned());
        }
        Ok(findings)
    }

    fn attributes<'a>(&'a self, arena: &'a Arena) -> Result<Attributes<'a>, Diagnostic> {
        let resource = Resource {
            group: &self.group,
            version: "",
            resource: &self.resource,
            subresource: &self.subresource,
            namespace: &self.namespace,
            name: &self.name,
            label_selector: selector(&self.label_selector, |text| access::parse_label_selector(arena, text))?,
            field_selector: selector(&self.field_selector, |text| access::parse_field_selector(arena, text))?,
        };
        let target = if self.path.is_empty() { Target::Resource(resource) } else { Target::Path(&self.path) };
        Ok(Attributes { user: self.requester.user(arena), verb: &self.verb, target })
    }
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
