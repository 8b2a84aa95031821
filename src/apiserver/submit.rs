//! Turns a manifest into the request that admission would get for it.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/endpoints/handlers/create.go` in Kubernetes v1.34.

use super::endpoint::RestMapping;
use super::plugins::{MissingClasses, Notes, Plugins};
use super::{Dropped, StaticCluster, Write, stored};
use crate::document::diagnostic::Diagnostic;
use crate::document::input::Object;
use crate::document::value::{Arena, Value};
use crate::engine::admission::{Request, Review};
use crate::engine::cluster_state::ClusterState;
use crate::engine::policy::Operation;
use crate::kubernetes::rbac::User;
use crate::kubernetes::schema::{Catalog, DecodeError};

/// How a manifest is sent.
#[derive(Clone, Copy, Default)]
pub struct Submission<'a> {
    /// If its name is empty, an administrator.
    pub user: User<'a>,
    /// For a manifest that names none. If both are empty, `default`.
    pub namespace: &'a str,
    /// If absent, what the subresource and the old object imply.
    pub operation: Option<Operation>,
    /// The stored object, or null. An UPDATE without one leaves the manifest as it was.
    pub old: Value<'a>,
    pub subresource: &'a str,
    pub dry_run: bool,
    /// Whether to add what a default cluster's own admission plugins add.
    pub default_plugins: bool,
    pub missing_classes: MissingClasses,
    /// The object was read from a cluster. Validating policies see it as it is, and nothing else runs.
    pub is_stored: bool,
    /// If a mutation fails, the unmutated object is validated all the same, so that no fault hides another.
    pub keeps_going: bool,
}

pub struct Submitted<'a> {
    pub request: Request<'a>,
    /// Present if the kind's schema is unknown.
    pub schema_warning: Option<String>,
    /// The fields that were pruned: for the user, but no part of the decision.
    pub remarks: Vec<Remark>,
    /// Those of them that another release has.
    pub dropped: Vec<Dropped>,
    /// False for an AdmissionReview, whose objects are already as the API server made them.
    pub(super) is_manifest: bool,
    pub(super) is_stored: bool,
    pub(super) keeps_going: bool,
    pub(super) plugins: Option<Plugins<'a>>,
    /// What the plugins said before any policy ran.
    pub(super) first_pass: Notes,
}

impl<'a> Submitted<'a> {
    fn bare(request: Request<'a>) -> Self {
        let (remarks, dropped, first_pass) = Default::default();
        Self {
            request,
            schema_warning: None,
            remarks,
            dropped,
            is_manifest: false,
            is_stored: false,
            keeps_going: false,
            plugins: None,
            first_pass,
        }
    }
}

/// Something that is wrong with a manifest.
pub struct Remark {
    pub message: String,
    /// Such as `spec.containers[0].image`; empty for the whole object.
    pub path: String,
}

impl Remark {
    pub fn message(&self) -> &str {
        &self.message
    }

    pub fn error(&self, manifest: &Object) -> Diagnostic {
        Diagnostic::error(&self.message).at(manifest.locate(&self.path))
    }

    pub fn warning(&self, manifest: &Object) -> Diagnostic {
        Diagnostic::warning(&self.message).at(manifest.locate(&self.path))
    }
}

impl From<String> for Remark {
    fn from(message: String) -> Self {
        Self { message, path: String::new() }
    }
}

impl From<DecodeError> for Remark {
    fn from(DecodeError { path, message }: DecodeError) -> Self {
        Self { message, path }
    }
}

