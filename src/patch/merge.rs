//! Merges an apply configuration into an object, as server-side apply does.
//!
//! It walks the configuration, not the object, and gives back the very nodes that it did not change.

use super::allowance::Allowance;
use super::conformance::check_configuration;
use super::identity::{Identity, Index};
use super::{Configuration, PatchError};
use crate::schema::{List, ListType, Object, Presence, Schema, Shape};
use crate::value::{Arena, ArenaVec, Map, Value};

pub fn apply_configuration<'a>(
    arena: &'a Arena,
    schema: Schema<'a>,
    object: Value<'a>,
    configuration: impl Into<Configuration<'a>>,
) -> Result<Value<'a>, PatchError> {
    let configuration = configuration.into();
    Allowance::new().admit(configuration.value, 0).map_err(|excess| PatchError(excess.to_string()))?;
    check_configuration(arena, schema, configuration)?;
    Ok(merge(arena, || schema, &object, &configuration.value))
}

/// Scalars are merged without a look at their schema.
#[inline(always)]
fn merge<'a>(arena: &'a Arena, schema: impl Fn() -> Schema<'a>, live: &Value<'a>, applied: &Value<'a>) -> Value<'a> {
    match live {
        Value::Map(_) | Value::List(_) => merge_containers(arena, schema(), live, applied),
        _ => replace(live, applied),
    }
}

#[inline(always)]
fn replace<'a>(live: &Value<'a>, applied: &Value<'a>) -> Value<'a> {
    if live == applied { *live } else { *applied }
}

#[inline(always)]
fn merge_containers<'a>(arena: &'a Arena, schema: Schema<'a>, live: &Value<'a>, applied: &Value<'a>) -> Value<'a> {
    match (schema.shape(), *live, *applied) {
        (Shape::Object(object), Value::Map(live), Value::Map(applied)) if !schema.is_atomic() => {
            merge_maps(arena, Some(object), live, applied).into()
        }
        (Shape::Any, Value::Map(live), Value::Map(applied)) if !schema.is_atomic() => {
            merge_maps(arena, None, live, applied).into()
        }
        (Shape::List(list), Value::List(live), Value::List(applied)) if list.list_type() != ListType::Atomic => {
            Value::List(merge_lists(arena, list, live, applied))
        }
        // A null empties a scalar, but takes nothing out of what merges.
        (Shape::Any | Shape::Object(_), Value::Map(map), Value::Null) if !(schema.is_atomic() || map.is_empty()) => {
            *live
        }
        (Shape::List(_), Value::List([_, ..]), Value::Null) if !schema.is_atomic() => *live,
        _ => replace(live, applied),
    }
}

fn merge_maps<'a>(arena: &'a Arena, object: Option<Object<'a>>, live: Map<'a>, applied: Map<'a>) -> Map<'a> {
    let mut merged = ArenaVec::with_capacity_in(live.len() + applied.len(), arena);
    let mut is_changed = false;
    let mut rest = live;
    for (key, value) in applied.entries() {
        let (before, found, after) = rest.split_at_key(key);
        if !before.is_empty() {
            merged.extend_from_slice_copy(before.entries());
        }
        rest = after;
        if let Some((key, old)) = found {
            let schema = || object.and_then(|object| object.child(key)).unwrap_or_else(Schema::any);
            let new = merge(arena, schema, old, value);
            // An applied empty list is nil in Go, which some built-in fields encode as null.
            let shows_nil =
                || object.and_then(|it| it.field(key)).is_some_and(|it| it.presence() == Presence::Nullable);
            let new = if matches!(new, Value::List([])) && shows_nil() { Value::Null } else { new };
            is_changed |= !new.same(*old);
            merged.push((*key, new));
        } else {
            is_changed = true;
            merged.push((*key, *value));
        }
    }
    if !is_changed {
        return live;
    }
    merged.extend_from_slice_copy(rest.entries());
    Map::from_sorted(merged.into_bump_slice())
}

/// The live items that an applied item names.
#[derive(Clone, Copy)]
enum Named<'a> {
    Nothing,
    One(&'a Value<'a>),
    /// The applied item takes the place of them all.
    Duplicates,
}

