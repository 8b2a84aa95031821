//! An `admission` case: one request through mutation and validation.

use std::cell::{Cell, RefCell};

use jiff::Timestamp;

use super::coverage::Reached;
use super::expect::Expectation;
use super::fixtures::Fixtures;
use super::requester::{self, Requester};
use super::simulation::Simulation;
use super::snapshot::Snapshots;
use super::{Coverage, Findings, rollout};
use crate::apiserver::controllers::{self, Step};
use crate::apiserver::{self, Bundle, Explanation, Stage, Submission};
use crate::document::diagnostic::{Diagnostic, Severity};
use crate::document::input::Object;
use crate::document::value::Arena;
use crate::document::yaml::{self, Field};
use crate::engine::admission::{Decision, Engine, Event, Journal, Observer, Outcome, Request};
use crate::engine::policy::{ExceptionAction, Operation, Policy};

pub struct AdmissionRequest {
    /// For a DELETE, the object that goes.
    manifest: Object,
    old: Option<Object>,
    operation: Option<Operation>,
    subresource: String,
    namespace: String,
    dry_run: bool,
    requester: Requester,
}

impl AdmissionRequest {
    pub fn read(admission: &Field<'_>, files: &Fixtures<'_>) -> Option<Self> {
        let keys = ["object", "oldObject", "operation", "subResource", "namespace", "dryRun"];
        let fields = admission.fields(&[&keys[..], &requester::KEYS].concat());
        let text = |key| fields.get(key).str().unwrap_or_default().to_owned();
        let operation = fields.get("operation").choice(&Operation::ALL.map(|operation| (operation.name(), operation)));
        let (object, old) = (fields.get("object"), files.object(&fields.get("oldObject")));
        let deletes_old = operation == Some(Operation::Delete) && !object.is_present() && old.is_some();
        let manifest = if deletes_old { old.clone() } else { files.object(&object.required()) };
        if manifest.as_ref().is_some_and(|manifest| manifest.kind() == "AdmissionReview") {
            let others = admission.entries().into_iter().filter(|(key, _)| *key != "object");
            others.for_each(|(_, other)| other.error("has no effect, since an AdmissionReview is a whole request"));
        }
        Some(Self {
            old,
            operation,
            subresource: text("subResource"),
            namespace: text("namespace"),
            dry_run: fields.get("dryRun").bool().unwrap_or(false),
            requester: Requester::read(&fields),
            manifest: manifest?,
        })
    }

