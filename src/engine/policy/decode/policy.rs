//! Policies of both phases.

use std::collections::HashSet;

use super::common::{invalid, name, non_empty, qualified_name, unique};
use super::enforcement;
use super::expressions::Compiler;
use super::resources::{Rules, match_resources};
use crate::cel::{Input, Purpose};
use crate::document::value::names::{is_dns_label, is_dns_subdomain};
use crate::document::yaml::{Field, Fields, Text};
use crate::engine::policy::STATIC_SUFFIX;
use crate::engine::policy::model::{
    FailurePolicy, Mutation, Named, ParamKind, PatchType, Phase, Policy, Reason, Validation,
};
use crate::kubernetes::release::{Emulation, Gate};

const MAX_CONDITIONS: usize = 64;
const MAX_AUDIT_ANNOTATIONS: usize = 20;
const MAX_ANNOTATION_EXPRESSION_BYTES: usize = 5 << 10;

const SHARED_FIELDS: [&str; 5] = ["paramKind", "matchConstraints", "matchConditions", "variables", "failurePolicy"];

pub fn policy(root: &Field<'_>, phase: Phase, api_version: Text, emulation: Emulation) -> Option<Policy> {
    let (top, own): (&[_], _) = match phase {
        Phase::Mutating => (&["apiVersion", "kind", "metadata", "spec"], ["mutations", "reinvocationPolicy"]),
        Phase::Validating => {
            (&["apiVersion", "kind", "metadata", "spec", "status"], ["validations", "auditAnnotations"])
        }
    };
    let root = root.fields(top);
    let name = name(&root);
    enforcement::forbid(&root);
    let spec = root.get("spec").fields(&[&SHARED_FIELDS[..], &own].concat());
    let mut compiler = Compiler::new(spec.get("paramKind").is_present(), emulation);
    let failure_policies = [("Fail", FailurePolicy::Fail), ("Ignore", FailurePolicy::Ignore)];
    let mut policy = Policy {
        index: 0,
        is_static: name.as_ref().is_some_and(|name| name.ends_with(STATIC_SUFFIX))
            && emulation.is_on(Gate::ManifestBasedAdmissionControlConfig),
        phase,
        // Without a name the rest is still checked, under a stand-in, and then dropped.
        name: name.clone().unwrap_or_else(|| api_version.clone()),
        api_version,
        is_valid: true,
        failure_policy: spec.get("failurePolicy").choice(&failure_policies).unwrap_or(FailurePolicy::Fail),
        param_kind: param_kind(&spec.get("paramKind")),
        constraints: match_resources(&spec.get("matchConstraints"), phase, Rules::Required),
        conditions: conditions(&spec.get("matchConditions"), &compiler),
        variables: spec.get("variables").items().iter().filter_map(|item| compiler.variable(item)).collect(),
        variable_programs: Vec::new(),
        reads_namespace: false,
        reads_request: false,
        reads_authorizer: false,
        is_reinvocable: false,
        mutations: Vec::new(),
        validations: Vec::new(),
        audit_annotations: Vec::new(),
        bindings: Vec::new(),
        exceptions: Default::default(),
    };
    match phase {
        Phase::Mutating => {
            let choices = [("IfNeeded", true), ("Never", false)];
            policy.is_reinvocable = spec.get("reinvocationPolicy").required_choice(&choices).unwrap_or_default();
            let mutations = spec.get("mutations").required().items();
            policy.mutations = mutations.iter().filter_map(|item| mutation(item, &compiler)).collect();
        }
        Phase::Validating => (policy.validations, policy.audit_annotations) = checks(&spec, &compiler),
    }
    policy.variable_programs = compiler.into_variables();
    let reads = |input, skipped| policy.expressions().skip(skipped).any(|(_, program)| program.reads(input));
    (policy.reads_request, policy.reads_namespace, policy.reads_authorizer) = (
        reads(Input::Request, 0),
        reads(Input::NamespaceObject, policy.conditions.len()),
        reads(Input::Authorizer, 0) || reads(Input::RequestResource, 0),
    );
    name.map(|_| policy)
}

fn param_kind(field: &Field<'_>) -> Option<ParamKind> {
    field.node()?;
    let fields = field.fields(&["apiVersion", "kind"]);
    let is_label = |text: &str| is_dns_label(text) && text.starts_with(|c: char| c.is_ascii_lowercase());
    let api_version = fields.get("apiVersion").required().str().inspect(|api_version| {
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        if !(is_label(version) && (group.is_empty() || is_dns_subdomain(group))) {
            invalid(
                &fields.get("apiVersion"),
                api_version,
                "must be a version such as v1, or a group and a version such as apps/v1",
            );
        }
    });
    let kind = fields.get("kind").required().str().inspect(|kind| {
        if !is_label(&kind.to_lowercase()) {
            invalid(&fields.get("kind"), kind, "must be at most 63 letters, digits or '-', and start with a letter");
        }
    });
    let api_version = api_version?.trim_start_matches('/').to_owned();
    Some(ParamKind { api_version, kind: kind?.to_owned(), location: field.location() })
}

