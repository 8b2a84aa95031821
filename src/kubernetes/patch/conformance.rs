//! Holds a value against its schema before a merge, and words the faults as the API server does.
//!
//! It follows `staging/src/k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch/smd.go` in Kubernetes v1.34.

use super::identity::{Identity, Index};
use super::{Configuration, PatchError};
use crate::document::value::{Arena, Map, Value};
use crate::kubernetes::schema::{Field, Kind, List, ListType, Object, Scalar, Schema, Shape};

/// More faults than this help nobody, and each costs its path.
const MAX_REPORTED: usize = 20;
const MAX_QUOTED_CHARACTERS: usize = 200;
const UNDECLARED: &str = "field not declared in schema";

/// Refuses an apply configuration that does not fit the schema, or that holds anything atomic.
pub fn check_configuration<'v>(
    arena: &'v Arena,
    schema: Schema<'v>,
    configuration: Configuration<'v>,
) -> Result<(), PatchError> {
    let Configuration { value, holds_cel_null } = configuration;
    let mut checker = Checker {
        arena,
        allows_duplicates: false,
        allows_null: !holds_cel_null,
        faults: Vec::new(),
        atomics: Vec::new(),
    };
    checker.check(schema, &value, true);
    checker.verdict("patch")?;
    if checker.atomics.is_empty() {
        return Ok(());
    }
    let paths = checker.atomics.join(", ");
    Err(PatchError(format!("invalid ApplyConfiguration: may not mutate atomic arrays, maps or structs: {paths}")))
}

/// Refuses to merge into an object that does not fit its kind. `incoming` is the object before any policy ran:
/// if that already has undeclared fields, the cluster's schema is newer than ours, and they are tolerated.
pub fn check_merge_target<'v>(
    arena: &'v Arena,
    kind: &'v Kind,
    incoming: Value<'v>,
    live: Value<'v>,
    refuses_duplicates: bool,
) -> Result<(), PatchError> {
    if !(refuses_duplicates || may_be_unfit(kind)) {
        return Ok(());
    }
    let faults = |value| {
        let mut checker = Checker {
            arena,
            allows_duplicates: !refuses_duplicates,
            allows_null: true,
            faults: Vec::new(),
            atomics: Vec::new(),
        };
        checker.check(kind.schema(), &value, false);
        checker
    };
    let mut found = faults(live);
    if !found.faults.is_empty() && faults(incoming).faults.iter().any(|fault| fault.ends_with(UNDECLARED)) {
        found.faults.retain(|fault| !fault.ends_with(UNDECLARED));
    }
    found.verdict("original")
}

/// Decoding leaves a built-in object sound, except that these kinds have list keys that can be left out.
#[inline]
pub fn may_be_unfit(kind: &Kind) -> bool {
    let name = kind.kind.as_str();
    kind.is_custom()
        || matches!(name, "FlowSchema" | "PriorityLevelConfiguration" | "ServiceAccount" | "StorageVersion")
}

/// Paths are built on the way back up, so a sound value costs no formatting.
struct Checker<'v> {
    arena: &'v Arena,
    allows_duplicates: bool,
    allows_null: bool,
    faults: Vec<String>,
    atomics: Vec<String>,
}

impl<'v> Checker<'v> {
    /// Only chooses what to call. Nearly every value is a fitting scalar, or a map that merges.
    #[inline(always)]
    fn check(&mut self, schema: Schema<'v>, value: &Value<'v>, is_declared: bool) {
        match (schema.shape(), *value) {
            (Shape::Scalar(scalar), value) if accepts(scalar, value) => {}
            (Shape::Object(object), Value::Map(map)) if !schema.is_atomic() => {
                self.check_map(Some(object), map, is_declared)
            }
            _ => self.check_other(schema, value, is_declared),
        }
    }

    /// The API server looks for atomics only along declared fields, not below the values of a map.
    fn check_other(&mut self, schema: Schema<'v>, value: &Value<'v>, is_declared: bool) {
        let value = *value;
        let shape = match (schema.shape(), value) {
            // To a merge this type is anything at all. Decoding or validation finds the fault.
            (Shape::Scalar(Scalar::IntOrString), Value::List(_) | Value::Map(_)) => Shape::Any,
            (shape, _) => shape,
        };
        let is_atomic = match (shape, value) {
            (_, Value::Null) if self.allows_null => return,
            (Shape::Any, Value::List(_)) => true,
            (Shape::Any | Shape::Object(_), Value::Map(_)) | (Shape::List(_), Value::List(_)) => schema.is_atomic(),
            (Shape::Any, _) if !value.is_null() => return,
            _ => return self.fault(&mismatch(shape, value)),
        };
        if is_atomic && is_declared && self.atomics.len() < MAX_REPORTED {
            self.atomics.push(String::new());
        }
        match (shape, value) {
            (Shape::Object(object), Value::Map(map)) => self.check_map(Some(object), map, is_declared),
            (_, Value::Map(map)) => self.check_map(None, map, false),
            (Shape::List(list), _) => self.check_list(list, value.items(), is_declared),
            _ => self.check_items(Schema::any(), value.items(), false, |at| format!("[{at}]")),
        }
    }

    fn check_map(&mut self, object: Option<Object<'v>>, map: Map<'v>, is_declared: bool) {
        let values = match object {
            Some(object) => object.values().or_else(|| object.merges_unknown().then(Schema::any)),
            None => Some(Schema::any()),
        };
        let mut marks = self.marks();
        for (key, value) in map.entries() {
            let field = object.and_then(|object| object.field(key));
            match field.map(Field::schema).or(values) {
                Some(schema) => self.check(schema, value, is_declared && field.is_some()),
                None => self.fault(UNDECLARED),
            }
            if marks != self.marks() {
                let step = format!(".{key}");
                marks = self.prefix(marks, &step, &step);
            }
        }
    }

