//! `celadon check`: everything that policies would do to a repository's manifests, or to a cluster's objects.
//!
//! [`manifests`] and [`live`] each find objects, and [`surroundings`] what policies read beside them. The [`panel`]
//! shares the objects out among threads, where a [`judge`] for each policy set turns them into findings.

mod baseline;
mod compare;
mod exceptions;
mod finding;
mod judge;
mod live;
mod manifests;
mod output;
mod panel;
mod summary;
mod surroundings;
mod tally;

use std::collections::HashSet;
use std::path::PathBuf;

use baseline::Baseline;
use finding::Finding;
pub use finding::FindingResult;
use indicatif::ProgressBar;
use judge::Judge;
pub use judge::Settings;
use live::Live;
pub use manifests::Exclusions;
use manifests::Manifests;
pub use output::Format;
use panel::Panel;
use serde::Serialize;
use summary::{Comparison, Summary};
use surroundings::{Interest, Surroundings};
use tally::{Tally, in_order};

use crate::apiserver::Bundle;
use crate::cluster::Connection;
use crate::document::diagnostic::Diagnostic;
use crate::document::input::{self, Object};
use crate::kubernetes::release::{Emulation, FeatureGates, Release};
use crate::kubernetes::schema::Catalog;

pub struct Options {
    /// If empty, the cluster's objects are checked.
    pub manifests: Vec<PathBuf>,
    pub exclusions: Exclusions,
    /// If empty, the cluster's own policies, or none.
    pub policies: Vec<PathBuf>,
    pub against: Vec<PathBuf>,
    pub connection: Option<Connection>,
    /// If absent, the cluster's.
    pub release: Option<Release>,
    pub gates: FeatureGates,
    pub baseline: Option<PathBuf>,
    pub updates_baseline: bool,
    /// The name under which to keep OpenReports in the cluster.
    pub report_set: Option<String>,
    pub settings: Settings,
    pub progress: ProgressBar,
}

#[derive(Serialize)]
pub struct Report {
    pub summary: Summary,
    /// Those of manifests in the order of the input, and those of a cluster by object. Fixed ones come last.
    pub findings: Vec<Finding>,
    /// What could not be read or written. The rest was checked all the same.
    #[serde(skip)]
    pub errors: Vec<Diagnostic>,
    #[serde(skip)]
    pub notices: Vec<Diagnostic>,
}

impl Report {
    pub fn has(&self, least: FindingResult) -> bool {
        self.findings.iter().any(|finding| finding.stands() && finding.result >= least)
    }
}

type Checked<T> = Result<T, Vec<Diagnostic>>;

fn fatal(error: impl ToString) -> Vec<Diagnostic> {
    vec![Diagnostic::error(error.to_string())]
}

/// Fails only if no object can be judged.
pub fn run(mut options: Options) -> Checked<Report> {
    let known = options.baseline.as_deref().filter(|_| !options.updates_baseline).map(Baseline::read).transpose()?;
    let mut live = options.connection.take().map(Live::connect).transpose().map_err(fatal)?;
    let mut about_release = Vec::new();
    let emulation = emulation(&options, live.as_mut(), &mut about_release)?;
    let mut sets = vec![match &mut live {
        Some(live) if options.policies.is_empty() => live.native_policies()?,
        _ => input::read(&options.policies)?,
    }];
    sets.extend((!options.against.is_empty()).then(|| input::read(&options.against)).transpose()?);
    let mut panel = Panel { judges: Vec::new(), progress: options.progress.clone() };
    for objects in &sets {
        let bundle = Bundle::from_objects(objects.iter().cloned().map(Ok), emulation)?;
        panel.judges.push(Judge::new(bundle, &options.settings));
    }
    let [mut tally, mut old] = judge_all(&options, &mut panel, &sets, live.as_mut(), emulation)?;
    let [mut errors, mut warnings] = [&mut tally.errors, &mut tally.notices].map(in_order);
    let mut said = HashSet::new();
    warnings.extend(in_order(&mut tally.dropped).into_iter().filter(|notice| said.insert(notice.message.clone())));
    let offenders = std::mem::take(&mut tally.offenders);
    let mut findings = [&mut tally, &mut old].map(|tally| in_order(&mut tally.findings));
    if let Some(live) = &mut live {
        live.fold(&mut findings);
        live.assumptions.drain(..).for_each(|text| tally.assume(text));
        errors.append(&mut live.errors);
    }
    if let Some(path) = &options.settings.exceptions_file {
        let written = match errors.is_empty() {
            true => offenders
                .write(path, options.settings.now.unwrap_or_else(jiff::Timestamp::now))
                .map_err(|it| it.to_string()),
            false => Err("the run is incomplete".to_owned()),
        };
        match written {
            Ok(notices) => warnings.extend(notices),
            Err(cause) => errors.push(Diagnostic::error(format!("{} was not written: {cause}", path.display()))),
        }
    }
    let [mut findings, old] = findings;
    let mut against = None;
    if !options.against.is_empty() {
        let unchanged;
        (findings, unchanged) = compare::changes(findings, old);
        let new = findings.iter().filter(|finding| finding.stands()).count();
        against = Some(Comparison { new, fixed: findings.len() - new, unchanged });
    }
    let written = options.baseline.as_deref().filter(|_| options.updates_baseline);
    let baseline = written.and_then(|path| update_baseline(path, &findings, &mut errors)).or(known);
    let baseline = baseline.map(|baseline| baseline.excuse(&mut findings));
    let judge = panel.judges.first().ok_or_else(Vec::new)?;
    let forbidden = live.iter().flat_map(|live| live.forbidden.iter().cloned()).collect();
    let summary =
        Summary { forbidden, against, baseline, unreadable: errors.len(), ..Summary::new(judge, tally, &findings) };
    warnings.splice(..0, about_release.into_iter().chain(notices(&options, judge, &summary)));
    let mut report = Report { notices: warnings, summary, findings, errors };
    if let Some((live, name)) = live.as_ref().zip(options.report_set.as_deref()) {
        let published = live.publish(name, &report, options.settings.namespace.as_deref());
        report.errors.extend(published);
    }
    Ok(report)
}

