//! A piece of a file that has been read, and its parsing.

use std::sync::Arc;

use super::object::{Object, imply};
use crate::document::diagnostic::{Diagnostic, Place, Source};
use crate::document::yaml::{self, Parsed};

/// One document, or a run of a long List's items under a copy of the List's opening lines.
pub struct Piece {
    pub(super) file: Arc<str>,
    pub(super) bytes: Vec<u8>,
    /// As [`Source::excerpt`] takes them.
    pub(super) stretches: Vec<(usize, Place)>,
    pub(super) extent: Extent,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Extent {
    Document,
    /// It lacks whatever follows the items. As kubectl writes a List, that includes the `kind`.
    Items,
    /// What is left of a List once runs of its items have been taken out.
    LastItems,
}

impl Piece {
    /// The text, not yet checked to be UTF-8.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The objects, with Lists unpacked. They are not [`checked`](Object::checked).
    pub fn objects(&self) -> Vec<Result<Object, Diagnostic>> {
        self.documents().into_iter().flat_map(Object::expand).collect()
    }

    /// The documents, whatever they hold. A run of items is a List of its own.
    pub fn documents(&self) -> Vec<Result<Object, Diagnostic>> {
        let mut documents = match self.parse() {
            Ok(documents) => documents,
            Err(error) => return vec![Err(error)],
        };
        match (self.extent, documents.first_mut()) {
            (Extent::Items, Some(list)) => {
                imply(&mut list.node, "apiVersion", "v1");
                imply(&mut list.node, "kind", "List");
            }
            (Extent::LastItems, Some(list)) if !list.kind().ends_with("List") => {
                let error = Diagnostic::error("the `items` above were read as a List's, but `kind: List` is missing");
                return vec![Err(error.at(list.location()).with_help("check that the file was not cut off"))];
            }
            _ => {}
        }
        documents.into_iter().map(Ok).collect()
    }

    /// Whether this first run shows that the document is a List, and that its items do not depend on what follows them.
    /// Those of a PodList do, if they leave out their kind and the List gives its own last.
    pub(super) fn opens_a_list(&self) -> bool {
        let documents = self.parse().unwrap_or_default();
        let [list] = documents.as_slice() else { return false };
        let Some(items) = list.node.pairs().last().filter(|pair| pair.key == "items") else { return false };
        let has_type = |node: &yaml::Node| node.get("apiVersion").is_some() && node.get("kind").is_some();
        match (list.api_version(), list.kind()) {
            ("v1" | "", "" | "List") => items.value.items().iter().all(has_type),
            (_, kind) => has_type(&list.node) && kind.ends_with("List"),
        }
    }

    fn parse(&self) -> Result<Vec<Object>, Diagnostic> {
        let excerpt = |text: &str| Source::excerpt(&*self.file, text, self.stretches.clone());
        let source = str::from_utf8(&self.bytes).map(excerpt).map_err(|error| {
            let span = error.valid_up_to()..error.valid_up_to() + char::REPLACEMENT_CHARACTER.len_utf8();
            let location = excerpt(&String::from_utf8_lossy(&self.bytes)).at(span.into());
            Diagnostic::error("the text is not valid UTF-8").at(location).with_help("save the file as UTF-8")
        })?;
        let object = |Parsed { node, notes }| Object { source: Arc::clone(&source), node, notes };
        Ok(yaml::parse(&source)?.into_iter().map(object).collect())
    }
}
