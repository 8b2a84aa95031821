//! What holds for every request: what the API server always fills in, what it demands, and what it leaves to the user.

use super::{Context, Layout, Place, Places, Premise, Stage};
use crate::cel::Input;
use crate::document::yaml::Node;
use crate::engine::policy::{Operation, Phase};
use crate::kubernetes::schema::{Field, Presence, Schema};
use crate::lint::flow::footprint::{Path, Segment};

/// The kinds that controllers create with only a `generateName`. Their name is made after mutation.
const GENERATED: [&str; 10] = [
    "CertificateSigningRequest",
    "ConfigMap",
    "EndpointSlice",
    "Event",
    "Job",
    "Namespace",
    "PersistentVolumeClaim",
    "Pod",
    "ResourceClaim",
    "Secret",
];

/// The fields of built-in types that the API's validation demands, or that mean nothing when left out, though
/// OpenAPI has them optional.
const DEMANDED: &[(&str, &str)] = &[
    ("LocalObjectReference", "name"),
    ("PodDNSConfigOption", "name"),
    ("ConfigMapEnvSource", "name"),
    ("ConfigMapKeySelector", "name"),
    ("SecretEnvSource", "name"),
    ("SecretKeySelector", "name"),
    ("Container", "image"),
    ("EphemeralContainer", "image"),
    ("PersistentVolumeClaimSpec", "accessModes"),
    ("PersistentVolumeSpec", "accessModes"),
    ("PersistentVolumeSpec", "capacity"),
    ("VolumeResourceRequirements", "requests"),
    ("ConfigMapVolumeSource", "name"),
    ("SecretVolumeSource", "secretName"),
];

/// What the default admission plugins give a Pod before any policy runs.
const FROM_PLUGINS: [&str; 4] = ["preemptionPolicy", "priority", "serviceAccountName", "tolerations"];

/// `Container` for `io.k8s.api.core.v1.Container`.
pub fn short_name(schema: Schema<'_>) -> &str {
    schema
        .name()
        .filter(|name| name.starts_with("io.k8s."))
        .and_then(|name| name.rsplit('.').next())
        .unwrap_or_default()
}

pub struct Guarantees<'a, 's> {
    pub context: Context<'s>,
    pub places: &'a Places<'s>,
}

