//! The built-in kinds, from two tables that `cargo run --example generate-schemas` writes.
//!
//! A line of `types.txt` is a name and its OpenAPI schema, which is parsed only when first needed.
//! A line of `kinds.txt` is an API version, a kind, its type, its plural and short names or `-`,
//! its scope, and then `name:apiVersion:kind` for each subresource.

use std::sync::{Arc, LazyLock, OnceLock};

use super::openapi::Reader;
use super::types::{Body, LinkTarget, Named, Node, Types};
use super::{Kind, Origin, Subresource};
use crate::document::value::{Arena, json};

static TYPES: LazyLock<Arc<Types>> = LazyLock::new(|| {
    let (table, mut start) = (include_str!("types.txt"), 0);
    // Every command reads this, and `lines` takes ten times as long.
    let ends = memchr::memchr_iter(b'\n', table.as_bytes());
    let rows = ends.filter_map(|end| table.get(std::mem::replace(&mut start, end + 1)..end)?.split_once(' '));
    // Growing it would touch twice the memory.
    let mut named = Vec::with_capacity(1024);
    named.extend(rows.map(|(name, source)| Named { name: name.into(), source, node: OnceLock::new() }));
    Arc::new(Types::new(named))
});

#[inline]
pub fn types() -> &'static Types {
    &TYPES
}

/// A test reads every line, so the fallback is never taken.
pub fn read_type(named: &Named) -> Node {
    let arena = Arena::with_capacity(4 * named.source.len());
    let schema = json::parse(&arena, named.source.as_bytes()).ok();
    schema.and_then(|schema| Reader::read_named(types(), &named.name, schema).ok()).unwrap_or(Node::new(Body::Any))
}

pub fn kinds() -> impl Iterator<Item = Kind> {
    include_str!("kinds.txt").lines().filter_map(|line| {
        let mut columns = line.split_ascii_whitespace();
        let (api_version, kind, root) = (columns.next()?, columns.next()?, types().index_of(columns.next()?)?);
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
            ..Kind::new(api_version, kind, Origin::BuiltIn, TYPES.clone(), LinkTarget::Local(root).into())
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_both_tables_is_read() {
        assert_eq!(kinds().count(), include_str!("kinds.txt").lines().count());
        for index in 0..include_str!("types.txt").lines().count() {
            assert_eq!(types().node(index).name.as_deref(), Some(&*types().get(index).unwrap().name));
        }
    }
}
