//! The API server's own limit on anonymous requests, for the same allow-list: a second line of defence.
//!
//! That format is a list of exact paths, open to any verb. What it cannot express is left out, and reported.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/authentication/request/anonymous/anonymous.go` in Kubernetes v1.34.

use std::collections::BTreeSet;

use crate::document::diagnostic::Diagnostic;
use crate::document::value::{Arena, Value};
use crate::engine::authorization::{AllowList, AnonymousPath, NamespacedRule};
use crate::kubernetes::rbac::has_or_wildcard;
use crate::kubernetes::schema::{Catalog, Kind};

/// Every release since 1.32 reads this version.
const API_VERSION: &str = "apiserver.config.k8s.io/v1beta1";
const COLLECTION_VERBS: [&str; 4] = ["list", "watch", "create", "deletecollection"];

/// The AuthenticationConfiguration, and the ways in which it differs from the allow-lists.
pub fn generate<'a>(arena: &'a Arena, lists: &[AllowList], catalog: &Catalog) -> (Value<'a>, Vec<Diagnostic>) {
    let endpoints = lists.iter().flat_map(|list| &list.endpoints);
    let mut paths: BTreeSet<_> = endpoints.map(|endpoint| endpoint.path.to_string()).collect();
    let mut warnings = Vec::new();
    for rule in lists.iter().flat_map(|list| &list.rules) {
        let translation = Translation::of(rule, catalog);
        warnings.extend(translation.warnings(rule));
        paths.extend(translation.paths);
    }
    // With no conditions, `enabled: true` would open every path.
    let mut anonymous = Value::map(arena, [("enabled", (!paths.is_empty()).into())]);
    if !paths.is_empty() {
        let conditions = paths.iter().map(|path| Value::map(arena, [("path", Value::string(arena, path))]));
        anonymous = anonymous.with(arena, &["conditions"], Value::list(arena, conditions));
    }
    let entries =
        [("apiVersion", API_VERSION.into()), ("kind", "AuthenticationConfiguration".into()), ("anonymous", anonymous)];
    (Value::map(arena, entries), warnings)
}

/// One rule as exact paths.
#[derive(Default)]
struct Translation {
    paths: Vec<String>,
    left_out: BTreeSet<String>,
}

impl Translation {
    fn of(rule: &NamespacedRule, catalog: &Catalog) -> Self {
        let mut translation = Self::default();
        for url in &rule.non_resource_urls {
            if url.ends_with('*') {
                translation.left_out.insert(format!("the prefix {url:?}"));
            } else if AnonymousPath::is_resource_path(url) {
                translation.left_out.insert(format!("{url:?} as a nonResourceURL, since it is a resource's path"));
            } else {
                translation.paths.push(url.clone());
            }
        }
        for (group, pattern) in rule.api_groups.iter().flat_map(|group| rule.resources.iter().map(move |r| (group, r)))
        {
            let (plural, subresource) = pattern.split_once('/').unwrap_or((pattern, ""));
            let versions: Vec<_> = catalog.versions(group, plural).collect();
            if group == "*" || pattern.contains('*') {
                translation.left_out.insert(format!("the wildcard in {pattern:?} of group {group:?}"));
            } else if versions.is_empty() {
                translation
                    .left_out
                    .insert(format!("{pattern:?} of group {group:?} without its CRD, which has its versions"));
            } else {
                versions.into_iter().for_each(|kind| translation.add_resource(rule, kind, subresource));
            }
        }
        translation
    }

    fn add_resource(&mut self, rule: &NamespacedRule, kind: &Kind, subresource: &str) {
        let plural = &kind.plural;
        let has_verb = |of_collection| {
            rule.verbs.iter().any(|v| v == "*" || COLLECTION_VERBS.contains(&v.as_str()) == of_collection)
        };
        let mut tails = Vec::new();
        if rule.resource_names.is_empty() {
            tails.extend((has_verb(true) && subresource.is_empty()).then(String::new));
            if has_verb(false) || !subresource.is_empty() {
                self.left_out.insert(format!("{plural} of any name"));
            }
        } else {
            if has_verb(false) || !subresource.is_empty() {
                let tail = |name| format!("/{name}/{subresource}").trim_end_matches('/').to_owned();
                tails.extend(rule.resource_names.iter().map(tail));
            }
            if subresource.is_empty() && ["list", "watch"].iter().any(|verb| has_or_wildcard(&rule.verbs, verb)) {
                self.left_out.insert(format!("listing or watching {plural} by name"));
            }
        }
        let root = format!("/{}/{}", if kind.group.is_empty() { "api" } else { "apis" }, kind.api_version);
        for scope in self.scopes(rule, kind) {
            self.paths.extend(tails.iter().map(|tail| format!("{root}{scope}/{plural}{tail}")));
        }
    }

