//! Tests of the whole language, through the module's public interface.

mod bounds;
mod documents;
mod recorded;
