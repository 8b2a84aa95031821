//! What makes two items of a keyed list or a set the same item.

use std::cmp::Ordering;

use crate::document::value::{Arena, Map, Value};
use crate::kubernetes::schema::{List, ListType};

/// Up to this many items, comparing with each beats sorting them.
const SCANNED: usize = 8;

/// An item seen through its list's keys.
#[derive(Clone, Copy)]
pub struct Identity<'v> {
    list: List<'v>,
    item: &'v Value<'v>,
    /// The first key's value, or a set's item. It settles nearly every comparison.
    first: Option<Value<'v>>,
}

impl<'v> Identity<'v> {
    #[inline(always)]
    pub fn of(list: List<'v>, item: &'v Value<'v>) -> Self {
        let first = match (list.list_type(), list.keys().first()) {
            (ListType::Map, Some(key)) => part(list, item, key),
            _ => Some(*item),
        };
        Self { list, item, first }
    }

    fn compare(&self, other: &Self) -> Ordering {
        order(self.first, other.first).then_with(|| {
            let rest = self.list.keys().iter().skip(1);
            let mut orders = rest.map(|key| order(part(self.list, self.item, key), part(other.list, other.item, key)));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        })
    }

    #[inline(always)]
    fn is(&self, other: &Self) -> bool {
        match (self.first, other.first) {
            (Some(Value::String(a)), Some(Value::String(b))) if self.list.keys().len() <= 1 => Map::is_same_key(a, b),
            _ => self.compare(other).is_eq(),
        }
    }

    /// Why the item cannot be identified, if it cannot.
    #[inline(always)]
    pub fn fault(&self) -> Option<String> {
        match (self.list.list_type(), self.item, self.first) {
            (ListType::Map, Value::Map(_), Some(_)) => None,
            _ => self.any_fault(),
        }
    }

    fn any_fault(&self) -> Option<String> {
        let keys = self.list.keys();
        let fault = match (self.list.list_type(), self.item) {
            (ListType::Map, Value::Map(_)) if self.parts().next().is_some() => return None,
            (ListType::Map, Value::Map(_)) => {
                let keys = keys.iter().map(|key| format!("{key:?}")).collect::<Vec<_>>().join(" ");
                return Some(format!(
                    "associative list with keys has an element that omits all key fields [{keys}] \
                     (and doesn't have default values for any key fields)"
                ));
            }
            (ListType::Map, Value::Null) => "associative list with keys may not have a null element",
            (ListType::Map, _) => "associative list with keys may not have non-map elements",
            (_, Value::Map(_)) => "associative list without keys has an element that's a map type",
            (_, Value::List(_)) => "not supported: associative list with lists as elements",
            (_, Value::Null) => "associative list without keys has an element that's an explicit null",
            _ => return None,
        };
        Some(fault.to_owned())
    }

    /// As a step in a field path: `[name="app"]`, or `[="x"]` in a set.
    pub fn step(&self) -> String {
        if self.list.list_type() != ListType::Map {
            return format!("[={}]", self.item);
        }
        let mut parts: Vec<_> = self.parts().collect();
        parts.sort_by_key(|part| part.0);
        format!("[{}]", parts.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(","))
    }

    fn parts(&self) -> impl Iterator<Item = (&'v str, Value<'v>)> {
        self.list.keys().iter().filter_map(|key| Some((&**key, part(self.list, self.item, key)?)))
    }
}

/// Finds a list's items by their identities.
pub struct Index<'v> {
    list: List<'v>,
    /// With their positions. Sorted, if there are more than [`SCANNED`].
    items: &'v mut [(Identity<'v>, usize)],
}

impl<'v> Index<'v> {
    #[inline]
    pub fn new(arena: &'v Arena, list: List<'v>, items: &'v [Value<'v>]) -> Self {
        let items = items.iter().enumerate().map(|(at, item)| (Identity::of(list, item), at));
        let mut index = Self { list, items: arena.alloc_slice_fill_iter(items) };
        if index.items.len() > SCANNED {
            index.sort();
        }
        index
    }

    /// Where the item is that has the identity of `like`.
    #[inline(always)]
    pub fn position(&self, like: &'v Value<'v>) -> Option<usize> {
        self.find(&Identity::of(self.list, like))
    }

    #[inline(always)]
    fn find(&self, wanted: &Identity<'v>) -> Option<usize> {
        let found = if self.items.len() > SCANNED {
            self.items.get(self.items.binary_search_by(|(item, _)| item.compare(wanted)).ok()?)
        } else {
            self.items.iter().find(|(item, _)| item.is(wanted))
        };
        found.map(|(_, at)| *at)
    }

    /// Whether every item has an identity, and one of its own.
    #[inline]
    pub fn is_sound(&self) -> bool {
        let is_alone = |item, at| self.items.len() == 1 || self.find(item) == Some(at);
        self.items.iter().all(|(item, at)| item.fault().is_none() && is_alone(item, *at))
    }

    /// The items that repeat an earlier one, in order of identity.
    pub fn repeats(mut self) -> Vec<Identity<'v>> {
        self.sort();
        self.items.array_windows().filter(|[a, b]| a.0.is(&b.0)).map(|[_, later]| later.0).collect()
    }

    /// Equal items keep their order.
    fn sort(&mut self) {
        self.items.sort_by(|a, b| a.0.compare(&b.0));
    }
}

/// An absent key takes its default, as a port's `protocol` does.
#[inline(always)]
fn part<'v>(list: List<'v>, item: &Value<'v>, key: &str) -> Option<Value<'v>> {
    item.get(key).or_else(|| default_part(list, key))
}

#[inline(never)]
fn default_part<'v>(list: List<'v>, key: &str) -> Option<Value<'v>> {
    list.items().as_object()?.field(key)?.schema().default()
}

/// A total order on scalars, in which `1` and `1.0` are equal. Keys are never lists or maps.
#[inline(always)]
fn order(a: Option<Value<'_>>, b: Option<Value<'_>>) -> Ordering {
    match (a, b) {
        (Some(Value::String(a)), Some(Value::String(b))) => Map::order(a, b),
        _ => order_by_rank(a, b),
    }
}

fn order_by_rank(a: Option<Value<'_>>, b: Option<Value<'_>>) -> Ordering {
    let rank = |value| match value {
        None => (0, 0),
        Some(Value::Bool(value)) => (1, i128::from(value)),
        Some(Value::Int(value)) => (2, i128::from(value)),
        Some(Value::Float(value)) if value.fract() == 0.0 => (2, value as i128),
        Some(Value::Float(value)) => (3, i128::from(value.to_bits())),
        Some(Value::String(_)) => (4, 0),
        Some(_) => (5, 0),
    };
    rank(a).cmp(&rank(b))
}
