//! The generated matchConditions, run against celadon's own decisions.

use proptest::prelude::*;
use serde_json::json;

use super::{Routing, conditions, warnings};
use crate::cel::{Evaluation, Inputs, Limits, POLICY_BUDGET, Program};
use crate::document::value::Arena;
use crate::document::value::testing::seeded;
use crate::engine::authorization::testing::{Labelled, any_policies, any_review, document, in_shadow, load};
use crate::engine::authorization::{Effect, PolicySet, compile_condition};
use crate::kubernetes::rbac::{AccessTarget, Attributes, ResourceAttributes, User};

const OWN_USER: &str = "system:serviceaccount:celadon:celadon";
const POLICIES: &str = include_str!("../../../testdata/authorization/policies.yaml");

/// The API server's side: the compiled conditions.
pub struct Router(Vec<Program>);

impl Router {
    pub fn new(routing: &Routing) -> Self {
        Self::of(&conditions::all(routing, OWN_USER))
    }

    fn of(conditions: &[String]) -> Self {
        Self(conditions.iter().map(|source| compile_condition(source).unwrap()).collect())
    }

    /// An error would refuse the request, whoever made it, so it fails the test.
    pub fn routes(&self, request: Attributes<'_>) -> bool {
        let arena = Arena::new();
        let inputs = Inputs { request: request.to_spec(&arena), ..Inputs::default() };
        self.0
            .iter()
            .all(|program| Evaluation::new(&arena, inputs, POLICY_BUDGET, Limits::NONE).holds(program).unwrap())
    }

    /// `target` is a path, or a core resource in the namespace `default`.
    fn routes_for(&self, user: &str, groups: &[&str], verb: &str, target: &str) -> bool {
        let arena = Arena::new();
        let resource = ResourceAttributes { resource: target, namespace: "default", ..ResourceAttributes::default() };
        let target =
            if target.starts_with('/') { AccessTarget::Path(target) } else { AccessTarget::Resource(resource) };
        self.routes(Attributes { user: User::impersonated(&arena, user, groups.iter().copied()), verb, target })
    }
}

/// Whether the answer differs from what skipping celadon would give.
pub fn has_something_to_say(policies: &PolicySet, arena: &Arena, request: &Attributes<'_>) -> bool {
    let decision = policies.decide_with(arena, request, &Labelled);
    decision.effect != Effect::NoOpinion || !decision.reason.is_empty()
}

fn restrict(name: &str, subjects: &str, rest: &str) -> String {
    let rule = "{apiGroups: [''], resources: [pods], verbs: [list]}";
    let spec = format!(
        "mode: Restrict, subjects: [{subjects}], rules: [{rule}], labelSelector: [{{key: a, values: [b]}}], {rest}"
    );
    document("SelectorPolicy", name, &spec)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, ..seeded() })]

    /// A few policies are routed exactly, and more are merged. Shortening names imitates a set with very many subjects.
    #[test]
    fn the_conditions_never_skip_what_celadon_would_allow_or_deny(
        policies in prop_oneof![3 => any_policies(0..5), 1 => any_policies(10..30)],
        stem in prop::option::weighted(0.2, 0..8_usize),
        reviews in prop::collection::vec(any_review(), 100),
    ) {
        let (policies, arena) = (load(&policies.concat()), Arena::new());
        let mut routing = Routing::of(&policies);
        stem.into_iter().for_each(|stem| routing.shorten_names(stem));
        prop_assert!(routing.reaches(&policies));
        let router = Router::new(&routing);
        for body in &reviews {
            let request = policies.review(&arena, body).unwrap().request;
            prop_assert!(router.routes(request) || !has_something_to_say(&policies, &arena, &request), "{request:?}");
        }
    }

    #[test]
    fn shadow_policies_are_asked_once_and_never_widen_what_fails_closed(
        policies in any_policies(2..6),
        reviews in prop::collection::vec(any_review(), 100),
    ) {
        let (enforced, shadow) = policies.split_at(policies.len() / 2);
        let all = load(&(enforced.concat() + &in_shadow(&shadow.concat())));
        let (routing, arena) = (Routing::of(&all), Arena::new());
        prop_assert_eq!(conditions::governed(&routing), conditions::governed(&Routing::of(&load(&enforced.concat()))));
        let webhooks = conditions::by_webhook(&all, &routing, OWN_USER);
        let routers: Vec<_> = webhooks.iter().map(|(_, conditions)| Router::of(conditions)).collect();
        for body in &reviews {
            let request = all.review(&arena, body).unwrap().request;
            let calls = routers.iter().filter(|router| router.routes(request)).count();
            let is_recorded = !all.decide_with(&arena, &request, &Labelled).shadow.is_empty();
            prop_assert!(calls == 1 || (calls == 0 && !is_recorded), "{request:?}");
        }
    }

    #[test]
    fn old_conditions_that_are_said_to_reach_new_policies_do(
        policies in any_policies(2..6),
        reviews in prop::collection::vec(any_review(), 100),
    ) {
        let (old, new) = (load(&policies[1..].concat()), load(&policies[..policies.len() - 1].concat()));
        let (routing, arena) = (Routing::of(&old), Arena::new());
        if routing.reaches(&new) {
            let router = Router::new(&routing);
            for body in &reviews {
                let request = new.review(&arena, body).unwrap().request;
                prop_assert!(router.routes(request) || !has_something_to_say(&new, &arena, &request), "{request:?}");
            }
        }
    }
}

