//! Namespaces, params, schemas and access checks from the cluster, and what happens while it is away.

use serde_json::{Value, json};

use super::{SECRET, custom, decoded, definition, labels, namespace, sole_replica, wait_for_labels};
use crate::control_plane::{
    Client, ControlPlane, Policy, Serve, Volume, celadon, config_map, config_map_review, eventually, patched, run,
};

const HEALTHY: &str = r#"component_healthy{component="cluster"}"#;

fn team_policy() -> Policy {
    Policy::labelling("team", "namespaceObject.metadata.?labels.?team.orValue('none')")
}

fn parts_policy() -> Policy {
    Policy::applying("parts", "Object{spec: Object.spec{parts: [Object.spec.parts{name: 'added'}]}}").on(
        "example.com",
        "v1",
        "widgets",
    )
}

/// Asks celadon directly about a ConfigMap in a namespace.
fn ask(client: &Client, namespace: &str) -> (Value, Value) {
    let review = config_map_review(&config_map(namespace, "probe", json!({})));
    let answer = client.post("/mutate", &review).success();
    (review, answer)
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn params_and_access_checks_follow_the_cluster() {
    let (cluster, by_label) = (ControlPlane::start(), json!({"matchLabels": {"active": "yes"}}));
    let volume = Volume::of(&[
        team_policy(),
        Policy::labelling("colour", "params.spec.colour")
            .with("paramKind", json!({"apiVersion": "example.com/v1", "kind": "Palette"}))
            .with("failurePolicy", json!("Ignore"))
            .bound("paramRef", json!({"selector": by_label, "parameterNotFoundAction": "Allow"})),
        Policy::labelling(
            "may",
            "authorizer.serviceAccount('shop', 'bot').group('').resource('pods').namespace('shop').check('list').allowed()",
        ),
    ]);
    let (server, admin) = (sole_replica(&cluster, &volume).start(), cluster.admin());
    wait_for_labels(&admin, &config_map("default", "probe", json!({})), &json!({"team": "none", "may": "false"}));
    for number in 0..10 {
        let name = format!("new-{number}");
        admin.create(&namespace(&name, json!({"team": name}))).success();
        assert_eq!(labels(&admin, &config_map(&name, "first", json!({}))).unwrap()["team"], name);
    }

    admin.create(&namespace("shop", json!({"team": "a"}))).success();
    admin.create(&definition("Palette")).success();
    let mut palette = custom("Palette", "shop", "main", json!({"colour": "red"}));
    palette["metadata"]["labels"] = by_label["matchLabels"].clone();
    admin.create(&palette).success();
    let probe = config_map("shop", "probe", json!({}));
    assert_eq!(labels(&admin, &probe), Ok(json!({"team": "a", "colour": "red", "may": "false"})));

    admin.patch(&admin.object_path(&palette), &json!({"spec": {"colour": "blue"}})).success();
    admin.patch("/api/v1/namespaces/shop", &json!({"metadata": {"labels": {"team": "b"}}})).success();
    cluster.kubectl(&["-n", "shop", "create", "role", "r", "--verb=list", "--resource=pods"]).success();
    cluster.kubectl(&["-n", "shop", "create", "rolebinding", "r", "--role=r", "--serviceaccount=shop:bot"]).success();
    wait_for_labels(&admin, &probe, &json!({"team": "b", "colour": "blue", "may": "true"}));
    eventually("the params come from a watch", || {
        let lookups = || server.metric(r#"cluster_lookups_total{kind="params",result="success"}"#);
        let before = lookups();
        labels(&admin, &probe).unwrap();
        (lookups() == before).then_some(()).ok_or("still looked up")
    });

    admin.remove(&palette).success();
    wait_for_labels(&admin, &probe, &json!({"team": "b", "may": "true"}));
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn it_waits_for_the_api_server_outlives_it_and_recovers() {
    let optional = Policy::labelling("tier", "params.data.tier")
        .with("paramKind", json!({"apiVersion": "v1", "kind": "ConfigMap"}))
        .bound("paramRef", json!({"name": "tier", "parameterNotFoundAction": "Allow"}));
    let (mut cluster, volume) = (ControlPlane::start(), Volume::of(&[team_policy(), optional.clone()]));
    cluster.admin().create(&namespace("shop", json!({"team": "a"}))).success();
    let serve = sole_replica(&cluster, &volume);
    cluster.stop_api_server();
    let mut server = serve.spawn();
    let unready = eventually("it says why it is not ready", || {
        let reply = server.metrics().send("GET", "/readyz", &[]).map_err(|error| error.to_string())?;
        if reply.message().contains("cannot reach") { Ok(reply.status) } else { Err(reply.message().to_owned()) }
    });
    assert_eq!(unready, 503);
    cluster.start_api_server();
    server.wait_until_ready();

    let bundle = cluster.admin().get(SECRET).success()["data"]["ca.crt"].take();
    let client = Client::tls(&server.url(""), &decoded(&bundle), None);
    let refusal = |namespace| ask(&client, namespace).1["response"]["status"]["message"].to_string();
    assert!(refusal("absent").contains("not found"));
    cluster.stop_api_server();
    server.wait_for_metric(HEALTHY, 0.0);
    server.metrics().get("/readyz").success();
    let (review, answer) = ask(&client, "shop");
    assert_eq!(patched(&review, &answer)["metadata"]["labels"], json!({"team": "a"}), "absent params stay absent");
    assert!(refusal("absent").contains("lookup failed"));

    // The watches, and the registration of a change that it had to sit on, all resume.
    let on_secrets = [team_policy(), optional].map(|policy| policy.on("", "v1", "secrets").text());
    volume.update(&[("policies.yaml", &on_secrets.concat())]);
    server.wait_for_metric(r#"component_healthy{component="registration"}"#, 0.0);
    cluster.start_api_server();
    let admin = cluster.admin();
    admin.patch("/api/v1/namespaces/shop", &json!({"metadata": {"labels": {"team": "b"}}})).success();
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"namespace": "shop", "name": "s"}});
    wait_for_labels(&admin, &secret, &json!({"team": "b"}));
    for component in ["cluster", "registration", "certificate"] {
        server.wait_for_metric(&format!(r#"component_healthy{{component="{component}"}}"#), 1.0);
    }
    assert_eq!(server.metric("certificate_loads_total"), 1.0);
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn a_waiting_lookup_blocks_nothing_else() {
    let (cluster, volume) = (ControlPlane::start(), Volume::of(&[team_policy()]));
    let serve = Serve::policies(volume.path()).args(["--workers=1", "--max-expensive-reviews=1"]);
    let server = serve.arg("--kubeconfig").arg(cluster.kubeconfig("admin")).start();
    cluster.api_server().signal("STOP");
    std::thread::scope(|scope| {
        let review = config_map_review(&config_map("absent", "probe", json!({})));
        let size = review.to_string().len() as f64;
        let waiting = [(); 4].map(|()| {
            let (client, review) = (server.client(None), review.clone());
            scope.spawn(move || client.post("/mutate?timeout=30s", &review))
        });
        server.wait_for_metric(r#"limit_in_use{limit="buffered_bytes"}"#, 4.0 * size);
        assert_eq!(ask(&server.client(None), "default").1["response"]["allowed"], true);
        let unanswered = server.client(None).post("/mutate?timeout=3s", &review).success();
        assert!(unanswered["response"]["status"]["message"].to_string().contains("namespace lookup failed"));
        assert!(waiting.iter().all(|thread| !thread.is_finished()));
        cluster.api_server().signal("CONT");
        assert_eq!(waiting.map(|thread| thread.join().unwrap().status), [200; 4]);
    });
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn a_changed_definition_changes_how_its_lists_merge() {
    let (cluster, volume, keyed) = (ControlPlane::start(), Volume::of(&[parts_policy()]), definition("Widget"));
    let mut atomic = keyed.clone();
    let parts = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/parts";
    atomic.pointer_mut(parts).unwrap().as_object_mut().unwrap().retain(|key, _| !key.starts_with("x-kubernetes"));
    let (admin, widget) = (cluster.admin(), custom("Widget", "default", "w", json!({"parts": [{"name": "own"}]})));
    admin.create(&atomic).success();
    let _server = sole_replica(&cluster, &volume).start();
    let refusal = eventually("the webhook is in force", || labels(&admin, &widget).err().ok_or("admitted"));
    assert!(refusal.contains("atomic"), "{refusal}");

    admin.patch(&admin.object_path(&keyed), &keyed).success();
    let merged = eventually("the list is keyed", || admin.dry_run(&widget).result());
    assert_eq!(merged["spec"]["parts"], json!([{"name": "own"}, {"name": "added"}]));
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn saved_schemas_let_apply_merge_a_custom_kind() {
    let cluster = ControlPlane::start();
    cluster.admin().create(&definition("Widget")).success();
    let saved = run(celadon().arg("schemas").arg("--kubeconfig").arg(cluster.kubeconfig("admin"))).success();
    let policy = parts_policy().text();
    let widget = custom("Widget", "default", "w", json!({"parts": [{"name": "own"}]})).to_string();
    let (files, input) =
        (Volume::new(&[("policy.yaml", &policy), ("schemas.json", &saved)]), Volume::new(&[("w.json", &widget)]));
    let report = run(celadon().args(["apply", "-o", "report", "-p"]).arg(files.path()).arg(input.path())).success();
    let report: Value = serde_json::from_str(&report).unwrap();
    assert_eq!(report["object"]["spec"]["parts"], json!([{"name": "own"}, {"name": "added"}]));
    assert!(saved.contains("io.k8s.api.core.v1.PodSpec"));
}
