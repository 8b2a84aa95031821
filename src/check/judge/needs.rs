//! What a policy's expressions need beyond the object, which tells when its silence is no pass.

use crate::cel::{Input, Program};
use crate::engine::policy::{Operation, Phase, Policy};

/// Parts of a request that an object does not carry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Context {
    pub requester: bool,
    pub old_object: bool,
}

impl Context {
    pub const NONE: Self = Self { requester: false, old_object: false };

    pub fn shared_with(self, other: Self) -> Self {
        Self { requester: self.requester && other.requester, old_object: self.old_object && other.old_object }
    }

    pub fn with(self, other: Self) -> Self {
        Self { requester: self.requester || other.requester, old_object: self.old_object || other.old_object }
    }
}

/// One entry for each expression of the policy's list of the same name.
pub struct Needs {
    pub conditions: Vec<Context>,
    /// Or `mutations`.
    pub validations: Vec<Context>,
    /// Why the policy cannot be judged at all.
    pub obstacle: Option<String>,
}

impl Needs {
    pub fn of(policy: &Policy) -> Self {
        let rules = &policy.constraints.rules;
        let sees_updates = rules.iter().any(|rule| rule.operations.contains(&Operation::Update));
        let needs = |program: &Program| {
            let text = program.source_with(&policy.variable_programs);
            let reads = |input, name| program.reads(input) && text.contains(name);
            Context {
                requester: reads(Input::Request, "userInfo")
                    || reads(Input::Authorizer, "authorizer")
                    || reads(Input::RequestResource, "authorizer"),
                old_object: sees_updates && reads(Input::OldObject, "oldObject"),
            }
        };
        let steps: Vec<_> = match policy.phase {
            Phase::Mutating => policy.mutations.iter().map(|it| &it.expression).collect(),
            Phase::Validating => policy.validations.iter().map(|it| &it.expression).collect(),
        };
        Self {
            conditions: policy.conditions.iter().map(|it| needs(&it.expression.program)).collect(),
            validations: steps.into_iter().map(|expression| needs(&expression.program)).collect(),
            obstacle: unmatched_operations(policy).map(str::to_owned),
        }
    }
}

/// Every object is sent as a create, so a policy for other requests never runs.
fn unmatched_operations(policy: &Policy) -> Option<&'static str> {
    let sees = |operation| {
        let mut rules = policy.constraints.rules.iter().filter(|rule| rule.operations.contains(&operation));
        let is_bound = policy.bindings.iter().any(|binding| {
            let own = &binding.resources.rules;
            own.is_empty() || own.iter().any(|rule| rule.operations.contains(&operation))
        });
        is_bound && rules.any(|rule| rule.resource_patterns().any(|(_, sub)| matches!(sub, "" | "*")))
    };
    if policy.bindings.is_empty() {
        Some("it has no binding")
    } else if sees(Operation::Create) {
        None
    } else if sees(Operation::Update) {
        Some("it needs an old object, since it matches UPDATE and not CREATE")
    } else {
        Some("it matches only deletions, connections or subresources, which are requests and not objects")
    }
}

pub fn reads_namespaces(policy: &Policy) -> bool {
    let mut criteria = policy.bindings.iter().map(|binding| &binding.resources).chain([&policy.constraints]);
    !policy.bindings.is_empty() && (policy.reads_namespace || criteria.any(|it| !it.namespace_selector.is_empty()))
}
