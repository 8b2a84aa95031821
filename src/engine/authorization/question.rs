//! One request for a resource, held to each policy's requirements.

use std::cell::OnceCell;

use super::object::{self, LookupOutcome, ObjectQuery, Objects};
use super::policy::Demand;
use super::selection::Selection;
use super::values::Allowance;
use super::{Enforcement, Mode, SelectorPolicy, verb};
use crate::cel::Interrupted;
use crate::document::value::{Arena, ArenaVec, Value};
use crate::engine::cluster_state::LookupError;
use crate::kubernetes::rbac::{Attributes, Requirement, ResourceAttributes};

/// What a decision works with, beside the request and the policies.
#[derive(Clone, Copy)]
pub struct Context<'a, 'c> {
    pub arena: &'a Arena,
    pub objects: &'c dyn Objects,
    pub allowance: &'c Allowance,
}

/// The request, with what its policies have in common worked out once.
pub struct Question<'a, 'c> {
    context: Context<'a, 'c>,
    request: &'c Attributes<'a>,
    target: &'c ResourceAttributes<'a>,
    pub evidence: Evidence<'a, 'c>,
    pub lookup: Option<LookupOutcome>,
    /// CEL's `request`.
    spec: OnceCell<Value<'a>>,
}

/// What can show that a request stays within a policy's requirements.
#[derive(Clone, Copy)]
pub enum Evidence<'a, 'c> {
    Selectors {
        labels: Selection<'a>,
        fields: Selection<'a>,
    },
    /// None if it is missing, or could not be read.
    Object(Option<Value<'c>>),
    Nothing,
}

/// How the request fared with one policy.
#[derive(Clone, Copy)]
pub struct Check<'a> {
    pub policy: &'a SelectorPolicy,
    pub wanted: Result<Wanted<'a>, Uncomputed<'a>>,
    pub is_satisfied: bool,
}

/// A policy's requirements, with their values for this user.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub labels: &'a [Requirement<'a>],
    pub fields: &'a [Requirement<'a>],
}

/// A `valuesExpression` that gave nothing usable.
#[derive(Clone, Copy)]
pub struct Uncomputed<'a> {
    pub key: &'a str,
    pub cause: &'a str,
}

impl<'a: 'c, 'c> Question<'a, 'c> {
    /// Looks the object up only if the answer of `policies` can depend on it.
    pub fn new(
        context: Context<'a, 'c>,
        request: &'c Attributes<'a>,
        target: &'c ResourceAttributes<'a>,
        policies: &[&'a SelectorPolicy],
    ) -> Self {
        let (arena, spec) = (context.arena, OnceCell::new());
        let mut question = Self { context, request, target, evidence: Evidence::Nothing, lookup: None, spec };
        if verb::takes_selector(request.verb) {
            let (labels, fields) = (target.label_selector, target.field_selector);
            question.evidence =
                Evidence::Selectors { labels: Selection::new(arena, labels), fields: Selection::new(arena, fields) };
        } else if policies.iter().all(|policy| policy.by_name) && verb::is_by_name(request.verb, target) {
            question.look_up(policies);
        }
        question
    }

    #[cold]
    fn look_up(&mut self, policies: &[&'a SelectorPolicy]) {
        let Context { arena, objects, allowance } = self.context;
        let ResourceAttributes { group, version, resource, name, .. } = *self.target;
        // The API server counts a namespace as being in itself.
        let namespace = if (group, resource) == ("", "namespaces") { "" } else { self.target.namespace };
        let mut fields: Vec<_> =
            policies.iter().flat_map(|policy| &policy.field_selector).map(|demand| demand.key.as_str()).collect();
        fields.sort_unstable();
        fields.dedup();
        let is_for_shadow = policies.iter().any(|policy| policy.enforcement == Enforcement::Shadow);
        let query = ObjectQuery { group, version, resource, namespace, name, fields: &fields, is_for_shadow };
        let found = objects.get(arena, &query);
        if found == Err(LookupError::WouldWait) {
            allowance.interrupt(Interrupted::WouldWait);
        }
        self.lookup = Some(match found {
            Ok(Some(_)) => LookupOutcome::Found,
            Ok(None) => LookupOutcome::Missing,
            Err(_) => LookupOutcome::Failed,
        });
        self.evidence = Evidence::Object(found.ok().flatten());
    }

    pub fn arena(&self) -> &'a Arena {
        self.context.arena
    }

    pub fn verb(&self) -> &'a str {
        self.request.verb
    }

    pub fn check(&self, policy: &'a SelectorPolicy) -> Check<'a> {
        let wanted = self.resolve(&policy.label_selector);
        let wanted = wanted.and_then(|labels| Ok(Wanted { labels, fields: self.resolve(&policy.field_selector)? }));
        let (arena, target) = (self.arena(), self.target);
        let is_met = |wanted: Wanted<'a>| match self.evidence {
            // No subresource honours a selector, and only a Grant by name can name one.
            Evidence::Selectors { .. }
                if policy.by_name && policy.mode == Mode::Grant && !target.subresource.is_empty() =>
            {
                false
            }
            Evidence::Selectors { labels, fields } => {
                labels.implies(Selection::new(arena, wanted.labels))
                    && fields.implies(Selection::new(arena, wanted.fields))
            }
            Evidence::Object(Some(object)) => {
                object::has_labels(object, wanted.labels)
                    && object::has_fields(object, target.group, target.resource, wanted.fields)
            }
            Evidence::Object(None) | Evidence::Nothing => false,
        };
        Check { policy, wanted, is_satisfied: wanted.is_ok_and(is_met) }
    }

    fn resolve(&self, demands: &'a [Demand]) -> Result<&'a [Requirement<'a>], Uncomputed<'a>> {
        let Context { arena, allowance, .. } = self.context;
        let mut requirements = ArenaVec::with_capacity_in(demands.len(), arena);
        let spec = || *self.spec.get_or_init(|| self.request.to_spec(arena));
        for Demand { key, operator, values } in demands {
            let values = values.resolve(arena, allowance, spec).map_err(|cause| Uncomputed { key, cause })?;
            requirements.push(Requirement { key, operator: *operator, values });
        }
        Ok(requirements.into_bump_slice())
    }
}
