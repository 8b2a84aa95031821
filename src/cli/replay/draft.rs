//! An AnonymousPolicy that lists the requests it is shown, and as little else as rules can.

use std::collections::{BTreeMap, BTreeSet};

use crate::document::diagnostic::Diagnostic;
use crate::document::value::names::is_dns_label;
use crate::document::value::{Arena, Value};
use crate::document::yaml;
use crate::engine::authorization::HEALTH_PATHS;
use crate::kubernetes::rbac::{AccessTarget, Attributes};

/// Nobody reviews more than this.
const MOST_ENTRIES: usize = 2_000;
const LONGEST_PART: usize = 1_024;
const HEADER: &str = "# Drafted from the anonymous requests that succeeded. Review it: an intruder's are among them.\n";

#[derive(Default)]
pub struct Draft {
    /// By verb.
    paths: BTreeMap<String, BTreeSet<String>>,
    /// By group, resource, namespace and verb. An empty name stands for a request that had none.
    names: BTreeMap<[String; 4], BTreeSet<String>>,
    entries: usize,
    left_out: u64,
}

impl Draft {
    pub fn add(&mut self, request: &Attributes<'_>) {
        // A client chose these strings, and in a rule a `*` would open everything.
        let is_literal = |part: &&str| !part.contains('*') && part.len() <= LONGEST_PART;
        let has_room = self.entries < MOST_ENTRIES && !request.verb.is_empty();
        let is_new = match request.target {
            AccessTarget::Path(path) if self.paths.get(request.verb).is_some_and(|paths| paths.contains(path)) => {
                Some(false)
            }
            AccessTarget::Path(path) => {
                (has_room && path.starts_with('/') && [request.verb, path].iter().all(is_literal))
                    .then(|| self.paths.entry(request.verb.to_owned()).or_default().insert(path.to_owned()))
            }
            AccessTarget::Resource(target) => {
                let resource = [target.resource, target.subresource].join("/");
                let parts = [target.group, resource.trim_end_matches('/'), target.namespace, request.verb];
                let is_sound = parts.iter().chain([&target.name]).all(is_literal)
                    && (target.namespace.is_empty() || is_dns_label(target.namespace));
                let key = parts.map(str::to_owned);
                match self.names.get(&key) {
                    Some(names) if names.contains(target.name) => Some(false),
                    _ => (has_room && is_sound)
                        .then(|| self.names.entry(key).or_default().insert(target.name.to_owned())),
                }
            }
        };
        self.entries += usize::from(is_new == Some(true));
        self.left_out += u64::from(is_new.is_none());
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let left_out = (self.left_out > 0).then(|| {
            Diagnostic::warning(format!("{} anonymous request(s) are left out of the draft", self.left_out)).with_note(
                format!(
                    "it takes {MOST_ENTRIES} entries, and none that a rule cannot name exactly, such as one with `*`"
                ),
            )
        });
        let is_closed = |path: &&str| !self.paths.get("get").is_some_and(|paths| paths.contains(*path));
        let closed: Vec<_> = HEALTH_PATHS.into_iter().filter(is_closed).collect();
        let closed = (!closed.is_empty()).then(|| {
            Diagnostic::warning(format!("the draft leaves out {}", closed.join(", ")))
                .with_note("many audit policies do not log health checks, which kubelets and load balancers still make")
        });
        left_out.into_iter().chain(closed).collect()
    }

    pub fn to_yaml(&self) -> String {
        let arena = &Arena::new();
        let one = |text: &str| Value::list(arena, [Value::string(arena, text)]);
        let all = |texts: &BTreeSet<String>| Value::list(arena, texts.iter().map(|text| Value::string(arena, text)));
        let paths = self
            .paths
            .iter()
            .map(|(verb, paths)| Value::map(arena, [("verbs", one(verb)), ("nonResourceURLs", all(paths))]));
        let resources = self.names.iter().map(|([group, resource, namespace, verb], names)| {
            let always = [("apiGroups", one(group)), ("resources", one(resource)), ("verbs", one(verb))];
            let namespaces = (!namespace.is_empty()).then(|| ("namespaces", one(namespace)));
            let names = (!names.contains("")).then(|| ("resourceNames", all(names)));
            Value::map(arena, always.into_iter().chain(namespaces).chain(names))
        });
        let policy =
            Value::map(arena, [("apiVersion", "celadon.dev/v1alpha1".into()), ("kind", "AnonymousPolicy".into())])
                .with(arena, &["metadata", "name"], "drafted".into())
                .with(arena, &["spec", "rules"], Value::list(arena, paths.chain(resources)));
        format!("{HEADER}{}", yaml::to_string(policy))
    }
}