    pub fn run(
        &self,
        bundle: &Bundle,
        simulation: &Simulation,
        expect: &Expectation,
        coverage: &mut Coverage,
        snapshots: &mut Snapshots,
    ) -> Result<Findings, Diagnostic> {
        let arena = Arena::new();
        let submission = Submission {
            user: self.requester.user(&arena),
            namespace: &self.namespace,
            operation: self.operation,
            old: self.old.as_ref().map(|old| old.node.to_value(&arena)).unwrap_or_default(),
            subresource: &self.subresource,
            dry_run: self.dry_run,
            default_plugins: simulation.default_plugins.unwrap_or(false),
            ..Submission::default()
        };
        let manifest = self.manifest.node.to_value(&arena);
        let submitted =
            apiserver::submit(&arena, &bundle.cluster, manifest, &submission).map_err(|it| it.error(&self.manifest))?;
        let mut findings = Findings::default();
        let no_schema = submitted.schema_warning.iter().map(|it| Diagnostic::warning(it).at(self.manifest.location()));
        findings.warnings.extend(no_schema.chain(submitted.remarks.iter().map(|it| it.warning(&self.manifest))));
        let watcher = Watcher::default();
        let engine = watcher.engine(bundle, simulation.now);
        let mut steps = vec![Step::judge(engine, &arena, submitted).map_err(|it| it.error(&self.manifest))?];
        if simulation.workloads.unwrap_or(!simulation.pod_templates.is_empty()) {
            controllers::follow(
                engine,
                &arena,
                &bundle.cluster,
                &submission,
                &simulation.pod_templates,
                &mut steps,
                || (),
            )
            .map_err(|it| it.error(&self.manifest))?;
        }
        findings.warnings.extend(steps.iter().flat_map(|step| step.dropped(&self.manifest)));
        coverage.record_admission(&bundle.admission, &watcher.reached);

        // With workloads, the case is about the Pod, or about what was denied on the way to it.
        let Some(last) = steps.last() else { return Ok(findings) };
        let (request, decision) = (last.submitted.request, &last.verdict.decision);
        let is_mutated = |step: &Step<'_>| step.verdict.decision.object != step.submitted.request.object;
        let outcome = watcher.outcome(decision, steps.iter().any(is_mutated));
        findings.faults.extend(watcher.check_outcome(expect, outcome, decision));
        rollout::check(expect, &watcher.journal.take(), outcome, watcher.has_shadow_run.get(), &mut findings);
        if simulation.now.is_none() && watcher.has_read_clock.get() {
            let warning =
                Diagnostic::warning("this case depends on the clock, since it meets an exception that expires");
            findings.warnings.push(warning.at(expect.outcome.location.clone()).with_help("state the time with `now`"));
        }
        let warnings: Vec<_> = steps.iter().flat_map(|step| step.verdict.decision.warnings.clone()).collect();
        findings.faults.extend(expect.check_warnings(&warnings));
        self.check_validity(&steps, bundle, expect, &mut findings);
        findings.faults.extend(expect.check_annotations(&decision.audit_annotations));
        // With another outcome these would only repeat the news.
        if outcome == expect.outcome.as_str() {
            findings
                .faults
                .extend(expect.assertions.iter().filter_map(|it| it.check(decision.object, request.old_object)));
            if is_mutated(last) && expect.is_idempotent {
                let mut again = request;
                again.object = decision.object;
                check_idempotence(bundle, &arena, &again, simulation.now, expect, &mut findings);
            }
            expect.snapshot.iter().for_each(|snapshot| snapshots.check(snapshot, decision.object, &mut findings));
        } else {
            findings.details.push(yaml::diff(("request", request.object), ("result", decision.object)));
        }
        if !findings.faults.is_empty() {
            findings.details.push(watcher.explanation.to_string());
        }
        Ok(findings)
    }

    /// A fixture that was invalid to begin with only gets a warning, since tests often leave out what no policy reads.
    fn check_validity(&self, steps: &[Step<'_>], bundle: &Bundle, expect: &Expectation, findings: &mut Findings) {
        let causes = steps.iter().flat_map(|step| step.verdict.invalid.iter().map(move |cause| (step, cause)));
        let first =
            causes.filter(|(_, cause)| cause.stage != Stage::Decoding).min_by_key(|(_, cause)| cause.blame.is_none());
        match (first, &expect.valid) {
            (None, Some((false, stated))) => {
                findings.faults.push(
                    Diagnostic::error("expected an invalid object, but no fault is known in it").at(stated.clone()),
                );
            }
            (None, _) | (Some(_), Some((false, _))) => {}
            (Some((step, cause)), stated) if stated.is_some() || step.verdict.was_valid => {
                let mut faults = step.explain(cause, Severity::Error, &bundle.admission, &self.manifest);
                let help = "correct the mutation, or allow this with `valid: false`";
                faults.iter_mut().skip(1).for_each(|blame| blame.help = Some(help.into()));
                findings.faults.extend(faults);
            }
            (Some((step, cause)), _) => {
                findings.warnings.extend(step.explain(cause, Severity::Warning, &bundle.admission, &self.manifest))
            }
        }
    }
}

/// A mutation meets its own output when it is reinvoked, when an object is updated, and when a copy is applied.
fn check_idempotence<'a>(
    bundle: &'a Bundle,
    arena: &'a Arena,
    again: &Request<'a>,
    now: Option<Timestamp>,
    expect: &Expectation,
    findings: &mut Findings,
) {
    let watcher = Watcher::default();
    let second = watcher.engine(bundle, now).mutate(arena, again);
    let fault = match (second, watcher.errors.borrow().first()) {
        (Ok(second), None) if second.object == again.object && second.is_allowed() => return,
        (Ok(second), None) if second.is_allowed() => {
            findings.details.push(yaml::diff(("first run", again.object), ("second run", second.object)));
            Diagnostic::error("the mutation is not idempotent: a second run changes its output again")
                .with_note(watcher.changes.borrow().join("; "))
        }
        (_, error) => Diagnostic::error("the mutation is not idempotent: a second run fails on its output")
            .with_note(error.map_or("the second run was refused", String::as_str)),
    };
    let help = "guard the mutation with a match condition, or allow this with `idempotent: false`";
    findings.faults.push(fault.at(expect.outcome.location.clone()).with_help(help));
}

