//! What the API server knows about kinds: their schemas, and how it decodes, defaults and stores them.

mod builtin;
mod catalog;
mod conversion;
mod crd;
mod decode;
mod defaults;
mod discovery;
mod kind;
mod model;
mod openapi;
mod storage;
#[cfg(test)]
mod testing;
mod types;

pub use catalog::{Catalog, CatalogError};
pub use decode::{DecodeError, Edit, PieceDecoder};
pub use discovery::{SAVED_API_VERSION, SAVED_KIND, save};
pub use kind::{Conversion, Kind, ListedVersion, Origin, Subresource, split_api_version};
pub use model::{Field, List, ListType, Object, Presence, Scalar, Schema, Shape};
pub use storage::{ClusterDefaults, NOW, Write};
