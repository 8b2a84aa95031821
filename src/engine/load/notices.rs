//! Names what was given among the policies, and loads without an error, but will not run, or not as it seems to.

use super::Role;
use crate::document::diagnostic::Diagnostic;
use crate::document::input::Object;
use crate::engine::policy::{PolicySet, STATIC_SUFFIX};
use crate::kubernetes::release::{Emulation, Gate};

pub fn notices(policies: &PolicySet, others: &[Object], emulation: Emulation) -> Vec<Diagnostic> {
    let not_run = others.iter().filter_map(|object| not_run(policies, object));
    let unbound = policies.policies().iter().filter(|policy| policy.bindings.is_empty()).map(|policy| {
        let (kind, name) = (policy.phase.policy_kind(), policy.name.as_str());
        Diagnostic::warning(format!("{kind} {name:?} will not run: it has no binding"))
            .with_rule("unbound-policy")
            .at(policy.name.location.clone())
            .with_help(format!("add a {} that names it", policy.phase.binding_kind()))
    });
    let dangling = policies.dangling_bindings().iter().map(|binding| {
        let (kind, name, policy) = (binding.phase.binding_kind(), binding.name.as_str(), binding.policy_name.as_str());
        Diagnostic::warning(format!("{kind} {name:?} has no effect: its policy {policy:?} was not given"))
            .with_rule("dangling-binding")
            .at(binding.policy_name.location.clone())
    });
    let named =
        policies.exceptions().flat_map(|exception| exception.policies.iter().map(move |name| (exception, name)));
    let idle = named.filter(|(_, name)| !policies.has_policy(name)).map(|(exception, name)| {
        let (exception, policy) = (exception.name.as_str(), name.as_str());
        Diagnostic::warning(format!("PolicyException {exception:?} names the policy {policy:?}, which was not given"))
            .with_rule("dangling-exception")
            .at(name.location.clone())
    });
    not_run.chain(unbound).chain(dangling).chain(idle).chain(about_release(policies, emulation)).collect()
}

fn about_release(policies: &PolicySet, emulation: Emulation) -> impl Iterator<Item = Diagnostic> {
    let not_static =
        policies.policies().iter().find(|it| it.name.ends_with(STATIC_SUFFIX) && !it.is_static).map(|it| {
            let (gate, release) = (Gate::ManifestBasedAdmissionControlConfig, emulation.release());
            let flag = match release < gate.first_release() {
                true => "--kube-version 1.37".to_owned(),
                false => format!("--feature-gates {}=true", gate.name()),
            };
            let effect = "so it never sees policies and bindings";
            Diagnostic::warning(format!("{:?} is no static policy in Kubernetes {release}, {effect}", it.name.as_str()))
                .at(it.name.location.clone())
                .with_help(format!("if the cluster loads it from a file, say so with {flag}"))
        });
    let expressions = policies.policies().iter().flat_map(|policy| policy.expressions());
    let additions = expressions.flat_map(|(text, program)| program.uses().additions.iter().map(move |it| (text, it)));
    let refused = additions.filter_map(move |(text, addition)| {
        let objection = addition.objection(emulation.stated()?)?;
        let warning = Diagnostic::warning(format!("the API server would refuse this as a new policy: {objection}"));
        Some(warning.at(text.locate(addition.range.clone())))
    });
    not_static.into_iter().chain(refused)
}

fn not_run(policies: &PolicySet, object: &Object) -> Option<Diagnostic> {
    let (kind, name) = (object.kind(), object.name());
    let notice = match Role::of(object) {
        Role::Foreign(engine) => Diagnostic::warning(format!("{kind} {name:?} will not run: it is a {engine} policy"))
            .with_rule("foreign-policy")
            .with_help("rewrite it as a ValidatingAdmissionPolicy or a MutatingAdmissionPolicy"),
        Role::OtherAdmissionControl => {
            Diagnostic::warning(format!("{kind} {name:?} is not applied: celadon runs only policies"))
        }
        _ => return None,
    };
    // The native policies that Gatekeeper generates take its constraints as their params.
    let mut param_kinds = policies.policies().iter().filter_map(|policy| policy.param_kind.as_ref());
    let is_param = param_kinds.any(|param| param.kind == kind && param.api_version == object.api_version());
    (!is_param).then(|| notice.at(object.location()))
}
