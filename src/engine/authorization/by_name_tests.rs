//! Requests for one named object.

use std::cell::RefCell;

use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::testing::{Labelled, any_policies, any_review, any_selector, document, load, review};
use super::{Effect, Mode, ObjectQuery, Objects, PolicySet, Unanswered};
use crate::cel::{Interrupted, Limits};
use crate::document::value::selector::Requirement;
use crate::document::value::testing::{from_serde, seeded};
use crate::document::value::{Arena, Value};
use crate::engine::cluster_state::{Lookup, LookupError};
use crate::kubernetes::rbac::{AccessTarget, Attributes, ResourceAttributes};

/// Gives the same answer to every lookup, and notes each as `namespace/name[fields]`.
struct Stored(Lookup<Option<Json>>, RefCell<Vec<String>>);

impl Stored {
    fn new(object: Json) -> Self {
        Self(Ok(Some(object)), RefCell::default())
    }
}

impl Objects for Stored {
    fn get<'a>(&'a self, arena: &'a Arena, query: &ObjectQuery<'_>) -> Lookup<Option<Value<'a>>> {
        self.1.borrow_mut().push(format!("{}/{}{:?}", query.namespace, query.name, query.fields));
        Ok(self.0.as_ref().map_err(Clone::clone)?.as_ref().map(|object| from_serde(arena, object)))
    }

    fn are_read_by(&self, user: &str) -> bool {
        user == "celadon"
    }
}

/// A policy on everything, for the group `all`.
fn policy(mode: &str, requirements: &str) -> String {
    let verbs = if mode == "Grant" { "get, list, watch, update, patch, delete" } else { "'*'" };
    let rules = format!("[{{verbs: [{verbs}], apiGroups: ['*'], resources: ['*']}}]");
    let spec = format!("mode: {mode}, byName: true, subjects: [{{kind: Group, name: all}}], rules: {rules}");
    document("SelectorPolicy", &mode.to_lowercase(), &format!("{spec}, {requirements}"))
}

const TEAM_A: &str = "labelSelector: [{key: team, values: [a]}]";

/// By default, `dev` gets the pod `web`.
fn decide(set: &PolicySet, objects: &Stored, user: &str, changes: Json) -> Result<(Effect, String), Unanswered> {
    let mut attributes = json!({"verb": "get", "resource": "pods", "namespace": "default", "name": "web"});
    json_patch::merge(&mut attributes, &changes);
    let (arena, body) =
        (Arena::new(), review(json!({"user": user, "groups": ["all"], "resourceAttributes": attributes})));
    let decision = set.review_with(&arena, &body, objects, Limits::NONE)?.decision;
    Ok((decision.effect, decision.reason.to_owned()))
}

#[test]
fn only_a_request_for_one_stored_object_is_looked_up() {
    let set = load(&policy("Restrict", TEAM_A));
    for (request, lookup) in [
        (json!({}), Some("default/web[]")),
        (json!({"verb": "create", "subresource": "exec"}), Some("default/web[]")),
        (json!({"verb": "impersonate-on:user-info:delete"}), Some("default/web[]")),
        (json!({"resource": "namespaces", "namespace": "web"}), Some("/web[]")),
        (json!({"verb": "create"}), None),
        (json!({"verb": "watch"}), None),
        (json!({"verb": "list"}), None),
        (json!({"verb": "impersonate-on:user-info:watch"}), None),
        (json!({"verb": "impersonate-on:unheard-of:watch"}), None),
        (json!({"verb": "*"}), None),
        (json!({"resource": "*"}), None),
        (json!({"name": null}), None),
    ] {
        let stored = Stored::new(json!({"metadata": {"labels": {"team": "a"}}}));
        let (effect, _) = decide(&set, &stored, "dev", request.clone()).unwrap();
        assert_eq!(stored.1.take(), lookup.as_slice(), "{request}");
        assert_eq!(effect, if lookup.is_some() { Effect::NoOpinion } else { Effect::Deny }, "{request}");
    }
}

#[test]
fn a_lookup_may_wait_but_never_for_another() {
    let (set, waiting) = (load(&policy("Restrict", TEAM_A)), Stored(Err(LookupError::WouldWait), RefCell::default()));
    assert!(matches!(decide(&set, &waiting, "dev", json!({})), Err(Unanswered::Interrupted(Interrupted::WouldWait))));
    assert_eq!(decide(&set, &waiting, "celadon", json!({})).unwrap().0, Effect::NoOpinion);
    assert_eq!(decide(&set, &waiting, "celadon", json!({"verb": "list"})).unwrap().0, Effect::Deny);
}

