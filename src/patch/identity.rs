//! What makes two items of a keyed list or a set the same item.

use std::cmp::Ordering;

use crate::schema::{List, ListType};
use crate::value::{Arena, Map, Value};

/// An item seen through its list's keys.
#[derive(Clone, Copy)]
pub struct Identity<'v> {
    list: List<'v>,
    item: Value<'v>,
    /// The first key's value, or a set's item. It settles nearly every comparison.
    first: Option<Value<'v>>,
}

impl<'v> Identity<'v> {
    #[inline]
    pub fn of(list: List<'v>, item: Value<'v>) -> Self {
        let first = match (list.list_type(), list.keys().first()) {
            (ListType::Map, Some(key)) => part(list, item, key),
            _ => Some(item),
        };
        Self { list, item, first }
    }

    #[inline]
    pub fn compare(&self, other: &Self) -> Ordering {
        order(self.first, other.first).then_with(|| {
            let rest = self.list.keys().iter().skip(1);
            let mut orders = rest.map(|key| order(part(self.list, self.item, key), part(other.list, other.item, key)));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        })
    }

    /// Why the item cannot be identified, if it cannot.
    pub fn fault(&self) -> Option<String> {
        let keys = self.list.keys();
        let fault = match (self.list.list_type(), self.item) {
            (ListType::Map, Value::Map(_)) if self.first.is_some() || self.parts().next().is_some() => return None,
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

/// The items' identities and positions, in an order that binary search can use. Equal ones keep their order.
pub fn sorted<'v>(arena: &'v Arena, list: List<'v>, items: &[Value<'v>]) -> &'v [(Identity<'v>, usize)] {
    let sorted =
        arena.alloc_slice_fill_iter(items.iter().enumerate().map(|(at, &item)| (Identity::of(list, item), at)));
    sorted.sort_by(|a, b| a.0.compare(&b.0));
    sorted
}

/// An absent key takes its default, as a port's `protocol` does.
#[inline]
fn part<'v>(list: List<'v>, item: Value<'v>, key: &str) -> Option<Value<'v>> {
    item.get(key).or_else(|| list.items().as_object()?.field(key)?.schema().default())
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
