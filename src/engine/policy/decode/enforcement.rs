//! The annotation that puts a binding in shadow. Any slip in it is an error, since the binding would be enforced.

use crate::document::diagnostic::nearest;
use crate::document::yaml::{Field, Fields};

const ANNOTATION: &str = "celadon.dev/enforcement";

pub fn is_shadow(root: &Fields<'_>) -> bool {
    annotation(root).is_some_and(|value| value.required().choice(&[("Enforce", false), ("Shadow", true)]) == Some(true))
}

/// For the kinds that are no bindings.
pub fn forbid(root: &Fields<'_>) {
    if let Some(value) = annotation(root) {
        value.error("Forbidden: only a binding can be put in shadow");
    }
}

fn annotation<'d>(root: &Fields<'d>) -> Option<Field<'d>> {
    let (metadata, mut found) = (root.get("metadata"), None);
    // Metadata of the wrong shape has been reported with the name.
    let entries = |field: &Field<'d>| match field.node() {
        Some(node) if !node.pairs().is_empty() => field.entries(),
        _ => Vec::new(),
    };
    for (place, marks) in entries(&metadata).into_iter().filter(|(key, _)| matches!(*key, "annotations" | "labels")) {
        for (key, value) in entries(&marks).into_iter().filter(|(key, _)| nearest(key, [ANNOTATION]).is_some()) {
            if (place, key) == ("annotations", ANNOTATION) {
                found = Some(value);
            } else {
                value.report(
                    value.diagnostic("this has no effect").with_help(format!("use the annotation `{ANNOTATION}`")),
                );
            }
        }
    }
    found
}
