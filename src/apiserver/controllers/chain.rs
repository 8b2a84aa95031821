//! Admits a workload and then each object that is made of it, as far as a cluster would get.

use super::{TemplatePath, dependents};
use crate::apiserver::{self, Cause, Remark, StaticCluster, Submission, Submitted, Verdict};
use crate::document::diagnostic::{Diagnostic, Severity};
use crate::document::input::Object;
use crate::document::value::Arena;
use crate::engine::admission::Engine;
use crate::engine::policy::PolicySet;

/// One request and its answer.
pub struct Step<'a> {
    pub submitted: Submitted<'a>,
    pub verdict: Verdict<'a>,
    /// Where in the manifest the object comes from, with a final dot; empty for the manifest itself.
    prefix: String,
}

impl<'a> Step<'a> {
    pub fn judge(engine: Engine<'a>, arena: &'a Arena, submitted: Submitted<'a>) -> Result<Self, Remark> {
        let verdict = apiserver::judge(engine, arena, &submitted).map_err(|stop| stop.to_string())?;
        Ok(Self { submitted, verdict, prefix: String::new() })
    }

    /// A notice for each field that the assumed release drops.
    pub fn dropped(&self, manifest: &Object) -> impl Iterator<Item = Diagnostic> {
        self.verdict
            .dropped
            .iter()
            .map(|it| it.notice().at(manifest.locate(&[&self.prefix, it.path.as_str()].concat())))
    }

    /// Points at the field in the manifest and, if a mutation is to blame, at that too.
    pub fn explain(
        &self,
        cause: &Cause,
        severity: Severity,
        policies: &PolicySet,
        manifest: &Object,
    ) -> Vec<Diagnostic> {
        let say = |message: String| Diagnostic { severity, ..Diagnostic::error(message) };
        let refusal = say(format!("the API server would refuse this {}: {cause}", self.submitted.request.kind.kind));
        let blamed = cause.blame.as_ref().and_then(|blame| {
            let policy = policies.policies().get(blame.policy)?;
            let written = policy.mutations.get(blame.mutation)?.expression.text.location.clone();
            Some(say(format!("that comes of mutations[{}] of the policy {}", blame.mutation, policy.name)).at(written))
        });
        [refusal.at(manifest.locate(&[&self.prefix, cause.field.as_str()].concat()))]
            .into_iter()
            .chain(blamed)
            .collect()
    }
}

/// Adds a step for each dependent of those in `steps`, until one is denied. The last is then the Pod, or what was
/// denied. `after_each` is called when a step is done.
pub fn follow<'a>(
    engine: Engine<'a>,
    arena: &'a Arena,
    cluster: &'a StaticCluster,
    how: &Submission<'a>,
    mut paths: &'a [TemplatePath],
    steps: &mut Vec<Step<'a>>,
    mut after_each: impl FnMut(),
) -> Result<(), Remark> {
    let mut next = 0;
    while let Some(owner) = steps.get(next) {
        let is_stored = owner.verdict.decision.is_allowed() && owner.submitted.request.target.subresource.is_empty();
        let (stored, prefix) = (owner.verdict.prepared.filter(|_| is_stored).unwrap_or_default(), owner.prefix.clone());
        // Only the manifest can be of a custom kind.
        for dependent in dependents(arena, stored, std::mem::take(&mut paths)) {
            let prefix =
                if dependent.template.is_empty() { prefix.clone() } else { format!("{prefix}{}.", dependent.template) };
            let submitted = apiserver::submit(arena, cluster, dependent.manifest, &dependent.submission(how));
            let submitted =
                submitted.map_err(|remark| Remark { path: [&prefix, remark.path.as_str()].concat(), ..remark })?;
            let step = Step { prefix, ..Step::judge(engine, arena, submitted)? };
            after_each();
            let is_allowed = step.verdict.decision.is_allowed();
            steps.push(step);
            if !is_allowed {
                return Ok(());
            }
        }
        next += 1;
    }
    Ok(())
}
