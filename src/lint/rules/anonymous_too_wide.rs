//! Allow-lists that let too much through.

use crate::document::diagnostic::{Diagnostic, Severity};
use crate::engine::authorization::{self, AnonymousPath};
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "anonymous-too-wide",
    level: Severity::Warning,
    what: "An anonymous allow-list with writes, secrets or `*`.",
    why: "the allow-list then no longer protects against a careless RBAC binding",
    fix: "list only the reads that anonymous users need",
    example: "
apiVersion: celadon.dev/v1alpha1
kind: AnonymousPolicy
metadata: {name: default}
spec:
  rules:
  - {verbs: [get], nonResourceURLs: [/healthz, /livez, /readyz]}
  - {verbs: [get], apiGroups: [''], resources: ['*']}",
    corrected: "
apiVersion: celadon.dev/v1alpha1
kind: AnonymousPolicy
metadata: {name: default}
spec:
  rules:
  - {verbs: [get], nonResourceURLs: [/healthz, /livez, /readyz]}
  - {verbs: [get], apiGroups: [''], resources: [configmaps], namespaces: [kube-public]}",
    check,
};

const READS: [&str; 5] = ["get", "head", "list", "options", "watch"];

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let lists = subject.bundle.authorization.allow_lists();
    let rules = lists.iter().flat_map(|list| &list.rules).filter_map(|rule| {
        Some(RULE.at(rule.location.clone(), format!("this lets anonymous requests through for {}", excess(rule)?)))
    });
    let paths = lists.iter().flat_map(|list| &list.endpoints).map(|endpoint| &endpoint.path);
    let paths = paths.filter(|path| AnonymousPath::is_resource_path(path)).map(|path| {
        RULE.at(path.location.clone(), "this path is a resource's, and is open to every verb, writes included")
            .with_help("list it in an AnonymousPolicy, which can name the verbs")
    });
    rules.chain(paths).collect()
}

fn excess(rule: &authorization::NamespacedRule) -> Option<String> {
    let has = |list: &[String], wanted: &dyn Fn(&str) -> bool| list.iter().any(|item| wanted(item));
    Some(match rule.verbs.iter().find(|verb| !READS.contains(&verb.as_str())) {
        Some(verb) if verb == "*" => "every verb".to_owned(),
        Some(verb) => format!("the verb `{verb}`"),
        None if has(&rule.resources, &|resource| resource.starts_with('*')) => "every resource".to_owned(),
        None if has(&rule.api_groups, &|group| group == "*") => "every API group".to_owned(),
        None if has(&rule.resources, &|resource| resource == "secrets") => "secrets".to_owned(),
        None if has(&rule.non_resource_urls, &|url| matches!(url, "*" | "/*")) => "every path".to_owned(),
        None => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn names_what_is_too_much() {
        let edited = |from, to| RULE.corrected.replace(from, to);
        assert!(fires(&RULE, &edited("configmaps", "secrets"), "").message.ends_with("secrets"));
        assert!(fires(&RULE, &edited("[get], api", "[get, patch], api"), "").message.ends_with("`patch`"));
        assert!(fires(&RULE, &edited("/livez", "'*'"), "").message.ends_with("every path"));
        passes(&RULE, &edited("/livez", "/livez/*"));
        fires(
            &RULE,
            "apiVersion: apiserver.config.k8s.io/v1\nkind: AuthenticationConfiguration\nanonymous: {enabled: true, conditions: [{path: /api/v1/pods}]}",
            "/api",
        );
    }
}
