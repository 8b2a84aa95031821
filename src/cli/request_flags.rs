//! The flags that say how manifests are sent, for the commands that admit them offline.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::old_objects::OldObjects;
use super::outcome::{Failure, Outcome, report};
use crate::apiserver::controllers::TemplatePath;
use crate::apiserver::{self, MissingClasses, StaticCluster, Submission, Submitted};
use crate::document::diagnostic::Diagnostic;
use crate::document::input::{self, Object};
use crate::document::value::{Arena, Value};
use crate::engine::admission::Request;
use crate::engine::policy::Operation;
use crate::kubernetes::rbac::User;

#[derive(clap::Args)]
#[command(next_help_heading = "Request")]
pub struct RequestFlags {
    /// The namespace of manifests that name none [default: default]
    #[arg(short, long)]
    namespace: Option<String>,

    /// [default: CREATE, or UPDATE with --old]
    #[arg(long, ignore_case = true, value_parser = operation_parser())]
    operation: Option<Operation>,

    /// The stored objects that the manifests replace, or the parents of a subresource
    #[arg(long, value_name = "FILE", requires = "files")]
    old: Vec<PathBuf>,

    /// Such as status, scale, eviction or exec
    #[arg(long, value_name = "NAME", requires = "files")]
    subresource: Option<String>,

    /// Set request.dryRun
    #[arg(long)]
    dry_run: bool,

    /// Run a default cluster's own admission plugins too: they add a Pod's token, tolerations and priority, and
    /// enforce Pod Security and the LimitRanges and classes among the policies
    #[arg(long)]
    default_plugins: bool,

    /// The user who sends the request [default: admin, in system:masters]
    #[arg(long = "as", value_name = "USER")]
    user: Option<String>,

    /// One of the user's groups; repeatable
    #[arg(long = "as-group", value_name = "GROUP", requires = "user")]
    groups: Vec<String>,

    /// The user's uid
    #[arg(long = "as-uid", value_name = "UID", requires = "user")]
    uid: Option<String>,
}

#[derive(clap::Args)]
pub struct TemplateFlags {
    /// Where a custom kind keeps its Pod template, such as Rollout.argoproj.io=spec.template; repeatable
    #[arg(long = "pod-template", value_name = "KIND=PATH", id = "pod_template")]
    pub paths: Vec<TemplatePath>,
}

#[derive(clap::Args)]
pub struct Clock {
    /// The time by which exceptions expire, such as 2027-03-01T00:00:00Z [default: the clock's]
    #[arg(long, value_name = "TIME")]
    pub now: Option<jiff::Timestamp>,
}

fn operation_parser() -> impl TypedValueParser<Value = Operation> {
    PossibleValuesParser::new(Operation::ALL.map(Operation::name))
        .try_map(|name| Operation::named(&name.to_uppercase()).ok_or("unknown operation"))
}

impl RequestFlags {
    /// `others` are the command's own paths.
    pub fn check_standard_input<'p>(&'p self, others: impl Iterator<Item = &'p PathBuf>) -> Result<(), Failure> {
        match others.chain(&self.old).filter(|path| *path == Path::new("-")).count() {
            0 | 1 => Ok(()),
            _ => Err(Failure::message("standard input can be read only once")),
        }
    }

    pub fn sender(&self) -> Result<Sender<'_>, Failure> {
        let (old, missing_classes) = (OldObjects::load(&self.old)?, MissingClasses::default());
        Ok(Sender { flags: self, old, warned: HashSet::new(), warns_of_unknown_fields: true, missing_classes })
    }

    /// Streams the manifests to `passes`, as requests.
    pub fn send_each(
        &self,
        manifests: &[PathBuf],
        cluster: &StaticCluster,
        mut passes: impl for<'a> FnMut(&'a Arena, &Object, &Submitted<'a>) -> Result<bool, Failure>,
    ) -> Result<Outcome, Failure> {
        let mut sender = self.sender()?;
        each_manifest(manifests, |arena, object| passes(arena, object, &sender.submit(arena, cluster, object)?.1))
    }

    pub fn submission<'a>(&'a self, arena: &'a Arena, old: Value<'a>) -> Submission<'a> {
        let user =
            self.user.as_ref().map(|name| User::impersonated(arena, name, self.groups.iter().map(String::as_str)));
        Submission {
            user: User { uid: self.uid.as_deref().unwrap_or_default(), ..user.unwrap_or_default() },
            namespace: self.namespace.as_deref().unwrap_or_default(),
            operation: self.operation,
            old,
            subresource: self.subresource.as_deref().unwrap_or_default(),
            dry_run: self.dry_run,
            default_plugins: self.default_plugins,
            ..Submission::default()
        }
    }
}