#[test]
fn only_the_governed_are_routed() {
    let router = Router::new(&Routing::of(&load(POLICIES)));
    for (user, groups, verb, target, is_routed) in [
        ("dev", &["team-a"][..], "list", "pods", true),
        ("dev", &["team-a"], "list", "secrets", false),
        ("dev", &["team-a"], "get", "/version", false),
        ("other", &[], "list", "pods", false),
        ("other", &[], "delete", "pods", true),
        ("ops", &["team-b"], "delete", "pods", false),
        (OWN_USER, &[], "delete", "pods", false),
        ("system:anonymous", &[], "get", "/livez", false),
        ("system:anonymous", &[], "get", "/readyz/etcd", false),
        ("system:anonymous", &[], "get", "/readyz/../metrics", true),
        ("system:anonymous", &[], "post", "/livez", true),
        ("system:anonymous", &[], "get", "configmaps", true),
    ] {
        assert_eq!(router.routes_for(user, groups, verb, target), is_routed, "{user} {verb} {target}");
    }
}

#[test]
fn any_number_of_subjects_fits_the_limits_of_the_api_server() {
    for (count, is_exact) in [(1_000, true), (5_000, false)] {
        let user = |n| format!("system:serviceaccount:team-{n}:deployer");
        let policy = |n| {
            let spec = json!({
                "mode": "Grant", "subjects": [{"kind": "User", "name": user(n)}], "labelSelector": [{"key": "a", "values": ["b"]}],
                "rules": [{"apiGroups": [""], "resources": ["pods"], "verbs": ["list"], "namespaces": [format!("team-{n}")]}],
            });
            json!({"apiVersion": "celadon.dev/v1alpha1", "kind": "SelectorPolicy", "metadata": {"name": user(n)}, "spec": spec})
        };
        let policies = load(&(0..count).map(|n| policy(n).to_string()).collect::<String>());
        let routing = Routing::of(&policies);
        assert!(conditions::governed(&routing).len() <= 100_000);
        assert_eq!(warnings::all(&policies, &routing, OWN_USER).is_empty(), is_exact);
        let router = Router::new(&routing);
        assert!([0, 999, count - 1].iter().all(|&n| router.routes_for(&user(n), &[], "list", "pods")));
        assert!(!router.routes_for("system:kube-scheduler", &[], "list", "pods"));
    }
}

#[test]
fn a_reload_needs_new_conditions_only_when_it_governs_more() {
    let started = Routing::of(&load(POLICIES));
    let reaches = |from, to| started.reaches(&load(&POLICIES.replacen(from, to, 1)));
    assert!(reaches("values: [blue]", "values: [red]") && reaches("verbs: [list, watch]", "verbs: [list]"));
    assert!(reaches("resourceNames: [cluster-info]", "") && started.reaches(&PolicySet::default()));
    for (from, to) in
        [("name: team-a", "name: team-c"), ("[widgets]", "[gadgets]"), ("[default]", "[prod]"), ("/livez, ", "")]
    {
        assert!(!reaches(from, to), "{from}");
    }
    assert!(!reaches("excludeSubjects: [{kind: Group, name: team-b}]", ""));
    assert!(!Routing::of(&PolicySet::default()).reaches(&load(&document("AnonymousPolicy", "a", "rules: []"))));
}

#[test]
fn warnings_name_what_the_cluster_depends_on() {
    let warned = |text: String| {
        let policies = load(&text);
        let warnings = warnings::all(&policies, &Routing::of(&policies), OWN_USER);
        warnings
            .iter()
            .map(|warning| warning.message.replace("SelectorPolicy \"p\" ", ""))
            .collect::<Vec<_>>()
            .join("; ")
    };
    let group = |name| format!("{{kind: Group, name: '{name}'}}");
    assert_eq!(warned(restrict("p", &group("team-a"), "")), "");
    assert_eq!(
        warned(restrict("p", "{kind: User, name: 'system:node:one'}", "")),
        "governs the control plane: kubelets"
    );
    assert_eq!(warned(restrict("p", &group("system:masters"), "")), "names system:masters");
    let spared = format!("excludeSubjects: [{}]", group("system:serviceaccounts:kube-system"));
    assert_eq!(
        warned(restrict("p", &group("system:serviceaccounts"), &spared)),
        format!("governs celadon itself, as {OWN_USER}")
    );
    let list = document("AnonymousPolicy", "a", "rules: [{verbs: [get], nonResourceURLs: [/healthz, /readyz/*]}]");
    assert_eq!(warned(list), "the anonymous allow-list leaves out /livez, /readyz");
}
