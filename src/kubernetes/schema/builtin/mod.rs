//! The built-in kinds, from tables that `cargo run --example generate-schemas` writes.
//!
//! A line of `types.txt` is a name and its OpenAPI schema, which is parsed only when first needed.
//! A line of `kinds.txt` is an API version, a kind, its type, its plural and short names or `-`,
//! its scope, and then `name:apiVersion:kind` for each subresource.
//! Those two describe the base release, and [`releases`] has how the others differ.

mod releases;

use std::sync::{Arc, LazyLock, OnceLock};

use super::openapi::Reader;
use super::types::{Body, LinkTarget, Named, Node, Provenance, Types};
use super::{Kind, Origin, Subresource};
use crate::document::value::Arena;
use crate::kubernetes::release::Emulation;

static TYPES: LazyLock<Arc<Types>> = LazyLock::new(|| read_types(Emulation::default()));

/// The types when no release is stated. Those that a CRD borrows, such as `ObjectMeta`, are alike in every release.
#[inline]
pub fn types() -> &'static Types {
    &TYPES
}

pub fn types_of(emulation: Emulation) -> Arc<Types> {
    if emulation == Emulation::default() { TYPES.clone() } else { read_types(emulation) }
}

fn read_types(emulation: Emulation) -> Arc<Types> {
    let unread = |(name, source): (&'static str, _)| Named { name: name.into(), source, node: OnceLock::new() };
    // Growing it would touch twice the memory.
    let mut named = Vec::with_capacity(1024);
    named.extend(rows(include_str!("types.txt")).map(unread));
    named.extend(releases::type_names(emulation).map(|name| unread((name, ""))));
    Arc::new(Types::new(named, Provenance::Embedded, emulation))
}

/// The first word of each line, and the rest.
fn rows(table: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    lines(table).filter_map(first_word)
}

/// Every command reads the tables, and `str::lines` takes ten times as long.
fn lines(table: &'static str) -> impl Iterator<Item = &'static str> {
    let (ends, mut start) = (memchr::memchr_iter(b'\n', table.as_bytes()), 0);
    ends.filter_map(move |end| table.get(std::mem::replace(&mut start, end + 1)..end))
}

fn first_word(line: &'static str) -> Option<(&'static str, &'static str)> {
    let end = memchr::memchr(b' ', line.as_bytes())?;
    Some((line.get(..end)?, line.get(end + 1..)?))
}

/// A test reads every type of every release, so the fallback is never taken.
pub fn read_type(types: &Types, named: &Named) -> Node {
    let arena = Arena::with_capacity(4 * named.source.len());
    let schema = releases::schema(&arena, named, types.emulation);
    schema.and_then(|schema| Reader::read_named(types, &named.name, schema).ok()).unwrap_or(Node::new(Body::Any))
}

pub fn kinds(types: &Arc<Types>) -> impl Iterator<Item = Kind> {
    releases::kinds(types.emulation).filter_map(|(line, lender)| {
        let mut columns = line.split_ascii_whitespace();
        let (api_version, kind, root) = (columns.next()?, columns.next()?, types.index_of(columns.next()?)?);
        let (mut names, scope) = (columns.next()?.trim_matches('-').split(',').map(str::to_owned), columns.next()?);
        let subresources = columns.filter_map(|column| {
            let mut parts = column.split(':');
            Some(Subresource::new(parts.next()?, parts.next()?, parts.next()?))
        });
        Some(Kind {
            plural: names.next()?,
            short_names: names.collect(),
            namespaced: scope == "Namespaced",
            subresources: subresources.collect(),
            emulation: lender.map_or(types.emulation, |release| types.emulation.at(release)),
            is_borrowed: lender.is_some(),
            ..Kind::new(api_version, kind, Origin::BuiltIn, types.clone(), LinkTarget::Local(root).into())
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kubernetes::release::Release;

    #[test]
    fn every_kind_and_type_of_every_release_is_read() {
        let stated = Release::known().map(|release| Emulation::default().at(release));
        for emulation in stated.chain([Emulation::default()]) {
            let types = types_of(emulation);
            assert_eq!(kinds(&types).count(), releases::kinds(emulation).count());
            for (index, named) in (0..).map_while(|index| Some((index, types.get(index)?))) {
                assert_eq!(types.node(index).name.as_deref(), Some(&*named.name), "in {:?}", emulation.stated());
            }
        }
    }
}
