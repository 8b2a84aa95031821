//! When a place is there: what the API server always fills in, what it demands, and what it leaves to the user.

use super::defaults::Stage;
use super::footprint::Segment;
use super::logic::Cond;
use super::machine::Machine;
use super::place::{Layout, Place, Step};
use super::term::Term;
use crate::cel::Input;
use crate::document::yaml::Node;
use crate::engine::policy::{Operation, Phase};
use crate::kubernetes::schema::{Field, Presence, Schema};

/// Past this index, the items of a list are not counted.
const MAX_COUNTED: i64 = 16;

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

/// The fields of built-in types that the API's validation demands, though OpenAPI does not say so.
const DEMANDED: [(&str, &str); 12] = [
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

const ROUTED: &[&str] = &["ClusterIP", "NodePort", "LoadBalancer"];
const EXPOSED: &[&str] = &["NodePort", "LoadBalancer"];

/// A built-in type, a field of it, and the values of the sibling `type` with which that field is sure to be there.
const DEPENDENT: [(&str, &str, &[&str]); 12] = [
    ("AppArmorProfile", "localhostProfile", &["Localhost"]),
    ("DaemonSetUpdateStrategy", "rollingUpdate", &["RollingUpdate"]),
    ("DeploymentStrategy", "rollingUpdate", &["RollingUpdate"]),
    ("JobSpec", "completions", &[]),
    ("SeccompProfile", "localhostProfile", &["Localhost"]),
    ("ServiceSpec", "allocateLoadBalancerNodePorts", &["LoadBalancer"]),
    ("ServiceSpec", "externalName", &["ExternalName"]),
    ("ServiceSpec", "externalTrafficPolicy", EXPOSED),
    ("ServiceSpec", "internalTrafficPolicy", ROUTED),
    ("ServiceSpec", "ports", EXPOSED),
    ("StatefulSetUpdateStrategy", "rollingUpdate", &[]),
    ("Volume", "emptyDir", &[]),
];

/// What a Service that is not an ExternalName is given on its way to storage.
const ALLOCATED: [&str; 4] = ["clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"];

/// `Container` for `io.k8s.api.core.v1.Container`.
fn short_name(schema: Schema<'_>) -> &str {
    schema
        .name()
        .filter(|name| name.starts_with("io.k8s."))
        .and_then(|name| name.rsplit('.').next())
        .unwrap_or_default()
}

impl<'s> Machine<'s> {
    /// When a place is there, given that its parent is. For an input, that is when it is not null.
    pub fn is_present(&mut self, place: Place) -> Cond {
        if let Some(&known) = self.presence.get(&place) {
            return known;
        }
        let cond = match (self.parent(place), self.step(place).clone()) {
            _ if matches!(self.layout(place), Layout::Undeclared) => Cond::NEVER,
            (None, _) => self.has_input(self.input_of(place)).map_or_else(|| self.logic.atom(), Cond::from),
            (Some(parent), Step::Field(name)) => self.has_field(parent, place, &name),
            (Some(parent), Step::Sample) if self.is_never_empty(parent) => Cond::ALWAYS,
            (Some(parent), Step::Index(index)) => {
                let step = if index == 0 { Step::Sample } else { Step::Index((index - 1).min(MAX_COUNTED)) };
                let before = self.child(parent, step);
                let before = self.is_present(before);
                if index == 0 { before } else { self.logic.and(before, self.logic.atom()) }
            }
            (_, Step::Added(_)) => Cond::NEVER,
            _ => self.logic.atom(),
        };
        let cond = match self.parent(place).and_then(|parent| self.cleared.get(&parent)) {
            Some(&is_cleared) if cond != Cond::ALWAYS => self.logic.unless(cond, is_cleared),
            _ => cond,
        };
        self.presence.insert(place, cond);
        cond
    }

    /// Whether a field is there in every object, whatever mutations have done.
    pub fn is_filled_in(&self, place: Place) -> bool {
        self.parent(place).is_some_and(|parent| {
            self.settled(parent, place, self.layout(parent).schema().map_or("", short_name)) == Some(true)
        })
    }

    /// When a map or list has something in it.
    pub fn has_contents(&mut self, place: Place) -> Cond {
        let sample = self.child(place, Step::Sample);
        self.is_present(sample)
    }

    /// Whether Go writes `null` for the field when it is not set, as it does for a Role's `rules`.
    pub fn is_null_when_absent(&self, place: Place) -> bool {
        self.declaration(place).is_some_and(|field| field.presence() == Presence::Nullable)
    }

    /// Whether to take a place's presence on trust: there is no schema, or all the params that were given have it.
    pub fn is_trusted(&self, place: Place) -> bool {
        if self.input_of(place) != Input::Params || self.params.given.is_empty() {
            return matches!(self.layout(place), Layout::Unchecked);
        }
        let mut nodes = self.params.given.clone();
        let mut is_everywhere = true;
        for segment in self.path(place).segments {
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
    fn has_input(&self, input: Input) -> Option<bool> {
        let request = &self.request;
        match input {
            Input::Object => Some(request.operation != Operation::Delete),
            Input::OldObject => Some(matches!(request.operation, Operation::Update | Operation::Delete)),
            Input::NamespaceObject => Some(request.is_namespaced != Some(false)),
            Input::Params if self.params.may_be_null => None,
            _ => Some(true),
        }
    }

    fn stage(&self, input: Input) -> Stage {
        let is_new = input == Input::Object && self.request.operation == Operation::Create;
        match self.policy.phase {
            Phase::Mutating if is_new => Stage::Received,
            Phase::Validating if is_new => Stage::Prepared,
            _ => Stage::Stored,
        }
    }

    pub fn declaration(&self, place: Place) -> Option<Field<'s>> {
        let Step::Field(name) = self.step(place) else { return None };
        self.layout(self.parent(place)?).schema()?.as_object()?.field(name)
    }

    fn is_never_empty(&self, place: Place) -> bool {
        let is_about_user =
            self.input_of(place) == Input::Request && self.path(place).keys().next() == Some("userInfo");
        is_about_user
            || self.declaration(place).is_some_and(|field| match field.presence() {
                Presence::OmitZero => true,
                Presence::Nullable => field.is_required(),
                Presence::Optional | Presence::Always => false,
            })
    }

    fn has_field(&mut self, parent: Place, place: Place, name: &str) -> Cond {
        let owner = self.layout(parent).schema().map_or("", short_name);
        let is_allocated = owner == "ServiceSpec" && ALLOCATED.contains(&name);
        let types = match DEPENDENT.iter().find(|entry| (entry.0, entry.1) == (owner, name)) {
            Some(entry) => entry.2,
            None if is_allocated && self.stage(self.input_of(place)) != Stage::Received => ROUTED,
            None => return self.settled(parent, place, owner).map_or_else(|| self.logic.atom(), Cond::from),
        };
        let mut cond = self.logic.atom();
        for name in types {
            let sibling = self.field(parent, "type");
            let (sibling, name) = (self.intern(Term::Data(sibling)), self.string(name));
            let is_of_type = self.equals(sibling, name);
            cond = self.logic.or(cond, is_of_type);
        }
        cond
    }

    /// Whether a field is always or never there, if either is so.
    fn settled(&self, parent: Place, place: Place, owner: &str) -> Option<bool> {
        let path = self.path(place);
        let (keys, input): (Vec<_>, _) = (path.keys().collect(), path.input);
        let kind = self.kind_of(input);
        let is =
            |group: &str, name: &str| kind.is_some_and(|it| it.group == group && (name.is_empty() || it.kind == name));
        match keys.as_slice() {
            _ if input == Input::Request => return self.request_has(&keys),
            // The API server's caches hold built-in objects without their type.
            ["apiVersion" | "kind"] => {
                return Some(matches!(input, Input::Object | Input::OldObject) || kind.is_none_or(|it| it.is_custom()));
            }
            ["metadata"] => return Some(true),
            ["spec"] if self.layout(place).schema().is_some() => return Some(true),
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
            [.., "requests", "storage"] if is("", "PersistentVolumeClaim") => return Some(true),
            [.., last] if DEMANDED.contains(&(owner, last)) => return Some(true),
            _ => {}
        }
        let (field, kind) = (self.declaration(place)?, kind?);
        let is_defaulted = || match owner {
            "" => field.schema().default().is_some(),
            _ => self.analyser.defaults.fill(kind, self.stage(input), &self.path(parent).segments, field.name()),
        };
        (field.is_required() || field.presence() == Presence::Always || is_defaulted()).then_some(true)
    }

    fn metadata_has(&self, input: Input, field: &str) -> Option<bool> {
        let stage = if self.request.subresource.is_empty() { self.stage(input) } else { Stage::Stored };
        let is_namespaced = match input {
            Input::Object | Input::OldObject => self.request.is_namespaced,
            _ => self.kind_of(input).map(|kind| kind.namespaced),
        };
        match field {
            "name" => (input != Input::Object || !self.may_lack_name()).then_some(true),
            "namespace" => Some(is_namespaced != Some(false)),
            "uid" | "creationTimestamp" => Some(stage != Stage::Received),
            "resourceVersion" => Some(stage == Stage::Stored),
            _ => (stage != Stage::Stored).then_some(false),
        }
    }

    fn may_lack_name(&self) -> bool {
        self.stage(Input::Object) == Stage::Received
            && self.request.kind.is_some_and(|it| GENERATED.contains(&&*it.kind))
    }

    fn request_has(&self, keys: &[&str]) -> Option<bool> {
        let request = &self.request;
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
        let request = self.request;
        let is_request = self.input_of(place) == Input::Request;
        if !is_request && self.parent(place).and_then(|parent| self.parent(parent)).is_some() {
            return None;
        }
        let path = self.path(place);
        let text = match (path.input, path.keys().collect::<Vec<_>>().as_slice()) {
            (Input::Object | Input::OldObject, ["kind"]) | (Input::Request, ["kind" | "requestKind", "kind"]) => {
                &request.kind?.kind
            }
            (Input::Object | Input::OldObject, ["apiVersion"]) => &request.kind?.api_version,
            (Input::Request, ["kind" | "requestKind", "group"]) => &request.kind?.group,
            (Input::Request, ["kind", "version"]) => &request.kind?.version,
            (Input::Request, ["operation"]) => request.operation.name(),
            (Input::Request, ["subResource" | "requestSubResource"]) => request.subresource,
            (Input::Request, ["resource" | "requestResource", "resource"]) => request.resource.plural,
            (Input::Request, ["resource" | "requestResource", "group"]) => request.resource.group,
            _ => return None,
        };
        (text != "*").then_some(text)
    }
}
