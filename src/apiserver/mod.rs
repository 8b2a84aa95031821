//! Plays the API server's part around admission and authorization, for the commands that need no cluster.

mod bundle;
mod endpoint;
mod explain;
mod managed_fields;
mod plugins;
mod question;
mod resource_name;
mod static_cluster;
mod storage;
mod submit;

pub use bundle::Bundle;
pub use explain::Explanation;
pub use plugins::ClusterDefaults;
pub use question::{ResourceQuestion, authorize};
pub use static_cluster::{StaticCluster, stored};
pub use storage::{NOW, Write};
pub use submit::{Submission, Submitted, submit, without_object};

use crate::document::value::Arena;
use crate::engine::admission::{Decision, Engine, Interrupted, Request};
use crate::engine::policy::Operation;

/// Mutates, prepares the object for storage, and validates. The decision holds the object as mutation left it.
pub fn admit<'a>(engine: Engine<'a>, arena: &'a Arena, submitted: &Submitted<'a>) -> Result<Decision<'a>, Interrupted> {
    let request = submitted.request;
    let Some(tracked) = submitted.is_manifest.then(|| managed_fields::add(arena, request)).flatten() else {
        return run(engine, arena, submitted, request);
    };
    let decision = run(engine, arena, submitted, tracked)?;
    let is_unchanged = decision.object.same(tracked.object);
    let object = if is_unchanged { request.object } else { managed_fields::remove(arena, decision.object) };
    Ok(Decision { object, ..decision })
}

fn run<'a>(
    engine: Engine<'a>,
    arena: &'a Arena,
    submitted: &Submitted<'a>,
    mut request: Request<'a>,
) -> Result<Decision<'a>, Interrupted> {
    // The plugins run again before the second pass, so a container that a policy adds gets the token too.
    let plugins = |pod| submitted.plugins.and_then(|plugins| plugins.add_to_pod(arena, pod).ok()).unwrap_or(pod);
    let mutated = engine.mutate_around(arena, &request, &plugins)?;
    if !mutated.is_allowed() {
        return Ok(mutated);
    }
    request.object = mutated.object;
    let (name, target) = (request.kind, request.target);
    if matches!(target.operation, Operation::Create | Operation::Update)
        && let Some(kind) = engine.cluster.catalog().group_version_kind(name.group, name.version, name.kind)
    {
        let (namespace, subresource) = (target.namespace, target.subresource);
        let write = Write { namespace, subresource, old: request.old_object, user: request.user_info() };
        request.object = kind.prepare(arena, request.object, &write);
    }
    Ok(Decision { object: mutated.object, ..engine.validate(arena, &request)? })
}
