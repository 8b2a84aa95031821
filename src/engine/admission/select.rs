//! Decides which policies run for a request, under which bindings and with which params.
//!
//! It follows `staging/src/k8s.io/apiserver/pkg/admission/plugin/policy/generic/policy_dispatcher.go` and
//! `staging/src/k8s.io/apiserver/pkg/admission/plugin/policy/matching/matching.go` in Kubernetes v1.34.

use super::context::{Context, PolicyError};
use super::{Event, Interrupted, Mismatch, Outcome, Passes, Versions};
use crate::document::value::selector::LabelSelector;
use crate::document::value::{ArenaVec, Value};
use crate::engine::cluster_state::{ParamQuery, ParamTraits};
use crate::engine::policy::{
    Binding, Exception, ExceptionAction, GroupVersionResource, MatchResources, Operation, ParamKind, Phase, Policy,
    ResourceRule,
};

/// Begins the message of a policy or binding that cannot run. Unlike others, such a message quotes no object.
pub const MISCONFIGURED: &str = "failed to configure";

/// One run of a policy.
#[derive(Clone, Copy)]
pub struct Invocation<'a> {
    pub policy: &'a Policy,
    pub binding: &'a Binding,
    /// Null without params.
    pub params: Value<'a>,
    /// The version in which the policy sees the objects.
    pub resource: GroupVersionResource<'a>,
}

#[derive(Clone, Copy)]
pub enum Selected<'a> {
    Run(Invocation<'a>),
    /// The policy matches but cannot run.
    Misconfigured {
        policy: &'a Policy,
        binding: Option<&'a Binding>,
        message: &'a str,
        /// One that softens the denial.
        exception: Option<&'a Exception>,
    },
}

/// Selects all the runs before any starts, so a mutation cannot change which policies run in its pass.
pub fn select<'a>(
    context: &'a Context<'a>,
    phase: Phase,
    object: Value<'a>,
    is_second_pass: bool,
) -> Result<&'a [Selected<'a>], Interrupted> {
    let policies = context.engine.policies;
    let mut selector = Selector { context, object, selected: ArenaVec::with_capacity_in(16, context.arena) };
    if context.wants_detail {
        policies
            .policies()
            .iter()
            .filter(|policy| policy.phase == phase)
            .try_for_each(|policy| selector.consider(policy))?;
    } else {
        policies
            .candidates(phase, context.request.target.resource.plural)
            .filter(|policy| !is_second_pass || policy.matters_again())
            .try_for_each(|policy| selector.consider(policy))?;
    }
    Ok(selector.selected.into_bump_slice())
}

/// The runs of one policy.
pub fn select_one<'a>(context: &'a Context<'a>, policy: &'a Policy) -> Result<&'a [Selected<'a>], Interrupted> {
    let mut selector = Selector { context, object: context.request.object, selected: ArenaVec::new_in(context.arena) };
    selector.consider(policy)?;
    Ok(selector.selected.into_bump_slice())
}

/// Why a policy or a binding does not run.
enum Skip<'a> {
    NoMatch(Mismatch<'a>),
    Error(PolicyError),
}

impl<E: Into<PolicyError>> From<E> for Skip<'_> {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

fn broken<T>(message: impl Into<String>) -> Result<T, Skip<'static>> {
    Err(PolicyError::Failed(message.into()).into())
}

struct Selector<'a> {
    context: &'a Context<'a>,
    object: Value<'a>,
    selected: ArenaVec<'a, Selected<'a>>,
}

impl<'a> Selector<'a> {
    fn consider(&mut self, policy: &'a Policy) -> Result<(), Interrupted> {
        let is_shadow = self.context.is_shadow;
        // One without any binding goes on, to be told of once.
        if policy.bindings.iter().all(|it| it.is_shadow != is_shadow) && (is_shadow || !policy.bindings.is_empty()) {
            return Ok(());
        }
        let (resource, traits) = match self.match_policy(policy) {
            Ok(matched) => matched,
            Err(skip) => return self.skip(policy, None, skip),
        };
        for binding in policy.bindings.iter().filter(|binding| binding.is_shadow == is_shadow) {
            let params = self.match_resources(&binding.resources).and_then(|_| self.params(policy, binding, traits));
            match params {
                Ok(params) => {
                    let run = |&params| Selected::Run(Invocation { policy, binding, params, resource });
                    self.selected.extend(params.iter().map(run));
                }
                Err(skip) => self.skip(policy, Some(binding), skip)?,
            }
        }
        Ok(())
    }

