//! `celadon apply`: admits manifests offline.

mod old;
mod print;

use std::collections::HashSet;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::outcome::{Failure, Outcome, report};
use crate::access::User;
use crate::admission::Engine;
use crate::bundle::Bundle;
use crate::diagnostic::Diagnostic;
use crate::input::{self, Object};
use crate::offline::{self, Explanation, Submission};
use crate::policy::Operation;
use crate::value::{Arena, Value};
use old::OldObjects;
use print::{Format, Printer};

#[derive(clap::Args)]
pub struct Apply {
    /// Manifests or AdmissionReviews: files, folders, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Policies, bindings, and the Namespaces, params, CRDs and RBAC objects that stand in for a cluster
    #[arg(short, long, value_name = "PATH", required = true)]
    policies: Vec<PathBuf>,

    #[arg(short, long, value_enum, default_value_t = Format::Yaml)]
    output: Format,

    /// Say, policy by policy, why it matched or not and what it changed
    #[arg(long)]
    explain: bool,

    /// The namespace of manifests that name none [default: default]
    #[arg(short, long, help_heading = "Request")]
    namespace: Option<String>,

    /// [default: CREATE, or UPDATE with --old]
    #[arg(long, ignore_case = true, value_parser = operation_parser(), help_heading = "Request")]
    operation: Option<Operation>,

    /// The stored objects that the manifests replace, or the parents of a subresource
    #[arg(long, value_name = "FILE", help_heading = "Request")]
    old: Vec<PathBuf>,

    /// Such as status, scale, eviction or exec
    #[arg(long, value_name = "NAME", help_heading = "Request")]
    subresource: Option<String>,

    /// Set request.dryRun
    #[arg(long, help_heading = "Request")]
    dry_run: bool,

    /// First add what a default cluster's admission plugins add to a Pod: a service account, its token, a
    /// priority and two tolerations
    #[arg(long, help_heading = "Request")]
    default_plugins: bool,

    /// The user who sends the request [default: admin, in system:masters]
    #[arg(long = "as", value_name = "USER", help_heading = "Request")]
    user: Option<String>,

    /// One of the user's groups; repeatable
    #[arg(long = "as-group", value_name = "GROUP", requires = "user", help_heading = "Request")]
    groups: Vec<String>,

    /// The user's uid
    #[arg(long = "as-uid", value_name = "UID", requires = "user", help_heading = "Request")]
    uid: Option<String>,
}

fn operation_parser() -> impl TypedValueParser<Value = Operation> {
    PossibleValuesParser::new(Operation::ALL.map(Operation::name))
        .try_map(|name| Operation::named(&name.to_uppercase()).ok_or("unknown operation"))
}

impl Apply {
    /// Streams the manifests. One that cannot be loaded is reported, and the rest still run.
    pub fn run(self) -> Result<Outcome, Failure> {
        if self.files.iter().chain(&self.policies).chain(&self.old).filter(|path| *path == Path::new("-")).count() > 1 {
            return Err(Failure::message("standard input can be read only once"));
        }
        let bundle = Bundle::load(&self.policies)?;
        if bundle.admission.policies().iter().all(|policy| policy.bindings.is_empty()) {
            report(&[Diagnostic::warning("no admission policy with a binding was given, so none will run")]);
        }
        let mut session = Session {
            options: &self,
            bundle: &bundle,
            old: OldObjects::load(&self.old)?,
            printer: Printer::new(self.output, BufWriter::new(std::io::stdout().lock())),
            warned: HashSet::new(),
        };
        let (mut arena, mut admitted, mut denied, mut unloadable) = (Arena::new(), 0, 0, 0);
        for object in input::stream(&self.files) {
            match object.map_err(Failure::from).and_then(|object| session.admit(&arena, &object)) {
                Ok(true) => admitted += 1,
                Ok(false) => denied += 1,
                Err(Failure::Input(errors)) => {
                    report(&errors);
                    unloadable += 1;
                }
                Err(failure) => return Err(failure),
            }
            arena.reset();
        }
        session.printer.flush()?;
        match (admitted + denied, unloadable) {
            (0, 0) => Err(Failure::message("no objects were found in the input")),
            (_, 0) => Ok(Outcome::passed_if(denied == 0)),
            _ => Err(Failure::Input(Vec::new())),
        }
    }

    fn submission<'a>(&'a self, arena: &'a Arena, old: Value<'a>) -> Submission<'a> {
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
        }
    }
}

struct Session<'s, W: Write> {
    options: &'s Apply,
    bundle: &'s Bundle,
    old: OldObjects,
    printer: Printer<W>,
    /// A missing schema is mentioned once, not for every manifest.
    warned: HashSet<String>,
}

impl<W: Write> Session<'_, W> {
    /// Whether the object was allowed.
    fn admit(&mut self, arena: &Arena, object: &Object) -> Result<bool, Failure> {
        let (options, bundle) = (self.options, self.bundle);
        let unloadable = |cause: String| Diagnostic::error(cause).at(object.location());
        let manifest = object.node.to_value(arena);
        let old = self.old.find(manifest, options.subresource.is_some()).map_err(unloadable)?;
        let submission = options.submission(arena, old);
        let submitted = offline::submit(arena, &bundle.files, manifest, &submission).map_err(unloadable)?;
        let is_news = submitted.schema_warning.as_ref().filter(|&warning| self.warned.insert(warning.clone()));
        for warning in is_news.into_iter().chain(&submitted.remarks) {
            report(&[Diagnostic::warning(warning).at(object.location())]);
        }

        let explanation = Explanation::default();
        let mut engine = Engine::new(&bundle.admission, &bundle.files);
        if options.explain {
            engine.observer = &explanation;
        }
        let decision = offline::admit(engine, arena, &submitted).map_err(|stop| unloadable(stop.to_string()))?;
        if options.explain {
            self.printer.explain(&submitted.request, &explanation)?;
        }
        self.printer.print(object, &submitted.request, &decision)?;
        Ok(decision.is_allowed())
    }
}
