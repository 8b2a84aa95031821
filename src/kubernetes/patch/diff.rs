//! The JSON Patch between two values, as `add`, `replace` and `remove`.
//!
//! Shared subtrees are skipped without being read, so a diff costs what changed.

use super::pointer;
use crate::document::value::{Map, Value, json};

/// Appends the patch that turns `before` into `after`, as a JSON array, and says whether it has any operation.
pub fn write_diff<'a>(out: &mut Vec<u8>, before: Value<'a>, after: Value<'a>) -> bool {
    out.push(b'[');
    let mut differ = Differ { out, path: String::with_capacity(128), changed: false };
    differ.compare(&before, &after);
    differ.out.push(b']');
    differ.changed
}

/// The same patch in the json-patch crate's types, for output that people read.
pub fn diff<'a>(before: Value<'a>, after: Value<'a>) -> serde_json::Result<json_patch::Patch> {
    let mut text = Vec::new();
    write_diff(&mut text, before, after);
    let mut reader = serde_json::Deserializer::from_slice(&text);
    reader.disable_recursion_limit();
    serde::Deserialize::deserialize(&mut reader)
}

struct Differ<'o> {
    out: &'o mut Vec<u8>,
    path: String,
    changed: bool,
}

impl Differ<'_> {
    fn compare<'a>(&mut self, before: &Value<'a>, after: &Value<'a>) {
        match (*before, *after) {
            (Value::Map(before), Value::Map(after)) => self.compare_maps(before, after),
            (Value::List(before), Value::List(after)) => self.compare_lists(before, after),
            _ if before == after => {}
            _ => self.emit(br#"{"op":"replace","path":"#, Some(after)),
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
            (None, _) => self.emit(br#"{"op":"add","path":"#, after),
            (_, None) => self.emit(br#"{"op":"remove","path":"#, None),
        }
        self.path.truncate(parent);
    }

    #[inline(always)]
    fn emit(&mut self, opening: &[u8], value: Option<&Value<'_>>) {
        if std::mem::replace(&mut self.changed, true) {
            self.out.push(b',');
        }
        self.out.extend_from_slice(opening);
        json::write_string(self.out, &self.path);
        if let Some(value) = value {
            self.out.extend_from_slice(br#","value":"#);
            json::write(self.out, *value);
        }
        self.out.push(b'}');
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

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, ..seeded() })]

        #[test]
        fn the_json_patch_crate_reaches_the_target(mut document in any_json(), target in any_json()) {
            let arena = Arena::new();
            let patch = diff(from_serde(&arena, &document), from_serde(&arena, &target)).unwrap();
            prop_assert_eq!(patch.is_empty(), document == target);
            json_patch::patch(&mut document, &patch).unwrap();
            prop_assert_eq!(document, target);
        }
    }
}