    fn skip(&mut self, policy: &'a Policy, binding: Option<&'a Binding>, skip: Skip<'a>) -> Result<(), Interrupted> {
        match skip {
            Skip::NoMatch(why) => self.context.tell(policy, Event::Skipped { binding, why }),
            Skip::Error(fault) => {
                let subject = if binding.is_some() { "binding" } else { "policy" };
                let message = format!("{MISCONFIGURED} {subject}: {}", fault.into_message()?);
                self.misconfigured(policy, binding, self.context.arena.alloc_str(&message))?;
            }
        }
        Ok(())
    }

    #[cold]
    fn misconfigured(
        &mut self,
        policy: &'a Policy,
        binding: Option<&'a Binding>,
        message: &'a str,
    ) -> Result<(), Interrupted> {
        let (context, exception) = (self.context, self.context.exception(policy, self.object)?);
        // Shadow and exceptions are recorded under a binding.
        if binding.is_none() && (context.is_shadow || exception.is_some()) {
            let mut own = policy.bindings.iter().filter(|binding| binding.is_shadow == context.is_shadow);
            return own.try_for_each(|binding| self.misconfigured(policy, Some(binding), message));
        }
        context.tell(policy, Event::Started { binding, params: Value::Null, is_second_pass: false });
        exception.into_iter().for_each(|exception| context.tell(policy, Event::Excepted(exception)));
        if exception.is_some_and(|exception| exception.action == ExceptionAction::Skip) {
            context.tell(policy, Event::Finished(Outcome::Excepted));
        } else {
            context.tell(policy, Event::Failed { step: None, message });
            context.tell(policy, Event::Finished(Outcome::Error));
            self.selected.push(Selected::Misconfigured { policy, binding, message, exception });
        }
        Ok(())
    }

