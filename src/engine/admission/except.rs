//! Finds the exception to a policy that holds for a request.

use jiff::Timestamp;

use super::context::Context;
use super::evaluate::access;
use super::{Event, Interrupted, Unexcepted};
use crate::cel::{self, Evaluation, Failure, Inputs};
use crate::document::value::Value;
use crate::engine::policy::{Exception, ExceptionAction, Policy};
use crate::kubernetes::rbac::User;

impl<'a> Context<'a> {
    /// The most lenient of those that hold. `object` is the request's, as the pass began.
    #[inline]
    pub fn exception(&'a self, policy: &'a Policy, object: Value<'a>) -> Result<Option<&'a Exception>, Interrupted> {
        if policy.exceptions.is_empty() { Ok(None) } else { self.search(policy, object) }
    }

    #[inline(never)]
    fn search(&'a self, policy: &'a Policy, object: Value<'a>) -> Result<Option<&'a Exception>, Interrupted> {
        let (request, user) = (&self.request, User::from_user_info(self.arena, self.request.user_info()));
        // Unlike a policy's selector, this does not look at both objects: an update that drops the label is not excepted.
        let labelled = if object.is_null() { request.old_object } else { object };
        let selects = |Exception { names, object_selector, subjects, .. }: &Exception| {
            (names.is_empty() || names.iter().any(|name| name == request.target.name))
                && (object_selector.is_empty()
                    || labelled.get("metadata").is_some() && object_selector.selects(labelled))
                && (subjects.is_empty() || subjects.iter().any(|subject| subject.includes(&user)))
        };
        let mut best: Option<&Exception> = None;
        for exception in policy.exceptions.in_namespace(request.target.namespace).filter(|it| selects(it)) {
            if best.is_some_and(|best| best.action >= exception.action) {
                continue;
            }
            let why = match self.conditions_hold(exception, object)? {
                Ok(false) => continue,
                Err(failure) => Unexcepted::Failed(self.arena.alloc_str(&failure)),
                Ok(true) if exception.has_lapsed(|| self.engine.now.unwrap_or_else(Timestamp::now)) => {
                    Unexcepted::Lapsed
                }
                Ok(true) if exception.action == ExceptionAction::Skip => return Ok(Some(exception)),
                Ok(true) => {
                    best = Some(exception);
                    continue;
                }
            };
            self.tell(policy, Event::Unexcepted { exception, why });
        }
        Ok(best)
    }

    /// The objects are in the version that they came in, since one exception serves several policies.
    fn conditions_hold(
        &'a self,
        exception: &'a Exception,
        object: Value<'a>,
    ) -> Result<Result<bool, String>, Interrupted> {
        if exception.conditions.is_empty() {
            return Ok(Ok(true));
        }
        self.check_limits()?;
        let inputs = Inputs {
            object,
            old_object: self.request.old_object,
            params: Value::Null,
            request: self.request_as_sent(),
            namespace_object: Value::Null,
            variables: &[],
            access: Some(access(self)),
        };
        let mut evaluation = Evaluation::new(self.arena, inputs, cel::CONDITIONS_BUDGET, self.engine.limits);
        let mut result = Ok(true);
        for condition in &exception.conditions {
            match evaluation.holds(&condition.expression.program) {
                Ok(true) => {}
                Ok(false) => return Ok(Ok(false)),
                Err(Failure::Interrupted(interrupted)) => return Err(interrupted),
                Err(failure) => result = Err(failure.to_string()),
            }
        }
        Ok(result)
    }
}