    /// The parts of paths between the version and the resource.
    fn scopes(&mut self, rule: &NamespacedRule, kind: &Kind) -> Vec<String> {
        if kind.namespaced && (rule.namespaces.is_empty() || has_or_wildcard(&rule.namespaces, "*")) {
            self.left_out.insert(format!("{} in any namespace", kind.plural));
        }
        if !kind.namespaced && !rule.namespaces.is_empty() {
            self.left_out.insert(format!("{} in a namespace, since they have none", kind.plural));
        }
        let named = rule.namespaces.iter().filter(|namespace| kind.namespaced && *namespace != "*");
        let whole_cluster = rule.namespaces.is_empty() && (!kind.namespaced || rule.resource_names.is_empty());
        named.map(|namespace| format!("/namespaces/{namespace}")).chain(whole_cluster.then(String::new)).collect()
    }

    fn warnings(&self, rule: &NamespacedRule) -> Vec<Diagnostic> {
        let warning = |what: &str, note| {
            Diagnostic::warning(format!("the native format cannot express {what}"))
                .at(rule.location.clone())
                .with_note(note)
        };
        let left_out = "it is left out, so the API server will answer those anonymous requests with 401";
        let mut warnings: Vec<_> = self.left_out.iter().map(|what| warning(what, left_out)).collect();
        if !self.paths.is_empty() && !has_or_wildcard(&rule.verbs, "*") {
            let what = format!("a limit to the verbs {}", rule.verbs.join(", "));
            warnings.push(warning(&what, "it admits any verb on these paths; celadon and RBAC still decide on each"));
        }
        warnings
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::authorization::testing::load;

    /// The `anonymous` section for an allow-list's rules, and the warnings without the prefix that they share.
    fn translate(rules: &str) -> (String, Vec<String>) {
        let set = load(&format!(
            "apiVersion: celadon.dev/v1alpha1\nkind: AnonymousPolicy\nmetadata: {{name: a}}\nspec: {{rules: [{rules}]}}"
        ));
        let arena = Arena::new();
        let (configuration, warnings) = generate(&arena, set.allow_lists(), &Catalog::default());
        let anonymous = configuration.at(&["anonymous"]);
        let paths: Vec<_> = anonymous.at(&["conditions"]).items().iter().map(|item| item.text_at(&["path"])).collect();
        assert_eq!(anonymous.at(&["enabled"]), Value::Bool(!paths.is_empty()));
        (paths.join(" "), warnings.iter().map(|w| w.message.replace("the native format cannot express ", "")).collect())
    }

    #[test]
    fn exact_paths_and_named_objects_carry_over() {
        let (paths, warnings) = translate(
            "{verbs: ['*'], nonResourceURLs: [/livez]},
             {verbs: [get], apiGroups: [''], resources: [configmaps], namespaces: [a], resourceNames: [info]},
             {verbs: [list], apiGroups: [apps], resources: [deployments], namespaces: [b]},
             {verbs: ['*'], apiGroups: [''], resources: [nodes/status], resourceNames: [one]}",
        );
        let want = "/api/v1/namespaces/a/configmaps/info /api/v1/nodes/one/status /apis/apps/v1/namespaces/b/deployments /livez";
        assert_eq!(paths, want);
        assert_eq!(warnings, ["a limit to the verbs get", "a limit to the verbs list"]);
    }

    #[test]
    fn what_cannot_be_expressed_is_reported_and_opens_nothing() {
        for (rule, warning) in [
            ("nonResourceURLs: [/readyz/*]", r#"the prefix "/readyz/*""#),
            ("nonResourceURLs: [/api/v1/secrets]", r#""/api/v1/secrets" as a nonResourceURL"#),
            ("apiGroups: [''], resources: ['*']", "the wildcard"),
            ("apiGroups: [example.com], resources: [widgets]", r#""widgets" of group "example.com" without"#),
            ("apiGroups: [''], resources: [pods], namespaces: [a]", "pods of any name"),
            ("apiGroups: [''], resources: [pods], resourceNames: [a]", "pods in any namespace"),
        ] {
            let (paths, warnings) = translate(&format!("{{verbs: [get], {rule}}}"));
            assert!(
                paths.is_empty() && warnings.len() == 1 && warnings[0].starts_with(warning),
                "{rule}: {warnings:?}"
            );
        }
        assert_eq!(translate(""), (String::new(), Vec::new()));
    }
}
