//! A cluster that throttles, stalls, lacks params or has too many, and one behind a proxy.

use serde_json::{Value, json};

use super::fake_api::{FakeApi, Fault};
use super::{component_problem, labels, wait_for_log};
use crate::control_plane::{Policy, Server, Volume, config_map, config_map_review, eventually, free_port};

fn namespace(name: &str, team: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": {"team": team}}})
}

fn with_params(policy: Policy, mut reference: Value) -> Policy {
    reference["parameterNotFoundAction"] = "Deny".into();
    policy.with("paramKind", json!({"apiVersion": "v1", "kind": "ConfigMap"})).bound("paramRef", reference)
}

/// Why a ConfigMap in a namespace is refused, if it is.
fn refusal(server: &Server, route: &str, namespace: &str) -> Option<String> {
    let review = config_map_review(&config_map(namespace, "probe", json!({})));
    server.client(None).post(route, &review).success()["response"]["status"]["message"].as_str().map(String::from)
}

#[test]
fn an_access_review_is_retried_and_then_the_failure_policy_decides() {
    let negated = "!authorizer.group('').resource('secrets').check('get').allowed()";
    for (failure_policy, when_unanswered) in [("Fail", Some(true)), ("Ignore", None)] {
        let api = FakeApi::start(Vec::new());
        let volume =
            Volume::of(&[Policy::validating("not-admins", negated).with("failurePolicy", json!(failure_policy))]);
        let server = api.serve(&volume).start();
        api.fail_once("subjectaccessreviews", Fault::Throttled { retry_after: 1 });
        assert!(refusal(&server, "/validate?timeout=30s", "default").unwrap().contains("failed expression"));
        assert_eq!(api.count("subjectaccessreviews"), 2);
        for fault in [Fault::Throttled { retry_after: 60 }, Fault::Silence] {
            api.fail_once("subjectaccessreviews", fault);
            let refusal = refusal(&server, "/validate?timeout=4s", "default");
            assert_eq!(refusal.map(|message| message.contains("access lookup failed")), when_unanswered);
        }
        assert_eq!(
            server.metric(r#"policy_decisions_total{policy="not-admins",result="error",route="validate"}"#),
            2.0
        );
    }
}

#[test]
fn a_list_or_a_watch_that_is_never_answered_is_given_up() {
    let volume = Volume::of(&[Policy::labelling("team", "namespaceObject.metadata.labels.team")]);
    let stalled = ["namespaces?&limit", "namespaces?&watch"].map(|request| {
        let api = FakeApi::start(vec![namespace("default", "a")]);
        let server = api.serve(&volume).start();
        eventually("it watches", || (api.count("namespaces?&watch") == 1).then_some(()).ok_or("not yet"));
        api.fail_once(request, Fault::Silence);
        api.set_objects(vec![namespace("default", "b")]);
        eventually("it is stalled", || (api.count(request) == 2).then_some(()).ok_or("not yet"));
        api.set_objects(vec![namespace("default", "c")]);
        (api, server)
    });
    for (_api, server) in &stalled {
        eventually("the labels are fresh", || Some(labels(server)).filter(|it| it["team"] == "c").ok_or("stale"));
        wait_for_log(server, "cannot watch namespaces: cannot reach the API server: it did not answer in time");
    }
}

#[test]
fn params_that_only_the_files_have_are_named_in_the_status_and_the_log() {
    let settings = config_map("celadon", "settings", json!({}));
    let policy = with_params(Policy::validating("limits", "true"), json!({"name": "settings", "namespace": "celadon"}));
    let (api, volume) =
        (FakeApi::start(Vec::new()), Volume::new(&[("a.yaml", &policy.text()), ("b.json", &settings.to_string())]));
    let server = api.serve(&volume).start();
    let problem = component_problem(&server, "params").unwrap();
    assert!(
        problem.contains("ConfigMap named settings in celadon") && problem.contains("only the policy files"),
        "{problem}"
    );
    assert!(refusal(&server, "/validate", "default").unwrap().contains("no params found"));
    wait_for_log(&server, r#""cause":"failed to configure binding: no params found"#);

    api.set_objects(vec![settings]);
    server.wait_for_metric(r#"component_healthy{component="params"}"#, 1.0);
    assert_eq!(refusal(&server, "/validate", "default"), None);
}

#[test]
fn past_the_cache_s_bound_only_the_tenant_that_filled_it_suffers() {
    let params = |namespace: &'static str, count, bytes: usize| {
        (0..count).map(move |n| config_map(namespace, &format!("p{n}"), json!({"text": "x".repeat(bytes)})))
    };
    let modest = || params("celadon", 1, 300_000).chain(params("shop", 1, 10));
    let api = FakeApi::start(modest().chain(params("big", 1, 500_000)).chain(params("hog", 18, 1_000_000)).collect());
    let volume = Volume::of(&[
        with_params(Policy::validating("own", "params.data.text != ''"), json!({"selector": {}})),
        with_params(
            Policy::validating("shared", "params.data.text != ''"),
            json!({"name": "p0", "namespace": "celadon"}),
        ),
    ]);
    let server = api.serve(&volume).arg("--max-cached-param-bytes=1Mi").start();
    let lookups = || server.metric(r#"cluster_lookups_total{kind="params",result="success"}"#);
    assert!(server.metric(r#"limit_in_use{limit="cached_param_bytes"}"#) <= f64::from(1 << 20));
    assert_eq!((refusal(&server, "/validate", "shop"), lookups()), (None, 0.0));
    assert_eq!((refusal(&server, "/validate", "big"), lookups()), (None, 1.0), "what is evicted is looked up");
    assert!(refusal(&server, "/validate", "hog").unwrap().contains("--max-cached-param-bytes"));
    assert!(component_problem(&server, "params").unwrap().contains("hog"));

    api.set_objects(modest().chain(params("hog", 1, 10)).collect());
    server.wait_for_metric(r#"component_healthy{component="params"}"#, 1.0);
    assert_eq!(refusal(&server, "/validate", "hog"), None);
}

#[test]
fn many_named_params_share_one_watch_while_that_is_allowed() {
    let names: Vec<_> = (0..100).map(|n| format!("p{n}")).collect();
    let params: Vec<_> = names.iter().map(|name| config_map(name, name, json!({"own": name}))).collect();
    let api = FakeApi::start(params.clone());
    let policy = |name: &String| {
        with_params(
            Policy::validating(name, &format!("params.data.own == '{name}'")),
            json!({"name": name, "namespace": name}),
        )
    };
    let volume = Volume::of(&names.iter().map(policy).collect::<Vec<_>>());
    let server = api.serve(&volume).start();
    assert_eq!(refusal(&server, "/validate", "default"), None);
    assert_eq!(api.count("configmaps") - api.count("configmaps?&watch"), 1);

    api.fail_once("/api/v1/configmaps?&limit", Fault::Forbidden);
    api.set_objects(params);
    wait_for_log(&server, "the params need 100 watches, and the limit is 64");
    assert_eq!(refusal(&server, "/validate?timeout=30s", "default"), None);
    eventually("it is shared again", || (api.count("/api/v1/configmaps?&limit") == 3).then_some(()).ok_or("not yet"));
}

#[test]
fn a_proxy_is_used_where_kubectl_would_use_it() {
    let (api, volume) = (FakeApi::start(Vec::new()), Volume::of(&[Policy::labelling("seen", "1")]));
    let nowhere = format!("http://127.0.0.1:{}", free_port());
    let serve =
        || api.serve(&volume).env("HTTPS_PROXY", &nowhere).env("HTTP_PROXY", &nowhere).env("NO_PROXY", "127.0.0.1,");
    serve().start();
    assert_eq!(api.count("CONNECT"), 0);
    api.set_cluster(json!({"server": nowhere, "proxy-url": api.url()}));
    serve().start();
    assert!(api.count("CONNECT") > 0);
}