/// Applied items come out in their own order, and the other live items in theirs. The two orders are
/// interleaved at the items they share: a new item goes just before the next shared one, or else last.
fn merge_lists<'a>(
    arena: &'a Arena,
    list: List<'a>,
    live: &'a [Value<'a>],
    applied: &'a [Value<'a>],
) -> &'a [Value<'a>] {
    let index = Index::new(arena, list, applied);
    let named = arena.alloc_slice_fill_copy(applied.len(), Named::Nothing);
    // For each live item, the position of the applied item that names it.
    let partners = arena.alloc_slice_fill_iter(live.iter().map(|item| {
        let at = index.position(&Identity::of(list, item))?;
        named[at] = if matches!(named[at], Named::Nothing) { Named::One(item) } else { Named::Duplicates };
        Some(at)
    }));
    let result = |at: usize| match named[at] {
        Named::One(item) => merge(arena, || list.items(), item, &applied[at]),
        Named::Nothing | Named::Duplicates => applied[at],
    };

    let mut merged = ArenaVec::with_capacity_in(live.len() + applied.len(), arena);
    let mut shared = (0..applied.len()).filter(|&at| !matches!(named[at], Named::Nothing)).peekable();
    let mut pending = 0..applied.len();
    for (&item, &partner) in live.iter().zip(&*partners) {
        match (partner, shared.peek()) {
            (None, _) => merged.push(item),
            (Some(at), Some(&next)) if at == next => {
                merged.extend((pending.start..=at).map(result));
                pending.start = at + 1;
                shared.next();
            }
            // The configuration wants another shared item first, so this one moves.
            (Some(_), Some(_)) => {}
            // A duplicate of an item that is already out. Upstream lets one new item have its place.
            (Some(_), None) => merged.extend(pending.next().map(result)),
        }
    }
    merged.extend(pending.map(result));
    let is_unchanged = merged.len() == live.len() && merged.iter().zip(live).all(|(new, old)| new.same(*old));
    if is_unchanged { live } else { merged.into_bump_slice() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::subsequence;
    use serde_json::{Value as Json, json};

    use super::*;
    use crate::patch::diff;
    use crate::schema::Catalog;
    use crate::value::testing::{from_serde, seeded, to_serde};

    fn merged(pod: &Json, configuration: &Json) -> Result<Json, String> {
        let (arena, catalog) = (Arena::new(), Catalog::default());
        let schema = catalog.kind("v1", "Pod").unwrap().schema();
        let result = apply_configuration(&arena, schema, from_serde(&arena, pod), from_serde(&arena, configuration));
        result.map(to_serde).map_err(|error| error.to_string())
    }

    fn containers(names: &str) -> Json {
        json!({"spec": {"containers": names.chars().map(|name| json!({"name": name})).collect::<Json>()}})
    }

    #[test]
    fn orders_items_as_server_side_apply_does() {
        for (live, applied, want) in [
            ("ab", "x", "abx"),
            ("ab", "xa", "xab"),
            ("ab", "ax", "abx"),
            ("abc", "xb", "axbc"),
            ("abc", "ca", "bca"),
            ("abcd", "cxay", "bcdxay"),
            ("aba", "x", "abax"),
            ("aba", "a", "ab"),
        ] {
            assert_eq!(merged(&containers(live), &containers(applied)), Ok(containers(want)), "{live} + {applied}");
        }
    }

    #[test]
    fn an_applied_item_replaces_duplicates_of_its_key() {
        let env = |items: Json| json!({"spec": {"containers": [{"name": "a", "env": items}]}});
        let live = env(json!([{"name": "X", "value": "1"}, {"name": "X", "value": "2"}]));
        assert_eq!(merged(&live, &env(json!([{"name": "X"}]))), Ok(env(json!([{"name": "X"}]))));
    }

    #[test]
    fn an_absent_key_takes_its_default() {
        let ports = |items: Json| json!({"spec": {"containers": [{"name": "a", "ports": items}]}});
        let live = ports(json!([{"containerPort": 80, "protocol": "TCP"}]));
        let want = ports(json!([{"containerPort": 80, "protocol": "TCP", "name": "web"}]));
        assert_eq!(merged(&live, &ports(json!([{"containerPort": 80, "name": "web"}]))), Ok(want));
    }

    #[test]
    fn faults_carry_their_paths() {
        let fault = |container: Json| merged(&json!({}), &json!({"spec": {"containers": [container]}})).unwrap_err();
        assert!(fault(json!({"name": "a", "args": []})).ends_with("maps or structs: .spec.containers[0].args"));
        assert!(
            fault(json!({"name": "a", "colour": 1})).ends_with(r#"[name="a"].colour: field not declared in schema"#)
        );
        assert!(fault(json!({"name": "a", "tty": "yes"})).ends_with(".tty: expected boolean, got &{yes}"));
    }

    /// Pods that overlap often, made of maps, sets, and lists with one key and with two.
    fn pods() -> impl Strategy<Value = Json> {
        let some = |names: &'static [&'static str]| subsequence(names, 0..=names.len()).prop_shuffle();
        let container = (some(&["A", "B", "C"]), some(&["TCP", "UDP"]), "[xy]").prop_map(|(env, protocols, text)| {
            let env: Json = env.iter().map(|name| json!({"name": name, "value": text})).collect();
            let ports: Json =
                protocols.iter().map(|protocol| json!({"containerPort": 53, "protocol": protocol})).collect();
            json!({"image": text, "env": env, "ports": ports})
        });
        let labels = prop::collection::btree_map("[a-c]/?~?", "[xy]", 0..3);
        (some(&["a", "b", "c", "d"]), prop::collection::vec(container, 4), labels, some(&["p", "q", "r"])).prop_map(
            |(names, mut containers, labels, finalizers)| {
                containers.truncate(names.len());
                containers.iter_mut().zip(names).for_each(|(container, name)| container["name"] = name.into());
                json!({"metadata": {"labels": labels, "finalizers": finalizers}, "spec": {"containers": containers}})
            },
        )
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn merging_twice_changes_nothing_more_and_the_patch_is_right(mut pod in pods(), configuration in pods()) {
            let (arena, catalog) = (Arena::new(), Catalog::default());
            let schema = catalog.kind("v1", "Pod").unwrap().schema();
            let (live, applied) = (from_serde(&arena, &pod), from_serde(&arena, &configuration));
            let once = apply_configuration(&arena, schema, live, applied).unwrap();
            prop_assert!(apply_configuration(&arena, schema, once, applied).unwrap().same(once));

            json_patch::patch(&mut pod, &diff(live, once).unwrap()).unwrap();
            prop_assert_eq!(pod, to_serde(once));
        }
    }
}
