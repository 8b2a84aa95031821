//! `celadon eval`: tries an expression on an object.

mod print;

use std::path::{Path, PathBuf};

use super::outcome::{Failure, Outcome, load_bundle, report};
use super::release_flags::ReleaseFlags;
use super::request_flags::{RequestFlags, title};
use crate::apiserver;
use crate::apiserver::{Bundle, StaticCluster, stored};
use crate::cel::{self, CompileError, Evaluation, Limits, Program, Purpose, Scope, Variable};
use crate::document::diagnostic::{Diagnostic, Source};
use crate::document::input;
use crate::document::value::{Arena, Document, Value};
use crate::engine::admission::{Engine, Request};
use crate::engine::cluster_state::ClusterState;
use crate::kubernetes::release::Emulation;
use print::{EvalReport, Format};

#[derive(clap::Args)]
pub struct Eval {
    /// CEL, as in an admission policy
    #[arg(allow_hyphen_values = true)]
    expression: String,

    /// Manifests or AdmissionReviews: files, folders, or - for standard input. With none, `object` is null
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The Namespaces, CRDs and RBAC objects that stand in for a cluster. Policies among them do not run
    #[arg(short, long, value_name = "PATH")]
    policies: Vec<PathBuf>,

    /// The one object that `params` stands for
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,

    /// Declare variables.NAME, which later ones may use; repeatable
    #[arg(long = "variable", value_name = "NAME=EXPRESSION", value_parser = parse_variable)]
    variables: Vec<(String, String)>,

    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    output: Format,

    #[command(flatten)]
    request: RequestFlags,
    #[command(flatten)]
    release: ReleaseFlags,
}

fn parse_variable(text: &str) -> Result<(String, String), &'static str> {
    let is_name = |name: &str| {
        name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    match text.split_once('=') {
        Some((name, expression)) if is_name(name) => Ok((name.to_owned(), expression.to_owned())),
        _ => Err("expected a CEL identifier, then `=`, then an expression"),
    }
}

impl Eval {
    /// Any value is a success, `false` too. An error at run time is a negative outcome.
    pub fn run(self) -> Result<Outcome, Failure> {
        self.request.check_standard_input(self.files.iter().chain(&self.policies).chain(&self.params))?;
        let bundle = load_bundle(&self.policies, &self.release)?;
        let (program, variables) = self.compile(bundle.cluster.catalog().emulation())?;
        let params = self.params.as_deref().map(|path| load_params(path, &bundle.cluster)).transpose()?;
        let trial = Trial { bundle, program, variables, params, format: self.output };
        if self.files.is_empty() {
            let arena = Arena::new();
            let request = apiserver::without_object(&arena, &self.request.submission(&arena, Value::Null));
            return trial.run(&arena, &request, None).map(Outcome::passed_if);
        }
        self.request.send_each(&self.files, &trial.bundle.cluster, |arena, object, submitted| {
            report(&submitted.dropped.iter().map(|it| it.notice().at(object.locate(&it.path))).collect::<Vec<_>>());
            trial.run(arena, &submitted.request, Some(title(&submitted.request)))
        })
    }

    fn compile(&self, emulation: Emulation) -> Result<(Program, Vec<Variable>), Vec<Diagnostic>> {
        let (mut scope, mut errors) = (Scope::new(true, emulation), Vec::new());
        for (name, source) in &self.variables {
            if let Err(error) = scope.declare(name, source) {
                errors.extend(diagnostics(&format!("variables.{name}"), source, &error));
            }
        }
        // A mutation's environment is the widest.
        match Program::compile(&self.expression, &scope.environment(Purpose::JsonPatch), &[]) {
            Ok(program) if errors.is_empty() => return Ok((program, scope.into_variables())),
            Ok(_) => {}
            Err(error) => errors.extend(diagnostics("expression", &self.expression, &error)),
        }
        Err(errors)
    }
}

fn diagnostics(name: &str, text: &str, error: &CompileError) -> Vec<Diagnostic> {
    let source = Source::new(name, text);
    let located = |issue: &cel::Issue| Diagnostic {
        help: issue.release_hint().map(Into::into),
        ..Diagnostic::error(&issue.message).at(source.at(issue.range.clone().into()))
    };
    error.issues().iter().map(located).collect()
}

fn load_params(path: &Path, cluster: &StaticCluster) -> Result<Document, Failure> {
    let objects = input::read(&[path])?;
    let [object] = objects.as_slice() else {
        return Err(Failure::message(format_args!("--params must hold one object, not {}", objects.len())));
    };
    let is_namespaced = cluster.catalog().kind(object.api_version(), object.kind()).is_some_and(|kind| kind.namespaced);
    let namespace = if is_namespaced && object.namespace().is_empty() { "default" } else { object.namespace() };
    let arena = Arena::new();
    let params = stored(cluster.catalog(), &arena, object.node.to_value(&arena), namespace);
    Ok(Document::copy_of(params.map_err(|cause| Diagnostic::error(cause).at(object.location()))?))
}

/// All that stays the same from one object to the next.
struct Trial {
    bundle: Bundle,
    program: Program,
    variables: Vec<Variable>,
    params: Option<Document>,
    format: Format,
}

impl Trial {
    /// Whether the expression had a value.
    fn run<'a>(&'a self, arena: &'a Arena, request: &Request<'a>, object: Option<String>) -> Result<bool, Failure> {
        let params = self.params.as_ref().map(Document::value).unwrap_or_default();
        let engine = Engine::new(&self.bundle.admission, &self.bundle.cluster);
        let inputs = engine.inputs(arena, request, params, &self.variables).map_err(Failure::message)?;
        let mut evaluation = Evaluation::new(arena, inputs, cel::POLICY_BUDGET, Limits::NONE);
        let answer = EvalReport::of(&mut evaluation, &self.program, object);
        answer.print(self.format)?;
        Ok(answer.has_value())
    }
}
