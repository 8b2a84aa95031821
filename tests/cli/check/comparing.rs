//! `--against` and `--baseline`.

use serde_json::json;

use super::{Repository, for_pods, listed, no_host_network, pod};
use crate::control_plane::Policy;

#[test]
fn against_shows_only_what_the_change_does() {
    let label = |value| Policy::labelling("tier", value).on("", "v1", "pods").text();
    let old = no_host_network().text() + &for_pods("name", "object.metadata.name != 'a'").text() + &label("'gold'");
    let reworded = no_host_network().text().replace("no hostNetwork", "leave the node's network alone");
    let new = reworded.clone()
        + &for_pods("name", "object.metadata.name != 'b'").text()
        + &label("object.metadata.name == 'a' ? 'gold' : 'tin'");
    let pods = pod("a", "hostNetwork: true") + &pod("b", "");
    let repository =
        Repository::with(&[("old.yaml", &old), ("new.yaml", &new), ("less.yaml", &reworded), ("a.yaml", &pods)]);

    let (status, report) = repository.check("-p new.yaml --against old.yaml a.yaml");
    let want = ["new mutated b", "new denied b", "fixed denied a", "fixed mutated b"];
    assert_eq!((status, listed(&report, "change result object/name")), (1, want.map(String::from).into()));
    assert_eq!(report["summary"]["against"], json!({"new": 2, "fixed": 2, "unchanged": 2}));
    assert_eq!(
        repository.check("-p less.yaml --against old.yaml a.yaml").0,
        0,
        "a violation that was there does not fail"
    );
}

#[test]
fn a_baseline_survives_moved_lines_and_tells_of_stale_entries() {
    let bad = |name| pod(name, "hostNetwork: true");
    let repository =
        Repository::with(&[("p.yaml", &no_host_network().text()), ("apps/a.yaml", &(bad("b") + &bad("a")))]);
    let command = "-p p.yaml --baseline apps/known.yaml apps";
    assert!(repository.run(&format!("check {command}")).failure().contains("--update-baseline"));
    assert_eq!(repository.check(&format!("{command} --update-baseline")).0, 0);
    let entry =
        |name| format!("- object: Pod default/{name}\n  policy: host\n  result: denied\n  message: no hostNetwork\n");
    let written = repository.read("apps/known.yaml");
    assert!(written.ends_with(&format!("findings:\n{}{}", entry("a"), entry("b"))), "{written}");

    repository.write("apps/a.yaml", &(pod("fine", "") + &bad("b")));
    let (status, report) = repository.check(command);
    let baseline = &report["summary"]["baseline"];
    assert_eq!((status, &baseline["known"], &baseline["stale"][0]["object"]), (0, &json!(1), &json!("Pod default/a")));

    repository.write("apps/c.yaml", &bad("c"));
    let (status, report) = repository.check(command);
    assert_eq!((status, listed(&report, "object/name")), (1, vec!["c".to_owned()]));

    repository.write("apps/c.yaml", "a: [");
    assert_eq!(repository.check(&format!("{command} --update-baseline")).0, 2);
    assert_eq!(repository.read("apps/known.yaml"), written, "an incomplete run must not drop entries");
}
