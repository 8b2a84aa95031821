//! `celadon replay`, on logs made here. A cluster test holds it to one that the API server wrote.

use serde_json::{Value, json};

use super::{POLICIES, command_on};
use crate::control_plane::{Outcome, celadon, run_with_input};

fn event(id: u32, stage: &str, user: &str, verb: &str, uri: &str, code: u16) -> String {
    let groups = if user == "system:anonymous" { "system:unauthenticated" } else { "system:nodes" };
    let event = json!({"auditID": id.to_string(), "stage": stage, "verb": verb, "requestURI": uri,
                       "user": {"username": user, "groups": [groups]}, "responseStatus": {"code": code}});
    format!("{event}\n")
}

fn anonymous(uri: &str, code: u16) -> String {
    event(0, "ResponseComplete", "system:anonymous", "get", uri, code)
}

fn replay(log: &str, flags: &[&str]) -> Outcome {
    run_with_input(celadon().args(["replay", "-", "-p", POLICIES]).args(flags), log)
}

#[test]
fn each_request_counts_once_and_a_broken_line_is_named() {
    let watch = |id, stage| event(id, stage, "system:node:one", "watch", "/api/v1/pods?watch=1", 200);
    let own =
        event(3, "ResponseComplete", "system:node:one", "list", "/api/v1/pods?fieldSelector=spec.nodeName%3Done", 200);
    let stages = [
        watch(1, "RequestReceived"),
        watch(1, "ResponseStarted"),
        watch(2, "ResponseStarted"),
        watch(1, "ResponseComplete"),
    ];
    let log = format!("\u{feff}{}{own}\r\n{}{{\"cut", stages.concat(), anonymous("/metrics", 401));
    let outcome = replay(&log, &["-o", "json"]);
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let counts = ["requests", "denied", "neverAuthorized", "unreadableLines"].map(|key| report[key].as_u64().unwrap());
    assert_eq!((outcome.code, counts), (Some(1), [3, 2, 1, 1]), "{outcome:?}");
    assert!(outcome.stderr.contains("-:8: it is not JSON"), "{outcome:?}");
    let row = replay(&log, &[]).stdout.lines().nth(1).unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(row, "denied 2 2 system:node:one watch pods - own-node-only");
    assert_eq!(replay(&own, &[]).success(), "1 requests: 0 denied, 0 allowed, 1 left to RBAC\n");
    assert_eq!(replay("kind: Pod\n", &[]).code, Some(2));
}

#[test]
fn rows_are_bounded_and_the_rest_still_counted() {
    let outcome = replay(&(0..5_010).map(|n| anonymous(&format!("/probe/{n}"), 403)).collect::<String>(), &[]);
    assert!(
        outcome.stdout.ends_with("5010 denied, 0 allowed, 0 left to RBAC\n")
            && outcome.stderr.contains("10 request(s)")
    );
}

#[test]
fn a_draft_lists_what_succeeded_and_no_wildcard() {
    let info = "/api/v1/namespaces/kube-public/configmaps/cluster-info";
    let log =
        [("/livez?verbose", 200), (info, 200), ("/metrics", 403), ("/*", 200)].map(|(uri, code)| anonymous(uri, code));
    let draft = replay(&log.concat(), &["--draft-anonymous-policy"]);
    assert!(
        draft.stderr.contains("1 anonymous request(s) are left out") && draft.stderr.contains("/healthz, /readyz"),
        "{draft:?}"
    );
    for (question, is_listed) in [("/livez", true), ("cm/cluster-info", true), ("cm/other", false), ("/metrics", false)]
    {
        let answer = command_on(&draft.stdout, &format!("can-i --as system:anonymous -n kube-public get {question}"));
        assert!(answer.stdout.starts_with(if is_listed { "no opinion\n" } else { "no\n" }), "{question}: {answer:?}");
    }
}
