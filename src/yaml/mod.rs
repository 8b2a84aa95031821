//! YAML and JSON as kubectl reads and writes them, with spans.

mod decode;
mod node;

pub use decode::{Decoder, Field, Fields, Text};
pub use node::{Node, NodeKind, Pair, ScalarStyle};
