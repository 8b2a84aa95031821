//! `celadon manifests authorization` and `authentication`.

use super::{POLICIES, command, command_on};
use crate::control_plane::{Serve, Volume, celadon, run, run_with_input};

#[test]
fn manifests_need_a_policy_of_their_kind() {
    for what in ["authorization", "authentication"] {
        let outcome = run_with_input(
            celadon().args(["manifests", what, "-p", "-"]),
            "apiVersion: v1\nkind: Namespace\nmetadata: {name: a}",
        );
        assert!(outcome.code == Some(2) && outcome.stderr.contains("the files hold no"), "{outcome:?}");
    }
}

#[test]
fn the_authorization_manifests_are_printed_or_written_with_warnings() {
    let printed = command("manifests authorization");
    assert_eq!(printed.stdout, include_str!("../../../testdata/authorization/registration.expected.yaml"));
    for warning in ["\"own-node-only\" governs the control plane: kubelets", "\"spare-team-b\" governs celadon itself"]
    {
        assert!(printed.stderr.contains(warning), "{}", printed.stderr);
    }
    assert!(!printed.stderr.contains("team-pods"), "{}", printed.stderr);

    let folder = tempfile::tempdir().unwrap();
    let written =
        run(celadon().args(["manifests", "authorization", "-p", POLICIES, "--output-dir"]).arg(folder.path()));
    assert_eq!(written.success(), "");
    let files = ["authorization.yaml", "kubeconfig.yaml"]
        .map(|name| std::fs::read_to_string(folder.path().join(name)).unwrap());
    assert_eq!(files.join("---\n"), printed.stdout);
}

#[test]
fn the_authentication_manifest_loads_as_an_allow_list() {
    let printed = command("manifests authentication");
    assert!(printed.stderr.contains("cannot express the prefix \"/readyz/*\""), "{printed:?}");
    let can_i = |question: &str| {
        let arguments = ["can-i", "-p", "-", "--as", "system:anonymous", "-n", "kube-public", "get", question];
        run_with_input(celadon().args(arguments), &printed.stdout).stdout
    };
    assert!(["/livez", "configmaps/cluster-info"].iter().all(|question| can_i(question).starts_with("no opinion\n")));
    assert!(["/readyz/etcd", "configmaps/other"].iter().all(|question| can_i(question).starts_with("no\n")));
}

#[test]
fn a_check_fails_if_the_file_does_not_reach_a_policy() {
    let check = "manifests authorization --check testdata/authorization/registration.expected.yaml";
    let current = command(check);
    assert!(current.succeeded() && current.stderr.is_empty(), "{current:?}");
    let stale = command_on(&std::fs::read_to_string(POLICIES).unwrap().replace("system:nodes", "agents"), check);
    assert!(stale.code == Some(1) && stale.stderr.contains(r#""own-node-only" does not hold"#), "{stale:?}");
    for file in ["absent.yaml", POLICIES] {
        assert_eq!(command(&format!("manifests authorization --check {file}")).code, Some(2));
    }
}

#[test]
fn a_server_follows_the_real_file_without_a_restart() {
    let (current, policies) = (command("manifests authorization").stdout, std::fs::read_to_string(POLICIES).unwrap());
    let files = Volume::new(&[("authorization.yaml", &current.replace("system:nodes", "agents"))]);
    let folder = Volume::new(&[("policies.yaml", &policies)]);
    let serve = Serve::policies(folder.path()).arg("--authorization-config");
    let server = serve.arg(files.path().join("authorization.yaml")).start();
    let healthy = r#"component_healthy{component="authorization-conditions"}"#;
    assert!(format!("{:?}", server.metrics().get("/statusz")).contains("does not hold"));
    files.update(&[("authorization.yaml", &current)]);
    server.wait_for_metric(healthy, 1.0);
    folder.update(&[("policies.yaml", &policies.replace("[widgets]", "[gadgets]"))]);
    server.wait_for_metric(healthy, 0.0);
}
