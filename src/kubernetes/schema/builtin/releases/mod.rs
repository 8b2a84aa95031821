//! How the kinds and types of each release differ from those of its neighbour on the side of the base release.
//!
//! | Line | Means |
//! |---|---|
//! | `gone API_VERSION KIND` | It is not served |
//! | `kind LINE` | A line as in `kinds.txt`, for a kind that is new or has changed |
//! | `type NAME PATCH` | A JSON merge patch for the type's schema; all of it, if the type is new |

use std::collections::BTreeMap;

use super::rows;
use crate::document::value::{Arena, Value, json};
use crate::kubernetes::release::{Emulation, Release};
use crate::kubernetes::schema::types::Named;

type Difference = (Release, &'static str);

/// Both lead away from the base.
const EARLIER: &[Difference] = &[(Release(33), include_str!("1.33.txt")), (Release(32), include_str!("1.32.txt"))];
const LATER: &[Difference] = &[
    (Release(35), include_str!("1.35.txt")),
    (Release(36), include_str!("1.36.txt")),
    (Release(37), include_str!("1.37.txt")),
];

fn path_to(release: Release) -> &'static [Difference] {
    let side = if release < Release::BASE { EARLIER } else { LATER };
    side.get(..release.0.abs_diff(Release::BASE.0).into()).unwrap_or(side)
}

/// With repeats, and with names that the base has too.
pub fn type_names(emulation: Emulation) -> impl Iterator<Item = &'static str> {
    let paths = if emulation.stated().is_some() { [path_to(emulation.release()), &[]] } else { [LATER, EARLIER] };
    let rows = paths.into_iter().flatten().flat_map(|(_, text)| rows(text));
    rows.filter(|(word, _)| *word == "type").filter_map(|(_, rest)| Some(rest.split_once(' ')?.0))
}

/// With no release stated, a type that the base lacks is as the newest release has it, or else as the oldest does.
pub fn schema<'a>(arena: &'a Arena, named: &Named, emulation: Emulation) -> Option<Value<'a>> {
    let parse = |text: &'static str| json::parse(arena, text.as_bytes()).ok();
    let along = |path: &'static [Difference], base: Option<Value<'a>>| {
        let rows = path.iter().flat_map(|(_, text)| rows(text)).filter(|(word, _)| *word == "type");
        let mut patches = rows.filter_map(|(_, rest)| rest.strip_prefix(&*named.name)?.strip_prefix(' '));
        patches.try_fold(base, |schema, patch| Some(Some(merge(arena, schema.unwrap_or_default(), parse(patch)?))))?
    };
    match (emulation.stated(), named.source) {
        (None, "") => along(LATER, None).or_else(|| along(EARLIER, None)),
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
    let base = include_str!("../kinds.txt").lines().map(|line| (name_in(line), (line, None)));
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
fn changed_kinds(release: Release) -> BTreeMap<KindName, Option<&'static str>> {
    let rows = path_to(release).iter().flat_map(|(_, text)| rows(text).take_while(|(word, _)| *word != "type"));
    rows.map(|(word, line)| (name_in(line), (word == "kind").then_some(line))).collect()
}

/// An API version and a kind.
type KindName = [Option<&'static str>; 2];

fn name_in(line: &'static str) -> KindName {
    let mut columns = line.split(' ');
    [columns.next(), columns.next()]
}
