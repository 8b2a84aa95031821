//! A value that owns its arena, for whatever outlives a request.

use std::convert::Infallible;
use std::fmt;

use self_cell::{MutBorrow, self_cell};

use super::{Arena, Value};

self_cell!(
    struct Cell {
        // `MutBorrow` lends the arena out only once, while building, which makes the cell `Sync`.
        owner: MutBorrow<Arena>,
        #[covariant]
        dependent: Value,
    }
);

/// An immutable value that threads can share.
pub struct Document(Cell);

impl Document {
    pub fn try_build<E>(build: impl for<'a> FnOnce(&'a Arena) -> Result<Value<'a>, E>) -> Result<Self, E> {
        Cell::try_new(MutBorrow::new(Arena::new()), |arena| build(arena.borrow_mut())).map(Self)
    }

    pub fn build(build: impl for<'a> FnOnce(&'a Arena) -> Value<'a>) -> Self {
        let Ok(document) = Self::try_build::<Infallible>(|arena| Ok(build(arena)));
        document
    }

    pub fn copy_of(value: Value<'_>) -> Self {
        Self::build(|arena| value.copy_into(arena))
    }

    #[inline]
    pub fn value(&self) -> Value<'_> {
        *self.0.borrow_dependent()
    }
}

impl Clone for Document {
    fn clone(&self) -> Self {
        Self::copy_of(self.value())
    }
}

/// Hides the contents, which must never reach a log.
impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document").finish_non_exhaustive()
    }
}
