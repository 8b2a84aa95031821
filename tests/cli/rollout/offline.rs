//! `apply`, `check` and `test`.

use serde_json::{Value, json};

use super::{matches, refusing, settings};
use crate::check::{DEPLOYMENT, Repository, listed, no_host_network, pod};
use crate::control_plane::{Policy, exception};

fn repository(policies: &str) -> Repository {
    Repository::with(&[("p.yaml", policies), ("o.json", &settings("shop").to_string())])
}

fn report(policies: &str, flags: &str) -> Value {
    let outcome = repository(policies).run(format!("apply -p p.yaml o.json -o report --as dev {flags}").trim_end());
    serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome:?}"))
}

#[test]
fn every_part_of_a_match_must_hold() {
    for (criteria, holds) in matches() {
        let policies = refusing().text() + &exception("refuse", json!({"match": criteria}));
        assert_eq!(report(&policies, "")["allowed"], holds, "{criteria}");
        let (_, checked) = repository(&policies).check("-p p.yaml o.json --as dev");
        assert_eq!(listed(&checked, "result"), [if holds { "excepted" } else { "denied" }], "{criteria}");
    }
}

#[test]
fn an_exception_softens_and_never_hardens() {
    for (bound, action, warnings, is_audited) in [
        ("Deny", "Warn", 1, false),
        ("Deny", "Audit", 0, true),
        ("Warn", "Audit", 0, true),
        ("Audit", "Warn", 0, true),
        ("Audit", "Skip", 0, false),
    ] {
        let waiver = exception("refuse", json!({"match": {"namespaces": ["shop"]}, "action": action}));
        let report = report(&(refusing().bound("validationActions", json!([bound])).text() + &waiver), "");
        let found =
            (&report["allowed"], report["warnings"].as_array().unwrap().len(), report["auditAnnotations"] != json!({}));
        assert_eq!(found, (&json!(true), warnings, is_audited), "{bound} {action}");
        assert_eq!(report["excepted"][0]["exception"], "waiver");
    }
}

#[test]
fn an_exception_covers_mutations_and_policies_that_cannot_run() {
    let without_params = |policy: Policy| {
        let reference = json!({"name": "absent", "parameterNotFoundAction": "Deny"});
        policy.with("paramKind", json!({"apiVersion": "v1", "kind": "ConfigMap"})).bound("paramRef", reference)
    };
    let unknown_kind = Policy::validating("p", "true").with("paramKind", json!({"apiVersion": "a.io/v1", "kind": "A"}));
    for policy in [Policy::labelling("p", "1"), without_params(Policy::labelling("p", "1")), unknown_kind] {
        let report = report(&(policy.text() + &exception("p", json!({"match": {"namespaces": ["shop"]}}))), "");
        assert_eq!([&report["allowed"], &report["patch"]], [&json!(true), &json!([])], "{report}");
    }
}

#[test]
fn an_exception_lapses_at_its_time() {
    let waiver = exception("refuse", json!({"match": {"namespaces": ["shop"]}, "expires": "2020-03-01T00:00:00Z"}));
    let policies = refusing().text() + &waiver;
    assert_eq!(report(&policies, "--now 2020-02-29T23:59:59Z")["allowed"], true);
    assert_eq!(report(&policies, "--now 2020-03-01T00:00:00Z")["allowed"], false);
    assert!(repository(&policies).run("apply -p p.yaml o.json").failure().contains("'waiver' has expired"));
    assert_eq!(repository(&policies).check("-p p.yaml o.json --now 2020-01-01T00:00:00Z").0, 0);
}

#[test]
fn a_slip_is_an_error_and_never_a_wider_exception_or_an_enforced_binding() {
    let (shadow, shop) = (refusing().in_shadow().text(), json!({"namespaces": ["shop"]}));
    let excepting = |spec| refusing().text() + &exception("refuse", spec);
    for (policies, cause) in [
        (shadow.replace("Shadow", "shadow"), "Unsupported value"),
        (shadow.replace("enforcement", "enforcment"), "has no effect"),
        (shadow.replace("annotations", "labels"), "has no effect"),
        (excepting(json!({})), "spec.match: Required value"),
        (excepting(json!({"match": {"namespaces": [], "names": ["a"]}})), "namespaces: Required value"),
        (excepting(json!({"match": {"namespaces": null, "names": ["a"]}})), "namespaces: Required value"),
        (excepting(json!({"match": {"objectSelector": {}}})), "would select every object"),
        (excepting(json!({"match": {"names": ["web-*"]}})), "without wildcards"),
        (excepting(json!({"match": {"namespace": ["a"]}})), "unknown field"),
        (excepting(json!({"match": shop, "expires": "2027-03-01"})), "with its zone"),
        (excepting(json!({"match": shop})).replace("a fix is due", " "), "the reason is blank"),
        (
            Policy::labelling("p", "1").text() + &exception("p", json!({"match": shop, "action": "Warn"})),
            "can only Skip",
        ),
    ] {
        let outcome = repository(&policies).run("apply -p p.yaml o.json");
        assert!(outcome.code == Some(2) && outcome.stderr.contains(cause), "{cause}: {outcome:?}");
    }
}

#[test]
fn a_shadow_mutation_sees_earlier_policies_and_later_ones_do_not_see_it() {
    let keys = "object.metadata.labels.map(key, key).filter(key, size(key) == 1).sort().join('')";
    let policies = [
        Policy::labelling("a", "1"),
        Policy::applying("b", &format!("Object{{data: {{{keys}: ''}}}}")).in_shadow(),
        Policy::labelling("c", "size(object.data)"),
        Policy::labelling("d", "object.absent").in_shadow(),
        refusing().in_shadow(),
    ];
    let report = report(&policies.map(|it| it.text()).concat(), "");
    assert_eq!(report["object"]["metadata"]["labels"], json!({"app": "web", "a": "1", "c": "1"}));
    assert_eq!([&report["allowed"], &report["warnings"]], [&json!(true), &json!([])]);
    let said = report["shadow"].as_array().unwrap().iter().map(|it| json!([it["policy"], it["decision"], it["paths"]]));
    assert_eq!(
        said.collect::<Value>(),
        json!([["b", "mutated", ["/data/a"]], ["d", "denied", []], ["refuse", "denied", []]])
    );
}

