//! YAML and JSON as kubectl reads and writes them, with spans.

mod decode;
mod diff;
mod edit;
mod everyday;
mod json;
mod line_ends;
mod locate;
mod node;
mod note;
mod read;
mod realign;
mod scalar;
mod syntax;
mod write;

use std::sync::Arc;

pub use decode::{Decoder, Field, Fields, Text};
pub use diff::{diff, diff_text};
use edit::quoted;
pub use node::{Node, NodeKind, Pair, ScalarStyle};
pub use note::{Note, NoteKind, Parsed};
pub use read::has_anchor;
pub use write::to_string;

use crate::document::diagnostic::{BYTE_ORDER_MARK, Diagnostic, Source};

/// The documents of a text, without the empty ones. Like kubectl, it tries JSON first if the text opens with a brace.
pub fn parse(source: &Arc<Source>) -> Result<Vec<Parsed>, Diagnostic> {
    let text = source.text().trim_start();
    let mut documents = match text.trim_start_matches(BYTE_ORDER_MARK).trim_start().strip_prefix('{') {
        None => read::documents(source)?,
        Some(rest) => json::documents(source).or_else(|json_error| {
            let meant_as_json = rest.trim_start().starts_with(['"', '/']);
            read::documents(source).map_err(|yaml_error| if meant_as_json { json_error } else { yaml_error })
        })?,
    };
    documents.retain(|document| !document.node.is_null());
    for document in &mut documents {
        document.notes.sort_by_key(|note| note.span);
    }
    Ok(documents)
}

#[cfg(test)]
mod tests;
