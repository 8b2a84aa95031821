//! Policies change under a running server.

use serde_json::json;

use super::{RESTRICT, component_problem, labeller, labels, wait_for_log};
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
        assert_eq!(status["ready"], true);
        wait_for_log(&server, cause);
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
    wait_for_log(&server, "celadon manifests authorization");
}

#[test]
fn a_reload_names_what_changed_and_warns_of_what_is_no_longer_in_force() {
    let text = |name, expression| Policy::validating(name, expression).text();
    let volume = Volume::new(&[(
        "a.yaml",
        &[text("kept", "true"), text("edited", "true"), text("gone", "true"), text("cut", "true")].concat(),
    )]);
    let server = Serve::policies(volume.path()).start();
    let policy_set = || server.metrics().get("/statusz").success()["policySet"].take();
    let before = policy_set();
    assert_eq!([&before["policies"][0]["name"], &before["policies"][0]["bindings"][0]], ["cut", "cut"]);

    let whole = [text("kept", "true"), text("edited", "false"), text("new", "true"), text("cut", "true")].concat();
    let cut_off = whole.rsplit_once("---").unwrap().0;
    volume.update(&[("a.yaml", cut_off)]);
    server.wait_for_metric(r#"policy_unbound{policy="cut",route="validate"}"#, 1.0);
    let names = |names: &[&str]| {
        names.iter().map(|name| format!("ValidatingAdmissionPolicy/{name}")).collect::<Vec<_>>().join(", ")
    };
    let line = wait_for_log(&server, &format!(r#""added":"{}""#, names(&["new"])));
    assert_eq!([&line["changed"], &line["removed"]], [&names(&["cut", "edited"]), &names(&["gone"])]);
    for warning in ["gone was removed", "cut has lost its binding cut", "will not run: it has no binding"] {
        assert_eq!(wait_for_log(&server, warning)["level"], "WARN");
    }
    let after = policy_set();
    assert_ne!(after["hash"], before["hash"]);

    volume.update(&[("renamed.yaml", &format!("# a comment\n{cut_off}"))]);
    server.wait_for_metric(SUCCESSES, 2.0);
    assert_eq!(policy_set(), after);
    volume.update(&[("renamed.yaml", &whole)]);
    server.wait_for_metric(r#"policy_unbound{policy="cut",route="validate"}"#, 0.0);
}

#[test]
fn a_file_that_is_suddenly_empty_holds_back_the_reload() {
    let [one, two] = ["one", "two"].map(|name| Policy::labelling(name, "1").text());
    let volume = Volume::new(&[("one.yaml", &one), ("two.yaml", &two), ("always-empty.yaml", "")]);
    let server = Serve::policies(volume.path()).start();
    for (count, first) in [(1.0, one.clone()), (2.0, format!("{one}# a later change\n"))] {
        volume.update(&[("one.yaml", &first), ("two.yaml", ""), ("always-empty.yaml", "")]);
        server.wait_for_metric(FAILURES, count);
        assert!(component_problem(&server, "policies").unwrap().contains("two.yaml is suddenly empty"));
        assert_eq!(labels(&server), json!({"one": "1", "two": "1"}));
    }
    volume.update(&[("one.yaml", &one), ("always-empty.yaml", "")]);
    server.wait_for_metric(SUCCESSES, 1.0);
    assert_eq!(labels(&server), json!({"one": "1"}));
}
