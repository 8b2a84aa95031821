//! Holds the names of objects to their places: one under `spec` must be an `Object.spec`.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/cel/mutation/dynamic/objects.go` in Kubernetes v1.34.

use std::fmt::{self, Display};

use super::error::{Converted, OutputError};
use crate::cel::check::environment::JSON_PATCH;
use crate::cel::go::Quoted;
use crate::cel::meter::Meter;
use crate::cel::val::{Object, Val};
use crate::cel::with_stack;
use crate::document::value::Map;

/// Reports the first misnamed object. Lists and maps add nothing to the name of what they hold.
pub fn check_names<'a>(meter: &mut Meter<'a>, value: &Val<'a>, root_name: &str) -> Converted<'a, ()> {
    check_members(meter, value, &TypePath { parent: root_name, field: None }, 1)
}

/// The name that an object must have where it stands: its parent's, and then the field.
struct TypePath<'p> {
    parent: &'p str,
    field: Option<&'p str>,
}

impl TypePath<'_> {
    #[inline]
    fn is(&self, name: &str) -> bool {
        let Some((parent, rest)) = name.split_at_checked(self.parent.len()) else { return false };
        let is_field = |field| rest.strip_prefix('.').is_some_and(|rest| Map::is_same_key(rest, field));
        Map::is_same_key(parent, self.parent) && self.field.map_or(rest.is_empty(), is_field)
    }
}

impl Display for TypePath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.parent, self.field.map_or("", |_| "."), self.field.unwrap_or_default())
    }
}

#[inline]
fn check<'a>(meter: &mut Meter<'a>, value: &Val<'a>, expected: &TypePath<'_>, depth: usize) -> Converted<'a, ()> {
    match value {
        Val::Object(_) | Val::List(_) | Val::Map(_) => {
            let depth = meter.descend(depth)?;
            with_stack(|| check_members(meter, value, expected, depth))
        }
        _ => Ok(()),
    }
}

fn check_members<'a>(
    meter: &mut Meter<'a>,
    value: &Val<'a>,
    expected: &TypePath<'_>,
    depth: usize,
) -> Converted<'a, ()> {
    match *value {
        Val::Object(Object { type_name: JSON_PATCH, .. }) => {}
        Val::Object(object) if !expected.is(object.type_name) => return Err(misnamed(object, expected)),
        Val::Object(Object { type_name: parent, fields }) => {
            meter.work(fields.len())?;
            for (field, value) in *fields {
                check(meter, value, &TypePath { parent, field: Some(field) }, depth)?;
            }
        }
        Val::List(items) => {
            meter.work(items.len())?;
            for item in items {
                check(meter, item, expected, depth)?;
            }
        }
        Val::Map(entries) => {
            meter.work(entries.len())?;
            for (_, value) in entries {
                check(meter, value, expected, depth)?;
            }
        }
        _ => {}
    }
    Ok(())
}

#[cold]
fn misnamed<'a>(object: &Object<'_>, expected: &TypePath<'_>) -> Box<OutputError<'a>> {
    OutputError::new(format_args!(
        "type mismatch: unexpected type name {}, expected {}, which matches field name path from root Object type",
        Quoted(object.type_name),
        Quoted(&expected.to_string()),
    ))
}
