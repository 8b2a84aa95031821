//! A running account of admission, for metrics, `--explain`, coverage and `check`.

use std::fmt;

use super::validate::Segment;
use crate::document::value::Value;
use crate::document::value::selector::LabelSelector;
use crate::document::yaml::Text;
use crate::engine::policy::{Binding, Exception, Policy, RequestAttributes};

pub trait Observer {
    fn observe(&self, policy: &Policy, event: Event<'_>);

    /// Whether to hear of CEL branches, and of policies for other resources. Both cost time.
    fn wants_detail(&self) -> bool {
        false
    }

    /// Whether to hear which field is at fault in a violation. That takes further evaluations to find.
    fn wants_fields(&self) -> bool {
        false
    }

    /// Whether to hear of shadow bindings. They change nothing, so they run only to be heard.
    fn wants_shadow(&self) -> bool {
        false
    }

    /// Whether to hear what a policy would have done, had an exception not skipped it.
    fn wants_excepted(&self) -> bool {
        false
    }
}

/// For callers that want only the decision.
impl Observer for () {
    fn observe(&self, _: &Policy, _: Event<'_>) {}
}

/// A run is one policy under one binding with one params object. It goes from `Started` to `Finished`.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// The policy, or this binding of it, is not for the request.
    Skipped {
        binding: Option<&'a Binding>,
        why: Mismatch<'a>,
    },
    /// Rules and selectors match. `binding` is absent if the run fails before one is chosen, and `params`
    /// is null without params.
    Started {
        binding: Option<&'a Binding>,
        params: Value<'a>,
        is_second_pass: bool,
    },
    /// An exception holds for this run.
    Excepted(&'a Exception),
    /// An exception is for this request, and yet does not hold.
    Unexcepted {
        exception: &'a Exception,
        why: Unexcepted<'a>,
    },
    /// A match condition or a validation gave a result.
    Checked {
        check: Check,
        holds: bool,
    },
    /// A validation does not hold. `field` is empty if no part of the object stands out, or none was asked for.
    Violated {
        index: usize,
        message: &'a str,
        field: &'a [Segment<'a>],
    },
    /// A mutation succeeded, whether or not it changed anything.
    Mutated {
        index: usize,
        before: Value<'a>,
        after: Value<'a>,
    },
    /// Something failed. The failure policy has not been applied yet.
    Failed {
        step: Option<Step>,
        message: &'a str,
    },
    /// One of the policy's [`expressions`](Policy::expressions) took a branch, numbered as in its program.
    Branch {
        text: &'a Text,
        branch: usize,
    },
    Finished(Outcome),
}

#[derive(Clone, Copy)]
pub enum Unexcepted<'a> {
    Lapsed,
    Failed(&'a str),
}

impl fmt::Display for Unexcepted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lapsed => f.write_str("has expired"),
            Self::Failed(message) => write!(f, "excepts nothing, since its condition failed: {message}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    Condition(usize),
    Validation(usize),
}

/// A part of a policy, by its position in its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Condition(usize),
    Mutation(usize),
    Validation(usize),
    AuditAnnotation(usize),
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// A match condition was false.
    NotMatched,
    /// On the second pass the conditions held, but the mutations were not due to run again.
    NotReinvoked,
    /// An exception skipped it.
    Excepted,
    Unchanged,
    Mutated,
    Allowed,
    Audited,
    Warned,
    Denied,
    /// Whether that refuses the request is up to the failure policy.
    Error,
    /// A shadow run was cut short.
    Unfinished,
}

#[derive(Clone, Copy)]
pub enum Mismatch<'a> {
    Exempt,
    Deletion,
    Unbound,
    NoRule(&'a RequestAttributes<'a>),
    Excluded(&'a RequestAttributes<'a>),
    Namespace(&'a LabelSelector),
    Object(&'a LabelSelector),
    NoParams,
    /// It runs in another of the webhooks that celadon registers.
    OtherWebhook,
}

impl fmt::Display for Mismatch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exempt => f.write_str("the API server exempts this resource from admission policies"),
            Self::Deletion => f.write_str("mutation never runs on DELETE"),
            Self::Unbound => f.write_str("no binding names this policy"),
            Self::NoRule(target) => write!(f, "no resource rule matches {target}"),
            Self::Excluded(target) => write!(f, "an exclude rule matches {target}"),
            Self::Namespace(selector) => write!(f, "the namespaceSelector `{selector}` does not select the namespace"),
            Self::Object(selector) => write!(f, "the objectSelector `{selector}` does not select the object"),
            Self::NoParams => f.write_str("no params were found, and parameterNotFoundAction is Allow"),
            Self::OtherWebhook => f.write_str("it runs in another webhook"),
        }
    }
}
