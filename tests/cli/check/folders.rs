//! Repositories as people keep them.

use serde_json::json;

use super::{DEPLOYMENT, Repository, for_pods, listed, no_host_network, pod};
use crate::control_plane::{Policy, celadon, run, run_with_input};

const NAMESPACE: &str = "---\n{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {env: prod}}}\n";

fn in_production() -> String {
    no_host_network().bound("matchResources", json!({"namespaceSelector": {"matchLabels": {"env": "prod"}}})).text()
}

#[test]
fn namespaces_crds_and_params_count_wherever_they_are() {
    let limited = Policy::validating("size", "object.spec.size <= int(params.data.most)")
        .on("example.com", "v1", "herd")
        .with("paramKind", json!({"apiVersion": "v1", "kind": "ConfigMap"}))
        .bound("paramRef", json!({"name": "limits", "parameterNotFoundAction": "Deny"}));
    let schema = json!({"type": "object", "properties": {"spec": {"type": "object", "properties": {"size": {"type": "integer", "default": 9}}}}});
    let definition = json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "herd.example.com"},
        "spec": {"group": "example.com", "scope": "Namespaced", "names": {"kind": "Sheep", "plural": "herd"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}}]}});
    let repository = Repository::with(&[
        ("p.yaml", &(in_production() + &limited.text())),
        ("apps/a.yaml", "{apiVersion: example.com/v1, kind: Sheep, metadata: {name: a}, spec: {}}"),
        ("apps/tests/b.yaml", DEPLOYMENT),
        ("apps/x.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: limits}, data: {most: '3'}}"),
        ("apps/y.json", &definition.to_string()),
        ("apps/z.yaml", NAMESPACE),
    ]);
    assert_eq!(listed(&repository.check("-p p.yaml apps").1, "result policy"), ["denied size", "denied host"]);
}

#[test]
fn a_namespace_is_found_far_into_a_file_and_in_utf_16() {
    let text = format!("{DEPLOYMENT}#{}\n{NAMESPACE}", "x".repeat(65_536 - DEPLOYMENT.len() - 33));
    let repository = Repository::with(&[("p.yaml", &in_production()), ("a.yaml", &text)]);
    let wide: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(repository.0.path().join("b.yaml"), wide).unwrap();
    assert_eq!(["a.yaml", "b.yaml"].map(|file| repository.check(&format!("-p p.yaml {file}")).0), [1, 1]);
}

#[test]
fn standard_input_is_read_like_a_file() {
    let repository = Repository::with(&[("p.yaml", &in_production())]);
    let outcome = run_with_input(
        celadon().current_dir(repository.0.path()).args(["check", "-p", "p.yaml", "-"]),
        &[DEPLOYMENT, NAMESPACE].concat(),
    );
    assert!(outcome.code == Some(1) && outcome.stdout.contains("<stdin>:10:7"), "{outcome:?}");
}

#[test]
fn a_namespace_has_the_labels_that_policies_give_it() {
    let policies = in_production() + &Policy::labelling("env", "'prod'").on("", "v1", "namespaces").text();
    let manifests = [DEPLOYMENT, &NAMESPACE.replace("env: prod", "a: b")].concat();
    assert_eq!(Repository::with(&[("p.yaml", &policies), ("a.yaml", &manifests)]).check("-p p.yaml a.yaml").0, 1);
}

#[test]
fn other_yaml_is_skipped_and_counted() {
    let patch = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 3}}";
    let repository = Repository::with(&[
        ("p.yaml", &for_pods("p", "true").text()),
        ("r/app.yaml", DEPLOYMENT),
        ("r/chart/Chart.yaml", "{apiVersion: v2, name: chart}"),
        ("r/chart/values.yaml", "kind: Deployment\nreplicas: 1"),
        ("r/chart/templates/a.yaml", "{{- if .Values.on }}\napiVersion: v1\n{{- end }}"),
        ("r/chart/templates/plain.yaml", &pod("plain", "")),
        ("r/loose.yaml", "apiVersion: v1\nkind: Pod\nmetadata:\n  name: {{ .Release.Name }}\n"),
        ("r/overlay/kustomization.yaml", "patches: [{path: scale.yaml}]\nresources: [patch-server.yaml]"),
        ("r/overlay/scale.yaml", patch),
        ("r/overlay/patches/unused.yaml", patch),
        ("r/overlay/patch-server.yaml", &pod("server", "")),
        ("r/playbook.yml", "- hosts: all"),
        ("r/skaffold.yaml", "{apiVersion: skaffold/v4, kind: Config, metadata: {name: a}}"),
        ("r/vendor/broken.yaml", "a: ["),
    ]);
    let (status, report) = repository.check("-p p.yaml r --exclude vendor");
    let skipped = report["summary"]["skipped"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {}", it["count"], it["reason"].as_str().unwrap()));
    assert_eq!(
        skipped.collect::<Vec<_>>(),
        ["4 not-kubernetes", "2 unrendered-chart", "2 kustomize-patch", "1 excluded"]
    );
    assert_eq!((status, &report["summary"]["objects"]), (0, &json!(3)), "{report}");
    assert!(repository.run("check -p p.yaml r --exclude vendor").stdout.contains("helm template"));

    let broken = repository.run("check -p p.yaml r");
    assert!(
        broken.code == Some(2)
            && broken.stderr.contains("r/vendor/broken.yaml:")
            && broken.stdout.contains("incomplete"),
        "{broken:?}"
    );
    let empty = repository.run("check -p p.yaml r/chart/templates/a.yaml");
    assert!(
        empty.code == Some(2) && empty.stderr.contains("no objects") && empty.stdout.contains("helm template"),
        "{empty:?}"
    );
}

#[test]
fn a_mistyped_manifest_is_not_taken_for_other_yaml() {
    let repository = Repository::with(&[
        ("a.yaml", &pod("a", "").replace("apiVersion", "apiversion")),
        ("b.yaml", &DEPLOYMENT.replace("apps/v1", "app/v1")),
    ]);
    assert!(repository.run("check a.yaml").failure().contains("write `apiVersion`"));
    assert_eq!(listed(&repository.check("b.yaml").1, "result"), ["invalid"]);
}

#[test]
fn the_report_is_the_same_on_any_number_of_threads() {
    let pods: String = (0..300)
        .map(|number| pod(&format!("p{number}"), if number % 3 == 0 { "hostNetwork: true" } else { "" }))
        .collect();
    let repository = Repository::with(&[("p.yaml", &no_host_network().text()), ("a.yaml", &pods)]);
    let [one, many] = ["1", "5"].map(|threads| {
        run(celadon()
            .current_dir(repository.0.path())
            .env("RAYON_NUM_THREADS", threads)
            .args(["check", "-p", "p.yaml", "a.yaml"]))
        .stdout
    });
    assert!(one == many && one.ends_with("300 objects: 100 denied\n"), "{many}");
}
