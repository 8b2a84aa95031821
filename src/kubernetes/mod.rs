//! What any API server of one release knows: schemas, quantities, patching and RBAC.

pub mod patch;
pub mod quantity;
pub mod rbac;
pub mod release;
pub mod schema;