#[test]
fn check_lists_shadow_findings_and_writes_exceptions_for_just_those() {
    let objects = format!("{DEPLOYMENT}{}{}", pod("agent", "hostNetwork: true"), pod("fine", "hostPID: false"));
    let repository = Repository::with(&[("p.yaml", &no_host_network().in_shadow().text()), ("o.yaml", &objects)]);
    let (code, report) = repository.check("-p p.yaml o.yaml --write-exceptions e.yaml --fail-on mutated");
    assert_eq!(
        (code, listed(&report, "object/name result wouldBe")),
        (0, vec!["web shadow denied".into(), "agent shadow denied".into()])
    );

    repository.write("p.yaml", &no_host_network().text());
    repository.write("o.yaml", &format!("{objects}{}", pod("new", "hostNetwork: true")));
    let (_, report) = repository.check("-p p.yaml -p e.yaml o.yaml");
    assert_eq!(listed(&report, "object/name result"), ["web excepted", "agent excepted", "new denied"]);
    assert!(!repository.run("lint p.yaml e.yaml").success().contains("exception"));

    let written = repository.read("e.yaml");
    assert!(
        repository.run("check -p p.yaml -p e.yaml o.yaml --write-exceptions e.yaml").failure().contains("it exists")
    );
    assert_eq!(repository.read("e.yaml"), written);
}

#[test]
fn a_written_exception_outlasts_a_cron_jobs_run_and_stays_with_one_job() {
    let job = json!({"spec": {"template": {"spec": {"hostNetwork": true, "restartPolicy": "Never", "containers": [{"name": "a", "image": "a"}]}}}});
    let object = |kind, spec: &Value| {
        json!({"apiVersion": "batch/v1", "kind": kind, "metadata": {"name": "a"}, "spec": spec}).to_string()
    };
    let cron_job = object("CronJob", &json!({"schedule": "@daily", "jobTemplate": job}));
    for (manifest, is_narrow) in [(object("Job", &job["spec"]), true), (cron_job, false)] {
        let repository = Repository::with(&[("p.yaml", &no_host_network().text()), ("o.json", &manifest)]);
        let said = repository.run("check -p p.yaml o.json --write-exceptions e.yaml").failure();
        assert_eq!(
            [repository.read("e.yaml").contains("job-name: a"), !said.contains("holds for every Pod")],
            [is_narrow; 2]
        );
        assert_eq!(repository.check("-p p.yaml -p e.yaml o.json").0, 0);
    }
}

#[test]
fn a_policy_test_states_its_time_and_what_shadow_and_exceptions_do() {
    let waiver = exception("refuse", json!({"match": {"namespaces": ["shop"]}, "expires": "2020-03-01T00:00:00Z"}));
    let repository = repository(&(refusing().text() + &waiver + &Policy::labelling("seen", "1").in_shadow().text()));
    let passes = |now: Value, expect: Value| {
        let case = json!({"name": "c", "now": now, "admission": {"object": "o.json"}, "expect": expect});
        let spec = json!({"policies": ["p.yaml"], "now": "2020-01-01T00:00:00Z", "cases": [case]});
        let test = json!({"apiVersion": "celadon.dev/v1alpha1", "kind": "PolicyTest", "metadata": {"name": "t"}, "spec": spec});
        repository.write("t.yaml", &test.to_string());
        repository.run("test t.yaml").code
    };
    assert_eq!(
        passes(json!(null), json!({"outcome": "unchanged", "shadow": "mutated", "excepted": ["waiver"]})),
        Some(0)
    );
    assert_eq!(passes(json!("2021-01-01T00:00:00Z"), json!({"outcome": "denied", "excepted": []})), Some(0));
    assert_eq!(passes(json!(null), json!({"outcome": "unchanged", "shadow": "unchanged"})), Some(1));
    assert_eq!(passes(json!(null), json!({"outcome": "unchanged", "excepted": []})), Some(1));
}

#[test]
fn shadow_bindings_and_workload_warnings_leave_the_other_webhooks_as_they_were() {
    let by_label = json!({"objectSelector": {"matchLabels": {"a": "b"}}});
    let enforced = Policy::labelling("a", "1").bound("matchResources", by_label).text() + &refusing().text();
    let shadow = [Policy::labelling("b", "1"), Policy::validating("c", "false").on("*", "*", "*")];
    let webhooks = |policies: &str, flags: &str| -> Vec<Value> {
        let printed = repository(policies).run(&format!("manifests webhooks -p p.yaml{flags}")).success();
        let configurations = serde_saphyr::from_multiple::<Value>(&printed.replace("/enforced", "")).unwrap();
        configurations.iter().flat_map(|it| it["webhooks"].as_array().unwrap().clone()).collect()
    };
    let after = webhooks(&(enforced.clone() + &shadow.map(|it| it.in_shadow().text()).concat()), " --warn-workloads");
    let (closed, open): (Vec<_>, Vec<_>) = after.into_iter().partition(|it| it["failurePolicy"] == "Fail");
    assert_eq!(closed, webhooks(&enforced, ""));
    assert!(open.len() >= 3 && open.iter().all(|it| it["timeoutSeconds"] == 2), "{open:?}");
}
