//! `celadon can-i`.

use super::{DEV, WITH_RBAC, command};

#[test]
fn can_i_names_the_deciding_policy() {
    let node = "--as-user-extra authentication.kubernetes.io/node-name=one --field-selector spec.nodeName=one";
    for (arguments, code, start) in [
        (format!("{DEV} list po -l team=a"), 0, "yes\nceladon: allowed by SelectorPolicy \"team-pods\"\n"),
        (format!("{DEV} list Namespace -l team=a"), 0, "yes\n"),
        (
            format!("{DEV} list pods -l team=a -A"),
            1,
            "no opinion\nceladon: no policy allows or denies this\nRBAC: decides",
        ),
        (
            format!("{DEV} list pods"),
            1,
            "no opinion\nceladon: SelectorPolicy \"team-pods\" allows this only with a selector: add -l team=a\n",
        ),
        (format!("{DEV} delete pods/web"), 1, "no\nceladon: denied by SelectorPolicy \"spare-team-b\""),
        (
            format!("{DEV} delete pods/web --as-group system:masters"),
            0,
            "yes\nceladon: the API server allows system:masters",
        ),
        (format!("{DEV} list widgets.example.com --field-selector spec.color=blue"), 0, "yes\n"),
        (format!("--as system:serviceaccount:default:agent watch pods -A {node}"), 0, "yes\n"),
        ("--as system:anonymous get /metrics".into(), 1, "no\nceladon: not on the anonymous allow-list"),
        (
            "--as system:anonymous get cm cluster-info -n kube-public".into(),
            1,
            "no opinion\nceladon: on the anonymous allow-list",
        ),
    ] {
        let outcome = command(&format!("can-i {arguments}"));
        assert!(outcome.code == Some(code) && outcome.stdout.starts_with(start), "{outcome:?}");
    }
}

#[test]
fn can_i_gives_the_final_answer_when_the_files_hold_rbac() {
    for (arguments, code, end) in [
        (
            "--as dev list pods",
            0,
            "RBAC: allowed by RoleBinding \"readers/default\" of Role \"reader\" to User \"dev\"\n",
        ),
        ("--as dev list pods -n other", 1, "RBAC: no binding allows this\n"),
        ("--as dev list nodes", 1, "RBAC: no binding allows this\n"),
        ("--as ops deletecollection pods", 1, "denied by SelectorPolicy \"spare-team-b\": add -l team!=b\n"),
        ("--as system:anonymous GET /livez", 0, "to Group \"system:unauthenticated\"\n"),
    ] {
        let outcome = command(&format!("can-i {WITH_RBAC} {arguments}"));
        let first_line = if code == 0 { "yes\n" } else { "no\n" };
        assert!(
            outcome.code == Some(code) && outcome.stdout.starts_with(first_line) && outcome.stdout.ends_with(end),
            "{outcome:?}"
        );
    }
    assert_eq!(command(&format!("can-i {WITH_RBAC} --as dev list pods --quiet")).success(), "");
}

#[test]
fn can_i_warns_of_a_question_that_was_probably_not_meant() {
    for (arguments, warning) in [
        ("lsit pods", "did you mean `list`?"),
        ("list pdos", "not a known resource"),
        ("get pods/log", "--subresource log"),
    ] {
        let outcome = command(&format!("can-i {DEV} {arguments}"));
        assert!(outcome.stderr.contains(warning), "{outcome:?}");
    }
}

#[test]
fn bad_usage_is_refused_with_its_cause() {
    for (arguments, cause) in [
        ("can-i --as dev list pods -l team=a,", "invalid --selector: expected a label key"),
        ("can-i --as dev list pods --field-selector spec.nodeName", "invalid --field-selector"),
        ("can-i --as dev get /livez -l team=a", "a URL takes no"),
        ("can-i --as dev get pods/one two", "give the name once"),
        ("manifests authorization --url http://127.0.0.1", "https://"),
        ("manifests authorization --cache-ttl 0s", "reads zero as its own default"),
        ("manifests authorization --timeout 31s", "at most 30s"),
        ("manifests authorization --config-dir here", "absolute"),
    ] {
        let outcome = command(arguments);
        assert!(outcome.code == Some(2) && outcome.stdout.is_empty() && outcome.stderr.contains(cause), "{outcome:?}");
    }
}
