//! Text in, trees with spans out: files, YAML and JSON, and the errors that point into them.

pub mod diagnostic;
#[cfg(feature = "cli")]
pub mod file;
pub mod input;
pub mod value;
pub mod yaml;
