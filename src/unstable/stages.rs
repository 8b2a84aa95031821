//! The stages of a review, one at a time, for the benchmarks.

use std::error::Error;
use std::hint::black_box;

use crate::apiserver::Bundle;
use crate::cel::{Evaluation, Inputs, POLICY_BUDGET};
use crate::document::input;
use crate::document::value::{Arena, Value};
use crate::engine::admission::{Engine, Limits, Review};
use crate::engine::cluster_state::ClusterState;
use crate::engine::policy::{PatchType, Phase, Policy};
use crate::kubernetes::patch;
use crate::kubernetes::schema::Edit;

/// Gets a stage's name, and a closure that runs that stage once.
pub type Measure<'m> = &'m mut dyn FnMut(&str, &mut dyn FnMut());

/// Offers each stage of a mutating review. Merging and defaulting cover the apply configurations.
pub fn admission(policies: &str, body: &[u8], measure: Measure<'_>) -> Result<(), Box<dyn Error>> {
    let (bundle, arena) = (load(policies)?, Arena::new());
    let engine = Engine::new(&bundle.admission, &bundle.cluster);
    let review = Review::parse(&arena, body, engine.policies)?;
    let (request, object) = (review.request, review.request.object);
    let kind = bundle.cluster.catalog().group_version_kind(request.kind.group, request.kind.version, request.kind.kind);
    let kind = kind.ok_or("the review's kind is unknown")?;
    let decision = engine.mutate(&arena, &request)?;
    let fields = crate::document::value::json::parse(&arena, body)?.at(&["request"]);
    let mut merges = Vec::new();
    for policy in bundle.admission.policies() {
        for mutation in policy.mutations.iter().filter(|mutation| mutation.patch_type == PatchType::ApplyConfiguration)
        {
            let (configuration, _) =
                evaluation(&arena, policy, fields).apply_configuration(&mutation.expression.program)?;
            merges.push((
                configuration,
                patch::apply_configuration(&arena, kind.schema(), object, configuration, &mut Default::default())?,
            ));
        }
    }

    let mut stage = |name, run: &dyn Fn(&Arena) -> usize| in_a_reused_arena(measure, name, run);
    stage("parse", &|arena| usize::from(black_box(Review::parse(arena, body, engine.policies)).is_ok()));
    stage("match", &|arena| engine.count_selected(arena, &request, Phase::Mutating));
    stage("cel", &|arena| {
        let run = |policy| {
            let mut evaluation = evaluation(arena, policy, fields);
            let mutations = policy.mutations.iter().map(|mutation| &mutation.expression);
            let expressions = policy.conditions.iter().map(|condition| &condition.expression).chain(mutations);
            expressions.filter(|expression| evaluation.value(&expression.program).is_ok()).count()
        };
        bundle.admission.policies().iter().map(run).sum()
    });
    stage("merge", &|arena| {
        merges
            .iter()
            .flat_map(|it| patch::apply_configuration(arena, kind.schema(), object, it.0, &mut Default::default()))
            .count()
    });
    stage("defaulting", &|arena| {
        merges.iter().flat_map(|it| kind.normalize(arena, object, it.1, Edit::ApplyConfiguration)).count()
    });
    stage("merge and defaulting in one walk", &|arena| {
        merges.iter().flat_map(|it| patch::apply_quickly(arena, kind, object, it.0, &mut Default::default())).count()
    });
    stage("diff", &|_| review.respond(&decision).len());
    stage("whole review", &|arena| {
        let respond = |review: Review<'_>| Some(review.respond(&engine.mutate(arena, &review.request).ok()?).len());
        Review::parse(arena, body, engine.policies).ok().and_then(respond).unwrap_or_default()
    });
    Ok(())
}

/// Offers one access review, from its bytes to those of the answer.
pub fn authorization(policies: &str, body: &[u8], measure: Measure<'_>) -> Result<(), Box<dyn Error>> {
    let policies = load(policies)?.authorization;
    policies.review(&Arena::new(), body)?;
    in_a_reused_arena(measure, "authorize", &|arena| {
        policies.review(arena, body).map_or(0, |answer| answer.to_json().len())
    });
    Ok(())
}

fn load(policies: &str) -> Result<Bundle, String> {
    let bundle = input::from_text("policies", policies)
        .and_then(|objects| Bundle::from_objects(objects.into_iter().map(Ok), Default::default()));
    bundle.map_err(|errors| errors.iter().map(|error| format!("{error}\n")).collect())
}

fn evaluation<'a>(arena: &'a Arena, policy: &'a Policy, request: Value<'a>) -> Evaluation<'a, 'a> {
    let inputs =
        Inputs { object: request.at(&["object"]), request, variables: &policy.variable_programs, ..Inputs::default() };
    Evaluation::new(arena, inputs, POLICY_BUDGET, Limits::NONE)
}

fn in_a_reused_arena(measure: Measure<'_>, name: &str, run: &dyn Fn(&Arena) -> usize) {
    let mut arena = Arena::new();
    measure(name, &mut || {
        black_box(run(&arena));
        arena.reset();
    });
}
