//! The chart's library policies, and its check ahead of an upgrade.

use serde_json::{Value, json};

use super::helm::{CHART, Release};
use super::labels;
use crate::control_plane::{ControlPlane, Volume, celadon, eventually, run};

fn pod(image: &str, is_on_host: bool) -> Value {
    let spec = json!({"hostNetwork": is_on_host, "containers": [{"name": "a", "image": image}]});
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"}, "spec": spec})
}

fn rendered(cluster: &ControlPlane, arguments: &[&str]) -> Vec<Value> {
    let text = cluster.helm(&[&["template", "celadon", CHART, "-n", "celadon"], arguments].concat()).success();
    serde_saphyr::from_multiple(&text).unwrap()
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn one_value_for_each_library_policy_gives_a_server_that_enforces_it() {
    let cluster = ControlPlane::start();
    let release = Release::install_with(
        &cluster,
        &[
            "--set=library.disallow-host-access=Deny",
            "--set=library.require-image-tag.action=Warn",
            "--set=library.allowed-registries.params.prefixes={registry.example.com/,corp.example/}",
            "--set=library.rewrite-registry=true",
            "--set=library.default-resources=Shadow",
            "--set=policySelector=policies=yes,decisionLog={all},warnWorkloads=true,audit.enabled=true",
        ],
    );
    let (admin, (mut server, _volume)) = (cluster.admin(), release.run_pod());
    server.wait_until_ready();
    eventually("the policies are enforced", || labels(&admin, &pod("corp.example/a:1", true)).err().ok_or("admitted"));
    let refusal = |image, is_on_host| labels(&admin, &pod(image, is_on_host)).unwrap_err();
    assert!(refusal("corp.example/a:1", true).contains("disallow-host-access"));
    assert!(refusal("other.example/a:1", false).contains("allowed-registries"));
    assert!(admin.dry_run(&pod("corp.example/a", false)).warnings[0].contains("require-image-tag"));
    let container =
        eventually("images are rewritten", || admin.dry_run(&pod("quay.io/a:1", false)).result())["spec"]["containers"]
            [0]
        .take();
    assert_eq!([&container["image"], &container["resources"]], [&json!("registry.example.com/quay/a:1"), &json!({})]);

    let robot = cluster.user(&cluster.service_account_token("celadon", "celadon"));
    assert_eq!(robot.get("/api/v1/namespaces/default/configmaps").status, 403);
    let audit = admin.get("/apis/batch/v1/namespaces/celadon/cronjobs/celadon-audit").success();
    assert_eq!(
        audit["spec"]["jobTemplate"]["spec"]["template"]["spec"]["volumes"][0],
        release.pod()["spec"]["volumes"][0]
    );
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn the_hook_passes_the_whole_library_and_stops_policies_that_do_not_load() {
    let cluster = ControlPlane::start();
    // Plays the kubelet for the hook's Job.
    let hook = |value: &str| {
        let objects = rendered(&cluster, &["--is-upgrade", value]);
        let hooks = |kind| {
            objects
                .iter()
                .find(|it| it["kind"] == kind && it["metadata"]["annotations"]["helm.sh/hook"] == "pre-upgrade")
        };
        let (job, files) = (hooks("Job").unwrap(), hooks("ConfigMap").unwrap());
        cluster
            .admin()
            .dry_run(
                &serde_json::from_str(&job.to_string().replace(r#""namespace":"celadon""#, r#""namespace":"default""#))
                    .unwrap(),
            )
            .success();
        let pod = &job["spec"]["template"]["spec"];
        assert_eq!(pod["volumes"][0]["configMap"]["name"], files["metadata"]["name"]);
        let files =
            files["data"].as_object().unwrap().iter().map(|(name, text)| (name.as_str(), text.as_str().unwrap()));
        let volume = Volume::new(&files.collect::<Vec<_>>());
        let arguments = pod["containers"][0]["args"].as_array().unwrap().iter();
        run(celadon().args(
            arguments.map(|it| it.as_str().unwrap().replace("/etc/celadon/policies", volume.path().to_str().unwrap())),
        ))
    };
    let folders = std::fs::read_dir(format!("{CHART}/library")).unwrap().map(|entry| entry.unwrap().path());
    let admission = folders
        .filter(|it| std::fs::read_to_string(it.join("policy.yaml")).is_ok_and(|it| it.contains("PolicyBinding")));
    let values: Vec<_> = admission.map(|it| format!("library.{}=Shadow", it.file_name().unwrap().display())).collect();
    assert!(
        values.len() >= 17 && !hook(&format!("--set={}", values.join(","))).success().contains("failurePolicy: Fail")
    );
    assert!(hook("--set=policies.typo=kind: [").failure().contains("typo.yaml"));

    for (value, cause) in [
        ("library.no-such=Deny", "job-ttl"),
        ("library.job-ttl=Warn", "Enforce or Shadow"),
        ("library.job-ttl.params.a=b", "takes no params"),
        ("library.node-agent=true", "no admission policy"),
    ] {
        assert!(cluster.helm(&["template", CHART, "--set", value]).failure().contains(cause), "{value}");
    }

    // No Job runs here, so the hook never succeeds, and nothing may have changed by the time that Helm gives up.
    Release::install_with(&cluster, &["--set=library.job-ttl=true,metrics.dashboard.enabled=true"]);
    let policies = || cluster.admin().get("/api/v1/namespaces/celadon/configmaps/celadon-policies").success();
    let before = policies();
    let upgrade =
        ["upgrade", "celadon", CHART, "-n", "celadon", "--reuse-values", "--timeout=2s", "--set=policies.typo=kind: ["];
    assert!(cluster.helm(&upgrade).failure().contains("pre-upgrade hooks failed"));
    assert_eq!(policies(), before);
}
