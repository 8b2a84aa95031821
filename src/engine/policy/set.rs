//! A whole set of policies, joined to their bindings and indexed by resource.

use std::sync::Arc;

use foldhash::HashMap;

use super::decode::{Decoded, decode};
use super::exception::{EXCEPTION_KIND, Exception, ExceptionAction};
use super::model::{Binding, Phase, Policy};
use crate::document::diagnostic::{Diagnostic, Location};
use crate::document::input::Object;
use crate::document::yaml::Text;
use crate::kubernetes::release::Emulation;

/// Gathers a set one object at a time, so that no document need be kept.
#[derive(Default)]
pub struct SetBuilder {
    emulation: Emulation,
    policies: Vec<Policy>,
    bindings: Vec<Binding>,
    exceptions: Vec<Exception>,
    first_seen: HashMap<(&'static str, String), Location>,
}

impl SetBuilder {
    pub fn new(emulation: Emulation) -> Self {
        Self { emulation, ..Self::default() }
    }

    /// Adds as much of a policy, a binding or an exception as makes sense, and returns its errors.
    pub fn add(&mut self, object: &Object) -> Vec<Diagnostic> {
        let (decoded, mut errors) = decode(object, self.emulation);
        let (kind, name) = match &decoded {
            Some(Decoded::Policy(policy)) => (policy.phase.policy_kind(), &policy.name),
            Some(Decoded::Binding(binding)) => (binding.phase.binding_kind(), &binding.name),
            Some(Decoded::Exception(exception)) => (EXCEPTION_KIND, &exception.name),
            None => return errors,
        };
        // Objects with only a `generateName` get distinct names from the API server.
        if !object.name().is_empty()
            && let Some(first) = self.first_seen.insert((kind, name.to_string()), name.location.clone())
        {
            let error = Diagnostic::error(format!("{kind} {:?} is defined twice", name.as_str()));
            let error = error.at(name.location.clone());
            errors.push(error.with_note(format!("a cluster would keep only one; the other is at {first}")));
            return errors;
        }
        match decoded {
            Some(Decoded::Policy(policy)) => self.policies.push(policy),
            Some(Decoded::Binding(binding)) => self.bindings.push(binding),
            Some(Decoded::Exception(exception)) => self.exceptions.push(exception),
            None => {}
        }
        errors
    }

    /// The set may be run only if nothing that was added had errors.
    pub fn finish(self) -> PolicySet {
        let mut set = PolicySet::new(self.policies, self.bindings);
        set.except(self.exceptions);
        set
    }
}

#[derive(Default)]
pub struct PolicySet {
    policies: Vec<Policy>,
    dangling: Vec<Binding>,
    mutating: Index,
    validating: Index,
    needs_managed_fields: bool,
    exceptions: Vec<Arc<Exception>>,
    /// By phase.
    has_shadow: [bool; 2],
}

impl PolicySet {
    fn new(mut policies: Vec<Policy>, mut bindings: Vec<Binding>) -> Self {
        // The API server's order is undefined. By name, ours is at least the same on every replica.
        policies.sort_by(|a, b| rank(a).cmp(&rank(b)));
        bindings.sort_by(|a, b| a.name.cmp(&b.name));
        let mut dangling = Vec::new();
        for binding in bindings {
            match position(&policies, binding.phase, &binding.policy_name)
                .and_then(|position| policies.get_mut(position))
            {
                Some(policy) => policy.bindings.push(binding),
                None => dangling.push(binding),
            }
        }
        for (index, policy) in policies.iter_mut().enumerate() {
            policy.index = index;
        }
        let (mutating, validating) = (Index::of(&policies, Phase::Mutating), Index::of(&policies, Phase::Validating));
        let needs_managed_fields =
            policies.iter().flat_map(Policy::expressions).any(|(_, program)| program.may_touch_managed_fields());
        let has_shadow = [Phase::Mutating, Phase::Validating].map(|phase| {
            policies.iter().flat_map(|policy| &policy.bindings).any(|it| it.phase == phase && it.is_shadow)
        });
        Self { policies, dangling, mutating, validating, needs_managed_fields, exceptions: Vec::new(), has_shadow }
    }