pub fn conditions(field: &Field<'_>, compiler: &Compiler) -> Vec<Named> {
    let items = at_most(field, MAX_CONDITIONS);
    let mut seen = HashSet::new();
    let condition = |item: &Field<'_>| {
        let fields = item.fields(&["name", "expression"]);
        let name = fields.get("name").required().text().inspect(|name| {
            qualified_name(&fields.get("name"), name);
            unique(&mut seen, &fields.get("name"), name);
        });
        let expression = compiler.required(fields.get("expression"), Purpose::MatchCondition);
        Some(Named { name: name?, expression: expression? })
    };
    items.iter().filter_map(condition).collect()
}

fn mutation(field: &Field<'_>, compiler: &Compiler) -> Option<Mutation> {
    let fields = field.fields(&["patchType", "applyConfiguration", "jsonPatch"]);
    let choices = [("ApplyConfiguration", PatchType::ApplyConfiguration), ("JSONPatch", PatchType::JsonPatch)];
    let patch_type = fields.get("patchType").required_choice(&choices)?;
    let (name, own, other, purpose) = match patch_type {
        PatchType::ApplyConfiguration => {
            ("ApplyConfiguration", "applyConfiguration", "jsonPatch", Purpose::ApplyConfiguration)
        }
        PatchType::JsonPatch => ("JSONPatch", "jsonPatch", "applyConfiguration", Purpose::JsonPatch),
    };
    if fields.get(other).is_present() {
        fields.get(other).error(format_args!("Invalid value: must not be specified when patchType is {name}"));
    }
    let own = fields.get(own);
    if !own.is_present() {
        own.error(format_args!("Required value: must be specified when patchType is {name}"));
        return None;
    }
    let expression = compiler.required(own.fields(&["expression"]).get("expression"), purpose)?;
    Some(Mutation { patch_type, expression })
}

/// A validating policy's validations and audit annotations.
fn checks(spec: &Fields<'_>, compiler: &Compiler) -> (Vec<Validation>, Vec<Named>) {
    let validations = spec.get("validations").items();
    let annotations = at_most(&spec.get("auditAnnotations"), MAX_AUDIT_ANNOTATIONS);
    if validations.is_empty() && annotations.is_empty() {
        spec.get("validations").error("Required value: validations or auditAnnotations must contain at least one item");
    }
    let mut keys = HashSet::new();
    (
        validations.iter().filter_map(|item| validation(item, compiler)).collect(),
        annotations.iter().filter_map(|item| audit_annotation(item, compiler, &mut keys)).collect(),
    )
}

fn validation(field: &Field<'_>, compiler: &Compiler) -> Option<Validation> {
    let fields = field.fields(&["expression", "message", "messageExpression", "reason"]);
    let expression = compiler.required(fields.get("expression"), Purpose::Validation);
    let message = non_empty(&fields.get("message")).inspect(|message| {
        if message.trim().is_empty() {
            invalid(&fields.get("message"), message, "must be non-empty if specified");
        } else if message.trim().contains(['\n', '\r']) {
            invalid(&fields.get("message"), message, "must not contain line breaks");
        }
    });
    let computed = fields.get("messageExpression");
    let message_expression = non_empty(&computed).and_then(|_| compiler.required(computed, Purpose::MessageExpression));
    let reasons =
        [Reason::Forbidden, Reason::Invalid, Reason::RequestEntityTooLarge].map(|reason| (reason.name(), reason));
    let reason = fields.get("reason").choice(&reasons).unwrap_or(Reason::Invalid);
    Some(Validation { expression: expression?, message, message_expression, reason })
}

fn audit_annotation(field: &Field<'_>, compiler: &Compiler, keys: &mut HashSet<String>) -> Option<Named> {
    let fields = field.fields(&["key", "valueExpression"]);
    let (key, value) = (fields.get("key"), fields.get("valueExpression"));
    let name = key.clone().required().text().inspect(|name| {
        // The policy's name goes before it, as its prefix.
        if name.contains('/') {
            invalid(&key, name, "may not contain '/'")
        } else {
            qualified_name(&key, name)
        }
        unique(keys, &key, name);
    });
    if value
        .node()
        .and_then(|node| node.as_str())
        .is_some_and(|text| text.trim().len() > MAX_ANNOTATION_EXPRESSION_BYTES)
    {
        value.error(format_args!("Too long: must not exceed {MAX_ANNOTATION_EXPRESSION_BYTES} bytes in length"));
    }
    let expression = compiler.required(value, Purpose::AuditAnnotation);
    Some(Named { name: name?, expression: expression? })
}

fn at_most<'d>(field: &Field<'d>, limit: usize) -> Vec<Field<'d>> {
    let items = field.items();
    if items.len() > limit {
        field.error(format_args!("Too many: {}: must have at most {limit} items", items.len()));
    }
    items
}
