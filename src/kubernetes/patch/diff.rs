//! The JSON Patch between two values, as `add`, `replace` and `remove`.
//!
//! Shared subtrees are skipped without being read, so a diff costs what changed.

use json_patch::{AddOperation, PatchOperation, RemoveOperation, ReplaceOperation};
use serde::ser::Error as _;

use super::pointer;
use crate::document::value::{Map, Value, json};

/// Appends the patch that turns `before` into `after`, as a JSON array, and says whether it has any operation.
pub fn write_diff<'a>(out: &mut Vec<u8>, before: Value<'a>, after: Value<'a>) -> bool {
    write_diff_within(out, before, after, usize::MAX)
}

/// Like [`write_diff`], but it leaves out the rest once `out` is longer than `limit`. The caller must check for that.
/// Each operation repeats its path, so a patch can be far larger than the object.
pub fn write_diff_within<'a>(out: &mut Vec<u8>, before: Value<'a>, after: Value<'a>, limit: usize) -> bool {
    let mut has_operation = false;
    out.push(b'[');
    for_each_change(before, after, |path, change| {
        let is_first = !std::mem::replace(&mut has_operation, true);
        if out.len() > limit {
            return;
        }
        if !is_first {
            out.push(b',');
        }
        match change {
            Change::Add(_) => out.extend_from_slice(br#"{"op":"add","path":"#),
            Change::Replace(_) => out.extend_from_slice(br#"{"op":"replace","path":"#),
            Change::Remove => out.extend_from_slice(br#"{"op":"remove","path":"#),
        }
        json::write_string(out, path);
        if let Change::Add(value) | Change::Replace(value) = change {
            out.extend_from_slice(br#","value":"#);
            json::write(out, *value);
        }
        out.push(b'}');
    });
    out.push(b']');
    has_operation
}

/// The same patch in the json-patch crate's types.
pub fn diff<'a>(before: Value<'a>, after: Value<'a>) -> serde_json::Result<json_patch::Patch> {
    let mut operations = Vec::new();
    for_each_change(before, after, |path, change| operations.push(operation(path, change)));
    operations.into_iter().collect::<Result<_, _>>().map(json_patch::Patch)
}

fn operation(path: &str, change: Change<'_, '_>) -> serde_json::Result<PatchOperation> {
    let path = path.parse().map_err(serde_json::Error::custom)?;
    Ok(match change {
        Change::Add(value) => PatchOperation::Add(AddOperation { path, value: to_serde(*value) }),
        Change::Replace(value) => PatchOperation::Replace(ReplaceOperation { path, value: to_serde(*value) }),
        Change::Remove => PatchOperation::Remove(RemoveOperation { path }),
    })
}

/// A whole float becomes an integer, as it does in the written patch.
fn to_serde(value: Value<'_>) -> serde_json::Value {
    match value {
        Value::Null => serde_json::Value::Null,
        Value::Bool(value) => value.into(),
        Value::Int(number) => number.into(),
        Value::Float(number) if number as i64 as f64 == number => (number as i64).into(),
        Value::Float(number) => number.into(),
        Value::String(text) => text.into(),
        Value::List(items) => items.iter().map(|item| to_serde(*item)).collect(),
        Value::Map(map) => map.iter().map(|(key, value)| (key, to_serde(value))).collect(),
    }
}

#[derive(Clone, Copy)]
enum Change<'v, 'a> {
    Add(&'v Value<'a>),
    Replace(&'v Value<'a>),
    Remove,
}

fn for_each_change<'a>(before: Value<'a>, after: Value<'a>, emit: impl FnMut(&str, Change<'_, '_>)) {
    Differ { emit, path: String::with_capacity(128) }.compare(&before, &after);
}

struct Differ<F> {
    emit: F,
    /// The JSON Pointer of the values that are being compared.
    path: String,
}

impl<F: FnMut(&str, Change<'_, '_>)> Differ<F> {
    fn compare<'a>(&mut self, before: &Value<'a>, after: &Value<'a>) {
        match (*before, *after) {
            (Value::Map(before), Value::Map(after)) => self.compare_maps(before, after),
            (Value::List(before), Value::List(after)) => self.compare_lists(before, after),
            _ if before == after => {}
            _ => (self.emit)(&self.path, Change::Replace(after)),
        }
    }

    fn compare_maps<'a>(&mut self, before: Map<'a>, after: Map<'a>) {
        for (key, before, after) in before.changes_to(after) {
            self.descend(key, before, after);
        }
    }

    fn compare_lists<'a>(&mut self, mut before: &[Value<'a>], mut after: &[Value<'a>]) {
        // Setting a common tail aside makes an insertion or a removal one operation.
        while before.len() != after.len()
            && let ([before_rest @ .., a], [after_rest @ .., b]) = (before, after)
            && a == b
        {
            (before, after) = (before_rest, after_rest);
        }
        let mut digits = itoa::Buffer::new();
        for (index, item) in after.iter().enumerate() {
            if !before.get(index).is_some_and(|before| before.same(*item)) {
                self.descend(digits.format(index), before.get(index), Some(item));
            }
        }
        // From the end, so that the indices hold.
        for (index, item) in before.iter().enumerate().skip(after.len()).rev() {
            self.descend(digits.format(index), Some(item), None);
        }
    }

    fn descend<'a>(&mut self, key: &str, before: Option<&Value<'a>>, after: Option<&Value<'a>>) {
        let parent = self.path.len();
        pointer::push(&mut self.path, key);
        match (before, after) {
            (Some(before), Some(after)) => self.compare(before, after),
            (None, Some(after)) => (self.emit)(&self.path, Change::Add(after)),
            (_, None) => (self.emit)(&self.path, Change::Remove),
        }
        self.path.truncate(parent);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::document::value::Arena;
    use crate::document::value::testing::{any_json, from_serde, parse, seeded};

    fn patch_text(before: &str, after: &str) -> String {
        let (arena, mut out) = (Arena::new(), Vec::new());
        write_diff(&mut out, parse(&arena, before), parse(&arena, after));
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn holds_only_what_changed() {
        assert_eq!(patch_text(r#"{"a":[1,{"b":2}]}"#, r#"{"a":[1,{"b":2}]}"#), "[]");
        assert_eq!(
            patch_text(r#"{"a":1,"b":2,"c":3}"#, r#"{"b":2,"c":4,"d/~":null}"#),
            r#"[{"op":"remove","path":"/a"},{"op":"replace","path":"/c","value":4},{"op":"add","path":"/d~1~0","value":null}]"#
        );
    }

    #[test]
    fn an_insertion_or_removal_is_one_operation() {
        assert_eq!(patch_text("[1,2,3]", "[0,1,2,3]"), r#"[{"op":"add","path":"/0","value":0}]"#);
        assert_eq!(patch_text("[1,2,3]", "[1,2,3,4]"), r#"[{"op":"add","path":"/3","value":4}]"#);
        assert_eq!(patch_text("[1,2,3]", "[1,3]"), r#"[{"op":"remove","path":"/1"}]"#);
    }

    #[test]
    fn writing_stops_one_operation_past_the_limit() {
        let (arena, mut out) = (Arena::new(), Vec::new());
        assert!(write_diff_within(&mut out, parse(&arena, "[]"), parse(&arena, "[1,2,3]"), 10));
        assert_eq!(out, br#"[{"op":"add","path":"/0","value":1}]"#);
    }

    #[test]
    fn both_forms_spell_numbers_alike() {
        let arena = Arena::new();
        let after = Value::list(&arena, [2.0, 0.5, -3e15, 1e21, 1e-7].map(Value::Float));
        let (before, mut written) = (parse(&arena, "[]"), Vec::new());
        write_diff(&mut written, before, after);
        assert_eq!(diff(before, after).unwrap(), serde_json::from_slice(&written).unwrap());
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, ..seeded() })]

        #[test]
        fn the_json_patch_crate_reaches_the_target(mut document in any_json(), target in any_json()) {
            let arena = Arena::new();
            let patch = diff(from_serde(&arena, &document), from_serde(&arena, &target)).unwrap();
            prop_assert_eq!(&patch, &serde_json::from_str(&patch_text(&document.to_string(), &target.to_string())).unwrap());
            prop_assert_eq!(patch.is_empty(), document == target);
            json_patch::patch(&mut document, &patch).unwrap();
            prop_assert_eq!(document, target);
        }
    }
}