#[test]
fn a_refusal_says_what_the_object_must_match() {
    let set = load(&(policy("Grant", TEAM_A) + &policy("Restrict", "labelSelector: [{key: tier, operator: Exists}]")));
    let reason = |request| decide(&set, &Stored::new(json!({})), "dev", request).unwrap().1;
    let both = "denied by SelectorPolicy \"restrict\" unless the object matches -l tier; \
        SelectorPolicy \"grant\" allows this only if the object matches -l team=a";
    assert_eq!(reason(json!({})), both);
    assert_eq!(reason(json!({"verb": "watch"})), r#"denied by SelectorPolicy "restrict": add -l tier"#);
}

#[test]
fn a_field_is_read_as_its_selector_reads_it() {
    let object = json!({"spec": {"nodeName": "one", "size": 3, "paused": true}, "source": {"component": "x"}});
    for (group, resource, requirement, is_met) in [
        ("", "pods", "key: spec.nodeName, values: [one]", true),
        ("", "pods", "key: spec.nodeName, values: [two]", false),
        ("", "pods", "key: spec.hostNetwork, values: ['false']", true),
        ("", "pods", "key: spec.hostNetwork, operator: NotIn, values: ['false']", false),
        ("", "pods", "key: status.podIP, values: ['']", true),
        ("", "pods", "key: spec.nodename, operator: NotIn, values: [one]", false),
        ("batch", "jobs", "key: status.successful, operator: NotIn, values: ['1']", false),
        ("", "events", "key: source, operator: NotIn, values: [x]", false),
        ("example.com", "widgets", "key: spec.size, values: ['3']", true),
        ("example.com", "widgets", "key: spec.paused, values: ['true']", true),
        ("example.com", "widgets", "key: spec.color, operator: NotIn, values: [red]", true),
    ] {
        let set = load(&policy("Grant", &format!("fieldSelector: [{{{requirement}}}]")));
        let request = json!({"group": group, "resource": resource});
        let (effect, _) = decide(&set, &Stored::new(object.clone()), "dev", request).unwrap();
        assert_eq!(effect == Effect::Allow, is_met, "{resource} {requirement}");
    }
}

/// The same request, for the object of another name.
fn renamed<'a>(request: Attributes<'a>, name: &'a str) -> Attributes<'a> {
    let AccessTarget::Resource(target) = request.target else { return request };
    Attributes { target: AccessTarget::Resource(ResourceAttributes { name, ..target }), ..request }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, ..seeded() })]

    #[test]
    fn a_request_by_name_agrees_with_trying_every_object(granted in any_selector(1..3), kept in any_selector(1..3)) {
        let spelled = |selector: &[Requirement]| {
            let term = |it: &Requirement| {
                json!({"key": it.key, "operator": format!("{:?}", it.operator), "values": it.values})
            };
            format!("labelSelector: {}", selector.iter().map(term).collect::<Json>())
        };
        let set = load(&(policy("Grant", &spelled(&granted)) + &policy("Restrict", &spelled(&kept))));
        let absent = decide(&set, &Stored(Ok(None), RefCell::default()), "dev", json!({})).unwrap();
        prop_assert_eq!(absent.0, Effect::Deny);
        let labels = [None, Some(""), Some("a"), Some("b"), Some("c"), Some("other")];
        for (x, y) in labels.into_iter().flat_map(|x| labels.map(|y| (x, y))) {
            let [is_granted, is_kept] =
                [&granted, &kept].map(|selector| selector.iter().all(|it| it.admits(if it.key == "x" { x } else { y })));
            let stored = Stored::new(json!({"metadata": {"labels": {"x": x, "y": y}}}));
            let (effect, reason) = decide(&set, &stored, "dev", json!({})).unwrap();
            let wanted = if !is_kept { Effect::Deny } else if is_granted { Effect::Allow } else { Effect::NoOpinion };
            prop_assert_eq!(effect, wanted);
            prop_assert!(effect == Effect::Allow || reason == absent.1, "{reason}");
        }
    }

    /// Every generated policy wants `x=a`, which only the object `a` has.
    #[test]
    fn no_policies_give_away_another_object_or_whether_it_exists(
        policies in any_policies(1..6),
        reviews in prop::collection::vec(any_review(), 60),
    ) {
        let (set, arena) = (load(&policies.concat()), Arena::new());
        for body in &reviews {
            let request = set.review(&arena, body).unwrap().request;
            let [own, other, absent, broken] =
                ["a", "b", "absent", "broken"].map(|name| set.decide_with(&arena, &renamed(request, name), &Labelled));
            prop_assert!([absent, broken].iter().all(|it| (it.effect, it.reason) == (other.effect, other.reason)));
            prop_assert!(own.effect == Effect::Allow || own.reason == other.reason);
            if own.lookup.is_none() {
                prop_assert_eq!(own, other);
                continue;
            }
            let has_a_say = |mode| set.selector_policies().iter().any(|policy| {
                let user = &request.user;
                let is_governed = policy.subjects.iter().any(|subject| subject.includes(user)) && !policy.excludes(user);
                policy.mode == mode && is_governed && policy.concerns(&request)
            });
            let is_granted = has_a_say(Mode::Grant) && !request.user.is_anonymous();
            prop_assert_eq!(own.effect, if is_granted { Effect::Allow } else { Effect::NoOpinion });
            prop_assert_eq!(other.effect, if has_a_say(Mode::Restrict) { Effect::Deny } else { Effect::NoOpinion });
        }
    }
}
