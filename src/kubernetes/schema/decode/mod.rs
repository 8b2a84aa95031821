//! Brings an object into the form that the API server would hold it in.
//!
//! Follows `staging/src/k8s.io/apimachinery/pkg/runtime/serializer/json/json.go` in Kubernetes v1.34.

mod custom;
mod path;
mod pieces;
mod rewrite;
mod scalars;
#[cfg(test)]
mod tests;
mod typed;

pub use pieces::PieceDecoder;

use super::Kind;
use super::defaults::{self, Fields};
use crate::document::value::{Arena, Value};

/// How a policy changed an object. The API server decodes the two results by different rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    ApplyConfiguration,
    JsonPatch,
}

#[derive(Debug)]
pub struct Decoded<'a> {
    pub object: Value<'a>,
    /// The paths of the fields that were pruned, such as `spec.containers[0].colour`.
    pub unknown_fields: Vec<String>,
}

/// Displays as the API server's message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct DecodeError {
    /// The place at fault, such as `spec.containers[0].image`; empty for the whole object.
    pub path: String,
    pub message: String,
}

impl DecodeError {
    pub fn new(path: impl ToString, message: impl ToString) -> Self {
        Self { path: path.to_string(), message: message.to_string() }
    }

    fn after(self, context: std::fmt::Arguments<'_>) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }
}

impl Kind {
    /// A user's manifest as the API server decodes it: pruned, normalised and defaulted.
    pub fn decode<'a>(&self, arena: &'a Arena, manifest: Value<'a>) -> Result<Decoded<'a>, DecodeError> {
        let decoded = if self.is_custom() {
            custom::decode(arena, self.schema(), manifest)
        } else {
            typed::decode(arena, self.schema(), manifest, &path::Path::ROOT)
        };
        let Self { kind, version, .. } = self;
        let decoded = decoded.map_err(|error| {
            error.after(format_args!("{kind} in version {version:?} cannot be handled as a {kind}"))
        })?;
        Ok(Decoded { object: self.round_trip(arena, self.with_type(arena, decoded.object)), ..decoded })
    }

    /// Normalises and defaults `changed`, which one mutation made from the normal object `previous`.
    /// What the two share is not visited, so fields that only a newer cluster knows pass through.
    pub fn normalize<'a>(
        &self,
        arena: &'a Arena,
        previous: Value<'a>,
        changed: Value<'a>,
        edit: Edit,
    ) -> Result<Value<'a>, DecodeError> {
        let afresh = self.fresh_encoding().filter(|_| changed.as_map().is_some());
        let changed = afresh.map_or(changed, |encode| encode(arena, changed));
        if changed.same(previous) {
            return Ok(previous);
        }
        let keeps = |key| changed.at(&[key]) == previous.at(&[key]);
        let keeps_type = keeps("apiVersion") && keeps("kind");
        if self.is_custom() {
            if !keeps_type && changed.text_at(&["kind"]).is_empty() {
                return Err(DecodeError::new("kind", format_args!("Object 'Kind' is missing in '{changed}'")));
            }
            return custom::default(arena, self.schema(), Some(previous), changed);
        }
        if !keeps_type {
            self.check_type(changed)?;
        }
        let normal = typed::normalize(arena, self.schema(), previous, changed, edit).map_err(|error| match edit {
            Edit::ApplyConfiguration => error.after(format_args!("unable to convert unstructured object to {self}")),
            Edit::JsonPatch => error,
        })?;
        Ok(if keeps_type { normal } else { self.with_type(arena, normal) })
    }

    /// Every mutation has the whole object encoded and decoded, which shows in a few kinds even where it changed nothing.
    #[inline]
    fn fresh_encoding(&self) -> Option<for<'a> fn(&'a Arena, Value<'a>) -> Value<'a>> {
        match self.kind.as_str() {
            _ if self.is_custom() => None,
            "Job" => Some(with_own_labels),
            // An empty list or map held these defaults back, and has now vanished.
            "HorizontalPodAutoscaler" => Some(|arena, autoscaler| {
                Fields::edited(arena, autoscaler, |it| it.edit(&["spec", "behavior"], defaults::scaling_behavior))
            }),
            "Node" => Some(|arena, node| Fields::edited(arena, node, |it| it.edit(&["status"], defaults::allocatable))),
            _ => None,
        }
    }

    /// A patch may remove `apiVersion` and `kind`, but not name another type.
    fn check_type(&self, object: Value<'_>) -> Result<(), DecodeError> {
        let given = |key, own| Some(object.text_at(&[key])).filter(|text| !text.is_empty()).unwrap_or(own);
        let (api_version, kind) = (given("apiVersion", &self.api_version), given("kind", &self.kind));
        if (api_version, kind) == (&self.api_version, &self.kind) {
            return Ok(());
        }
        let version = super::split_api_version(api_version).1;
        let package = self.group.split('.').next().filter(|group| !group.is_empty()).unwrap_or("core");
        let conversion = format!("converting ({version}.{kind}) to ({package}.{})", self.kind);
        Err(DecodeError::new("kind", format_args!("failed to convert object: {conversion}: unknown conversion")))
    }

    fn with_type<'a>(&self, arena: &'a Arena, object: Value<'a>) -> Value<'a> {
        let mut fields = object.as_map().unwrap_or_default().edit(arena);
        for (key, text) in [("apiVersion", &self.api_version), ("kind", &self.kind)] {
            if object.text_at(&[key]) != text {
                fields.set(key, Value::string(arena, text));
            }
        }
        fields.finish().into()
    }
}

/// Defaulting makes a Job share one Go map with its template, so the labels that the template gains in
/// storage show on the Job too. Any mutation ends that, as the object is decoded afresh.
fn with_own_labels<'a>(arena: &'a Arena, job: Value<'a>) -> Value<'a> {
    let labels = job.at(&["metadata", "labels"]);
    if labels.entries().is_empty() || !labels.same(job.at(&["spec", "template", "metadata", "labels"])) {
        return job;
    }
    job.with(arena, &["metadata", "labels"], Value::map(arena, labels.entries().iter().copied()))
}
