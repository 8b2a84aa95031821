//! What is declared for an expression: its inputs, its policy's variables, and the types of objects.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/admission/plugin/cel/compile.go` in Kubernetes v1.34.

use crate::cel::library::{AUTHORIZER, RESOURCE_CHECK};
use crate::cel::types::Sig::{Bool, Bytes, Double, Dyn, Int, List, Map, Str, Struct, Timestamp, Uint};
use crate::cel::types::{StaticTypes, Type, TypeProvider};
use crate::kubernetes::release::Emulation;

pub const VARIABLES: &str = "kubernetes.variables";
pub const JSON_PATCH: &str = "JSONPatch";
pub const OBJECT: &str = "Object";
pub const REQUEST: &str = "kubernetes.AdmissionRequest";
pub const NAMESPACE: &str = "kubernetes.Namespace";

/// A name that an expression can read, apart from those its macros bind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Input {
    Object,
    OldObject,
    Params,
    Request,
    NamespaceObject,
    Authorizer,
    /// `authorizer.requestResource`.
    RequestResource,
    Variables,
    /// `self`, in a CRD's rule.
    SelfValue,
    OldSelf,
}

/// The default declares nothing but the libraries.
#[derive(Clone, Default)]
pub struct Environment<'e> {
    pub object: Option<Type>,
    pub old_object: Option<Type>,
    pub params: Option<Type>,
    pub request: Option<Type>,
    pub namespace_object: Option<Type>,
    pub authorizer: bool,
    /// The name and type of each `variables.…`, in order; none if `variables` itself is undeclared.
    pub variables: Option<&'e [(String, Type)]>,
    /// Whether `Object`, `JSONPatch` and `jsonpatch.escapeKey` exist, as they do in mutations.
    pub patch_types: bool,
    /// The types of `self` and `oldSelf`, in a CRD's rule.
    pub rule_inputs: Option<(Type, Type)>,
    /// Describes the caller's own object types.
    pub provider: Option<&'e dyn TypeProvider>,
    /// Decides which functions and syntax there are, and how a mutation's result is read.
    pub emulation: Emulation,
}

impl Environment<'_> {
    pub(super) fn input(&self, name: &str) -> Option<(Input, Type)> {
        Some(match name {
            "object" => (Input::Object, self.object.clone()?),
            "oldObject" => (Input::OldObject, self.old_object.clone()?),
            "params" => (Input::Params, self.params.clone()?),
            "request" => (Input::Request, self.request.clone()?),
            "namespaceObject" => (Input::NamespaceObject, self.namespace_object.clone()?),
            "self" => (Input::SelfValue, self.rule_inputs.clone()?.0),
            "oldSelf" => (Input::OldSelf, self.rule_inputs.clone()?.1),
            "authorizer" if self.authorizer => (Input::Authorizer, AUTHORIZER.to_type()),
            "authorizer.requestResource" if self.authorizer => (Input::RequestResource, RESOURCE_CHECK.to_type()),
            "variables" if self.variables.is_some() => (Input::Variables, Type::named(VARIABLES)),
            _ => return None,
        })
    }

    /// Of two variables with one name, the later is meant.
    pub(in crate::cel) fn variable(&self, name: &str) -> Option<(usize, &Type)> {
        let mut declared = self.variables?.iter().enumerate();
        declared.rfind(|(_, variable)| variable.0 == name).map(|(index, variable)| (index, &variable.1))
    }

    /// Whether an expression may name this object type.
    pub(super) fn declares_struct(&self, name: &str) -> bool {
        BUILT_IN.knows(name) || (self.patch_types && (name == JSON_PATCH || is_object_name(name)))
    }

    pub(super) fn describes(&self, name: &str) -> bool {
        name == VARIABLES || self.declares_struct(name) || self.provider.is_some_and(|types| types.knows(name))
    }

    pub(super) fn field(&self, owner: &str, field: &str) -> Option<Type> {
        match (owner, self.provider.filter(|types| types.knows(owner))) {
            (_, Some(types)) => types.field(owner, field),
            (VARIABLES, _) => self.variable(field).map(|(_, declared)| declared.clone()),
            (JSON_PATCH, _) => PATCH.field(owner, field),
            _ if is_object_name(owner) => Some(Type::Dyn),
            _ => BUILT_IN.field(owner, field),
        }
    }
}

