//! Policies change under a running server.

use serde_json::json;

use super::{RESTRICT, labeller, labels};
use crate::control_plane::{Policy, Serve, Volume};

const SUCCESSES: &str = r#"policy_reloads_total{result="success"}"#;
const FAILURES: &str = r#"policy_reloads_total{result="failure"}"#;
const HEALTHY: &str = r#"component_healthy{component="policies"}"#;

#[test]
fn a_link_swap_replaces_the_set_and_its_series() {
    let (server, volume) = labeller(&[]);
    assert_eq!(labels(&server), json!({"seen": "yes"}));
    volume.update(&[("policies.yaml", &Policy::labelling("other", "2").text())]);
    server.wait_for_metric(SUCCESSES, 1.0);
    assert_eq!(labels(&server), json!({"other": "2"}));
    assert!(!server.metrics().get("/metrics").message().contains(r#"policy="seen""#));
}

#[test]
fn an_edit_in_place_counts_even_with_the_same_size_and_time() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("policy.yaml");
    std::fs::write(&file, Policy::labelling("n", "1").text()).unwrap();
    let (server, modified) = (Serve::policies(&file).start(), file.metadata().unwrap().modified().unwrap());
    std::fs::write(&file, Policy::labelling("n", "2").text()).unwrap();
    std::fs::File::open(&file).unwrap().set_modified(modified).unwrap();
    server.wait_for_metric(SUCCESSES, 1.0);
    assert_eq!(labels(&server), json!({"n": "2"}));
}

#[test]
fn a_broken_or_suddenly_empty_set_leaves_the_last_good_one_serving() {
    let (server, volume) = labeller(&[]);
    let half_good = Policy::labelling("good", "1").text() + &Policy::labelling("bad", "1 +").text();
    let accidents = [(&*half_good, "policies.yaml:6"), ("a: [", "policies.yaml:"), ("# nothing\n", "no policy")];
    for (count, (text, cause)) in (1..).zip(accidents) {
        volume.update(&[("policies.yaml", text)]);
        server.wait_for_metric(FAILURES, count.into());
        assert_eq!((labels(&server), server.metric(HEALTHY)), (json!({"seen": "yes"}), 0.0));
        let status = server.metrics().get("/statusz").success();
        assert!(status["components"]["policies"]["problem"].as_str().unwrap().contains(cause), "{status}");
        assert!(status["ready"] == true && server.process.log().contains(cause));
    }
    volume.update(&[("policies.yaml", &Policy::labelling("good", "1").text())]);
    server.wait_for_metric(HEALTHY, 1.0);
    assert_eq!(labels(&server), json!({"good": "1"}));
}

#[test]
fn a_reload_that_needs_new_match_conditions_says_so() {
    let volume = Volume::new(&[("access.yaml", RESTRICT)]);
    let (server, current) =
        (Serve::policies(volume.path()).start(), r#"component_healthy{component="authorization-conditions"}"#);
    volume.update(&[("access.yaml", &RESTRICT.replace("values: [a]", "values: [b]"))]);
    server.wait_for_metric(SUCCESSES, 1.0);
    assert_eq!(server.metric(current), 1.0, "the same requests are governed");
    volume.update(&[("access.yaml", &RESTRICT.replace("name: dev", "name: ops"))]);
    server.wait_for_metric(SUCCESSES, 2.0);
    assert_eq!(server.metric(current), 0.0);
    assert!(server.process.log().contains("celadon manifests authorization"));
}
