//! `celadon test`: runs PolicyTests through the engines that `apply` and `serve` use.

mod access;
mod admission;
mod assertion;
mod coverage;
mod discover;
mod expect;
mod fixtures;
pub mod junit;
mod requester;
mod rollout;
mod simulation;
mod snapshot;
mod suite;

use std::collections::HashSet;
use std::path::Path;
use std::time::{Duration, Instant};

pub use coverage::Coverage;
pub use discover::{Found, discover};
use simulation::Simulation;
use snapshot::Snapshots;
use suite::{Case, Request, Suite};

use crate::apiserver::Bundle;
use crate::document::diagnostic::{Diagnostic, Location};
use crate::document::input::Object;
use crate::kubernetes::release::{Emulation, Release};

type Loadable<T> = Result<T, Vec<Diagnostic>>;

#[derive(Default)]
pub struct Options {
    /// Only cases whose `test/case` name holds this text run.
    pub filter: String,
    pub update_snapshots: bool,
    /// For cases that do not say.
    pub default_plugins: bool,
    /// Likewise.
    pub now: Option<jiff::Timestamp>,
    /// Likewise.
    pub emulation: Emulation,
}

pub struct SuiteResult {
    pub name: String,
    pub location: Location,
    /// Why it, or some of its cases, could not be loaded.
    pub errors: Vec<Diagnostic>,
    pub cases: Vec<CaseResult>,
}

pub struct CaseResult {
    pub name: String,
    pub time: Duration,
    pub findings: Findings,
}

/// What running a case showed.
#[derive(Default)]
pub struct Findings {
    /// None if it passed.
    pub faults: Vec<Diagnostic>,
    /// Diffs, and the policies' account of the request, which explain the faults. They hold ANSI colours.
    pub details: Vec<String>,
    pub warnings: Vec<Diagnostic>,
    /// The snapshot that was written.
    pub updated: Option<String>,
}

impl CaseResult {
    pub fn passed(&self) -> bool {
        self.findings.faults.is_empty()
    }
}

pub struct Runner {
    options: Options,
    snapshots: Snapshots,
    /// A warning is given once, not for every case that shares its cause.
    warned: HashSet<String>,
    pub coverage: Coverage,
}

/// A PolicyTest that has been read, and is yet to run.
pub struct Loaded<'a> {
    document: &'a Object,
    suite: Loadable<Suite>,
}

impl Runner {
    pub fn new(options: Options) -> Self {
        let snapshots = Snapshots::new(options.update_snapshots);
        Self { snapshots, options, warned: HashSet::new(), coverage: Coverage::default() }
    }

    /// Load every test before running any, so that no snapshot is written over a file that a later test reads.
    pub fn load<'a>(&mut self, document: &'a Object) -> Loaded<'a> {
        let suite = Suite::load(document);
        suite.iter().for_each(|suite| self.snapshots.protect(&suite.inputs));
        Loaded { document, suite }
    }

    pub fn run(&mut self, Loaded { document, suite }: Loaded<'_>) -> SuiteResult {
        let (mut cases, mut errors) = (Vec::new(), Vec::new());
        for result in suite.and_then(|suite| self.run_cases(&suite)).unwrap_or_else(|errors| vec![Err(errors)]) {
            match result {
                Ok(case) => cases.push(case),
                Err(own) => errors.extend(own),
            }
        }
        SuiteResult { name: document.name().to_owned(), location: document.location(), errors, cases }
    }

    /// Whether a case that ran has this file as its snapshot.
    pub fn has_snapshot(&self, file: &Path) -> bool {
        self.snapshots.was_checked(file)
    }

    /// A case that cannot be loaded does not keep the others from running.
    fn run_cases(&mut self, suite: &Suite) -> Loadable<Vec<Loadable<CaseResult>>> {
        let given = self.options.emulation;
        let load = |extra: &[Object], Simulation { release, gates, .. }: &Simulation, location: &Location| {
            let emulation = Emulation::new(release.or(given.stated()), given.gates().then(*gates));
            let emulation = emulation.map_err(|cause| vec![Diagnostic::error(cause).at(location.clone())])?;
            let mut bundle = Bundle::from_objects(suite.objects.iter().chain(extra).cloned().map(Ok), emulation)?;
            bundle.notices.extend(release.and_then(Release::if_unknown));
            let overruled = release.zip(given.stated()).filter(|(own, given)| own != given);
            bundle.notices.extend(overruled.map(|(own, given)| {
                Diagnostic::warning(format!("cases with kubeVersion {own} run as that release, and not as {given}"))
            }));
            Loadable::Ok(bundle)
        };
        let shared = load(&[], &suite.simulation, &suite.policies_location)?;
        if shared.is_empty() {
            return Err(vec![Diagnostic::error("spec.policies holds no policy").at(suite.policies_location.clone())]);
        }
        self.coverage.include(&shared);
        let is_chosen = |case: &&Case| format!("{}/{}", suite.name, case.name).contains(&self.options.filter);
        let chosen: Vec<_> = suite.cases.iter().filter(is_chosen).collect();
        let run = |case: &Case| {
            let [own, usual] = [&case.simulation, &suite.simulation].map(|it| (it.release, it.gates));
            let differs = !case.resources.is_empty() || own != usual;
            let own =
                differs.then(|| load(&case.resources, &case.simulation, &case.expect.outcome.location)).transpose()?;
            own.iter().for_each(|bundle| self.coverage.include(bundle));
            self.run_case(own.as_ref().unwrap_or(&shared), case).map_err(|error| vec![error])
        };
        Ok(chosen.into_iter().map(run).collect())
    }

    fn run_case(&mut self, bundle: &Bundle, case: &Case) -> Result<CaseResult, Diagnostic> {
        let started = Instant::now();
        let mut findings = match &case.request {
            Request::Access(request) => request.run(bundle, &case.expect, &mut self.coverage)?,
            Request::Admission(request) => {
                let given = Simulation {
                    default_plugins: Some(self.options.default_plugins),
                    now: self.options.now,
                    ..Simulation::default()
                };
                request.run(
                    bundle,
                    &case.simulation.within(&given),
                    &case.expect,
                    &mut self.coverage,
                    &mut self.snapshots,
                )?
            }
        };
        findings.warnings.splice(..0, bundle.notices.iter().cloned());
        findings.warnings.retain(|warning| self.warned.insert(warning.message.clone()));
        Ok(CaseResult { name: case.name.clone(), time: started.elapsed(), findings })
    }
}

#[cfg(test)]
mod editor_schemas;
