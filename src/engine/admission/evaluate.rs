//! Gives a policy's expressions the inputs and the budgets that the API server gives them.
//!
//! It follows `staging/src/k8s.io/apiserver/pkg/admission/plugin/cel/activation.go` and
//! `staging/src/k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions/matcher.go` in Kubernetes v1.34.

use super::context::{Context, MutationError, PolicyError};
use super::select::Invocation;
use super::view::View;
use super::{Check, Event, Interrupted, Outcome, Step};
use crate::cel::{self, Access, Authorizer, Evaluation, Failure, Inputs, Origin};
use crate::document::value::Value;
use crate::engine::cluster_state::LookupError;
use crate::engine::policy::{Expression, GroupVersionResource, Policy, Reason};
use crate::kubernetes::patch::{Configuration, Operation};
use crate::kubernetes::rbac::{self, Attributes, User};

/// One invocation, ready to evaluate.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    context: &'a Context<'a>,
    invocation: &'a Invocation<'a>,
    pub view: View<'a>,
}

/// The inputs that only some expressions get.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Conditions,
    Main,
    Messages,
    Annotations,
}

impl<'a> Run<'a> {
    #[inline(always)]
    pub fn start(context: &'a Context<'a>, invocation: &'a Invocation<'a>) -> Result<Self, PolicyError> {
        Ok(Self { context, invocation, view: context.view(invocation.resource)? })
    }

    /// How a run ends that an exception skips. It counts as excepted only if the policy's own conditions do not rule it out.
    #[cold]
    pub fn skipped(
        context: &'a Context<'a>,
        invocation: &'a Invocation<'a>,
        object: Value<'a>,
    ) -> Result<Outcome, Interrupted> {
        match Self::start(context, invocation).and_then(|run| run.conditions_hold(object)) {
            Ok(false) => Ok(Outcome::NotMatched),
            Err(PolicyError::Interrupted(interrupted)) => Err(interrupted),
            _ => Ok(Outcome::Excepted),
        }
    }

    /// All the conditions are evaluated. One that is false outweighs any that fail, but not a spent budget.
    pub fn conditions_hold(&self, object: Value<'a>) -> Result<bool, PolicyError> {
        let policy = self.invocation.policy;
        if policy.conditions.is_empty() {
            return Ok(true);
        }
        let mut evaluator = self.evaluator(Stage::Conditions, object, Value::Null, cel::CONDITIONS_BUDGET);
        let (mut all_hold, mut errors) = (true, Vec::new());
        for (index, condition) in policy.conditions.iter().enumerate() {
            match evaluator.bool(&condition.expression) {
                Ok(holds) => {
                    self.context.tell(policy, Event::Checked { check: Check::Condition(index), holds });
                    all_hold &= holds;
                }
                Err(PolicyError::Failed(message)) => errors.push((index, message)),
                Err(fault) => return Err(fault),
            }
        }
        if !all_hold || errors.is_empty() {
            return Ok(all_hold);
        }
        let mut messages = Vec::new();
        for (index, message) in errors {
            self.context.tell(policy, Event::Failed { step: Some(Step::Condition(index)), message: &message });
            if !messages.contains(&message) {
                messages.push(message);
            }
        }
        let joined = messages.join(", ");
        Err(PolicyError::Reported(if messages.len() > 1 { format!("[{joined}]") } else { joined }))
    }

    /// CEL's `namespaceObject`, which match conditions do not get. It is looked up only for a policy that reads it.
    #[inline]
    pub fn namespace(&self) -> Result<Value<'a>, PolicyError> {
        let request = &self.context.request;
        let is_namespace = || request.kind.group.is_empty() && request.kind.kind == "Namespace";
        let has_namespace = || !request.target.namespace.is_empty() && !is_namespace();
        if self.invocation.policy.reads_namespace && has_namespace() {
            self.context.namespace()
        } else {
            Ok(Value::Null)
        }
    }

    /// For one mutation, or for all the validations.
    pub fn main_evaluator(&self, object: Value<'a>, namespace: Value<'a>) -> Evaluator<'a> {
        self.evaluator(Stage::Main, object, namespace, cel::POLICY_BUDGET)
    }

    /// Messages get what the validations left of the budget.
    pub fn message_evaluator(
        &self,
        object: Value<'a>,
        namespace: Value<'a>,
        validations: &Evaluator<'a>,
    ) -> Evaluator<'a> {
        self.evaluator(Stage::Messages, object, namespace, validations.evaluation.budget_left())
    }

    pub fn annotation_evaluator(&self, object: Value<'a>, namespace: Value<'a>) -> Evaluator<'a> {
        self.evaluator(Stage::Annotations, object, namespace, cel::POLICY_BUDGET)
    }

    /// It cannot fail, so that the result is built in place: it is some hundreds of bytes.
    fn evaluator(&self, stage: Stage, object: Value<'a>, namespace_object: Value<'a>, budget: u64) -> Evaluator<'a> {
        let (context, policy) = (self.context, self.invocation.policy);
        let target = &context.request.target;
        let resource = if stage == Stage::Conditions { target.resource } else { self.view.resource };
        let inputs = Inputs {
            object: context.object_in(self.view, object),
            old_object: context.object_in(self.view, context.request.old_object),
            params: self.invocation.params,
            request: if policy.reads_request { context.request_in(self.view, resource) } else { Value::Null },
            namespace_object,
            variables: &policy.variable_programs,
            access: (policy.reads_authorizer && matches!(stage, Stage::Conditions | Stage::Main))
                .then(|| access(context)),
        };
        let mut evaluator = Evaluator {
            context,
            policy,
            evaluation: Evaluation::new(context.arena, inputs, budget, context.engine.limits),
        };
        if context.wants_detail {
            evaluator.evaluation.start_trace();
        }
        evaluator
    }
}