#[derive(Default)]
struct Watcher {
    explanation: Explanation,
    reached: Reached,
    has_matched: Cell<bool>,
    journal: Journal,
    has_shadow_run: Cell<bool>,
    has_read_clock: Cell<bool>,
    /// Whether the run in progress is in shadow.
    is_shadow: Cell<bool>,
    /// Whether an exception skips it, so that its errors do not count.
    is_skipped: Cell<bool>,
    /// Of the run in progress. A false condition makes another's error moot.
    pending: RefCell<Vec<String>>,
    errors: RefCell<Vec<String>>,
    /// Which mutations changed the object.
    changes: RefCell<Vec<String>>,
}

impl Watcher {
    fn engine<'a>(&'a self, bundle: &'a Bundle, now: Option<Timestamp>) -> Engine<'a> {
        Engine { observer: self, now, ..Engine::new(&bundle.admission, &bundle.cluster) }
    }

    /// An error wins over all else, even if a failure policy hides it from the user.
    fn outcome(&self, decision: &Decision<'_>, is_mutated: bool) -> &'static str {
        match &decision.denial {
            _ if !self.errors.borrow().is_empty() => "error",
            Some(denial) if denial.is_error => "error",
            Some(_) => "denied",
            None if is_mutated => "mutated",
            None if self.has_matched.get() => "unchanged",
            None => "not-matched",
        }
    }

    fn check_outcome(&self, expect: &Expectation, outcome: &str, decision: &Decision<'_>) -> Option<Diagnostic> {
        let errors = self.errors.borrow();
        let denial = decision.denial.as_ref().map(|denial| denial.message.as_str());
        let unsaid =
            errors.iter().map(String::as_str).filter(|error| denial.is_none_or(|denial| !denial.contains(error)));
        expect.check_outcome(outcome, &denial.into_iter().chain(unsaid).collect::<Vec<_>>())
    }
}

impl Observer for Watcher {
    fn wants_detail(&self) -> bool {
        true
    }

    fn wants_shadow(&self) -> bool {
        true
    }

    fn observe(&self, policy: &Policy, event: Event<'_>) {
        self.explanation.observe(policy, event);
        self.reached.observe(policy, event);
        self.journal.observe(policy, event);
        if let Event::Excepted(exception) | Event::Unexcepted { exception, .. } = event {
            self.has_read_clock.set(self.has_read_clock.get() || exception.expires.is_some());
        }
        match event {
            Event::Started { binding, .. } => {
                self.is_shadow.set(binding.is_some_and(|binding| binding.is_shadow));
                self.is_skipped.set(false);
            }
            Event::Excepted(exception) => self.is_skipped.set(exception.action == ExceptionAction::Skip),
            Event::Finished(outcome) if self.is_shadow.get() && outcome != Outcome::NotMatched => {
                self.has_shadow_run.set(true)
            }
            Event::Failed { .. } if self.is_skipped.get() => {}
            _ if self.is_shadow.get() => {}
            Event::Mutated { index, before, after } if before != after => {
                let change = format!("mutations[{index}] of the policy {} changes it", policy.name);
                let mut changes = self.changes.borrow_mut();
                if !changes.contains(&change) {
                    changes.push(change);
                }
            }
            Event::Failed { message, .. } => self.pending.borrow_mut().push(message.to_owned()),
            Event::Finished(Outcome::NotMatched | Outcome::NotReinvoked) => self.pending.borrow_mut().clear(),
            Event::Finished(_) => {
                self.has_matched.set(true);
                self.errors.borrow_mut().append(&mut self.pending.borrow_mut());
            }
            _ => {}
        }
    }
}