    fn check_list(&mut self, list: List<'v>, items: &'v [Value<'v>], is_declared: bool) {
        if list.list_type() == ListType::Atomic {
            return self.check_items(list.items(), items, is_declared, |at| format!("[{at}]"));
        }
        let unidentified = |(at, item)| Some((at, Identity::of(list, item).fault()?));
        let step = |at| items.get(at).map(|item| Identity::of(list, item).step()).unwrap_or_default();
        if let Some((at, fault)) = items.iter().enumerate().find_map(unidentified) {
            self.check_items(list.items(), items.split_at(at).0, is_declared, step);
            return self.fault(&format!("element {at}: {fault}"));
        }
        if !self.allows_duplicates && items.len() > 1 {
            for repeat in Index::new(self.arena, list, items).repeats() {
                self.fault(&format!("duplicate entries for key {}", repeat.step()));
            }
        }
        self.check_items(list.items(), items, is_declared, step);
    }

    fn check_items(
        &mut self,
        schema: Schema<'v>,
        items: &[Value<'v>],
        is_declared: bool,
        step: impl Fn(usize) -> String,
    ) {
        let mut marks = self.marks();
        for (at, item) in items.iter().enumerate() {
            self.check(schema, item, is_declared);
            if marks != self.marks() {
                marks = self.prefix(marks, &step(at), &format!("[{at}]"));
            }
        }
    }

    fn marks(&self) -> (usize, usize) {
        (self.faults.len(), self.atomics.len())
    }

    /// Puts a step before the path of whatever was found since `marks`, and gives the new marks.
    #[cold]
    fn prefix(&mut self, marks: (usize, usize), fault_step: &str, atomic_step: &str) -> (usize, usize) {
        self.faults.iter_mut().skip(marks.0).for_each(|fault| fault.insert_str(0, fault_step));
        self.atomics.iter_mut().skip(marks.1).for_each(|path| path.insert_str(0, atomic_step));
        self.marks()
    }

    #[cold]
    fn fault(&mut self, message: &str) {
        if self.faults.len() < MAX_REPORTED {
            self.faults.push(format!(": {message}"));
        }
    }

    fn verdict(&self, subject: &str) -> Result<(), PatchError> {
        let faults = match self.faults.as_slice() {
            [] => return Ok(()),
            [one] => one.clone(),
            several => format!("errors:\n  {}", several.join("\n  ")),
        };
        Err(PatchError(format!("failed to convert {subject} object to typed object: {faults}")))
    }
}

#[inline(always)]
pub fn accepts(scalar: Scalar, value: Value<'_>) -> bool {
    match scalar {
        Scalar::Bool => matches!(value, Value::Bool(_)),
        Scalar::Int32 | Scalar::Int64 | Scalar::Float => matches!(value, Value::Int(_) | Value::Float(_)),
        Scalar::String | Scalar::Bytes => matches!(value, Value::String(_)),
        _ => !matches!(value, Value::Null | Value::List(_) | Value::Map(_)),
    }
}

/// Go's names and notations appear here because people search for these messages.
#[cold]
fn mismatch(expected: Shape<'_>, found: Value<'_>) -> String {
    let shown: String = in_go_notation(found).chars().take(MAX_QUOTED_CHARACTERS).collect();
    match expected {
        Shape::Scalar(Scalar::Int32 | Scalar::Int64 | Scalar::Float) => {
            let go_type = match found {
                Value::Null => "structpb.NullValue",
                Value::Bool(_) => "bool",
                Value::List(_) => "[]interface {}",
                Value::Map(_) => "map[string]interface {}",
                _ => "string",
            };
            format!("expected numeric (int or float), got {go_type}")
        }
        Shape::Scalar(Scalar::String | Scalar::Bytes) => {
            format!(
                "expected string, got &value.valueUnstructured{{Value:{}}}",
                if found.is_null() { "0" } else { &shown }
            )
        }
        Shape::Scalar(Scalar::Bool) => format!("expected boolean, got &{{{shown}}}"),
        Shape::Scalar(_) => format!("expected any scalar, got &{{{shown}}}"),
        Shape::List(_) => format!("expected list, got &{{{shown}}}"),
        Shape::Any | Shape::Object(_) => format!("expected map, got &{{{shown}}}"),
    }
}

fn in_go_notation(value: Value<'_>) -> String {
    let joined = |parts: Vec<String>| parts.join(" ");
    match value {
        Value::Null => "NULL_VALUE".to_owned(),
        Value::String(text) => text.to_owned(),
        Value::List(items) => format!("[{}]", joined(items.iter().map(|&item| in_go_notation(item)).collect())),
        Value::Map(map) => {
            format!(
                "map[{}]",
                joined(map.iter().map(|(key, value)| format!("{key}:{}", in_go_notation(value))).collect())
            )
        }
        scalar => scalar.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::value::testing::parse;
    use crate::kubernetes::schema::Catalog;

    #[test]
    fn undeclared_fields_of_a_merge_target_are_tolerated_only_if_it_arrived_with_some() {
        let (arena, catalog) = (Arena::new(), Catalog::default());
        let account = catalog.kind("v1", "ServiceAccount").unwrap();
        let fits = |incoming, live| {
            check_merge_target(&arena, account, parse(&arena, incoming), parse(&arena, live), false).is_ok()
        };
        assert!(fits(r#"{"newer": 1}"#, r#"{"newer": 1}"#));
        assert!(!fits("{}", r#"{"newer": 1}"#));
        assert!(!fits(r#"{"newer": 1}"#, r#"{"newer": 1, "secrets": [{}]}"#));
    }
}