/// Turns manifests into requests, and warns of what is lost on the way.
pub struct Sender<'f> {
    flags: &'f RequestFlags,
    old: OldObjects,
    /// A missing schema is mentioned once, not for every manifest.
    warned: HashSet<String>,
    pub warns_of_unknown_fields: bool,
    pub missing_classes: MissingClasses,
}

impl<'f> Sender<'f> {
    pub fn submit<'a>(
        &mut self,
        arena: &'a Arena,
        cluster: &'a StaticCluster,
        object: &Object,
    ) -> Result<(Submission<'a>, Submitted<'a>), Diagnostic>
    where
        'f: 'a,
    {
        let manifest = object.node.to_value(arena);
        let old = self.old.find(manifest, self.flags.subresource.is_some());
        let old = old.map_err(|cause| Diagnostic::error(cause).at(object.location()))?.copy_into(arena);
        let how = Submission { missing_classes: self.missing_classes, ..self.flags.submission(arena, old) };
        let submitted = apiserver::submit(arena, cluster, manifest, &how).map_err(|it| it.error(object))?;
        let is_news = submitted.schema_warning.as_ref().filter(|&warning| self.warned.insert(warning.clone()));
        let no_schema = is_news.map(|warning| Diagnostic::warning(warning).at(object.location()));
        let replaced = object.notes.iter().filter(|it| it.drops_a_value()).map(|it| it.diagnostic(&object.source));
        let pruned = submitted.remarks.iter().filter(|_| self.warns_of_unknown_fields).map(|it| it.warning(object));
        report(&no_schema.into_iter().chain(replaced).chain(pruned).collect::<Vec<_>>());
        Ok((how, submitted))
    }
}

/// Streams the manifests to `passes`. One that cannot be loaded is reported, and the rest still run.
pub fn each_manifest(
    manifests: &[PathBuf],
    mut passes: impl FnMut(&Arena, &Object) -> Result<bool, Failure>,
) -> Result<Outcome, Failure> {
    let (mut arena, mut passed, mut failed, mut unloadable) = (Arena::new(), 0, 0, 0);
    for object in input::stream(manifests) {
        match object.map_err(Failure::from).and_then(|object| passes(&arena, &object)) {
            Ok(true) => passed += 1,
            Ok(false) => failed += 1,
            Err(Failure::Input(errors)) => {
                report(&errors);
                unloadable += 1;
            }
            Err(failure) => return Err(failure),
        }
        arena.reset();
    }
    match (passed + failed, unloadable) {
        (0, 0) => Err(Failure::message("no objects were found in the input")),
        (_, 0) => Ok(Outcome::passed_if(failed == 0)),
        _ => Err(Failure::Input(Vec::new())),
    }
}

/// Such as `Pod shop/web`.
pub fn title(request: &Request<'_>) -> String {
    let target = request.target;
    let name = if target.name.is_empty() { request.object.text_at(&["metadata", "generateName"]) } else { target.name };
    let is_inside = !(target.namespace.is_empty() || target.resource.is_namespaces());
    let title = format!(
        "{} {}{name}",
        request.kind.kind,
        if is_inside { format!("{}/", target.namespace) } else { String::new() }
    );
    title.replace(char::is_control, "\u{FFFD}")
}
