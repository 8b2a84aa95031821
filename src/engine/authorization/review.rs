//! SubjectAccessReview on the wire, in v1 and v1beta1, and the log line for its answer.
//!
//! The other side is `staging/src/k8s.io/apiserver/plugin/pkg/authorizer/webhook/webhook.go` in Kubernetes v1.34.

use super::{Decision, Effect, Objects, PolicySet};
use crate::cel::{Interrupted, Limits};
use crate::document::value::selector::Operator;
use crate::document::value::{Arena, ArenaVec, Map, Value, json};
use crate::kubernetes::rbac::{AccessTarget, Attributes, Requirement, ResourceAttributes, User};

/// Each version, and what it calls the user's groups.
const VERSIONS: [(&str, &str); 2] = [("authorization.k8s.io/v1", "groups"), ("authorization.k8s.io/v1beta1", "group")];

/// A body that gets no decision. A field of the wrong type is never read as absent, since that could
/// let a request past a Restrict.
#[derive(Debug, thiserror::Error)]
pub enum MalformedReview {
    #[error("the body is not JSON: {0}")]
    Json(#[from] json::ParseError),
    #[error("the body is not a SubjectAccessReview of authorization.k8s.io/v1 or v1beta1")]
    Kind,
    #[error("`{field}` must be {expected}")]
    Type { field: &'static str, expected: &'static str },
    #[error("the spec must have exactly one of `resourceAttributes` and `nonResourceAttributes`")]
    AccessTarget,
    #[error("the spec must have a user or a group")]
    Nobody,
}

type Read<T> = Result<T, MalformedReview>;

/// A review, and what was decided.
#[derive(Debug)]
pub struct DecidedReview<'a> {
    api_version: &'static str,
    pub request: Attributes<'a>,
    pub decision: Decision<'a>,
}

#[derive(Debug, thiserror::Error)]
pub enum Unanswered {
    #[error(transparent)]
    Malformed(#[from] MalformedReview),
    /// A `valuesExpression` passed the caller's limits, or an object is not at hand. The review can be tried again.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

impl PolicySet {
    /// Decides the SubjectAccessReview in `body`.
    pub fn review_with<'a>(
        &'a self,
        arena: &'a Arena,
        body: &'a [u8],
        objects: &dyn Objects,
        limits: Limits,
    ) -> Result<DecidedReview<'a>, Unanswered> {
        let (api_version, request) = read_review(arena, body)?;
        Ok(DecidedReview { api_version, request, decision: self.decide_within(arena, &request, objects, limits)? })
    }

    #[cfg(any(test, feature = "unstable"))]
    pub fn review<'a>(&'a self, arena: &'a Arena, body: &'a [u8]) -> Result<DecidedReview<'a>, Unanswered> {
        self.review_with(arena, body, &super::NoObjects, Limits::NONE)
    }
}

impl DecidedReview<'_> {
    /// The response's body, in the version of the request.
    pub fn to_json(&self) -> Vec<u8> {
        let Decision { effect, reason, .. } = self.decision;
        let status = match effect {
            Effect::Allow => r#""allowed":true"#,
            Effect::Deny => r#""allowed":false,"denied":true"#,
            Effect::NoOpinion => r#""allowed":false"#,
        };
        let mut body = Vec::with_capacity(160 + reason.len());
        for part in [r#"{"apiVersion":""#, self.api_version, r#"","kind":"SubjectAccessReview","status":{"#, status] {
            body.extend_from_slice(part.as_bytes());
        }
        if !reason.is_empty() {
            body.extend_from_slice(br#","reason":"#);
            json::write_string(&mut body, reason);
        }
        body.extend_from_slice(b"}}");
        body
    }

    /// Logs an Allow or a Deny: who, what, and by which policy. Empty attributes are left out.
    pub fn log(&self) {
        let (Decision { effect, policy, .. }, Attributes { user, verb, target }) = (self.decision, self.request);
        if effect == Effect::NoOpinion {
            return;
        }
        let (path, resource) = match target {
            AccessTarget::Path(path) => (path, ResourceAttributes::default()),
            AccessTarget::Resource(resource) => ("", resource),
        };
        let (labels, fields) = (spelled(resource.label_selector), spelled(resource.field_selector));
        tracing::info!(
            decision = effect.name(),
            policy,
            user = given(user.name),
            verb = given(verb),
            path = given(path),
            api_group = given(resource.group),
            resource = given(resource.resource),
            subresource = given(resource.subresource),
            namespace = given(resource.namespace),
            name = given(resource.name),
            label_selector = given(&labels),
            field_selector = given(&fields),
            "authorization"
        );
    }
}

/// Even an anonymous client chooses these strings, so a log line takes only so much of each.
fn given(text: &str) -> Option<&str> {
    const LOGGED_BYTES: usize = 512;
    text.get(..text.floor_char_boundary(LOGGED_BYTES)).filter(|text| !text.is_empty())
}

