//! Tells whoever applies a workload that its Pods would be denied, as Pod Security does.

use super::{CONTROLLERS, Controller, dependents};
use crate::apiserver::{self, MissingClasses, StaticCluster, Submission};
use crate::document::value::Arena;
use crate::engine::admission::{Engine, Interrupted, Request, Selection};

/// The API server shortens all of a response's warnings once they pass 4,096 characters together.
const WARNING_CHARACTERS: usize = 1024;

/// A warning, if the policies would deny something that controllers make of the request's object.
/// `cluster` stands in for the API server's own plugins, and the engine's for all that policies read.
pub fn forecast<'a>(
    engine: Engine<'a>,
    arena: &'a Arena,
    cluster: &'a StaticCluster,
    request: &Request<'a>,
) -> Result<Option<String>, Interrupted> {
    let (workload, user) = (request.object, request.user_info().text_at(&["username"]));
    let is_workload = Controller::of(workload.text_at(&["apiVersion"]), request.kind.kind).is_some();
    // Nobody reads a controller's warnings, and the owner's author has had them.
    let account = user.strip_prefix("system:serviceaccount:kube-system:");
    if !is_workload
        || !request.target.subresource.is_empty()
        || CONTROLLERS.iter().any(|it| Some(it.account) == account)
    {
        return Ok(None);
    }
    let engine = Engine { observer: &(), selection: Selection::default(), ..engine.with_half_the_time() };
    let how = Submission {
        namespace: request.target.namespace,
        missing_classes: MissingClasses::Assumed,
        ..Submission::default()
    };
    let mut owners = vec![workload];
    while let Some(owner) = owners.pop() {
        for dependent in dependents(arena, owner, &[]) {
            // What cannot be decoded, the API server has refused already.
            let Ok(submitted) = apiserver::submit(arena, cluster, dependent.manifest, &dependent.submission(&how))
            else {
                continue;
            };
            let verdict = apiserver::judge(engine, arena, &submitted)?;
            if let Some(denial) = verdict.decision.denial {
                let (made, kind) = (submitted.request.kind.kind, request.kind.kind);
                let warning = format!("the {made}s of this {kind} would be denied: {}", denial.message);
                return Ok(Some(format!("{warning:.WARNING_CHARACTERS$}").replace(char::is_control, " ")));
            }
            owners.extend(verdict.prepared);
        }
    }
    Ok(None)
}
