//! Bounds on what one mutation may add.
//!
//! Values share subtrees, so a cheap expression can describe a tree of astronomical size. Whatever enters
//! an object is measured first, which keeps every later walk over that object bounded.

use crate::document::value::{MAX_DEPTH, Map, Value};

/// Several times what the API server accepts in a whole request.
pub const MAX_ADDED_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Excess {
    #[error("the mutation is larger than {} MiB", MAX_ADDED_BYTES >> 20)]
    Size,
    #[error("the mutation nests deeper than {MAX_DEPTH} levels")]
    Depth,
}

/// What is left of one mutation's bytes.
#[derive(Clone, Copy)]
pub struct Allowance(usize);

impl Default for Allowance {
    fn default() -> Self {
        Self(MAX_ADDED_BYTES)
    }
}

impl Allowance {
    pub fn spent(&self) -> usize {
        MAX_ADDED_BYTES - self.0
    }

    #[inline]
    pub fn spend(&mut self, bytes: usize) -> Result<(), Excess> {
        self.0 = self.0.checked_sub(bytes).ok_or(Excess::Size)?;
        Ok(())
    }

    /// Pays for a value that will sit inside `depth` containers, and gives its approximate size as JSON.
    pub fn admit(&mut self, value: Value<'_>, depth: usize) -> Result<usize, Excess> {
        let before = self.0;
        self.walk(&value, depth)?;
        Ok(before - self.0)
    }

    #[inline(always)]
    fn walk(&mut self, value: &Value<'_>, depth: usize) -> Result<(), Excess> {
        match *value {
            Value::String(text) => self.spend(text.len() + 3),
            Value::List(_) | Value::Map(_) if depth >= MAX_DEPTH => Err(Excess::Depth),
            Value::List(items) => self.walk_items(items, depth + 1),
            Value::Map(map) => self.walk_entries(map, depth + 1),
            _ => self.spend(4),
        }
    }

    fn walk_items(&mut self, items: &[Value<'_>], depth: usize) -> Result<(), Excess> {
        for item in items {
            self.walk(item, depth)?;
        }
        self.spend(2)
    }

    fn walk_entries(&mut self, map: Map<'_>, depth: usize) -> Result<(), Excess> {
        for (key, value) in map.entries() {
            self.spend(key.len() + 3)?;
            self.walk(value, depth)?;
        }
        self.spend(2)
    }
}