pub(super) fn access<'a>(context: &'a Context<'a>) -> &'a Access<'a, 'a> {
    let target = &context.request.target;
    let GroupVersionResource { group, version, plural } = target.resource;
    let (subresource, namespace, name) = (target.subresource, target.namespace, target.name);
    let resource = rbac::ResourceAttributes {
        group,
        version,
        resource: plural,
        subresource,
        namespace,
        name,
        ..Default::default()
    };
    let user = User::from_user_info(context.arena, context.request.user_info());
    context.arena.alloc(Access { authorizer: context, user, resource })
}

impl Authorizer for Context<'_> {
    fn authorize(&self, question: &Attributes<'_>) -> Result<cel::Decision, Interrupted> {
        match self.engine.cluster.check_access(question) {
            Ok(decision) => Ok(decision),
            Err(LookupError::WouldWait) => Err(Interrupted::WouldWait),
            // As a mere refusal, it would satisfy a negated check.
            Err(LookupError::Failed(cause)) => Ok(cel::Decision { failure: Some(cause), ..Default::default() }),
        }
    }
}

/// Expressions that share a budget, and the values of their variables.
pub struct Evaluator<'a> {
    context: &'a Context<'a>,
    policy: &'a Policy,
    evaluation: Evaluation<'a, 'a>,
}

impl<'a> Evaluator<'a> {
    pub fn bool(&mut self, expression: &'a Expression) -> Result<bool, PolicyError> {
        let result = self.evaluation.holds(&expression.program);
        self.finish(expression, result)
    }

    /// `None` for null.
    pub fn text(&mut self, expression: &'a Expression) -> Result<Option<&'a str>, PolicyError> {
        let result = self.evaluation.value(&expression.program);
        Ok(self.finish(expression, result)?.as_str())
    }

    pub fn apply_configuration(&mut self, expression: &'a Expression) -> Result<Configuration<'a>, PolicyError> {
        let result = self.evaluation.apply_configuration(&expression.program);
        let (value, holds_cel_null) = self.finish(expression, result)?;
        Ok(Configuration { value, holds_cel_null })
    }

    pub fn json_patch(
        &mut self,
        expression: &'a Expression,
    ) -> Result<impl Iterator<Item = Operation<'a>> + use<'a>, MutationError> {
        let result = self.evaluation.json_patch_operations(&expression.program);
        if let Err(panic @ Failure::Panic) = result {
            return Err(MutationError::Fatal(Reason::InternalError, panic.to_string()));
        }
        let operations = self.finish(expression, result)?.iter();
        Ok(operations.map(|&cel::PatchOperation { op, path, from, value }| Operation { op, path, from, value }))
    }

    #[inline]
    fn finish<T>(&mut self, expression: &Expression, result: Result<T, Failure>) -> Result<T, PolicyError> {
        if self.context.wants_detail {
            self.report_branches(expression);
        }
        result.map_err(|failure| match failure {
            Failure::Interrupted(interrupted) => PolicyError::Interrupted(interrupted),
            Failure::OutOfBudget => PolicyError::OverBudget(failure.to_string()),
            _ => PolicyError::Failed(failure.to_string()),
        })
    }

    fn report_branches(&mut self, expression: &Expression) {
        for (origin, branch) in self.evaluation.take_trace().branches {
            let text = match origin {
                Origin::Expression => Some(&expression.text),
                Origin::Variable(index) => self.policy.variables.get(index).map(|variable| &variable.text),
            };
            text.into_iter().for_each(|text| self.context.tell(self.policy, Event::Branch { text, branch }));
        }
    }
}
