//! `celadon new`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::outcome::{self, Failure, Outcome};
use super::release_flags::ReleaseFlags;
use crate::apiserver::resource_name;
use crate::document::diagnostic::Diagnostic;
use crate::document::file::write_atomically;
use crate::document::value::{Arena, Value};
use crate::document::{input, yaml};
use crate::engine::cluster_state::ClusterState;
use crate::kubernetes::schema::Kind;
use crate::lint;

const EXAMPLES: &str = "\
Examples:
  celadon new require-team --kind Deployment
  celadon new default-team --kind pods --mutating --dir policies
  celadon new widget-team --kind widgets.example.com -p crds/

It writes NAME/policy.yaml, with the policy and its binding, and NAME/tests/NAME.yaml. It overwrites nothing.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct New {
    /// The name of the policy, and of its folder
    #[arg(value_parser = name)]
    name: String,
    /// What it is for, as kubectl names it: Deployment, deploy or deployments.apps
    #[arg(short, long)]
    kind: String,
    /// Write a mutating policy, and not a validating one
    #[arg(long)]
    mutating: bool,
    /// Files or folders with the CRD or the saved schemas of a custom kind
    #[arg(short, long, value_name = "PATH")]
    policies: Vec<PathBuf>,
    /// The folder in which to make the policy's own
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    #[command(flatten)]
    release: ReleaseFlags,
}

fn name(text: &str) -> Result<String, &'static str> {
    let is_alphanumeric = |it: char| it.is_ascii_lowercase() || it.is_ascii_digit();
    let is_label = |it: &str| {
        it.starts_with(is_alphanumeric)
            && it.ends_with(is_alphanumeric)
            && it.chars().all(|it| is_alphanumeric(it) || it == '-')
    };
    let is_valid = text.len() <= 200 && text.split('.').all(is_label);
    is_valid
        .then(|| text.to_owned())
        .ok_or("a name has up to 200 lower-case letters, digits, `-` and `.`, such as require-team")
}

impl New {
    pub fn run(self) -> Result<Outcome, Failure> {
        let bundle = outcome::load_bundle(&self.policies, &self.release)?;
        let catalog = bundle.cluster.catalog();
        let found = resource_name::find(catalog, &self.kind).kind.filter(|kind| !kind.plural.is_empty());
        let kind = found.ok_or_else(|| {
            let error = Diagnostic::error(format!("there is no kind {:?}", self.kind));
            let known = catalog.kinds().iter().map(|kind| &*kind.kind);
            error.with_help("for a custom kind, give its CRD with -p").suggesting(&self.kind, known)
        })?;
        // Of several versions, the latest that is stable.
        let stable = catalog
            .versions(&kind.group, &kind.plural)
            .filter(|it| !it.version.contains("alpha") && !it.version.contains("beta"));
        let is_pinned = self.kind.split('.').nth(1) == Some(&kind.version);
        let kind = stable.max_by_key(|it| &it.version).filter(|_| !is_pinned).map_or(kind, |it| it);

        let folder = self.dir.clone().unwrap_or_default().join(&self.name);
        let mut files =
            vec![("policy.yaml".into(), self.policy(kind)), (format!("tests/{}.yaml", self.name), self.test(kind))];
        if kind.is_custom() {
            files.push(("schemas.yaml".into(), self.definitions(kind)?));
        }
        let files: Vec<_> = files.into_iter().map(|(name, text)| (folder.join(name), text)).collect();
        if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
            return Err(Failure::message(format!("{} exists already", taken.display())));
        }
        for (path, text) in &files {
            write_atomically(path, text).map_err(|error| cannot_write(path, &error))?;
            writeln!(io::stdout(), "{}", path.display())?;
        }
        writeln!(
            io::stderr(),
            "Edit the policy and its test, and then run: celadon lint {0} && celadon test {0}",
            folder.display()
        )?;
        Ok(Outcome::Success)
    }

    fn policy(&self, kind: &Kind) -> String {
        let [name, group, version, plural] =
            [&self.name, &kind.group, &kind.version, &kind.plural].map(|it| scalar(it));
        let (phase, api_version, body, actions) = match self.mutating {
            false => ("Validating", "v1", VALIDATION, "  validationActions: [Deny]\n"),
            true => ("Mutating", "v1beta1", MUTATION, ""),
        };
        let exemption = if kind.namespaced { EXEMPTION } else { "" };
        format!(
            "apiVersion: admissionregistration.k8s.io/{api_version}
kind: {phase}AdmissionPolicy
metadata:
  name: {name}
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [{group}]
      apiVersions: [{version}]
      operations: [CREATE]
      resources: [{plural}]
{body}---
apiVersion: admissionregistration.k8s.io/{api_version}
kind: {phase}AdmissionPolicyBinding
metadata:
  name: {name}
spec:
  policyName: {name}
{actions}{exemption}"
        )
    }

    fn test(&self, kind: &Kind) -> String {
        let arena = &Arena::new();
        let bare = lint::sample(arena, kind);
        let labelled = bare.with(arena, &["metadata", "labels", "team"], "shop".into());
        let [bare, labelled] = [bare, labelled].map(|object| indented(object, "        "));
        let (action, expectation) = match self.mutating {
            false => ("denies", "outcome: denied\n      message: set the label team"),
            true => (
                "labels",
                "outcome: mutated\n      assert:\n      - {path: $.metadata.labels.team, equals: unassigned}",
            ),
        };
        format!(
            "apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: {}
spec:
  policies: [..]
  cases:
  - name: leaves an object with a team alone
    admission:
      object:
{labelled}    expect:
      outcome: unchanged
  - name: {action} an object without one
    admission:
      object:
{bare}    expect:
      {expectation}
",
            scalar(&self.name)
        )
    }

    /// What defines a custom kind, so that the folder stands alone.
    fn definitions(&self, kind: &Kind) -> Result<String, Failure> {
        let (arena, crd) = (Arena::new(), format!("{}.{}", kind.plural, kind.group));
        let objects = input::read(&self.policies)?;
        let own = objects.iter().find(|it| it.kind() == "CustomResourceDefinition" && it.name() == crd);
        let saved = objects.iter().filter(|it| own.is_none() && it.kind() == "SchemaCatalog");
        let texts: Vec<_> = own.into_iter().chain(saved).map(|it| yaml::to_string(it.node.to_value(&arena))).collect();
        Ok(texts.join("---\n"))
    }
}

const VALIDATION: &str = "  validations:
  - expression: object.metadata.?labels.team.hasValue()
    message: set the label team
";

const MUTATION: &str = "  reinvocationPolicy: Never
  mutations:
  - patchType: ApplyConfiguration
    applyConfiguration:
      expression: |-
        Object{
          metadata: Object.metadata{
            labels: {'team': object.metadata.?labels.team.orValue('unassigned')}
          }
        }
";

const EXEMPTION: &str = "  matchResources:
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, kube-node-lease]}
";

/// In quotes, unless YAML reads it as this string in a flow list too.
fn scalar(text: &str) -> String {
    let is_word = text.chars().all(|it| it.is_ascii_alphanumeric() || "-.".contains(it));
    if is_word { yaml::to_string(text.into()).trim_end().to_owned() } else { json!(text).to_string() }
}

fn indented(value: Value<'_>, indent: &str) -> String {
    yaml::to_string(value).lines().flat_map(|line| [indent, line, "\n"]).collect()
}

pub fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::message(format!("cannot write {}: {error}", path.display()))
}
