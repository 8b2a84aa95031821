//! `celadon check`: everything that policies would do to a repository or a cluster.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::STACK_BYTES;
use super::cluster_flags::{ClusterFlags, label};
use super::outcome::{Failure, Outcome, report};
use super::release_flags::ReleaseFlags;
use super::request_flags::{Clock, TemplateFlags};
use crate::check::{self, Exclusions, FindingResult, Format, Options, Settings};
use crate::document::diagnostic::{Diagnostic, OneLine};

const EXAMPLES: &str = "\
Examples:
  celadon check -p policies/ rendered/                    manifests
  celadon check -p policies/ --cluster                    a cluster's objects
  celadon check --cluster                                 ... against its own native policies
  celadon check -p policies/ --cluster rendered/          manifests, with its namespaces, params and schemas
  celadon check -p new/ --against old/ --cluster          only what the change does
  celadon check -p policies/ --baseline known.yaml apps/  only what is not known yet

The exit status is 1 for a finding at or above --fail-on, and 2 if anything could not be read.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// Manifests: files, folders, or - for standard input. Without any, the cluster's objects are checked
    #[arg(value_name = "PATH", required_unless_present = "live")]
    manifests: Vec<PathBuf>,

    /// Policies, bindings, and objects that stand in for a cluster's [default: the cluster's own policies, or none]
    #[arg(short, long, value_name = "PATH")]
    policies: Vec<PathBuf>,

    #[arg(short, long, value_enum, default_value_t = Format::Text, value_name = "FORMAT")]
    output: Format,

    /// The least result that makes the exit status 1
    #[arg(long, value_enum, default_value_t = FailOn::Denied, value_name = "RESULT")]
    fail_on: FailOn,

    /// List each mutation, instead of only counting them
    #[arg(long)]
    mutations: bool,

    /// Leave out the files and folders that match; repeatable
    #[arg(long, value_name = "GLOB", requires = "manifests")]
    exclude: Vec<String>,

    /// The namespace of manifests that name none; in a cluster, the only one to check
    #[arg(short, long, value_name = "NAME", value_parser = label)]
    namespace: Option<String>,

    /// The user who sends each object [default: an administrator for manifests, and nobody for stored objects]
    #[arg(long = "as", value_name = "USER")]
    user: Option<String>,

    /// One of the user's groups; repeatable
    #[arg(long = "as-group", value_name = "GROUP", requires = "user")]
    groups: Vec<String>,

    #[command(flatten)]
    templates: TemplateFlags,

    #[command(flatten)]
    clock: Clock,
    /// Write a PolicyException for all that is denied today, or would be by a shadow binding, to this new file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["against", "baseline"])]
    write_exceptions: Option<PathBuf>,

    /// Report only how the findings differ from those of these policies
    #[arg(long, value_name = "PATH", help_heading = "Comparing")]
    against: Vec<PathBuf>,

    /// A file of known findings, which are left out
    #[arg(long, value_name = "FILE", conflicts_with = "against", help_heading = "Comparing")]
    baseline: Option<PathBuf>,

    /// Write today's findings to the baseline
    #[arg(long, requires = "baseline", help_heading = "Comparing")]
    update_baseline: bool,

    #[command(flatten)]
    cluster: ClusterFlags,

    /// Keep the findings in the cluster as OpenReports, labelled with this name, and remove its stale ones
    #[arg(long, value_name = "NAME", value_parser = label, conflicts_with_all = ["manifests", "against"], help_heading = "Cluster")]
    write_reports: Option<String>,

    #[command(flatten)]
    release: ReleaseFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    /// Also a mutation
    Mutated,
    /// Any violation
    #[value(alias = "audit")]
    Audited,
    /// Also a warning
    #[value(aliases = ["warn", "warning"])]
    Warned,
    /// A denial, an invalid object or an error
    #[value(alias = "deny")]
    Denied,
    /// An invalid object or an error
    Invalid,
    /// Only a policy that could not be evaluated
    Error,
    /// No finding
    #[value(alias = "none")]
    Never,
}

impl FailOn {
    fn least(self) -> Option<FindingResult> {
        match self {
            Self::Mutated => Some(FindingResult::Mutated),
            Self::Audited => Some(FindingResult::Audited),
            Self::Warned => Some(FindingResult::Warned),
            Self::Denied => Some(FindingResult::Denied),
            Self::Invalid => Some(FindingResult::Invalid),
            Self::Error => Some(FindingResult::Error),
            Self::Never => None,
        }
    }
}

impl Check {
    pub fn run(self) -> Result<Outcome, Failure> {
        let (format, least) = (self.output, self.fail_on.least());
        let paths = self.manifests.iter().chain(&self.policies).chain(&self.against);
        if paths.filter(|path| *path == Path::new("-")).count() > 1 {
            return Err(Failure::message("standard input can be read only once"));
        }
        let options = self.options()?;
        let (progress, threads) = (options.progress.clone(), rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES));
        threads.build().map_err(Failure::message)?.install(|| {
            let checked = check::run(options);
            progress.finish_and_clear();
            let checked = checked?;
            report(&checked.notices);
            let mut stdout = BufWriter::new(std::io::stdout().lock());
            format.write(
                &checked,
                anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never,
                &mut stdout,
            )?;
            stdout.flush()?;
            if format != Format::Text {
                // Where the report goes to a file, a person still learns what it leaves out.
                let caveats =
                    checked.summary.caveats().into_iter().map(|(label, text)| format!("{label}: {}", OneLine(text)));
                caveats
                    .chain([checked.summary.headline()])
                    .try_for_each(|line| writeln!(std::io::stderr(), "{line}"))?;
            }
            if !checked.errors.is_empty() {
                return Err(checked.errors.into());
            }
            Ok(Outcome::passed_if(!least.is_some_and(|least| checked.has(least))))
        })
    }

    fn options(self) -> Result<Options, Diagnostic> {
        let exclusions = Exclusions::new(&self.exclude, self.baseline.iter());
        let lists_mutations = self.mutations || !self.against.is_empty() || matches!(self.fail_on, FailOn::Mutated);
        Ok(Options {
            exclusions: exclusions.map_err(|error| Diagnostic::error(format!("--exclude: {error}")))?,
            settings: Settings {
                namespace: self.namespace,
                requester: self.user.map(|user| (user, self.groups)),
                template_paths: self.templates.paths,
                lists_mutations,
                now: self.clock.now,
                exceptions_file: self.write_exceptions,
            },
            release: self.release.release(),
            gates: self.release.gates(),
            manifests: self.manifests,
            policies: self.policies,
            against: self.against,
            connection: self.cluster.connection(),
            baseline: self.baseline,
            updates_baseline: self.update_baseline,
            report_set: self.write_reports,
            progress: progress(),
        })
    }
}

/// It draws only on a terminal, and leaves no trace.
fn progress() -> ProgressBar {
    let progress = ProgressBar::new_spinner();
    if let (false, Ok(style)) =
        (progress.is_hidden(), ProgressStyle::with_template("{spinner} {human_pos} objects checked, {elapsed}"))
    {
        progress.set_style(style);
        progress.enable_steady_tick(Duration::from_millis(200));
    }
    progress
}