impl<'s> Guarantees<'_, 's> {
    /// Whether a field is there in every object, whatever mutations have done.
    pub fn is_filled_in(&self, place: Place) -> bool {
        self.places.parent(place).is_some_and(|parent| {
            self.settled(parent, place, self.places.layout(parent).schema().map_or("", short_name)) == Some(true)
        })
    }

    /// Whether Go writes `null` for the field when it is not set, as it does for a Role's `rules`.
    pub fn is_null_when_absent(&self, place: Place) -> bool {
        self.places.declaration(place).is_some_and(|field| field.presence() == Presence::Nullable)
    }

    /// Whether to take a place's presence on trust: there is no schema, or all the params that were given have it.
    pub fn is_trusted(&self, place: Place) -> bool {
        if self.places.input_of(place) != Input::Params || self.context.params.given.is_empty() {
            return matches!(self.places.layout(place), Layout::Unchecked);
        }
        let mut nodes = self.context.params.given.clone();
        let mut is_everywhere = true;
        for segment in self.places.path(place).segments {
            let children = |node: &'s Node| -> Vec<&'s Node> {
                match &segment {
                    Segment::Key(key) => node.get(key).into_iter().collect(),
                    Segment::Index(index) => node.items().get(*index as usize).into_iter().collect(),
                    _ => node.items().iter().chain(node.pairs().iter().map(|pair| &pair.value)).collect(),
                }
            };
            let is_computed = segment == Segment::Any;
            is_everywhere = !is_computed && nodes.iter().all(|node| !children(node).is_empty());
            nodes = nodes.into_iter().flat_map(children).collect();
        }
        is_everywhere
    }

    /// None if it may go either way.
    pub fn has_input(&self, input: Input) -> Option<bool> {
        let request = &self.context.request;
        match input {
            Input::Object => Some(request.operation != Operation::Delete),
            Input::OldObject => Some(matches!(request.operation, Operation::Update | Operation::Delete)),
            Input::NamespaceObject => Some(request.is_namespaced != Some(false)),
            Input::Params if self.context.params.may_be_null => None,
            _ => Some(true),
        }
    }

    pub fn stage(&self, input: Input) -> Stage {
        let is_new = input == Input::Object && self.context.request.operation == Operation::Create;
        match self.context.policy.phase {
            Phase::Mutating if is_new => Stage::Received,
            Phase::Validating if is_new => Stage::Prepared,
            _ => Stage::Stored,
        }
    }

    pub fn is_never_empty(&self, place: Place) -> bool {
        let is_about_user =
            self.places.input_of(place) == Input::Request && self.places.path(place).keys().next() == Some("userInfo");
        is_about_user
            || self.places.declaration(place).is_some_and(|field| match field.presence() {
                Presence::OmitZero => true,
                Presence::Nullable => field.is_required(),
                Presence::Optional | Presence::Always => false,
            })
    }

    /// Whether a field that a manifest may leave out is there all the same.
    pub fn is_defaulted(&self, place: Place) -> bool {
        let is_in_object = self.places.input_of(place) == Input::Object;
        let Some((parent, field)) = self.places.parent(place).zip(self.places.declaration(place)) else { return false };
        let is_at_root = self.places.parent(parent).is_none();
        if !is_in_object || field.is_required() || is_at_root && field.name() != "type" {
            return false;
        }
        let owner = self.places.layout(parent).schema().map_or("", short_name);
        let kind = self.context.request.kind;
        let is_of = |name: &str| kind.is_some_and(|it| it.group.is_empty() && it.kind == name);
        match (owner, field.name()) {
            ("ObjectMeta", name) => {
                name == "namespace" && self.places.path(place).segments.len() == 2 && !is_of("Namespace")
            }
            ("PodSpec", name) if FROM_PLUGINS.contains(&name) => is_of("Pod"),
            (_, "metadata" | "spec" | "template") => false,
            _ => field.presence() == Presence::Always || self.has_default(parent, field, owner),
        }
    }

    fn has_default(&self, parent: Place, field: Field<'_>, owner: &str) -> bool {
        let Path { input, segments } = self.places.path(parent);
        match (owner, self.context.kind_of(input)) {
            ("", _) => field.schema().default().is_some(),
            (_, Some(kind)) => self.context.defaults.fill(kind, self.stage(input), &segments, field.name()),
            (_, None) => false,
        }
    }

    /// Whether a field is always or never there, if either is so.
    pub fn settled(&self, parent: Place, place: Place, owner: &str) -> Option<bool> {
        if self.context.premise == Premise::Undefaulted && self.is_defaulted(place) {
            return None;
        }
        let path = self.places.path(place);
        let (keys, input): (Vec<_>, _) = (path.keys().collect(), path.input);
        let kind = self.context.kind_of(input);
        let is =
            |group: &str, name: &str| kind.is_some_and(|it| it.group == group && (name.is_empty() || it.kind == name));
        match keys.as_slice() {
            _ if input == Input::Request => return self.request_has(&keys),
            // The API server's caches hold built-in objects without their type.
            ["apiVersion" | "kind"] => {
                return Some(matches!(input, Input::Object | Input::OldObject) || kind.is_none_or(|it| it.is_custom()));
            }
            ["metadata"] => return Some(true),
            ["spec"] if self.places.layout(place).schema().is_some() => return Some(true),
            [
                "metadata",
                field @ ("name" | "namespace" | "uid" | "creationTimestamp" | "resourceVersion" | "deletionTimestamp"),
            ] => {
                return self.metadata_has(input, field);
            }
            ["metadata", "labels"] | ["metadata", "labels", "kubernetes.io/metadata.name"] if is("", "Namespace") => {
                return Some(true);
            }
            // A workload's selector may not be empty, and must match its template's labels, so those are always there.
            ["spec", "template", "metadata", "labels"] if is("apps", "") => return Some(true),
            ["spec", "volumeClaimTemplates", "metadata", "name"] if is("apps", "") => return Some(true),
            ["metadata", "generation"] if self.stage(input) == Stage::Received => return Some(false),
            ["spec", "template"] if is("", "ReplicationController") => return Some(true),
            ["spec", field]
                if self.context.premise == Premise::DefaultPlugins && is("", "Pod") && FROM_PLUGINS.contains(field) =>
            {
                return Some(true);
            }
            [.., "requests", "storage"] if is("", "PersistentVolumeClaim") => return Some(true),
            [.., last] if DEMANDED.contains(&(owner, last)) => return Some(true),
            _ => {}
        }
        let field = self.places.declaration(place)?;
        let is_always_written = kind.is_some() && field.presence() == Presence::Always;
        (field.is_required() || is_always_written || self.has_default(parent, field, owner)).then_some(true)
    }

    fn metadata_has(&self, input: Input, field: &str) -> Option<bool> {
        let stage = if self.context.request.subresource.is_empty() { self.stage(input) } else { Stage::Stored };
        let is_namespaced = match input {
            Input::Object | Input::OldObject => self.context.request.is_namespaced,
            _ => self.context.kind_of(input).map(|kind| kind.namespaced),
        };
        match field {
            "name" => (input != Input::Object || !self.may_lack_name()).then_some(true),
            "namespace" => Some(is_namespaced != Some(false)),
            "uid" | "creationTimestamp" => Some(stage != Stage::Received),
            "resourceVersion" => Some(stage == Stage::Stored),
            _ if matches!(self.context.premise, Premise::CleanUp(_))
                && self.context.request.operation == Operation::Update =>
            {
                Some(true)
            }
            _ => (stage != Stage::Stored).then_some(false),
        }
    }

    fn may_lack_name(&self) -> bool {
        self.stage(Input::Object) == Stage::Received
            && self.context.request.kind.is_some_and(|it| GENERATED.contains(&&*it.kind))
    }

    fn request_has(&self, keys: &[&str]) -> Option<bool> {
        let request = &self.context.request;
        match keys {
            ["subResource" | "requestSubResource"] if request.subresource == "*" => None,
            ["subResource" | "requestSubResource"] => Some(!request.subresource.is_empty()),
            ["namespace"] => Some(request.is_namespaced != Some(false) || request.resource.is_namespaces()),
            ["name"] if self.may_lack_name() => None,
            ["userInfo", "uid" | "extra", ..] => None,
            ["options", field, ..] if !matches!(*field, "kind" | "apiVersion") => None,
            _ => Some(true),
        }
    }

    /// The value at a place, where the sort of request alone decides it.
    pub fn fixed_text(&self, place: Place) -> Option<&'s str> {
        let request = self.context.request;
        let is_request = self.places.input_of(place) == Input::Request;
        if !is_request && self.places.parent(place).and_then(|parent| self.places.parent(parent)).is_some() {
            return None;
        }
        let path = self.places.path(place);
        let text = match (path.input, path.keys().collect::<Vec<_>>().as_slice()) {
            (Input::Object | Input::OldObject, ["kind"]) | (Input::Request, ["kind" | "requestKind", "kind"]) => {
                &request.kind?.kind
            }
            (Input::Object | Input::OldObject, ["apiVersion"]) => &request.kind?.api_version,
            (Input::Request, ["kind" | "requestKind", "group"]) => &request.kind?.group,
            (Input::Request, ["kind", "version"]) => &request.kind?.version,
            (Input::Request, ["userInfo", "username"]) => match self.context.premise {
                Premise::CleanUp(user) => user,
                _ => return None,
            },
            (Input::Request, ["operation"]) => request.operation.name(),
            (Input::Request, ["subResource" | "requestSubResource"]) => request.subresource,
            (Input::Request, ["resource" | "requestResource", "resource"]) => request.resource.plural,
            (Input::Request, ["resource" | "requestResource", "group"]) => request.resource.group,
            _ => return None,
        };
        (text != "*").then_some(text)
    }
}
