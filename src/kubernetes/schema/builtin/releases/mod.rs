//! How the kinds and types of each release differ from those of its neighbour on the side of the base release.
//!
//! | Line | Means |
//! |---|---|
//! | `gone API_VERSION KIND` | It is not served |
//! | `kind LINE` | A line as in `kinds.txt`, for a kind that is new or has changed |
//! | `type NAME PATCH` | A JSON merge patch for the type's schema; all of it, if the type is new |

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::{first_word, lines, rows};
use crate::document::value::{Arena, Value, json};
use crate::kubernetes::release::{Emulation, Release};
use crate::kubernetes::schema::types::Named;

/// Both lead away from the base.
static EARLIER: [LazyLock<Difference>; 2] = [
    LazyLock::new(|| Difference::read(include_str!("1.33.txt"))),
    LazyLock::new(|| Difference::read(include_str!("1.32.txt"))),
];
static LATER: [LazyLock<Difference>; 3] = [
    LazyLock::new(|| Difference::read(include_str!("1.35.txt"))),
    LazyLock::new(|| Difference::read(include_str!("1.36.txt"))),
    LazyLock::new(|| Difference::read(include_str!("1.37.txt"))),
];

type Path = &'static [LazyLock<Difference>];

#[derive(Default)]
struct Difference {
    /// By API version and kind: its line, or none if it is gone.
    kinds: Vec<(&'static str, Option<&'static str>)>,
    /// A name and its patch, in order of name.
    types: Vec<(&'static str, &'static str)>,
}

impl Difference {
    fn read(text: &'static str) -> Self {
        let mut difference = Self::default();
        for (word, rest) in rows(text) {
            match word {
                "type" => difference.types.extend(first_word(rest)),
                _ => difference.kinds.push((name_in(rest), (word == "kind").then_some(rest))),
            }
        }
        difference
    }

    fn patch(&self, name: &str) -> Option<&'static str> {
        Some(self.types.get(self.types.binary_search_by_key(&name, |(name, _)| name).ok()?)?.1)
    }
}

fn path_to(release: Release) -> Path {
    let side: Path = if release < Release::BASE { &EARLIER } else { &LATER };
    side.get(..release.0.abs_diff(Release::BASE.0).into()).unwrap_or(side)
}

/// With repeats, and with names that the base has too.
pub fn type_names(emulation: Emulation) -> impl Iterator<Item = &'static str> {
    let paths: [Path; 2] = match emulation.stated() {
        Some(_) => [path_to(emulation.release()), &[]],
        None => [&LATER, &EARLIER],
    };
    paths.into_iter().flatten().flat_map(|difference| &difference.types).map(|(name, _)| *name)
}

/// With no release stated, a type that the base lacks is as the newest release has it, or else as the oldest does.
pub fn schema<'a>(arena: &'a Arena, named: &Named, emulation: Emulation) -> Option<Value<'a>> {
    let parse = |text: &'static str| json::parse(arena, text.as_bytes()).ok();
    let along = |path: Path, base: Option<Value<'a>>| {
        let mut patches = path.iter().filter_map(|difference| difference.patch(&named.name));
        patches.try_fold(base, |schema, patch| Some(Some(merge(arena, schema.unwrap_or_default(), parse(patch)?))))?
    };
    match (emulation.stated(), named.source) {
        (None, "") => along(&LATER, None).or_else(|| along(&EARLIER, None)),
        (_, source) => along(path_to(emulation.release()), parse(source)),
    }
}

/// RFC 7386.
fn merge<'a>(arena: &'a Arena, target: Value<'a>, patch: Value<'a>) -> Value<'a> {
    let Some(changes) = patch.as_map() else { return patch };
    let mut merged = target.as_map().unwrap_or_default().edit(arena);
    for (key, change) in changes.iter() {
        match change {
            Value::Null => _ = merged.remove(key),
            _ => merged.set(key, merge(arena, target.at(&[key]), change)),
        }
    }
    merged.finish().into()
}

/// The line of each kind. With no release stated, the kinds that the base lacks are there too, each with the newest
/// release that serves it.
pub fn kinds(emulation: Emulation) -> impl Iterator<Item = (&'static str, Option<Release>)> {
    let base = lines(include_str!("../kinds.txt")).map(|line| (name_in(line), (line, None)));
    let mut kinds: BTreeMap<_, _> = base.collect();
    for (name, line) in changed_kinds(emulation.release()) {
        match line {
            Some(line) => kinds.insert(name, (line, None)),
            None => kinds.remove(&name),
        };
    }
    for release in Release::known().rev().filter(|_| emulation.stated().is_none()) {
        for (name, line) in changed_kinds(release).into_iter().filter_map(|(name, line)| Some((name, line?))) {
            kinds.entry(name).or_insert((line, Some(release)));
        }
    }
    kinds.into_values()
}

/// The kinds that are not as in the base: each with its line, or with none if it is gone.
fn changed_kinds(release: Release) -> BTreeMap<&'static str, Option<&'static str>> {
    path_to(release).iter().flat_map(|difference| &difference.kinds).copied().collect()
}

/// The API version and the kind that a line starts with.
fn name_in(line: &'static str) -> &'static str {
    memchr::memchr_iter(b' ', line.as_bytes()).nth(1).and_then(|end| line.get(..end)).unwrap_or(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_known_release_has_a_difference_whose_types_are_in_order() {
        assert_eq!(EARLIER.len() + 1 + LATER.len(), Release::known().count());
        for difference in EARLIER.iter().chain(&LATER) {
            assert!(difference.types.is_sorted_by(|a, b| a.0 < b.0));
        }
    }
}