/// An AdmissionReview is taken as it is, and `how` does not apply to it.
pub fn submit<'a>(
    arena: &'a Arena,
    cluster: &'a StaticCluster,
    manifest: Value<'a>,
    how: &Submission<'a>,
) -> Result<Submitted<'a>, Remark> {
    if Review::is_review(manifest) {
        let request = Review::from_value(manifest).map_err(|error| error.to_string())?.request;
        return Ok(Submitted::bare(request));
    }
    let catalog = cluster.catalog();
    let endpoint = RestMapping::find(arena, cluster, manifest, how.old, how.subresource)?;
    let operation = how.operation.unwrap_or_else(|| endpoint.usual_operation(how.subresource, !how.old.is_null()));
    let either =
        |key| [manifest, how.old].map(|it| it.text_at(&["metadata", key])).into_iter().find(|it| !it.is_empty());
    let name = either("name").unwrap_or_default();
    let namespace = match (endpoint.is_namespaced, either("namespace"), how.namespace) {
        (false, ..) => "",
        (_, Some(own), given) if !given.is_empty() && own != given => {
            return Err(format!(
                "the object's namespace {own:?} does not match the namespace {given:?} that was asked for"
            )
            .into());
        }
        (_, None, "") => "default",
        (_, Some(namespace), _) | (_, None, namespace) => namespace,
    };

    let old = match operation {
        Operation::Create | Operation::Connect => Value::Null,
        Operation::Update | Operation::Delete => {
            let old = stored(catalog, arena, if how.old.is_null() { manifest } else { how.old }, namespace);
            endpoint.payload(arena, old.map_err(|cause| format!("in the old object: {cause}"))?)
        }
    };
    let (mut unknown, payload) = (Vec::new(), endpoint.payload(arena, manifest));
    let schema_warning = endpoint.assumption();
    let write = Write { namespace, subresource: how.subresource, old, user: user_info(arena, how.user) };
    let object = match operation {
        Operation::Delete => Value::Null,
        _ if how.is_stored => manifest,
        _ => receive(arena, catalog, payload, &write, &mut unknown)?,
    };
    let is_write = matches!(operation, Operation::Create | Operation::Update) && !how.is_stored;
    let plugins = (how.default_plugins && is_write).then_some(Plugins {
        arena,
        cluster,
        missing_classes: how.missing_classes,
        resource: (endpoint.resource.group, endpoint.resource.plural),
        write,
    });
    let mut first_pass = Notes::default();
    let object = plugins.map_or(object, |plugins| plugins.mutate(object, &mut first_pass));
    if let Some(error) = first_pass.input_error.take() {
        return Err(error.into());
    }
    // A Namespace counts as being inside itself.
    let namespace = if endpoint.resource.is_namespaces() { name } else { namespace };
    let fields = describe(arena, &endpoint, operation, how);
    let located = [
        ("name", name),
        ("namespace", namespace),
        ("subResource", how.subresource),
        ("requestSubResource", how.subresource),
    ];
    let located = located.into_iter().filter(|entry| !entry.1.is_empty()).map(|(key, text)| (key, text.into()));
    let fields = Value::map(arena, fields.into_iter().chain(located).chain([("object", object), ("oldObject", old)]));
    Ok(Submitted {
        request: Request::from_value(fields).map_err(|error| error.to_string())?,
        schema_warning,
        dropped: Dropped::of_unknown(arena, catalog, payload, &unknown),
        remarks: unknown
            .into_iter()
            .map(|path| Remark { message: format!("unknown field {path:?} is dropped"), path })
            .collect(),
        is_manifest: !how.is_stored,
        is_stored: how.is_stored,
        keeps_going: how.keeps_going,
        plugins,
        first_pass,
    })
}

/// A request that says only who asks, and where.
pub fn without_object<'a>(arena: &'a Arena, how: &Submission<'a>) -> Request<'a> {
    let namespace = if how.namespace.is_empty() { "default" } else { how.namespace };
    let operation = how.operation.unwrap_or(Operation::Create);
    Request::about_nothing(arena, operation, namespace, user_info(arena, how.user), how.dry_run)
}

/// The object as mutating admission first sees it.
fn receive<'a>(
    arena: &'a Arena,
    catalog: &'a Catalog,
    manifest: Value<'a>,
    write: &Write<'a>,
    unknown_fields: &mut Vec<String>,
) -> Result<Value<'a>, DecodeError> {
    let Some(kind) = catalog.kind(manifest.text_at(&["apiVersion"]), manifest.text_at(&["kind"])) else {
        return Ok(stored(catalog, arena, manifest, write.namespace).unwrap_or(manifest));
    };
    let decoded = kind.decode(arena, manifest)?;
    *unknown_fields = decoded.unknown_fields;
    kind.receive(arena, decoded.object, write)
}

/// The fields of an AdmissionRequest that say what is asked, and by whom.
fn describe<'a>(
    arena: &'a Arena,
    endpoint: &RestMapping<'a>,
    operation: Operation,
    how: &Submission<'a>,
) -> [(&'a str, Value<'a>); 8] {
    let texts =
        |entries: &[(&'a str, &'a str)]| Value::map(arena, entries.iter().map(|&(key, text)| (key, text.into())));
    let (group, version) = crate::kubernetes::schema::split_api_version(endpoint.api_version);
    let kind = texts(&[("group", group), ("version", version), ("kind", endpoint.kind)]);
    let resource = endpoint.resource;
    let resource = texts(&[("group", resource.group), ("version", resource.version), ("resource", resource.plural)]);
    let options_of = |kind| {
        let options = texts(&[("apiVersion", "meta.k8s.io/v1"), ("kind", kind)]);
        if how.dry_run { options.with(arena, &["dryRun"], Value::List(&[Value::String("All")])) } else { options }
    };
    let options = match operation {
        Operation::Create => options_of("CreateOptions"),
        Operation::Update => options_of("UpdateOptions"),
        Operation::Delete => options_of("DeleteOptions"),
        Operation::Connect => Value::Null,
    };
    [
        ("kind", kind),
        ("requestKind", kind),
        ("resource", resource),
        ("requestResource", resource),
        ("operation", operation.name().into()),
        ("userInfo", user_info(arena, how.user)),
        ("dryRun", how.dry_run.into()),
        ("options", options),
    ]
}

fn user_info<'a>(arena: &'a Arena, user: User<'a>) -> Value<'a> {
    let user = if user.name.is_empty() {
        User { name: "admin", groups: &[User::MASTERS, User::AUTHENTICATED], ..user }
    } else {
        user
    };
    let entries = [
        Some(("username", user.name.into())),
        (!user.uid.is_empty()).then(|| ("uid", user.uid.into())),
        (!user.groups.is_empty())
            .then(|| ("groups", Value::list(arena, user.groups.iter().map(|&group| group.into())))),
        (!user.extra.is_empty()).then(|| ("extra", user.extra.into())),
    ];
    Value::map(arena, entries.into_iter().flatten())
}