    fn match_policy(&self, policy: &'a Policy) -> Result<(GroupVersionResource<'a>, Option<ParamTraits>), Skip<'a>> {
        let Context { engine, request, .. } = self.context;
        if request.is_exempt_from(policy) {
            return Err(Skip::NoMatch(Mismatch::Exempt));
        }
        if policy.phase == Phase::Mutating && request.target.operation == Operation::Delete {
            return Err(Skip::NoMatch(Mismatch::Deletion));
        }
        if policy.bindings.is_empty() {
            return Err(Skip::NoMatch(Mismatch::Unbound));
        }
        if engine.selection.passes == Passes::IfNeeded && !policy.is_reinvocable {
            return Err(Skip::NoMatch(Mismatch::OtherWebhook));
        }
        let resource = self.match_rules(&policy.constraints)?;
        let is_ours = match engine.selection.versions {
            Versions::All => true,
            Versions::Requested => resource == request.target.resource,
            Versions::Converted => resource != request.target.resource && resource == request.resource,
        };
        if !is_ours {
            return Err(Skip::NoMatch(Mismatch::OtherWebhook));
        }
        self.match_selectors(&policy.constraints)?;
        let Some(ParamKind { api_version, kind, .. }) = &policy.param_kind else { return Ok((resource, None)) };
        match engine.cluster.param_traits(api_version, kind)? {
            Some(traits) => Ok((resource, Some(traits))),
            None => {
                let group = if api_version.contains('/') { "" } else { "/" };
                broken(format!("failed to find resource referenced by paramKind: '{group}{api_version}, Kind={kind}'"))
            }
        }
    }

    fn match_resources(&self, criteria: &'a MatchResources) -> Result<(), Skip<'a>> {
        self.match_rules(criteria)?;
        self.match_selectors(criteria)
    }

    /// The version of the request's resource that the rules ask for.
    fn match_rules(&self, criteria: &'a MatchResources) -> Result<GroupVersionResource<'a>, Skip<'a>> {
        let target = &self.context.request.target;
        let resource = match criteria.rules.as_slice() {
            [] => target.resource,
            rules => self.first_match(rules, criteria.is_equivalent).ok_or(Skip::NoMatch(Mismatch::NoRule(target)))?,
        };
        match self.first_match(&criteria.excluded, criteria.is_equivalent) {
            Some(_) => Err(Skip::NoMatch(Mismatch::Excluded(target))),
            None => Ok(resource),
        }
    }

    #[inline(always)]
    fn first_match(&self, rules: &'a [ResourceRule], is_equivalent: bool) -> Option<GroupVersionResource<'a>> {
        let target = &self.context.request.target;
        if rules.iter().any(|rule| rule.matches(target)) {
            return Some(target.resource);
        }
        if is_equivalent && !rules.is_empty() { self.first_equivalent(rules) } else { None }
    }

    #[inline(never)]
    fn first_equivalent(&self, rules: &'a [ResourceRule]) -> Option<GroupVersionResource<'a>> {
        let target = &self.context.request.target;
        let ranked = |resource| Some((self.context.equivalent_rank(resource)?, resource));
        let first =
            |rule: &'a ResourceRule| rule.equivalents(target.resource).filter_map(ranked).min_by_key(|(rank, _)| *rank);
        let mut rules = rules.iter().filter(|rule| rule.matches_in_any_version(target));
        rules.find_map(first).map(|(_, resource)| resource)
    }

    /// The namespace comes last, because it may have to be fetched.
    #[inline(always)]
    fn match_selectors(&self, criteria: &'a MatchResources) -> Result<(), Skip<'a>> {
        let (by_object, by_namespace) = (&criteria.object_selector, &criteria.namespace_selector);
        // An absent object, and the options of a CONNECT, have no labels to select.
        let selects = |object: Value<'_>| object.get("metadata").is_some() && by_object.selects(object);
        if !(by_object.is_empty() || selects(self.object) || selects(self.context.request.old_object)) {
            return Err(Skip::NoMatch(Mismatch::Object(by_object)));
        }
        if !(by_namespace.is_empty() || self.selects_namespace(by_namespace)?) {
            return Err(Skip::NoMatch(Mismatch::Namespace(by_namespace)));
        }
        Ok(())
    }

    fn selects_namespace(&self, selector: &LabelSelector) -> Result<bool, PolicyError> {
        let request = &self.context.request;
        if request.target.resource.is_namespaces() {
            // The old object is the stored one, so it need not be looked up.
            let is_written = request.target.subresource.is_empty() && !self.object.is_null();
            return Ok(selector.selects(if is_written { self.object } else { request.old_object }));
        }
        Ok(request.target.namespace.is_empty() || selector.selects(self.context.namespace()?))
    }

    fn params(
        &self,
        policy: &Policy,
        binding: &Binding,
        traits: Option<ParamTraits>,
    ) -> Result<&'a [Value<'a>], Skip<'a>> {
        let context = self.context;
        let (Some(kind), Some(traits), Some(reference)) = (&policy.param_kind, traits, &binding.param_ref) else {
            return Ok(&[Value::Null]);
        };
        let namespace = match (traits.is_namespaced, reference.namespace.as_deref(), context.request.target.namespace) {
            (true, None, "") => {
                return broken(
                    "cannot use namespaced paramRef in policy binding that matches cluster-scoped resources",
                );
            }
            (true, Some(namespace), _) | (true, None, namespace) => namespace,
            (false, Some(_), _) => {
                return broken("paramRef.namespace must not be provided for a cluster-scoped `paramKind`");
            }
            (false, None, _) => "",
        };
        let query =
            ParamQuery { api_version: &kind.api_version, kind: &kind.kind, namespace, choice: &reference.choice };
        let found = context.engine.cluster.params(context.arena, &query)?;
        match found {
            [] if reference.is_required => {
                broken("no params found for policy binding with `Deny` parameterNotFoundAction")
            }
            [] => Err(Skip::NoMatch(Mismatch::NoParams)),
            _ if traits.is_custom => Ok(found),
            _ => Ok(context.arena.alloc_slice_fill_iter(found.iter().map(|&params| match policy.phase {
                Phase::Mutating => context.as_cached(params),
                // Only for validation does the API server put the type back.
                Phase::Validating => {
                    let typed = context.as_cached(params).with(
                        context.arena,
                        &["kind"],
                        Value::string(context.arena, &kind.kind),
                    );
                    typed.with(context.arena, &["apiVersion"], Value::string(context.arena, &kind.api_version))
                }
            }))),
        }
    }
}
