//! `serve`, without a cluster.

use serde_json::{Value, json};

use super::{matches, refusing, settings};
use crate::check::{DEPLOYMENT, no_host_network};
use crate::control_plane::{Policy, Serve, Server, Volume, config_map_review, eventually, exception};

fn serving(policies: &str, flags: &[&str]) -> (Server, Volume) {
    let volume = Volume::new(&[("p.yaml", policies)]);
    (Serve::policies(volume.path()).args(flags).start(), volume)
}

fn ask(server: &Server, route: &str, namespace: &str) -> Value {
    server.client(None).post(route, &config_map_review(&settings(namespace))).success()["response"].take()
}

#[track_caller]
fn decisions(server: &Server, count: usize) -> Vec<Value> {
    eventually("the decisions are logged", || {
        let log = server.process.log();
        let lines = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        let lines: Vec<_> = lines.filter(|line| line["message"] == "decision").collect();
        if lines.len() >= count { Ok(lines) } else { Err(lines) }
    })
}

#[test]
fn exceptions_match_as_they_do_offline() {
    let excepted = |(index, (criteria, _)): (usize, &(Value, bool))| {
        let name = format!("p{index}");
        let policy = Policy::validating(&name, "false").bound("validationActions", json!(["Warn"]));
        policy.text() + &exception(&name, json!({"match": criteria})).replace("waiver", &name)
    };
    let (server, _volume) = serving(&matches().iter().enumerate().map(excepted).collect::<String>(), &[]);
    let warnings = ask(&server, "/validate", "shop")["warnings"].to_string();
    for (index, (criteria, holds)) in matches().into_iter().enumerate() {
        assert_eq!(!warnings.contains(&format!("'p{index}'")), holds, "{criteria}");
    }
}

