//! Whether an expression could notice what is in an object's `metadata.managedFields`.
//!
//! That is about half of a review, and hardly any policy looks at it. The answer errs towards yes.

use super::check::environment::JSON_PATCH;
use super::syntax::ast::{Expr, ExprKind, Item, Literal, Name, Operator};

const KEYS: [&str; 2] = ["metadata", "managedFields"];
const POINTER: &str = "/metadata/managedFields";

pub fn may_touch(root: &Expr) -> bool {
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        match (place(node), &node.kind) {
            (Some(Place::OnTheWay(_)), _) => return true,
            (Some(Place::Elsewhere), _) => {}
            (None, ExprKind::Binary { operator: Operator::Equal | Operator::NotEqual, left, right })
                if is_null_test(left, right) || is_null_test(right, left) => {}
            (None, ExprKind::Struct { name, fields })
                if name.text.ends_with(JSON_PATCH) && !patches_elsewhere(fields) =>
            {
                return true;
            }
            (None, _) => pending.extend(node.children()),
        }
    }
    false
}

/// Where a chain of constant keys from `object` or `oldObject` leads.
#[derive(Clone, Copy)]
enum Place {
    /// This many of [`KEYS`] have been followed.
    OnTheWay(usize),
    Elsewhere,
}

fn place(node: &Expr) -> Option<Place> {
    let (operand, key) = match &node.kind {
        ExprKind::Ident(name) => {
            return matches!(name.trim_start_matches('.'), "object" | "oldObject").then_some(Place::OnTheWay(0));
        }
        ExprKind::Select { operand, field, .. } | ExprKind::Has { operand, field } => (operand, field.text.as_str()),
        ExprKind::Index { operand, index, .. } => (operand, index.as_string()?),
        _ => return None,
    };
    Some(match place(operand)? {
        Place::OnTheWay(0) if matches!(node.kind, ExprKind::Has { .. }) => Place::Elsewhere,
        Place::OnTheWay(depth) if KEYS.get(depth).is_none_or(|next| *next == key) => Place::OnTheWay(depth + 1),
        _ => Place::Elsewhere,
    })
}

fn is_null_test(subject: &Expr, other: &Expr) -> bool {
    matches!((place(subject), &other.kind), (Some(Place::OnTheWay(0)), ExprKind::Literal(Literal::Null)))
}

/// Whether the operation has a path, and each of its pointers starts with text that leads elsewhere.
fn patches_elsewhere(fields: &[Item<Name>]) -> bool {
    let leads_elsewhere = |mut pointer: &Expr| {
        while let ExprKind::Binary { operator: Operator::Add, left, .. } = &pointer.kind {
            pointer = left;
        }
        let start = pointer.as_string().unwrap_or_default();
        start.starts_with('/') && !POINTER.starts_with(start) && !start.starts_with(POINTER)
    };
    let mut pointers = fields.iter().filter(|field| matches!(field.key.text.as_str(), "path" | "from"));
    fields.iter().any(|field| field.key.text == "path") && pointers.all(|field| leads_elsewhere(&field.value))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cel::parse;

    #[test]
    fn the_usual_expressions_stay_away() {
        for source in [
            "object.spec.containers.all(c, c.name != object.metadata.name)",
            "has(object.metadata) && has(oldObject.metadata.labels) && object.?metadata['labels'][params.key] == 'a'",
            "oldObject == null || null != object",
            "[JSONPatch{op: 'copy', from: '/spec', path: '/metadata/labels/' + params.key + '/x'}]",
        ] {
            assert!(!may_touch(&parse(source).unwrap().root), "{source}");
        }
    }

    #[test]
    fn whatever_might_lead_there_counts() {
        for source in [
            "object == oldObject",
            "size(.object.metadata)",
            "has(object.metadata.managedFields)",
            "oldObject['metadata'].?managedFields[0].manager",
            "object.metadata[params.key]",
            "object.spec[object.metadata.managedFields[0].manager]",
            "[object].all(o, o.spec == null)",
            "JSONPatch{op: 'remove', path: '/metadata/managedFields/0'}",
            "JSONPatch{op: 'copy', from: '/metadata', path: '/spec/x'}",
            "JSONPatch{op: 'remove', path: '/metadata/' + params.key}",
            "JSONPatch{op: 'remove', path: 'ignored/metadata/managedFields'}",
            "JSONPatch{op: 'remove', path: params.path}",
            "JSONPatch{op: 'add', path: '/spec/x', value: object.metadata}",
            ".JSONPatch{op: 'test', value: {}}",
        ] {
            assert!(may_touch(&parse(source).unwrap().root), "{source}");
        }
    }
}
