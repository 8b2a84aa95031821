//! Learns a release from its Go types. What they cannot say stays as the neighbouring release has it.

mod kinds;
mod presence;
mod schemas;
mod source;

use std::path::Path;

use crate::Result;
use crate::tables::Tables;

pub fn read(minor: u32, modules: &[String], neighbour: &Tables) -> Result<Tables> {
    let mut source = source::Source::default();
    for folder in modules {
        source.add_module(Path::new(folder))?;
    }
    let kinds = kinds::served(&source, minor, neighbour);
    let roots: Vec<_> = kinds.values().map(|kind| kind.root_type.clone()).collect();
    // The options of a CONNECT are published as query parameters, not as their structs.
    source.custom.extend(roots.iter().filter(|name| name.ends_with("Options")).cloned());
    Ok(Tables { types: schemas::types(&source, roots, neighbour)?, kinds })
}