    fn except(&mut self, mut exceptions: Vec<Exception>) {
        exceptions.sort_by(|a, b| a.name.cmp(&b.name));
        for exception in exceptions.into_iter().map(Arc::new) {
            for name in &exception.policies {
                let mutating =
                    self.position(Phase::Mutating, name).filter(|_| exception.action == ExceptionAction::Skip);
                for position in mutating.into_iter().chain(self.position(Phase::Validating, name)) {
                    self.policies[position].exceptions.add(&exception);
                }
            }
            self.needs_managed_fields |=
                exception.conditions.iter().any(|it| it.expression.program.may_touch_managed_fields());
            self.exceptions.push(exception);
        }
    }

    fn position(&self, phase: Phase, name: &str) -> Option<usize> {
        position(&self.policies, phase, name)
    }

    /// Whether a policy of either phase has this name.
    pub fn has_policy(&self, name: &str) -> bool {
        self.position(Phase::Mutating, name).or(self.position(Phase::Validating, name)).is_some()
    }

    /// In order of name.
    pub fn exceptions(&self) -> impl Iterator<Item = &Exception> {
        self.exceptions.iter().map(|exception| &**exception)
    }

    /// The names in `Warn` and `Audit` exceptions that only a mutating policy has. Those cannot apply to it.
    pub fn softened_mutations(&self) -> impl Iterator<Item = (&Exception, &Text)> {
        let softening = self.exceptions().filter(|exception| exception.action != ExceptionAction::Skip);
        let named = softening.flat_map(|exception| exception.policies.iter().map(move |name| (exception, name)));
        named.filter(|(_, name)| self.has_policy(name) && self.position(Phase::Validating, name).is_none())
    }

    /// Whether any binding of the phase is in shadow.
    #[inline]
    pub fn has_shadow(&self, phase: Phase) -> bool {
        self.has_shadow[phase as usize]
    }

    /// The mutating policies and then the validating ones, each in order of name, with the static ones first.
    pub fn policies(&self) -> &[Policy] {
        &self.policies
    }

    /// Bindings whose policy is not in the set. As in a cluster, they have no effect.
    pub fn dangling_bindings(&self) -> &[Binding] {
        &self.dangling
    }

    /// Whether any policy could notice what is in an object's `managedFields`.
    pub fn needs_managed_fields(&self) -> bool {
        self.needs_managed_fields
    }

    /// The policies that have a rule for a resource of this name, in order. No other can match it.
    pub fn candidates(&self, phase: Phase, plural: &str) -> impl Iterator<Item = &Policy> {
        let index = match phase {
            Phase::Mutating => &self.mutating,
            Phase::Validating => &self.validating,
        };
        let positions = index.by_resource.get(plural).unwrap_or(&index.wildcards);
        positions.iter().filter_map(|&position| self.policies.get(position))
    }
}

fn rank(policy: &Policy) -> (Phase, bool, &str) {
    (policy.phase, !policy.is_static, &policy.name)
}

fn position(policies: &[Policy], phase: Phase, name: &str) -> Option<usize> {
    let find = |is_ordinary| policies.binary_search_by(|policy| rank(policy).cmp(&(phase, is_ordinary, name))).ok();
    find(true).or_else(|| find(false))
}

#[derive(Default)]
struct Index {
    /// Each list holds the wildcard policies too, so that a request reads one list.
    by_resource: HashMap<String, Vec<usize>>,
    wildcards: Vec<usize>,
}

impl Index {
    fn of(policies: &[Policy], phase: Phase) -> Self {
        let mut by_resource = HashMap::<String, Vec<usize>>::default();
        for policy in policies.iter().filter(|policy| policy.phase == phase) {
            for (resource, _) in policy.constraints.rules.iter().flat_map(|rule| rule.resource_patterns()) {
                by_resource.entry(resource.to_owned()).or_default().push(policy.index);
            }
        }
        let mut wildcards = by_resource.remove("*").unwrap_or_default();
        wildcards.dedup();
        for positions in by_resource.values_mut() {
            positions.extend(&wildcards);
            positions.sort_unstable();
            positions.dedup();
        }
        Self { by_resource, wildcards }
    }
}
