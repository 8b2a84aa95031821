//! Files that were generated for other policies, or edited since.

use std::time::Duration;

use proptest::prelude::*;

use super::Configured;
use crate::document::diagnostic::Severity;
use crate::document::value::Arena;
use crate::document::value::testing::seeded;
use crate::document::{input, yaml};
use crate::engine::authorization::testing::{any_policies, any_review, load};
use crate::registration::authorization::tests::{Router, has_something_to_say};
use crate::registration::authorization::{Connection, Routing, default_cache_ttl, generate};

const POLICIES: &str = include_str!("../../../../testdata/authorization/policies.yaml");

fn generated(policies: &str) -> String {
    let (policies, path, arena) = (load(policies), "/etc/kubernetes/celadon/file", Arena::new());
    let connection = Connection {
        url: "https://127.0.0.1:8443/authorize",
        kubeconfig: path,
        ca: path,
        client_certificate: path,
        client_key: path,
        own_user: "system:serviceaccount:celadon:celadon",
        timeout: Duration::from_secs(3),
        cache_ttl: default_cache_ttl(&policies),
    };
    yaml::to_string(generate(&arena, &policies, &connection).configuration)
}

fn findings(file: &str, policies: &str) -> Vec<(Severity, String)> {
    let (documents, policies) = (input::from_text("authorization.yaml", file).unwrap(), load(policies));
    let configured = Configured::read("authorization.yaml", documents.into_iter().map(Ok)).unwrap();
    configured
        .compare(&policies, default_cache_ttl(&policies))
        .into_iter()
        .map(|it| (it.severity, it.message))
        .collect()
}

#[test]
fn a_change_of_policies_is_an_error_only_if_it_governs_more() {
    let file = generated(POLICIES);
    assert_eq!(findings(&file, &POLICIES.replace("values: [blue]", "values: [red]")), []);
    for (from, to, severity, part) in [
        (
            "name: team-a",
            "name: team-c",
            Severity::Error,
            r#"list of pods in the namespace default by "<any>", in the group "team-c""#,
        ),
        ("[widgets]", "[gadgets]", Severity::Error, r#""blue-widgets" does not hold"#),
        ("excludeSubjects: [{kind: Group, name: team-b}]", "", Severity::Error, r#"in the group "team-b""#),
        ("/livez, ", "", Severity::Error, "get of /livez"),
        (", /readyz/*", "", Severity::Error, "get of /readyz/"),
        ("[list, deletecollection]", "[list]", Severity::Warning, "were not generated for them"),
        ("mode: Restrict", "mode: Restrict\n  enforcement: Shadow", Severity::Warning, "were not generated for them"),
        ("mode: Grant", "mode: Grant\n  byName: true", Severity::Warning, "remembers answers for 10s"),
    ] {
        let found = findings(&file, &POLICIES.replacen(from, to, 1));
        assert!(
            matches!(&found[..], [(level, message)] if *level == severity && message.contains(part)),
            "{from}: {found:?}"
        );
    }
}

#[test]
fn an_edit_that_lets_requests_past_celadon_is_an_error() {
    let file = generated(POLICIES);
    let exception = "    - expression: \"!('admins' in request.groups)\"\n    subjectAccessReviewVersion";
    for (from, to, part) in [
        ("failurePolicy: Deny", "failurePolicy: NoOpinion", "goes on without it"),
        ("authorizers:\n", "authorizers:\n- {type: RBAC, name: first}\n", "RBAC is asked before celadon"),
        ("    subjectAccessReviewVersion", exception, r#"in the group "admins""#),
        ("type: Webhook", "type: AlwaysAllow", "does not ask celadon"),
    ] {
        let found = findings(&file.replacen(from, to, 1), POLICIES);
        assert!(found[0].0 == Severity::Error && found[0].1.contains(part), "{to}: {found:?}");
    }
}

#[test]
fn a_policy_that_leaves_shadow_needs_a_webhook_that_fails_closed() {
    let in_shadow = POLICIES.replacen("mode: Restrict", "mode: Restrict\n  enforcement: Shadow", 1);
    assert_eq!(findings(&generated(&in_shadow), &in_shadow), []);
    let found = findings(&generated(&in_shadow), POLICIES);
    assert!(
        found.len() == 1 && found[0].1.contains(r#""own-node-only" does not hold: while celadon is down"#),
        "{found:?}"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..seeded() })]

    #[test]
    fn a_file_without_errors_sends_all_that_matters(
        policies in any_policies(2..5),
        reviews in prop::collection::vec(any_review(), 100),
    ) {
        let (old, new) = (policies[1..].concat(), policies[..policies.len() - 1].concat());
        let is_sound = |policies: &str| findings(&generated(&old), policies).iter().all(|it| it.0 != Severity::Error);
        // Fewer selector policies govern less, whereas fewer allow-lists deny more.
        prop_assert!(policies[1..].iter().filter(|it| it.contains("SelectorPolicy")).all(|it| is_sound(it)));
        if is_sound(&new) {
            let (router, new, arena) = (Router::new(&Routing::of(&load(&old))), load(&new), Arena::new());
            // A `*` comes only in a question about access, which reads nothing.
            for body in reviews.iter().filter(|body| !body.contains(&b'*')) {
                let request = new.review(&arena, body).unwrap().request;
                prop_assert!(router.routes(request) || !has_something_to_say(&new, &arena, &request), "{request:?}");
            }
        }
    }
}
