//! Bindings of both phases.

use std::collections::HashSet;

use super::common::{label_selector, name, non_empty, path_segment, subdomain, unique};
use super::enforcement;
use super::resources::{Rules, match_resources};
use crate::document::yaml::{Field, Text};
use crate::engine::policy::model::{Action, Binding, ParamChoice, ParamRef, Phase};

pub fn binding(root: &Field<'_>, phase: Phase, api_version: Text) -> Option<Binding> {
    let root = root.fields(&["apiVersion", "kind", "metadata", "spec"]);
    let name = name(&root);
    let is_shadow = enforcement::is_shadow(&root);
    let spec = root.get("spec").fields(match phase {
        Phase::Mutating => &["policyName", "paramRef", "matchResources"],
        Phase::Validating => &["policyName", "paramRef", "matchResources", "validationActions"],
    });
    let policy_name = spec.get("policyName").required().text().inspect(|name| subdomain(&spec.get("policyName"), name));
    let resources = match_resources(&spec.get("matchResources"), phase, Rules::Optional);
    let param_ref = param_ref(&spec.get("paramRef"), api_version.ends_with("/v1alpha1"));
    let actions = if phase == Phase::Validating { actions(spec.get("validationActions")) } else { Vec::new() };
    Some(Binding {
        phase,
        api_version,
        name: name?,
        policy_name: policy_name?,
        resources,
        param_ref,
        actions,
        is_shadow,
    })
}

fn actions(field: Field<'_>) -> Vec<Action> {
    let choices = [Action::Audit, Action::Deny, Action::Warn].map(|action| (action.name(), action));
    let mut seen = HashSet::new();
    let action = |item: Field<'_>| item.required_choice(&choices).inspect(|it| unique(&mut seen, &item, it.name()));
    let actions: Vec<_> = field.required_choices(&choices).into_iter().filter_map(action).collect();
    if actions.contains(&Action::Deny) && actions.contains(&Action::Warn) {
        field.error("Invalid value: must not contain both Deny and Warn, which would say the same thing twice");
    }
    actions
}

/// Only `v1alpha1` has a default for `parameterNotFoundAction`.
fn param_ref(field: &Field<'_>, denies_by_default: bool) -> Option<ParamRef> {
    field.node()?;
    let fields = field.fields(&["name", "namespace", "selector", "parameterNotFoundAction"]);
    let action = fields.get("parameterNotFoundAction");
    let choices = [("Allow", false), ("Deny", true)];
    let is_required =
        if denies_by_default { action.choice(&choices) } else { action.required_choice(&choices) }.unwrap_or(true);
    let namespace = non_empty(&fields.get("namespace")).map(|namespace| namespace.to_string());
    let selector = fields.get("selector");
    let choice = match (non_empty(&fields.get("name")), selector.is_present()) {
        (Some(name), false) => {
            path_segment(&fields.get("name"), &name);
            ParamChoice::Name(name.to_string())
        }
        (None, true) => ParamChoice::Selector(label_selector(&selector)),
        (Some(_), true) => {
            selector.error("Forbidden: name and selector are mutually exclusive");
            return None;
        }
        (None, false) => {
            field.error("Required value: one of name or selector must be specified");
            return None;
        }
    };
    Some(ParamRef { choice, namespace, is_required, location: field.location() })
}
