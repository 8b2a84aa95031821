//! JSON Patch in the API server's dialect, with its error messages.
//!
//! It departs from RFC 6902: `replace` and `copy` accept a missing key, negative indices count from the
//! end, whatever precedes a path's first `/` is ignored, and a failed `test` cancels the patch silently.
//!
//! It follows `staging/src/k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch/json_patch.go` in Kubernetes
//! v1.34.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::allowance::{Allowance, Excess};
use super::{PatchError, pointer};
use crate::document::value::{Arena, Draft, DraftMap, Value};

/// The API server's limit on what the `copy` operations of one patch may add.
const MAX_COPIED_BYTES: usize = 3 << 20;
/// Shifting this many list items is charged as one byte, which bounds the time spent on insertions.
const SHIFTS_PER_BYTE: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Operation<'a> {
    pub op: &'a str,
    pub path: &'a str,
    /// Empty if absent.
    pub from: &'a str,
    pub value: Option<Value<'a>>,
}

/// Applies all the operations, or none. A failed `test` gives the document back unchanged.
pub fn apply<'a>(
    arena: &'a Arena,
    document: Value<'a>,
    operations: impl IntoIterator<Item = Operation<'a>>,
    allowance: &mut Allowance,
) -> Result<Value<'a>, PatchError> {
    let mut patcher = Patcher {
        arena,
        root: Draft::Shared(document),
        allowance: *allowance,
        copied: 0,
        written_nulls: BTreeSet::new(),
    };
    for operation in operations {
        match patcher.run(operation) {
            Ok(()) => {}
            Err(Stop::TestFailed) => return Ok(document),
            Err(Stop::Error(message)) => return Err(PatchError(message)),
        }
    }
    *allowance = patcher.allowance;
    Ok(patcher.root.freeze(arena))
}

enum Stop {
    TestFailed,
    Error(String),
}

impl From<Excess> for Stop {
    fn from(excess: Excess) -> Self {
        Self::Error(excess.to_string())
    }
}

fn missing(op: &str, what: &str, path: &str) -> Stop {
    Stop::Error(format!("{op} operation does not apply: {what}: {path}: missing value"))
}

fn failed(op: &str, path: &str, cause: &str) -> Stop {
    Stop::Error(format!("error in {op} for path: '{path}': {cause}"))
}

fn depth_of(path: &str) -> usize {
    path.bytes().filter(|&byte| byte == b'/').count()
}

struct Patcher<'a> {
    arena: &'a Arena,
    root: Draft<'a>,
    allowance: Allowance,
    copied: usize,
    /// The paths at which this patch put a null.
    written_nulls: BTreeSet<&'a str>,
}

impl<'a> Patcher<'a> {
    fn run(&mut self, Operation { op, path, from, value }: Operation<'a>) -> Result<(), Stop> {
        let given = value.unwrap_or_default();
        self.allowance.admit(given, depth_of(path))?;
        // The API server quotes a path as Go would, which for these characters is not JSON.
        if path.bytes().any(|byte| byte.is_ascii_control() && !b"\x08\t\n\x0c\r".contains(&byte)) {
            return Err(Stop::Error(format!("{op} operation failed to decode path: missing value")));
        }
        if op != "test" && value.is_some_and(Value::is_null) {
            self.written_nulls.insert(path);
        }
        match op {
            "add" => self.insert(op, path, Draft::Shared(given)),
            "remove" => {
                let slot = self.slot(path).ok_or_else(|| missing(op, "doc is missing path", &format!("\"{path}\"")))?;
                let shifts = slot.shifts();
                slot.remove().map_err(|cause| failed(op, path, &cause))?;
                Ok(self.allowance.spend(shifts / SHIFTS_PER_BYTE)?)
            }
            "replace" => self.replace(path, given),
            "move" | "copy" if from.is_empty() => Err(Stop::Error(format!(
                "{op} operation failed to decode from: operation, missing from field: missing value"
            ))),
            "move" => self.transfer(from, path),
            "copy" => self.copy(from, path),
            "test" => self.test(path, value),
            _ => Err(Stop::Error(format!("Unexpected kind: {op}"))),
        }
    }