pub fn is_object_name(name: &str) -> bool {
    name.strip_prefix(OBJECT).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The type that a protocol buffer message stands for: `google.protobuf.Duration{…}` is a duration.
pub fn well_known_type(name: &str) -> Option<Type> {
    match name.strip_prefix("google.protobuf.")? {
        "Duration" => Some(Type::Duration),
        "Timestamp" => Some(Type::Timestamp),
        _ => BUILT_IN.field(name, "value"),
    }
}

/// The type that a name such as `int` denotes.
pub fn type_named(name: &str) -> Option<Type> {
    Some(match name {
        "bool" => Type::Bool,
        "int" => Type::Int,
        "uint" => Type::Uint,
        "double" => Type::Double,
        "string" => Type::String,
        "bytes" => Type::Bytes,
        "null_type" => Type::Null,
        "list" => Type::list(Type::Dyn),
        "map" => Type::map(Type::Dyn, Type::Dyn),
        "type" => Type::Opaque("type"),
        "optional_type" => Type::Opaque("optional_type"),
        "google.protobuf.Duration" => Type::Duration,
        "google.protobuf.Timestamp" => Type::Timestamp,
        "net.IP" => Type::Opaque("net.IP"),
        "net.CIDR" => Type::Opaque("net.CIDR"),
        _ => return None,
    })
}

const PATCH: StaticTypes = StaticTypes(&[(JSON_PATCH, &[("op", Str), ("path", Str), ("from", Str), ("value", Dyn)])]);

const KIND: &str = "kubernetes.GroupVersionKind";
const RESOURCE: &str = "kubernetes.GroupVersionResource";
const USER: &str = "kubernetes.UserInfo";
const METADATA: &str = "kubernetes.NamespaceMetadata";
const SPEC: &str = "kubernetes.NamespaceSpec";
const STATUS: &str = "kubernetes.NamespaceStatus";
const CONDITION: &str = "kubernetes.NamespaceCondition";

const BUILT_IN: StaticTypes = StaticTypes(&[
    (
        REQUEST,
        &[
            ("kind", Struct(KIND)),
            ("resource", Struct(RESOURCE)),
            ("subResource", Str),
            ("requestKind", Struct(KIND)),
            ("requestResource", Struct(RESOURCE)),
            ("requestSubResource", Str),
            ("name", Str),
            ("namespace", Str),
            ("operation", Str),
            ("userInfo", Struct(USER)),
            ("dryRun", Bool),
            ("options", Dyn),
        ],
    ),
    (KIND, &[("group", Str), ("version", Str), ("kind", Str)]),
    (RESOURCE, &[("group", Str), ("version", Str), ("resource", Str)]),
    (USER, &[("username", Str), ("uid", Str), ("groups", List(&Str)), ("extra", Map(&Str, &List(&Str)))]),
    (NAMESPACE, &[("metadata", Struct(METADATA)), ("spec", Struct(SPEC)), ("status", Struct(STATUS))]),
    (
        METADATA,
        &[
            ("name", Str),
            ("generateName", Str),
            ("namespace", Str),
            ("labels", Map(&Str, &Str)),
            ("annotations", Map(&Str, &Str)),
            // The API server declares it in capitals, so neither spelling can be read.
            ("UID", Str),
            ("creationTimestamp", Timestamp),
            ("deletionGracePeriodSeconds", Int),
            ("deletionTimestamp", Timestamp),
            ("generation", Int),
            ("resourceVersion", Str),
            ("finalizers", List(&Str)),
        ],
    ),
    (SPEC, &[("finalizers", List(&Str))]),
    (STATUS, &[("conditions", List(&Struct(CONDITION))), ("phase", Str)]),
    (
        CONDITION,
        &[("status", Str), ("type", Str), ("lastTransitionTime", Timestamp), ("message", Str), ("reason", Str)],
    ),
    ("google.protobuf.Duration", &[("seconds", Int), ("nanos", Int)]),
    ("google.protobuf.Timestamp", &[("seconds", Int), ("nanos", Int)]),
    ("google.protobuf.BoolValue", &[("value", Bool)]),
    ("google.protobuf.BytesValue", &[("value", Bytes)]),
    ("google.protobuf.DoubleValue", &[("value", Double)]),
    ("google.protobuf.FloatValue", &[("value", Double)]),
    ("google.protobuf.Int32Value", &[("value", Int)]),
    ("google.protobuf.UInt32Value", &[("value", Uint)]),
    ("google.protobuf.Int64Value", &[("value", Int)]),
    ("google.protobuf.StringValue", &[("value", Str)]),
    ("google.protobuf.UInt64Value", &[("value", Uint)]),
]);
