//! Finds the parts of an apply configuration that can become documents as soon as they are built.
//!
//! Those are the literals whose values go straight into the result, where no expression can look at them, and
//! whose type names are right. That settles at load what would be checked for each request.

use std::collections::BTreeSet;

use crate::cel::check::environment::OBJECT;
use crate::cel::syntax::ast::{Expr, ExprKind, Item, MacroKind, NodeId};

/// What lies deeper is converted with the result, as any value can be.
const MAX_DEPTH: usize = 16;

/// The result itself is not among them: it must stay an `Object`.
pub fn parts_of(configuration: &Expr) -> BTreeSet<NodeId> {
    let mut found = BTreeSet::new();
    search(configuration, OBJECT, 0, &mut found);
    found
}

/// `type_name` is what an object must be called here. Lists and maps add nothing to it.
fn search(expr: &Expr, type_name: &str, depth: usize, found: &mut BTreeSet<NodeId>) {
    let mut visit = |part, type_name: &str| search(part, type_name, depth + 1, found);
    let is_inside = type_name != OBJECT;
    match &expr.kind {
        _ if depth == MAX_DEPTH => return,
        ExprKind::Conditional { then, otherwise, .. } => {
            return [then, otherwise].into_iter().for_each(|arm| visit(arm, type_name));
        }
        ExprKind::Struct { name, fields } if name.text == type_name => {
            required(fields).for_each(|field| visit(&field.value, &format!("{type_name}.{}", field.key.text)));
        }
        ExprKind::List(items) if is_inside => required(items).for_each(|item| visit(&item.value, type_name)),
        ExprKind::Map(entries) if is_inside => required(entries).for_each(|entry| visit(&entry.value, type_name)),
        ExprKind::Macro(call) if is_inside && call.kind == MacroKind::Map => visit(&call.body, type_name),
        _ => return,
    }
    found.extend(is_inside.then_some(expr.id));
}

/// The value of a `?` member is looked at, to see whether it is an optional.
fn required<K>(items: &[Item<K>]) -> impl Iterator<Item = &Item<K>> {
    items.iter().filter(|item| !item.optional)
}