    fn insert(&mut self, op: &str, path: &'a str, value: Draft<'a>) -> Result<(), Stop> {
        let slot = self.slot(path).ok_or_else(|| match op {
            "add" => missing(op, "doc is missing path", &format!("\"{path}\"")),
            _ => missing(op, "doc is missing destination path", path),
        })?;
        let shifts = slot.shifts();
        slot.insert(value).map_err(|cause| match op {
            "copy" => Stop::Error(format!("error while adding value during copy: {cause}")),
            _ => failed(op, path, &cause),
        })?;
        Ok(self.allowance.spend(shifts / SHIFTS_PER_BYTE)?)
    }

    fn replace(&mut self, path: &'a str, value: Value<'a>) -> Result<(), Stop> {
        if path.is_empty() {
            match value {
                Value::Map(_) | Value::List(_) => self.root = Draft::Shared(value),
                Value::Null => self.root = Draft::Shared(Value::EMPTY_MAP),
                _ => {}
            }
            return Ok(());
        }
        match self.slot(path).ok_or_else(|| missing("replace", "doc is missing path", path))? {
            Slot::Key(entries, key) => entries.insert(key, Draft::Shared(value)),
            slot => {
                *slot.get().ok().flatten().ok_or_else(|| missing("replace", "doc is missing key", path))? =
                    Draft::Shared(value)
            }
        }
        Ok(())
    }

    fn transfer(&mut self, from: &'a str, path: &'a str) -> Result<(), Stop> {
        let slot = self.slot(from).ok_or_else(|| missing("move", "doc is missing from path", from))?;
        let (key, shifts) = (slot.key(), slot.shifts());
        let value = slot.remove().map_err(|cause| failed("move", key, &cause))?;
        self.allowance.spend(shifts / SHIFTS_PER_BYTE)?;
        if depth_of(path) > depth_of(from) {
            self.allowance.admit(value.freeze(self.arena), depth_of(path))?;
        }
        self.insert("move", path, value)
    }

    fn copy(&mut self, from: &'a str, path: &'a str) -> Result<(), Stop> {
        let arena = self.arena;
        let slot = self.slot(from).ok_or_else(|| missing("copy", "doc is missing from path", from))?;
        let source = slot.get().map_err(|cause| Stop::Error(format!("error in copy for from: '{from}': {cause}")))?;
        let value = source.map_or(Value::Null, |draft| draft.freeze(arena));
        self.copied += self.allowance.admit(value, depth_of(path))?;
        if self.copied > MAX_COPIED_BYTES {
            return Err(Stop::Error(format!(
                "Unable to complete the copy, the accumulated size increase of copy is {}, exceeding the limit {MAX_COPIED_BYTES}",
                self.copied
            )));
        }
        self.insert("copy", path, Draft::Shared(value))
    }

    fn test(&mut self, path: &'a str, expected: Option<Value<'a>>) -> Result<(), Stop> {
        let arena = self.arena;
        // A null that was in the object equals nothing, not even null.
        let may_be_null = self.written_nulls.contains(path);
        let found = if path.is_empty() {
            Some(&mut self.root)
        } else {
            let slot = self.slot(path).ok_or_else(|| missing("test", "is missing path", path))?;
            slot.get().map_err(|cause| failed("test", path, &cause))?
        };
        let found = found.map(|draft| draft.freeze(arena)).filter(|found| may_be_null || !found.is_null());
        let holds = found.zip(expected).is_some_and(|pair| match pair {
            // Go decodes a whole value of null into whichever container it tries first.
            (Value::List([]), Value::Null) => true,
            (Value::Map(map), Value::Null) | (Value::Null, Value::Map(map)) => map.is_empty(),
            (found, expected) => same_json(found, expected),
        });
        if holds { Ok(()) } else { Err(Stop::TestFailed) }
    }