#[test]
fn each_decision_is_logged_and_annotated_without_a_value() {
    let policies =
        [Policy::labelling("copy", "object.data.password"), Policy::labelling("trial", "1").in_shadow(), refusing()];
    let waiver = exception("refuse", json!({"match": {"namespaces": ["lab"]}, "expires": "2124-01-01T00:00:00Z"}));
    let (server, _volume) =
        serving(&(policies.map(|it| it.text()).concat() + &waiver), &["--decision-log=all", "--log-level=error"]);
    let answers = [("/mutate", "shop"), ("/validate", "shop"), ("/validate", "lab")];
    let annotations = answers.map(|(route, namespace)| ask(&server, route, namespace)["auditAnnotations"].take());
    let mutated: Value = serde_json::from_str(annotations[0]["celadon.mutated"].as_str().unwrap()).unwrap();
    assert_eq!(
        mutated,
        json!([{"policy": "copy", "binding": "copy", "decision": "mutated", "paths": ["/metadata/labels/copy"]}])
    );
    for (index, key) in ["celadon.shadow", "celadon.denied", "celadon.excepted"].into_iter().enumerate() {
        assert!(annotations[index][key].is_string(), "{key}: {annotations:?}");
    }

    let lines = decisions(&server, 4);
    let said =
        lines.iter().map(|it| json!([it["policy"], it["decision"], it["shadow"], it["exception"], it["namespace"]]));
    let wanted = json!([
        ["copy", "mutated", null, null, "shop"],
        ["trial", "mutated", true, null, "shop"],
        ["refuse", "denied", null, null, "shop"],
        ["refuse", "excepted", null, "waiver", "lab"],
    ]);
    assert_eq!(said.collect::<Value>(), wanted);
    assert!(lines.iter().all(|it| it["user"] == "dev" && it["name"] == "settings" && it["binding"] == it["policy"]));
    assert!(!format!("{}{annotations:?}", server.process.log()).contains("hunter2"));
    for (series, value) in [
        (r#"shadow_decisions_total{policy="trial",result="mutated",route="mutate"}"#, 1.0),
        (r#"policy_decisions_total{policy="trial",result="mutated",route="mutate"}"#, 0.0),
        (r#"policy_decisions_total{policy="refuse",result="excepted",route="validate"}"#, 1.0),
        (r#"exception_uses_total{exception="waiver",policy="refuse"}"#, 1.0),
        (r#"exception_expiry_timestamp_seconds{exception="waiver"}"#, 4_859_740_800.0),
    ] {
        assert_eq!(server.metric(series), value, "{series}");
    }
}

#[test]
fn the_shadow_route_and_the_enforced_one_each_run_their_own() {
    let policies =
        [Policy::labelling("a", "1"), Policy::labelling("b", "object.metadata.labels.a").in_shadow(), refusing()];
    let (server, _volume) = serving(&policies.map(|it| it.text()).concat(), &["--decision-log=shadow,excepted"]);
    let [enforced, shadow, validated] =
        ["/mutate/enforced", "/mutate/shadow", "/validate/shadow"].map(|it| ask(&server, it, "shop"));
    assert!(enforced["patch"].is_string() && enforced["auditAnnotations"].is_null(), "{enforced}");
    assert!(shadow["patch"].is_null() && validated["allowed"] == true, "{shadow} {validated}");
    assert_eq!(
        decisions(&server, 1).iter().map(|it| it["paths"].clone()).collect::<Value>(),
        json!([["/metadata/labels/b"]])
    );
    assert_eq!(server.metric(r#"policy_decisions_total{policy="a",result="mutated",route="mutate"}"#), 1.0);
}

#[test]
fn a_shadow_binding_that_outgrows_the_limits_leaves_the_answer_alone() {
    let doubled = (0..9).fold("object.data.big".to_owned(), |text, _| format!("[{text}].map(s, s + s)[0]"));
    let policies = [
        Policy::validating("greedy", &format!("size({doubled}) == 0")).in_shadow(),
        Policy::validating("fine", "true"),
    ];
    let (server, _volume) = serving(&policies.map(|it| it.text()).concat(), &["--max-review-memory=1Mi"]);
    let mut review = config_map_review(&settings("shop"));
    review["request"]["object"]["data"]["big"] = "x".repeat(8 << 10).into();
    assert_eq!(server.client(None).post("/validate", &review).success()["response"]["allowed"], true);
    assert_eq!(server.metric(r#"shadow_decisions_total{policy="greedy",result="unfinished",route="validate"}"#), 1.0);
    assert_eq!(server.metric(r#"policy_decisions_total{policy="fine",result="allowed",route="validate"}"#), 1.0);
}

#[test]
fn a_shadow_authorization_policy_is_counted_and_logged() {
    let policy = "{apiVersion: celadon.dev/v1alpha1, kind: SelectorPolicy, metadata: {name: team}, spec: {
        mode: Restrict, enforcement: Shadow, subjects: [{kind: User, name: dev}],
        rules: [{apiGroups: [''], resources: [pods], verbs: [list]}], labelSelector: [{key: team, values: [a]}]}}";
    let (server, _volume) = serving(&format!("---\n{policy}"), &["--decision-log=shadow"]);
    let spec = json!({"user": "dev", "resourceAttributes": {"verb": "list", "version": "v1", "resource": "pods"}});
    let review = json!({"apiVersion": "authorization.k8s.io/v1", "kind": "SubjectAccessReview", "spec": spec});
    assert_ne!(server.client(None).post("/authorize", &review).success()["status"]["denied"], true);
    let line = decisions(&server, 1).remove(0);
    assert_eq!([&line["policy"], &line["decision"], &line["user"], &line["resource"]], ["team", "deny", "dev", "pods"]);
    assert_eq!(server.metric(r#"shadow_decisions_total{policy="team",result="denied",route="authorize"}"#), 1.0);
}

#[test]
fn a_workload_gets_a_warning_only_if_its_pods_would_be_denied() {
    let mending = Policy::applying("mend", "Object{spec: Object.spec{hostNetwork: false}}").on("", "v1", "pods");
    let mending =
        mending.with("matchConditions", json!([{"name": "c", "expression": "request.namespace == 'mended'"}]));
    let policies =
        no_host_network().text() + &mending.text() + &exception("host", json!({"match": {"namespaces": ["lab"]}}));
    let (server, _volume) = serving(&policies, &["--warn-workloads"]);
    for (namespace, route, is_warned) in [
        ("shop", "/validate/workloads", true),
        ("shop", "/validate", true),
        ("lab", "/validate", false),
        ("mended", "/validate", false),
    ] {
        let mut deployment: Value = serde_saphyr::from_str(DEPLOYMENT).unwrap();
        deployment["metadata"]["namespace"] = namespace.into();
        let mut review = config_map_review(&deployment);
        review["request"]["kind"] = json!({"group": "apps", "version": "v1", "kind": "Deployment"});
        review["request"]["resource"] = json!({"group": "apps", "version": "v1", "resource": "deployments"});
        // On a busy machine it may run out of time, and then says so.
        eventually(&format!("{route} judges the Pods in {namespace}"), || {
            let answer = server.client(None).post(route, &review).success()["response"].take();
            assert_eq!(answer["allowed"], true);
            let warning =
                answer["warnings"][0].as_str().map(|text| text.contains("Pods of this Deployment would be denied"));
            if warning == is_warned.then_some(true) { Ok(()) } else { Err(answer) }
        });
    }
}

#[test]
fn the_dashboard_asks_only_for_metrics_and_labels_that_are_served() {
    let waiver = exception("refuse", json!({"match": {"namespaces": ["shop"]}, "expires": "2124-01-01T00:00:00Z"}));
    let (server, _volume) =
        serving(&(refusing().text() + &Policy::labelling("a", "1").in_shadow().text() + &waiver), &[]);
    ask(&server, "/validate", "shop");
    ask(&server, "/mutate", "shop");
    server.client(None).post("/mutate", &json!({}));
    let served = server.metrics().get("/metrics").message().to_owned();
    let dashboard: Value = serde_json::from_str(include_str!("../../../deploy/chart/files/dashboard.json")).unwrap();
    let targets = dashboard["panels"].as_array().unwrap().iter().flat_map(|panel| panel["targets"].as_array().unwrap());
    let [metric, label] =
        [r"celadon_\w+", r"by \(([\w, ]+)\)|(\w+)(?:=~|!=|=)|\{\{(\w+)\}\}"].map(|it| regex::Regex::new(it).unwrap());
    assert!(targets.clone().count() >= 10);
    for target in targets {
        let query = format!("{} {}", target["expr"].as_str().unwrap(), target["legendFormat"].as_str().unwrap());
        let name = metric.find(&query).unwrap().as_str();
        let series = served.lines().find(|line| line.split(['{', ' ']).next() == Some(name));
        let series = series.unwrap_or_else(|| panic!("{name} is not served"));
        let labels = label
            .captures_iter(&query)
            .flat_map(|found| found.iter().skip(1).flatten().next().unwrap().as_str().split(", "));
        // Prometheus adds `job` itself.
        for label in labels.filter(|&label| label != "job") {
            assert!(series.contains(&format!("{label}=\"")), "{name} has no label {label}");
        }
    }
}