/// A selector much as kubectl takes it.
pub(super) fn spelled(requirements: &[Requirement<'_>]) -> String {
    let mut text = String::new();
    for &Requirement { key, operator, values } in requirements {
        text.push_str(if text.is_empty() { "" } else { "," });
        match (operator, values) {
            (Operator::In, [value]) => text.extend([key, "=", value]),
            (Operator::NotIn, [value]) => text.extend([key, "!=", value]),
            (Operator::In, _) => text.extend([key, " in (", &values.join(","), ")"]),
            (Operator::NotIn, _) => text.extend([key, " notin (", &values.join(","), ")"]),
            (Operator::Exists, _) => text.push_str(key),
            (Operator::DoesNotExist, _) => text.extend(["!", key]),
        }
    }
    text
}

/// The review's version, and its question.
fn read_review<'a>(arena: &'a Arena, body: &'a [u8]) -> Read<(&'static str, Attributes<'a>)> {
    let review = json::parse(arena, body)?;
    let version = VERSIONS.into_iter().find(|version| version.0 == review.text_at(&["apiVersion"]));
    let (Some((api_version, groups)), "SubjectAccessReview") = (version, review.text_at(&["kind"])) else {
        return Err(MalformedReview::Kind);
    };
    Ok((api_version, read_spec(arena, map(review.at(&["spec"]), "spec")?.unwrap_or_default(), groups)?))
}

fn read_spec<'a>(arena: &'a Arena, spec: Map<'a>, groups: &'static str) -> Read<Attributes<'a>> {
    let user = User {
        name: text(spec, "user")?,
        uid: text(spec, "uid")?,
        groups: strings(arena, get(spec, groups), groups)?,
        extra: read_extra(arena, spec)?,
    };
    if user.name.is_empty() && user.groups.is_empty() {
        return Err(MalformedReview::Nobody);
    }
    let child = |field| map(get(spec, field), field);
    match (child("resourceAttributes")?, child("nonResourceAttributes")?) {
        (Some(asked), None) => Ok(Attributes {
            user,
            verb: text(asked, "verb")?,
            target: AccessTarget::Resource(read_resource(arena, asked)?),
        }),
        (None, Some(asked)) => {
            Ok(Attributes { user, verb: text(asked, "verb")?, target: AccessTarget::Path(text(asked, "path")?) })
        }
        _ => Err(MalformedReview::AccessTarget),
    }
}

fn read_extra<'a>(arena: &'a Arena, spec: Map<'a>) -> Read<Map<'a>> {
    let extra = map(get(spec, "extra"), "extra")?.unwrap_or_default();
    let mut lists = extra.edit(arena);
    for (key, values) in extra.iter() {
        // Go writes an empty list as null.
        if strings(arena, values, "extra.*")?.is_empty() {
            lists.set(key, Value::List(&[]));
        }
    }
    Ok(lists.finish())
}

fn read_resource<'a>(arena: &'a Arena, asked: Map<'a>) -> Read<ResourceAttributes<'a>> {
    Ok(ResourceAttributes {
        group: text(asked, "group")?,
        version: text(asked, "version")?,
        resource: text(asked, "resource")?,
        subresource: text(asked, "subresource")?,
        namespace: text(asked, "namespace")?,
        name: text(asked, "name")?,
        label_selector: read_selector(arena, asked, "labelSelector")?,
        field_selector: read_selector(arena, asked, "fieldSelector")?,
    })
}

/// Drops `rawSelector`, and requirements that make no sense. That only widens the question, so it is safe.
fn read_selector<'a>(arena: &'a Arena, asked: Map<'a>, field: &'static str) -> Read<&'a [Requirement<'a>]> {
    let Some(selector) = map(get(asked, field), field)? else { return Ok(&[]) };
    let items = list(get(selector, "requirements"), "requirements")?;
    let mut requirements = ArenaVec::with_capacity_in(items.len(), arena);
    for item in items {
        let item = map(*item, "requirements[*]")?.unwrap_or_default();
        let (key, values) = (text(item, "key")?, strings(arena, get(item, "values"), "values")?);
        let operator = Operator::named(text(item, "operator")?).filter(|op| !op.takes_values() || !values.is_empty());
        requirements.extend(operator.map(|operator| Requirement { key, operator, values }));
    }
    Ok(requirements.into_bump_slice())
}

fn get<'a>(map: Map<'a>, key: &str) -> Value<'a> {
    map.get(key).unwrap_or_default()
}

/// `value` as `convert` reads it; none if it is absent or null.
fn optional<'a, T>(
    value: Value<'a>,
    convert: fn(Value<'a>) -> Option<T>,
    field: &'static str,
    expected: &'static str,
) -> Read<Option<T>> {
    if value.is_null() { Ok(None) } else { convert(value).map(Some).ok_or(MalformedReview::Type { field, expected }) }
}

fn map<'a>(value: Value<'a>, field: &'static str) -> Read<Option<Map<'a>>> {
    optional(value, Value::as_map, field, "an object")
}

fn list<'a>(value: Value<'a>, field: &'static str) -> Read<&'a [Value<'a>]> {
    optional(value, Value::as_list, field, "an array").map(Option::unwrap_or_default)
}

fn text<'a>(map: Map<'a>, field: &'static str) -> Read<&'a str> {
    optional(get(map, field), Value::as_str, field, "a string").map(Option::unwrap_or_default)
}

fn strings<'a>(arena: &'a Arena, value: Value<'a>, field: &'static str) -> Read<&'a [&'a str]> {
    let items = list(value, field)?.iter();
    let string =
        |item: &Value<'a>| item.as_str().ok_or(MalformedReview::Type { field, expected: "an array of strings" });
    Ok(arena.alloc_slice_try_fill_iter(items.map(string))?)
}
