//! Where a custom kind keeps its Pod templates, as the user tells us.

use std::str::FromStr;

use crate::document::value::{Arena, Value};

/// Written as `Rollout.argoproj.io=spec.template`. The group may be left out.
#[derive(Clone, Debug)]
pub struct TemplatePath {
    kind: String,
    group: Option<String>,
    /// `*` stands for each entry of a map.
    keys: Vec<String>,
}

impl FromStr for TemplatePath {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const USAGE: &str = "expected KIND[.GROUP]=PATH, such as Rollout.argoproj.io=spec.template";
        let (name, path) = text.split_once('=').ok_or(USAGE)?;
        let (kind, group) = name.split_once('.').map_or((name, None), |(kind, group)| (kind, Some(group.to_owned())));
        let path = path.trim_start_matches('.').replace("[*]", "").replace("[]", "");
        let keys: Vec<_> = path.split('.').map(str::to_owned).collect();
        let is_sound = !kind.is_empty() && !name.contains('/') && keys.iter().all(|key| !key.is_empty());
        is_sound.then(|| Self { kind: kind.to_owned(), group, keys }).ok_or(USAGE)
    }
}

impl TemplatePath {
    pub fn is_for(&self, group: &str, kind: &str) -> bool {
        self.kind.eq_ignore_ascii_case(kind) && self.may_be_in(group)
    }

    pub fn may_be_in(&self, group: &str) -> bool {
        self.group.as_ref().is_none_or(|own| own == group)
    }

    /// Each template with its own path. A list on the way is entered item by item.
    pub(super) fn templates<'a>(&self, arena: &'a Arena, owner: Value<'a>) -> Vec<(&'a str, Value<'a>)> {
        let mut found = vec![(String::new(), owner)];
        for wanted in &self.keys {
            let mut next = Vec::new();
            for (path, parent) in found {
                for &(key, child) in parent.entries().iter().filter(|(key, _)| key == wanted || wanted == "*") {
                    let path = if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
                    match child.as_list() {
                        Some(items) => next.extend((0..).zip(items).map(|(at, &item)| (format!("{path}[{at}]"), item))),
                        None => next.push((path, child)),
                    }
                }
            }
            found = next;
        }
        found.retain(|(_, template)| template.at(&["spec"]).as_map().is_some());
        found.into_iter().map(|(path, template)| (&*arena.alloc_str(&path), template)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::value::testing::parse;

    #[test]
    fn finds_templates_through_lists_and_wildcards() {
        let arena = Arena::new();
        let owner = parse(&arena, r#"{"spec": {"pools": [{"a": {"spec": {}}}, {"b": {"spec": {}}, "c": 1}]}}"#);
        let path: TemplatePath = "Farm.example.com=.spec.pools[*].*".parse().unwrap();
        let found: Vec<_> = path.templates(&arena, owner).into_iter().map(|(at, _)| at).collect();
        assert_eq!(found, ["spec.pools[0].a", "spec.pools[1].b"]);
        assert!(path.is_for("example.com", "Farm") && !path.is_for("example.org", "Farm"));
    }

    #[test]
    fn refuses_other_spellings() {
        for text in ["Rollout", "=spec", "Rollout=", "Rollout=a..b", "argoproj.io/Rollout=spec.template"] {
            assert!(text.parse::<TemplatePath>().is_err(), "{text}");
        }
    }
}