/// A release that was stated wins over the cluster's, so that an upgrade can be tried.
fn emulation(options: &Options, live: Option<&mut Live>, notices: &mut Vec<Diagnostic>) -> Checked<Emulation> {
    let found = live.map(Live::release).transpose().map_err(fatal)?.flatten();
    let release = options.release.or(found);
    notices.extend(release.and_then(Release::if_unknown));
    notices.extend(options.release.zip(found).filter(|(stated, found)| stated != found).map(|(stated, found)| {
        Diagnostic::warning(format!("the cluster is Kubernetes {found}: it gives the schemas, and {stated} the rest"))
    }));
    let emulation = Emulation::new(release, options.gates).map_err(fatal)?;
    // The policies may be meant for celadon's webhook, which runs them on any cluster.
    Ok(if options.release.is_none() && found.is_some() { emulation.tolerating_default_cel() } else { emulation })
}

fn judge_all(
    options: &Options,
    panel: &mut Panel<'_>,
    sets: &[Vec<Object>],
    mut live: Option<&mut Live>,
    emulation: Emulation,
) -> Checked<[Tally; 2]> {
    let manifests = (!options.manifests.is_empty()).then(|| Manifests::find(&options.manifests, &options.exclusions));
    let manifests = manifests.transpose()?;
    let survey = manifests.as_ref().map(|manifests| manifests.survey(&Interest::of(panel), live.is_some()));
    let mut surroundings = match &mut live {
        Some(live) => live
            .surroundings(panel, emulation, &options.settings, survey.as_ref().map(|it| &it.groups))
            .map_err(fatal)?,
        None => Surroundings { catalog: Catalog::of(emulation), ..Surroundings::default() },
    };
    surroundings.from_manifests = survey.unwrap_or_default().of_interest;
    if live.is_some() || !surroundings.from_manifests.is_empty() {
        let namespace = options.settings.namespace.as_deref().unwrap_or("default");
        panel.judges.iter_mut().zip(sets).for_each(|(judge, own)| surroundings.furnish(judge, own, namespace));
    }
    drop(surroundings);
    let [mut tally, old] = match (manifests, live) {
        (Some(manifests), _) => manifests.judge(panel),
        (None, Some(live)) => live.judge(panel, &options.settings),
        (None, None) => Default::default(),
    };
    for policy in panel.judges.iter().take(1).flat_map(Judge::update_policies).filter(|_| !options.manifests.is_empty())
    {
        tally
            .assume_of("each manifest is a create; on an update these policies also read the old object", &policy.name);
    }
    if tally.objects.is_empty() && tally.errors.is_empty() && !options.manifests.is_empty() {
        tally.fail(Diagnostic::error("no objects were found in the input"));
    }
    Ok([tally, old])
}

/// A run that could not read everything would drop entries, so it writes nothing.
fn update_baseline(path: &std::path::Path, findings: &[Finding], errors: &mut Vec<Diagnostic>) -> Option<Baseline> {
    let baseline = Baseline::of(findings);
    let written = if errors.is_empty() {
        baseline.write(path).map_err(|it| it.to_string())
    } else {
        Err("the run is incomplete".into())
    };
    let failed = |cause| errors.push(Diagnostic::error(format!("{} was not written: {cause}", path.display())));
    written.map_err(failed).ok().map(|()| baseline)
}

fn notices(options: &Options, judge: &Judge<'_>, summary: &Summary) -> Vec<Diagnostic> {
    let is_idle = judge.bundle.admission.policies().iter().all(|policy| policy.bindings.is_empty());
    let has_source = !options.policies.is_empty() || options.manifests.is_empty();
    let texts = [
        (is_idle && has_source, "there is no admission policy with a binding, so none will run"),
        (
            !judge.bundle.authorization.is_empty(),
            "authorization policies judge requests, not objects, and were not run",
        ),
        (summary.total.objects == 0 && options.manifests.is_empty(), "no object of the cluster was checked"),
    ];
    let own = texts.into_iter().filter(|(holds, _)| *holds).map(|(_, text)| Diagnostic::warning(text));
    judge.bundle.notices.iter().cloned().chain(own).collect()
}
