//! A custom resource's list of type `set` or `map`. To `==` its order does not count, and `+` is a union.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/cel/common/valuesunstructured.go` of Kubernetes v1.34.

use std::collections::BTreeMap;

use super::{Key, List, Outcome, Val};
use crate::cel::meter::{EvalError, Meter};

#[derive(Clone, Copy, Debug)]
pub struct Unordered<'a> {
    pub items: &'a [Val<'a>],
    /// The fields that identify an item; none in a set.
    pub keys: &'a [&'a str],
}

impl<'a> Unordered<'a> {
    fn identity(&self, item: Val<'a>) -> Vec<Key<'a>> {
        let field = |key| item.as_map().and_then(|map| map.get(Val::String(key))).unwrap_or_default();
        if self.keys.is_empty() { vec![Key(item)] } else { self.keys.iter().map(|key| Key(field(key))).collect() }
    }

    fn positions(
        &self,
        meter: &mut Meter<'a>,
        other: List<'a>,
    ) -> Result<BTreeMap<Vec<Key<'a>>, usize>, EvalError<'a>> {
        meter.work(8 * (self.items.len() + other.len()))?;
        Ok(self.items.iter().enumerate().map(|(position, item)| (self.identity(*item), position)).collect())
    }

    /// Its own items in the order of those of `other`; none if it lacks one of them.
    pub(super) fn aligned(&self, meter: &mut Meter<'a>, other: List<'a>) -> Result<Option<List<'a>>, EvalError<'a>> {
        let positions = self.positions(meter, other)?;
        let found = other.iter().map(|item| self.items.get(*positions.get(&self.identity(item))?).copied());
        let Some(found) = found.collect::<Option<Vec<_>>>().filter(|found| found.len() == self.items.len()) else {
            return Ok(None);
        };
        Ok(Some(List::Built(meter.keep_all(&found)?)))
    }

    /// An item of `other` takes the place of one with its identity, or else comes last.
    pub(in crate::cel) fn union(&self, meter: &mut Meter<'a>, other: List<'a>) -> Outcome<'a> {
        let (mut positions, mut items) = (self.positions(meter, other)?, self.items.to_vec());
        for item in other.iter() {
            match positions.get(&self.identity(item)) {
                Some(&position) => items[position] = item,
                None if self.keys.is_empty() => {
                    positions.insert(self.identity(item), items.len());
                    items.push(item);
                }
                None => items.push(item),
            }
        }
        let items = meter.keep_all(&items)?;
        meter.keep(Self { items, keys: self.keys }).map(Val::Unordered)
    }
}
