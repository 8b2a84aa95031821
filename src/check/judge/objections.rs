//! What the API server says of its own accord, as findings.

use super::field::Origin;
use super::recorder::hash;
use crate::apiserver::{Cause, Stage, Verdict, is_schema};
use crate::check::finding::{Finding, FindingResult};
use crate::document::value::Value;
use crate::engine::policy::PolicySet;
use crate::kubernetes::schema::Catalog;

pub fn findings(
    policies: &PolicySet,
    verdict: &Verdict<'_>,
    origin: &Origin<'_>,
    is_made: bool,
    is_tainted: bool,
) -> Vec<Finding> {
    // The unknown fields of what a controller makes were its template's.
    let causes = verdict.invalid.iter().filter(|cause| match cause.stage {
        Stage::Decoding => !is_made,
        Stage::Validation => !is_tainted || cause.blame.is_some(),
        Stage::MutatingPlugins | Stage::ValidatingPlugins => true,
    });
    let warning = |text: &String| Finding { cause: hash(text), ..Finding::new(FindingResult::Warned, text) };
    causes.map(|cause| invalid(policies, cause, origin)).chain(verdict.warnings.iter().map(warning)).collect()
}

/// A CustomResourceDefinition that cannot be used.
pub fn to_definition(catalog: &Catalog, definition: Value<'_>) -> Option<Finding> {
    let error = catalog
        .clone()
        .add_crd(definition)
        .err()
        .filter(|_| is_schema(definition.text_at(&["apiVersion"]), "CustomResourceDefinition"))?;
    Some(Finding { field: Some(error.path.clone()), ..Finding::new(FindingResult::Invalid, error.to_string()) })
}

fn invalid(policies: &PolicySet, cause: &Cause, origin: &Origin<'_>) -> Finding {
    let field = origin.join(if cause.field == "<nil>" { "" } else { &cause.field });
    let finding = Finding {
        cause: hash((&cause.field, cause.reason)),
        field: Some(field).filter(|field| !field.is_empty()),
        ..Finding::new(FindingResult::Invalid, cause.to_string())
    };
    let Some((blame, policy)) = cause.blame.as_ref().and_then(|it| Some((it, policies.policies().get(it.policy)?)))
    else {
        return finding;
    };
    let written = policy.mutations.get(blame.mutation).map(|it| format!(", at {}", it.expression.text.location));
    Finding {
        policy: Some(policy.name.to_string()),
        binding: Some(blame.binding.clone()),
        note: Some(format!("this comes of the policy's mutations[{}]{}", blame.mutation, written.unwrap_or_default())),
        ..finding
    }
}
