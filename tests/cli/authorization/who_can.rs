//! `celadon who-can`, from files.

use serde_json::Value;

use super::{WITH_RBAC, command};

/// Each entry as `name access labels|fields through`.
fn entries(arguments: &str) -> Vec<String> {
    let listed: Value = serde_json::from_str(&command(&format!("who-can {arguments} -o json")).success()).unwrap();
    let entry = |it: &Value| {
        let [name, access, labels, fields, through] =
            ["name", "access", "labelSelector", "fieldSelector", "through"].map(|key| it[key].as_str().unwrap());
        format!("{name} {access} {labels}|{fields} {through}")
    };
    listed["subjects"].as_array().unwrap().iter().map(entry).collect()
}

#[test]
fn subjects_come_from_bindings_and_policies_with_the_selector_that_they_need() {
    for (question, wanted) in [
        ("list pods", "team-a allowed team=a| SelectorPolicy team-pods"),
        ("list pods", "team-b allowed team=b| SelectorPolicy team-pods"),
        ("list pods", "dev allowed | RoleBinding default/readers of Role reader"),
        ("list pods", "system:masters allowed | the API server"),
        ("list pods", "default/agent allowed |spec.nodeName=<request.extra["),
        ("list pods", "system:nodes restricted |spec.nodeName=<request.user.substring("),
        ("deletecollection pods", "system:authenticated restricted team!=b| SelectorPolicy spare-team-b"),
        ("delete pods", "system:authenticated denied | SelectorPolicy spare-team-b"),
        ("get /version", "system:unauthenticated denied | ClusterRoleBinding system:public-info-viewer"),
        ("get pods -n shared -p policies/shared-namespace", "team-a allowed team=a| SelectorPolicy shared-namespace"),
    ] {
        let found = entries(&format!("{question} {WITH_RBAC}"));
        assert!(found.iter().any(|entry| entry.starts_with(wanted)), "{wanted} is not in {found:#?}");
    }
    assert!(
        !entries(&format!("list pods -n other {WITH_RBAC}"))
            .iter()
            .any(|it| it.contains("team-") || it.contains("dev"))
    );
}

#[test]
fn it_says_when_it_knows_no_bindings() {
    let outcome = command("who-can list pods");
    assert!(outcome.stdout.starts_with("SUBJECT") && outcome.stderr.contains("no roles or bindings"), "{outcome:?}");
}
