//! What the API server knows about kinds: their schemas, and how it decodes and defaults them.

mod builtin;
mod catalog;
mod constraints;
pub mod conversion;
mod crd;
mod decode;
pub mod defaults;
mod discovery;
mod kind;
mod model;
pub mod names;
mod openapi;
#[cfg(test)]
pub mod testing;
mod types;

pub use catalog::{Catalog, CatalogError};
pub use decode::{DecodeError, Edit, PieceDecoder};
pub use discovery::{SAVED_API_VERSION, SAVED_KIND, save};
pub use kind::{Conversion, Kind, ListedVersion, Origin, Subresource, split_api_version};
pub use model::{Field, List, ListType, Object, Presence, Scalar, Schema, Shape};
