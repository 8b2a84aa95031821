//! Merges an apply configuration into an object, as server-side apply does.
//!
//! It walks the configuration, not the object, and gives back the very nodes that it did not change.
//!
//! It follows `staging/src/k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch/smd.go` in Kubernetes v1.34.

use std::convert::Infallible;

use super::allowance::Allowance;
use super::conformance::check_configuration;
use super::identity::Index;
use super::{Configuration, PatchError, overlay};
use crate::document::value::{Arena, Map, Value};
use crate::kubernetes::schema::{List, ListType, Object, Presence, Schema, Shape};

pub fn apply_configuration<'a>(
    arena: &'a Arena,
    schema: Schema<'a>,
    object: Value<'a>,
    configuration: impl Into<Configuration<'a>>,
    allowance: &mut Allowance,
) -> Result<Value<'a>, PatchError> {
    let configuration = configuration.into();
    allowance.admit(configuration.value, 0).map_err(|excess| PatchError(excess.to_string()))?;
    check_configuration(arena, schema, configuration)?;
    Ok(merge(arena, schema, &object, &configuration.value))
}

fn merge<'a>(arena: &'a Arena, schema: Schema<'a>, live: &Value<'a>, applied: &Value<'a>) -> Value<'a> {
    match (schema.shape(), *live, *applied) {
        (Shape::Object(object), Value::Map(live), Value::Map(applied)) if !schema.is_atomic() => {
            merge_maps(arena, Some(object), live, applied).into()
        }
        (Shape::Any, Value::Map(live), Value::Map(applied)) if !schema.is_atomic() => {
            merge_maps(arena, None, live, applied).into()
        }
        (Shape::List(list), Value::List(live), Value::List(applied)) if list.list_type() != ListType::Atomic => {
            merge_lists(arena, list, live, applied)
        }
        // A null empties a scalar, but takes nothing out of what merges.
        (Shape::Any | Shape::Object(_), Value::Map(map), Value::Null) if !(schema.is_atomic() || map.is_empty()) => {
            *live
        }
        (Shape::List(_), Value::List([_, ..]), Value::Null) if !schema.is_atomic() => *live,
        _ if live == applied => *live,
        // What is new meets nothing, but may hold empty lists.
        (Shape::Object(object), _, Value::Map(map)) => merge_maps(arena, Some(object), Map::EMPTY, map).into(),
        (Shape::List(list), _, Value::List(items)) => {
            Value::list(arena, items.iter().map(|item| merge(arena, list.items(), &Value::Null, item)))
        }
        _ => *applied,
    }
}

fn merge_maps<'a>(arena: &'a Arena, object: Option<Object<'a>>, live: Map<'a>, applied: Map<'a>) -> Map<'a> {
    let Ok(merged) = overlay::entries::<Infallible>(arena, live, applied, |key, old, value| {
        let schema = object.and_then(|object| object.child(key)).unwrap_or_else(Schema::any);
        let new = merge(arena, schema, old.unwrap_or(&Value::Null), value);
        // An applied empty list is nil in Go, which some built-in fields encode as null.
        let shows_nil = || object.and_then(|it| it.field(key)).is_some_and(|it| it.presence() == Presence::Nullable);
        Ok(if matches!(new, Value::List([])) && shows_nil() { Value::Null } else { new })
    });
    merged
}

fn merge_lists<'a>(arena: &'a Arena, list: List<'a>, live: &'a [Value<'a>], applied: &'a [Value<'a>]) -> Value<'a> {
    let index = Index::new(arena, list, applied);
    let Ok(merged) = overlay::items::<Infallible>(arena, &index, live, applied, |old, item| {
        Ok(merge(arena, list.items(), old.unwrap_or(&Value::Null), item))
    });
    Value::List(merged)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::subsequence;
    use serde_json::{Value as Json, json};

    use super::*;
    use crate::document::value::testing::{from_serde, seeded, to_serde};
    use crate::kubernetes::patch::diff;
    use crate::kubernetes::schema::Catalog;

    fn merged(pod: &Json, configuration: &Json) -> Result<Json, String> {
        let (arena, catalog) = (Arena::new(), Catalog::default());
        let schema = catalog.kind("v1", "Pod").unwrap().schema();
        let result = apply_configuration(
            &arena,
            schema,
            from_serde(&arena, pod),
            from_serde(&arena, configuration),
            &mut Allowance::default(),
        );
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
            let once = apply_configuration(&arena, schema, live, applied, &mut Allowance::default()).unwrap();
            prop_assert!(apply_configuration(&arena, schema, once, applied, &mut Allowance::default()).unwrap().same(once));

            json_patch::patch(&mut pod, &diff(live, once).unwrap()).unwrap();
            prop_assert_eq!(pod, to_serde(once));
        }
    }
}
