//! `celadon apply`: admits manifests offline.

mod print;
mod unsaid;

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use print::{Format, Printer};
use unsaid::Unsaid;

use super::outcome::{Failure, Outcome, load_bundle, report};
use super::release_flags::ReleaseFlags;
use super::request_flags::{Clock, RequestFlags, Sender, TemplateFlags, each_manifest};
use crate::apiserver::controllers::{self, Controller, Step};
use crate::apiserver::{Bundle, Cause, MissingClasses, Stage, StaticCluster};
use crate::document::diagnostic::{Diagnostic, Severity};
use crate::document::input::Object;
use crate::document::value::{Arena, Document};
use crate::engine::admission::{Engine, Request};
use crate::engine::policy::{Operation, Policy, PolicySet};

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

    /// What to do with an object that the API server itself would refuse
    #[arg(long, value_enum, value_name = "MODE", default_value_t = Validate::Warn)]
    validate: Validate,

    /// Also admit what controllers would make of each workload, down to its Pod
    #[arg(long)]
    workloads: bool,

    #[command(flatten)]
    templates: TemplateFlags,

    #[command(flatten)]
    clock: Clock,

    #[command(flatten)]
    request: RequestFlags,

    #[command(flatten)]
    release: ReleaseFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Validate {
    /// Refuse it, as also one with an unknown field
    #[value(alias = "true")]
    Strict,
    /// Say so on standard error, and go on
    Warn,
    /// Go on without a word
    #[value(alias = "false")]
    Ignore,
}

struct Run<'r, W: Write> {
    flags: &'r Apply,
    sender: Sender<'r>,
    printer: Printer<W>,
    /// Until a workload has come along: the policies that will not see its Pods.
    blind: Vec<String>,
}

impl Apply {
    pub fn run(self) -> Result<Outcome, Failure> {
        self.request.check_standard_input(self.files.iter().chain(&self.policies))?;
        let mut bundle = load_bundle(&self.policies, &self.release)?;
        if bundle.admission.policies().iter().all(|policy| policy.bindings.is_empty()) {
            report(&[Diagnostic::warning("no admission policy with a binding was given, so none will run")]);
        }
        let mut sender = self.request.sender()?;
        sender.warns_of_unknown_fields = self.validate == Validate::Warn;
        if self.validate == Validate::Strict {
            sender.missing_classes = MissingClasses::Refused;
        }
        let printer = Printer::new(self.output, BufWriter::new(std::io::stdout().lock()));
        let blind = if self.follows_workloads() { Vec::new() } else { pod_policies(&bundle.admission) };
        let mut run = Run { flags: &self, sender, printer, blind };
        let outcome = each_manifest(&self.files, |arena, object| {
            let (is_allowed, setting) = run.admit(arena, &bundle, object)?;
            // As with kubectl, a Namespace or a CRD holds for the manifests after it.
            if let Some(Err(cause)) = setting.map(|setting| bundle.cluster.add(arena, setting.value(), "default")) {
                let message = format!("this {} does not hold for the manifests after it: {cause}", object.kind());
                report(&[Diagnostic::warning(message).at(object.location())]);
            }
            Ok(is_allowed)
        });
        run.printer.flush()?;
        outcome
    }

    fn follows_workloads(&self) -> bool {
        self.workloads || !self.templates.paths.is_empty()
    }
}

impl<W: Write> Run<'_, W> {
    /// Whether the manifest is admitted, and the object itself if later requests can depend on it.
    fn admit(&mut self, arena: &Arena, bundle: &Bundle, object: &Object) -> Result<(bool, Option<Document>), Failure> {
        let (how, submitted) = self.sender.submit(arena, &bundle.cluster, object)?;
        let (request, unsaid) = (submitted.request, Unsaid::new(self.flags.explain));
        let engine =
            Engine { observer: &unsaid, now: self.flags.clock.now, ..Engine::new(&bundle.admission, &bundle.cluster) };
        let mut steps = vec![Step::judge(engine, arena, submitted).map_err(|it| it.error(object))?];
        let mut heard = vec![unsaid.take()];
        if self.flags.follows_workloads() {
            let paths = &self.flags.templates.paths;
            let followed = controllers::follow(engine, arena, &bundle.cluster, &how, paths, &mut steps, || {
                heard.push(unsaid.take())
            });
            followed.map_err(|it| it.error(object))?;
        }
        let mut results = Vec::new();
        for (step, heard) in steps.iter().zip(heard) {
            report(&step.dropped(object).collect::<Vec<_>>());
            let invalid = self.objections(step, &bundle.admission, object);
            let decision = if self.flags.validate == Validate::Strict {
                step.verdict.strict()
            } else {
                step.verdict.decision.clone()
            };
            let is_allowed = decision.is_allowed();
            results.push(print::Admitted { request: step.submitted.request, decision, invalid, heard });
            if !is_allowed {
                break;
            }
        }
        self.note_unseen_pods(&request, object);
        self.printer.print(object, &results)?;
        let is_allowed = results.iter().all(|result| result.decision.is_allowed());
        let is_setting = is_allowed
            && request.target.subresource.is_empty()
            && StaticCluster::is_setting(object.api_version(), object.kind());
        let admitted =
            results.first().map(|result| result.decision.object).filter(|admitted| is_setting && !admitted.is_null());
        Ok((is_allowed, admitted.map(Document::copy_of)))
    }

    /// Tells what the API server itself says against an object, and gives the causes for the report.
    fn objections(&self, step: &Step<'_>, policies: &PolicySet, object: &Object) -> Vec<Cause> {
        let severity = match self.flags.validate {
            Validate::Ignore => return Vec::new(),
            Validate::Warn => Severity::Warning,
            Validate::Strict => Severity::Error,
        };
        // Unless the client is strict, the API server only drops an unknown field.
        let causes =
            step.verdict.invalid.iter().filter(|cause| severity == Severity::Error || cause.stage != Stage::Decoding);
        let causes: Vec<_> = causes.cloned().collect();
        let warnings = step.verdict.warnings.iter().map(|text| Diagnostic::warning(text).at(object.location()));
        report(
            &causes
                .iter()
                .flat_map(|cause| step.explain(cause, severity, policies, object))
                .chain(warnings)
                .collect::<Vec<_>>(),
        );
        causes
    }

    fn note_unseen_pods(&mut self, request: &Request<'_>, object: &Object) {
        let is_workload = Controller::of(object.api_version(), object.kind()).is_some() && !request.object.is_null();
        if is_workload && request.target.subresource.is_empty() && !self.blind.is_empty() {
            let warning = Diagnostic::warning(format!(
                "the policies for Pods have not seen the Pods of this {}, nor of later workloads",
                object.kind()
            ));
            let note = format!("these match Pods: {}", std::mem::take(&mut self.blind).join(", "));
            report(&[warning
                .at(object.location())
                .with_note(note)
                .with_help("add --workloads, or use `celadon check`")]);
        }
    }
}

fn pod_policies(policies: &PolicySet) -> Vec<String> {
    let matches_pods = |policy: &&Policy| {
        let mut rules = policy.constraints.rules.iter().filter(|rule| rule.operations.contains(&Operation::Create));
        !policy.bindings.is_empty() && rules.any(|rule| rule.covers_group("") && rule.covers_resource("pods", ""))
    };
    policies.policies().iter().filter(matches_pods).map(|policy| policy.name.to_string()).collect()
}
