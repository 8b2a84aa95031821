//! The forms of the user and group names that Kubernetes issues.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/authentication/serviceaccount/util.go` and `user/user.go` of v1.34.

use super::constants::Mismatch;
use crate::document::diagnostic::nearest;

const GROUPS: [&str; 5] =
    ["system:authenticated", "system:masters", "system:nodes", "system:serviceaccounts", "system:unauthenticated"];

/// `field` is that of `userInfo`, and `function` compares it with `text`.
pub fn mismatch(field: &str, text: &str, function: &str) -> Option<Mismatch> {
    let is_whole = match function {
        "startsWith" | "contains" => false,
        "endsWith" => return None,
        _ => true,
    };
    let parts: Vec<_> = text.split(':').collect();
    let with = |sort: &str| [&["system", sort], &parts[2..]].concat().join(":");
    let is_like = |part: &str| nearest(part, ["serviceaccount"]).is_some();
    match (field, &parts[..]) {
        ("username", ["system", "serviceaccount", rest @ ..])
            if is_whole && rest.len() != 2 || text.contains('/') && rest.len() == 1 =>
        {
            Mismatch::new("a service account is `system:serviceaccount:NAMESPACE:NAME`", None)
        }
        ("username", _) if GROUPS.contains(&text) => {
            Mismatch::new("that is a group, which is in `userInfo.groups`", None)
        }
        ("username", ["system", sort, _, ..]) if *sort != "serviceaccount" && is_like(sort) => {
            Mismatch::new("a service account is `system:serviceaccount:NAMESPACE:NAME`", Some(&with("serviceaccount")))
        }
        ("username", ["serviceaccount", _, ..]) if function != "contains" => {
            Mismatch::new("a service account's name starts with `system:`", Some(&format!("system:{text}")))
        }
        ("username", ["system", "nodes", _, ..]) => {
            Mismatch::new("a kubelet is `system:node:NAME`", Some(&with("node")))
        }
        ("groups", ["system", sort, _, _, ..]) if is_like(sort) => {
            Mismatch::new("one service account is a user, and is in `userInfo.username`", None)
        }
        ("groups", ["system", sort, _]) if *sort != "serviceaccounts" && is_like(sort) => {
            Mismatch::new("a namespace's group is `system:serviceaccounts:NAMESPACE`", Some(&with("serviceaccounts")))
        }
        ("groups", ["system", "node", _]) => Mismatch::new("a kubelet's group is `system:nodes`", None),
        ("groups", ["system", "anonymous"]) => Mismatch::new("that is a user", Some("system:unauthenticated")),
        ("groups", ["system", _]) if is_whole && !GROUPS.contains(&text) => {
            let meant = GROUPS.into_iter().find(|group| strsim::osa_distance(group, text) == 1)?;
            Mismatch::new("Kubernetes has no such group", Some(meant))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::super::RULE;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn tells_users_from_groups() {
        for wrong in [
            "@.username == 'system:serviceaccount:ci'",
            "@.username == 'system:masters'",
            "@.username.startsWith('system:serviceaccounts:ci:')",
            "@.username in ['system:serviceaccount:ci:*']",
            "'system:serviceaccount:ci' in @.groups",
            "@.groups.exists(g, g == 'system:serviceaccounts:ci:deployer')",
            "sets.intersects(@.groups, ['system:master'])",
        ] {
            fires(&RULE, &format!("check {}", wrong.replace('@', "request.userInfo")), "'system:");
        }
        for right in [
            "@.username == 'system:serviceaccount:ci:deployer'",
            "@.username.startsWith('system:serviceaccount:')",
            "@.username.startsWith('system:node:')",
            "@.groups.exists(g, g.startsWith('system:serviceaccount'))",
            "'system:monitoring' in @.groups",
            "!('team' in @.groups)",
        ] {
            passes(&RULE, &format!("check {}", right.replace('@', "request.userInfo")));
        }
    }
}
