//! An admission request, read from an AdmissionReview.

use crate::document::value::{Arena, Value, json};
use crate::engine::policy::{GroupVersionResource, Operation, Policy, PolicySet, RequestAttributes};

const VERSIONS: [&str; 2] = ["admission.k8s.io/v1", "admission.k8s.io/v1beta1"];
const MANAGED_FIELDS: json::Paths = &[&["request"], &["object", "oldObject"], &["metadata"], &["managedFields"]];

/// Why a body is not an AdmissionReview. It quotes nothing from the body.
#[derive(Debug, thiserror::Error)]
pub enum Malformed {
    #[error("the review is not valid JSON: {0}")]
    Json(#[from] json::ParseError),
    #[error("expected an AdmissionReview of admission.k8s.io/v1 or v1beta1")]
    NotAReview,
    #[error("the review's {0} is missing or invalid")]
    Field(&'static str),
}

#[derive(Clone, Copy)]
pub struct Review<'a> {
    pub api_version: &'a str,
    pub uid: &'a str,
    pub request: Request<'a>,
}

impl<'a> Review<'a> {
    /// Unless a policy could tell, the objects' `managedFields` are left unread, as empty lists.
    pub fn parse(arena: &'a Arena, body: &'a [u8], policies: &PolicySet) -> Result<Self, Malformed> {
        let unread = if policies.needs_managed_fields() { &[] } else { MANAGED_FIELDS };
        Self::from_value(json::parse_except(arena, body, unread)?)
    }

    pub fn is_review(document: Value<'_>) -> bool {
        document.text_at(&["kind"]) == "AdmissionReview" && VERSIONS.contains(&document.text_at(&["apiVersion"]))
    }

    pub fn from_value(review: Value<'a>) -> Result<Self, Malformed> {
        if !Self::is_review(review) {
            return Err(Malformed::NotAReview);
        }
        let fields = review.get("request").filter(|it| it.as_map().is_some()).ok_or(Malformed::Field("request"))?;
        let request = Request::from_value(fields)?;
        Ok(Self { api_version: review.text_at(&["apiVersion"]), uid: text(fields, "uid", "request.uid")?, request })
    }
}

/// A kind in one API version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GroupVersionKind<'a> {
    pub group: &'a str,
    pub version: &'a str,
    pub kind: &'a str,
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// What the client asked for, which is what rules match.
    pub target: RequestAttributes<'a>,
    /// The version that the objects are in: the target's, unless the API server converted them for us.
    pub resource: GroupVersionResource<'a>,
    pub kind: GroupVersionKind<'a>,
    pub object: Value<'a>,
    pub old_object: Value<'a>,
    /// The AdmissionRequest as it was sent.
    pub(super) fields: Value<'a>,
}

impl<'a> Request<'a> {
    pub fn from_value(fields: Value<'a>) -> Result<Self, Malformed> {
        let resource = resource(fields.at(&["resource"])).ok_or(Malformed::Field("request.resource"))?;
        let requested = match fields.at(&["requestResource"]) {
            Value::Null => resource,
            given => self::resource(given).ok_or(Malformed::Field("request.requestResource"))?,
        };
        let (group, version, kind) = triple(fields.at(&["kind"]), "kind").ok_or(Malformed::Field("request.kind"))?;
        let object = |key, name| match fields.at(&[key]) {
            value @ (Value::Null | Value::Map(_)) => Ok(value),
            _ => Err(Malformed::Field(name)),
        };
        let target = RequestAttributes {
            operation: Operation::named(fields.text_at(&["operation"])).ok_or(Malformed::Field("request.operation"))?,
            resource: requested,
            subresource: text(fields, "subResource", "request.subResource")?,
            namespace: text(fields, "namespace", "request.namespace")?,
            name: text(fields, "name", "request.name")?,
        };
        Ok(Self {
            target,
            resource,
            kind: GroupVersionKind { group, version, kind },
            object: object("object", "request.object")?,
            old_object: object("oldObject", "request.oldObject")?,
            fields,
        })
    }

    /// By the time of validation, a create that came without a name has the one that its object was given.
    pub(super) fn with_generated_name(self, arena: &'a Arena) -> Self {
        let name = self.object.text_at(&["metadata", "name"]);
        if !self.target.name.is_empty() || name.is_empty() {
            return self;
        }
        Self {
            target: RequestAttributes { name, ..self.target },
            fields: self.fields.with(arena, &["name"], name.into()),
            ..self
        }
    }

    pub fn is_dry_run(&self) -> bool {
        self.fields.at(&["dryRun"]).as_bool() == Some(true)
    }

    pub fn user_info(&self) -> Value<'a> {
        self.fields.at(&["userInfo"])
    }

    /// Policies never see the reviews that authentication and authorization rely on. Nor do they see their own kinds,
    /// which could prevent their repair, unless they are static and so are repaired in a file.
    pub(super) fn is_exempt_from(&self, policy: &Policy) -> bool {
        let GroupVersionResource { group, plural, .. } = self.target.resource;
        match group {
            "admissionregistration.k8s.io" => !policy.is_static && !plural.ends_with("webhookconfigurations"),
            "authentication.k8s.io" | "authorization.k8s.io" => plural.ends_with("reviews"),
            _ => false,
        }
    }
}

/// A string that may be left out.
fn text<'a>(fields: Value<'a>, key: &str, name: &'static str) -> Result<&'a str, Malformed> {
    match fields.at(&[key]) {
        Value::Null => Ok(""),
        value => value.as_str().ok_or(Malformed::Field(name)),
    }
}

fn resource(value: Value<'_>) -> Option<GroupVersionResource<'_>> {
    triple(value, "resource").map(|(group, version, plural)| GroupVersionResource { group, version, plural })
}

fn triple<'a>(value: Value<'a>, last: &str) -> Option<(&'a str, &'a str, &'a str)> {
    let required = |key| value.get(key)?.as_str().filter(|text| !text.is_empty());
    Some((text(value, "group", "").ok()?, required("version")?, required(last)?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::value::testing::parse;

    const REVIEW: &str = r#"{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
        "uid": "u", "operation": "UPDATE", "name": "web", "object": {},
        "kind": {"group": "autoscaling", "version": "v1", "kind": "HorizontalPodAutoscaler"},
        "resource": {"group": "autoscaling", "version": "v1", "resource": "horizontalpodautoscalers"},
        "requestResource": {"group": "autoscaling", "version": "v2", "resource": "horizontalpodautoscalers"}}}"#;

    #[test]
    fn rules_see_the_version_that_was_requested() {
        let arena = Arena::new();
        let request = Review::parse(&arena, REVIEW.as_bytes(), &PolicySet::default()).unwrap().request;
        assert_eq!((request.target.resource.version, request.resource.version), ("v2", "v1"));
    }

    #[test]
    fn a_field_of_the_wrong_type_is_named() {
        let arena = Arena::new();
        for field in ["uid", "operation", "name", "namespace", "subResource", "object", "kind", "resource"] {
            let review = parse(&arena, REVIEW).with(&arena, &["request", field], Value::Int(1));
            let error = Review::from_value(review).err().unwrap().to_string();
            assert_eq!(error, format!("the review's request.{field} is missing or invalid"));
        }
    }
}
