//! Type inference: what each unknown type has turned out to be.
//!
//! CEL's rules are looser than textbook unification. `dyn` fits everything, and an unknown that meets two
//! types that fit each other becomes the more general one.
//!
//! Follows `checker/types.go` in cel-go v0.26.0, which Kubernetes v1.34 uses.

use std::cell::Cell;
use std::sync::Arc;

use crate::cel::types::Type;

/// Types can double with each macro in a chain, so both their size and the total effort are bounded.
const MAX_TYPE_DEPTH: usize = 600;
const MAX_STEPS: usize = 5_000_000;

#[derive(Default)]
pub struct Unifier {
    bindings: Vec<Option<Type>>,
    /// The earlier bindings that the attempt in progress has replaced.
    trail: Vec<(usize, Option<Type>)>,
    steps: Cell<usize>,
}

impl Unifier {
    pub fn fresh(&mut self) -> Type {
        self.bindings.push(None);
        Type::Unknown((self.bindings.len() - 1) as u32)
    }

    /// Whether a limit was reached, after which answers are meaningless.
    pub fn is_exhausted(&self) -> bool {
        self.steps.get() > MAX_STEPS
    }

    /// Whether each pair fits. Only if all do is anything learnt.
    pub fn fit_all<'t>(&mut self, mut pairs: impl Iterator<Item = (&'t Type, Type)>) -> bool {
        let fits = pairs.all(|(a, b)| self.fits(a, &b, 0));
        while let Some((unknown, earlier)) = self.trail.pop() {
            if !fits {
                self.bindings[unknown] = earlier;
            }
        }
        fits
    }

    pub fn fit(&mut self, a: &Type, b: &Type) -> bool {
        self.fit_all([(a, b.clone())].into_iter())
    }

    /// The type with all that is known filled in.
    pub fn resolve(&self, found: &Type) -> Type {
        self.substitute(found, false, 0).unwrap_or_else(|| found.clone())
    }

    /// The same, with `dyn` for what is still unknown.
    pub fn finish(&self, found: &Type) -> Type {
        self.substitute(found, true, 0).unwrap_or_else(|| found.clone())
    }

    /// The less specific of two types that fit each other.
    pub fn more_general(&self, a: &Type, b: &Type) -> Type {
        if self.is_as_general(a, b, 0) { a.clone() } else { b.clone() }
    }

    /// Counts a step, and says whether to give up.
    fn stops(&self, depth: usize) -> bool {
        self.steps.set(self.steps.get() + if depth > MAX_TYPE_DEPTH { MAX_STEPS } else { 1 });
        self.is_exhausted()
    }

    fn binding(&self, unknown: u32) -> Option<&Type> {
        self.bindings.get(unknown as usize)?.as_ref()
    }

    /// None if nothing changes, so that types stay shared.
    fn substitute(&self, found: &Type, finish: bool, depth: usize) -> Option<Type> {
        if self.stops(depth) {
            return Some(Type::Error);
        }
        let inner = |found: &Arc<Type>| self.substitute(found, finish, depth + 1).map(Arc::new);
        match found {
            Type::Unknown(unknown) => match self.binding(*unknown) {
                Some(bound) => self.substitute(bound, finish, depth + 1).or_else(|| Some(bound.clone())),
                None => finish.then_some(Type::Dyn),
            },
            Type::List(item) => inner(item).map(Type::List),
            Type::Optional(value) => inner(value).map(Type::Optional),
            Type::Meta(value) => inner(value).map(Type::Meta),
            Type::Map(key, value) => match (inner(key), inner(value)) {
                (None, None) => None,
                (a, b) => Some(Type::Map(a.unwrap_or_else(|| key.clone()), b.unwrap_or_else(|| value.clone()))),
            },
            _ => None,
        }
    }

    fn fits(&mut self, a: &Type, b: &Type, depth: usize) -> bool {
        if self.stops(depth) {
            return true;
        }
        if let Type::Unknown(unknown) = *b {
            let was_bound = self.binding(unknown).is_some();
            if self.learn(unknown, a, depth) {
                return true;
            } else if was_bound {
                return false;
            }
        }
        match (a, b) {
            (Type::Unknown(unknown), _) => self.learn(*unknown, b, depth),
            (Type::Dyn | Type::Error, _) | (_, Type::Dyn | Type::Error) | (Type::Meta(_), Type::Meta(_)) => true,
            (Type::Null, other) | (other, Type::Null) => matches!(
                other,
                Type::Null | Type::Optional(_) | Type::Opaque(_) | Type::Struct(_) | Type::Duration | Type::Timestamp
            ),
            (Type::List(a), Type::List(b)) | (Type::Optional(a), Type::Optional(b)) => self.fits(a, b, depth + 1),
            (Type::Map(a_key, a_value), Type::Map(b_key, b_value)) => {
                self.fits(a_key, b_key, depth + 1) && self.fits(a_value, b_value, depth + 1)
            }
            _ => a == b,
        }
    }

    fn learn(&mut self, unknown: u32, found: &Type, depth: usize) -> bool {
        if *found == Type::Unknown(unknown) {
            return true;
        }
        let earlier = self.binding(unknown).cloned();
        let learnt = match &earlier {
            Some(bound) if bound == found => return true,
            Some(bound) if self.fits(found, bound, depth + 1) => self.more_general(found, bound),
            Some(_) => return false,
            None => found.clone(),
        };
        if self.mentions(&learnt, unknown, depth) {
            return earlier.is_some();
        }
        if let Some(slot) = self.bindings.get_mut(unknown as usize) {
            self.trail.push((unknown as usize, slot.replace(learnt)));
        }
        true
    }

    fn mentions(&self, within: &Type, unknown: u32, depth: usize) -> bool {
        self.stops(depth)
            || match within {
                Type::Unknown(other) if *other == unknown => true,
                Type::Unknown(other) => self.binding(*other).is_some_and(|it| self.mentions(it, unknown, depth + 1)),
                _ => within.parameters().any(|inner| self.mentions(inner, unknown, depth + 1)),
            }
    }

    fn is_as_general(&self, a: &Type, b: &Type, depth: usize) -> bool {
        self.stops(depth)
            || match (a, b) {
                (Type::Dyn | Type::Unknown(_), _) | (Type::Meta(_), Type::Meta(_)) => true,
                (Type::List(_), Type::List(_))
                | (Type::Map(..), Type::Map(..))
                | (Type::Optional(_), Type::Optional(_)) => {
                    a.parameters().zip(b.parameters()).all(|(a, b)| self.is_as_general(a, b, depth + 1))
                }
                _ => a == b,
            }
    }
}