    /// The place that a path names, if its parent exists.
    fn slot(&mut self, path: &'a str) -> Option<Slot<'_, 'a>> {
        let arena = self.arena;
        let mut keys = path.split('/').skip(1).map(|segment| match pointer::unescape(segment) {
            Cow::Borrowed(key) => key,
            Cow::Owned(key) => &*arena.alloc_str(&key),
        });
        let first = Slot::within(&mut self.root, keys.next()?)?;
        keys.try_fold(first, |slot, key| Slot::within(slot.get().ok()??, key))
    }
}

/// Equality of the JSON texts, in which `2` and `2.0` are one number.
fn same_json(a: Value<'_>, b: Value<'_>) -> bool {
    match (a, b) {
        (Value::Int(whole), Value::Float(float)) | (Value::Float(float), Value::Int(whole)) => whole as f64 == float,
        (Value::List(a), Value::List(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_json(*a, *b)),
        (Value::Map(a), Value::Map(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.0 == b.0 && same_json(a.1, b.1))
        }
        _ => a == b,
    }
}

/// A container and a key into it, which may or may not be taken.
enum Slot<'d, 'a> {
    Key(&'d mut DraftMap<'a>, &'a str),
    Index(&'d mut Vec<Draft<'a>>, &'a str),
}

impl<'d, 'a> Slot<'d, 'a> {
    fn within(parent: &'d mut Draft<'a>, key: &'a str) -> Option<Self> {
        if matches!(parent, Draft::List(_) | Draft::Shared(Value::List(_))) {
            parent.as_list_mut().map(|items| Self::Index(items, key))
        } else {
            parent.as_map_mut().map(|entries| Self::Key(entries, key))
        }
    }

    fn key(&self) -> &'a str {
        let (Self::Key(_, key) | Self::Index(_, key)) = self;
        key
    }

    /// How many items an insertion or a removal here moves.
    fn shifts(&self) -> usize {
        match self {
            Self::Index(items, key) if *key != "-" => index(key, items.len()).map_or(0, |at| items.len() - at),
            _ => 0,
        }
    }

    fn get(self) -> Result<Option<&'d mut Draft<'a>>, String> {
        match self {
            Self::Key(entries, key) => Ok(entries.get_mut(key)),
            Self::Index(items, key) => index(key, items.len()).map(|at| items.get_mut(at)),
        }
    }

    fn insert(self, value: Draft<'a>) -> Result<(), String> {
        match self {
            Self::Key(entries, key) => entries.insert(key, value),
            Self::Index(items, "-") => items.push(value),
            Self::Index(items, key) => {
                number(key).map_err(|cause| format!("value was not a proper array index: '{key}': {cause}"))?;
                items.insert(index(key, items.len() + 1)?, value);
            }
        }
        Ok(())
    }

    fn remove(self) -> Result<Draft<'a>, String> {
        match self {
            Self::Key(entries, key) => {
                entries.remove(key).ok_or_else(|| format!("Unable to remove nonexistent key: {key}: missing value"))
            }
            Self::Index(items, key) => index(key, items.len()).map(|at| items.remove(at)),
        }
    }
}

fn number(key: &str) -> Result<isize, String> {
    use std::num::IntErrorKind::{NegOverflow, PosOverflow};
    key.parse().map_err(|error: std::num::ParseIntError| {
        let cause =
            if matches!(error.kind(), PosOverflow | NegOverflow) { "value out of range" } else { "invalid syntax" };
        format!("strconv.Atoi: parsing {key:?}: {cause}")
    })
}

/// A position below `count`.
fn index(key: &str, count: usize) -> Result<usize, String> {
    let number = number(key)?;
    let position = if number < 0 { count.checked_add_signed(number) } else { Some(number.unsigned_abs()) };
    position
        .filter(|&at| at < count)
        .ok_or_else(|| format!("Unable to access invalid index: {number}: invalid index referenced"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::document::value::json;
    use crate::document::value::testing::{any_json, from_serde, parse, seeded};
    use crate::kubernetes::patch::write_diff;

    fn operations(patch: Value<'_>) -> impl Iterator<Item = Operation<'_>> {
        patch.items().iter().map(|item| Operation {
            op: item.text_at(&["op"]),
            path: item.text_at(&["path"]),
            from: item.text_at(&["from"]),
            value: item.get("value"),
        })
    }

    fn patched(document: &str, patch: &str) -> String {
        let arena = Arena::new();
        let result =
            apply(&arena, parse(&arena, document), operations(parse(&arena, patch)), &mut Allowance::default());
        result.map_or_else(|error| error.to_string(), json::to_string)
    }

    #[test]
    fn follows_the_api_server_where_it_leaves_the_rfc() {
        let document = r#"{"l":[1,2],"m":{"a":1}}"#;
        for (patch, want) in [
            (r#"[{"op":"replace","path":"/m/b","value":2}]"#, r#"{"l":[1,2],"m":{"a":1,"b":2}}"#),
            (r#"[{"op":"add","path":"/l/-1","value":3}]"#, r#"{"l":[1,2,3],"m":{"a":1}}"#),
            (r#"[{"op":"remove","path":"/l/-2"}]"#, r#"{"l":[2],"m":{"a":1}}"#),
            (r#"[{"op":"copy","from":"/m/z","path":"/c"}]"#, r#"{"c":null,"l":[1,2],"m":{"a":1}}"#),
            (r#"[{"op":"remove","path":"ignored/l"}]"#, r#"{"m":{"a":1}}"#),
            (r#"[{"op":"remove","path":"/l"},{"op":"test","path":"/m/a","value":2}]"#, document),
            (
                r#"[{"op":"test","path":"/m/a","value":1.0},{"op":"move","from":"/l/0","path":"/m/~1"}]"#,
                r#"{"l":[2],"m":{"/":1,"a":1}}"#,
            ),
            (
                r#"[{"op":"test","path":"/x/a","value":1}]"#,
                "test operation does not apply: is missing path: /x/a: missing value",
            ),
            (
                r#"[{"op":"replace","path":"/l/2","value":1}]"#,
                "replace operation does not apply: doc is missing key: /l/2: missing value",
            ),
            (r#"[{"op":"merge","path":"/m"}]"#, "Unexpected kind: merge"),
        ] {
            assert_eq!(patched(document, patch), want, "{patch}");
        }
    }

    #[test]
    fn doubling_by_copy_is_stopped() {
        let patch = format!("[{}]", [r#"{"op":"copy","from":"/l","path":"/l/-"}"#; 60].join(","));
        assert!(patched(r#"{"l":["text"]}"#, &patch).starts_with("Unable to complete the copy"));
    }

    #[test]
    fn nesting_by_move_is_stopped() {
        let wrap = r#"{"op":"add","path":"/b","value":{}},{"op":"move","from":"/a","path":"/b/a"},{"op":"move","from":"/b","path":"/a"}"#;
        assert_eq!(patched(r#"{"a":{}}"#, &format!("[{}]", [wrap; 600].join(","))), Excess::Depth.to_string());
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_diff_applies(before in any_json(), after in any_json()) {
            let (arena, mut patch) = (Arena::new(), Vec::new());
            let [before, after] = [before, after].map(|json| Value::map(&arena, [("root", from_serde(&arena, &json))]));
            write_diff(&mut patch, before, after);
            let patch = json::parse(&arena, &patch).unwrap();
            // The API server's dialect refuses such a path.
            prop_assume!(operations(patch).into_iter().all(|operation| !operation.path.contains('\u{1}')));
            prop_assert_eq!(apply(&arena, before, operations(patch), &mut Allowance::default()), Ok(after));
        }
    }
}
