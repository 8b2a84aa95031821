//! One fault in an object.
//!
//! Worded as in `staging/src/k8s.io/apimachinery/pkg/util/validation/field/errors.go` of Kubernetes v1.34.

use std::fmt;

use crate::document::value::Value;

/// The API server quotes a value of any size. We cut one after this many characters.
const LONGEST_QUOTE: usize = 512;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FieldError {
    /// Such as `spec.containers[0].resources.limits[cpu]`.
    pub field: String,
    pub kind: ErrorKind,
    /// Such as `Invalid value: -1: must be greater than or equal to 0`.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ErrorKind {
    Required,
    Invalid,
    TypeInvalid,
    NotSupported,
    Duplicate,
    NotFound,
    Forbidden,
    TooLong,
    TooMany,
    /// No fault: a rule of a CRD that could not be run here.
    Unchecked,
}

impl ErrorKind {
    /// The `reason` of a cause in a `Status`.
    pub fn reason(self) -> &'static str {
        self.spellings().0
    }

    fn spellings(self) -> (&'static str, &'static str) {
        match self {
            Self::Required => ("FieldValueRequired", "Required value"),
            Self::Invalid => ("FieldValueInvalid", "Invalid value"),
            Self::TypeInvalid => ("FieldValueTypeInvalid", "Invalid value"),
            Self::NotSupported => ("FieldValueNotSupported", "Unsupported value"),
            Self::Duplicate => ("FieldValueDuplicate", "Duplicate value"),
            Self::NotFound => ("FieldValueNotFound", "Not found"),
            Self::Forbidden => ("FieldValueForbidden", "Forbidden"),
            Self::TooLong => ("FieldValueTooLong", "Too long"),
            Self::TooMany => ("FieldValueTooMany", "Too many"),
            Self::Unchecked => ("Unchecked", "Not checked"),
        }
    }
}

impl FieldError {
    pub fn new(field: String, kind: ErrorKind, value: Value<'_>, detail: &str) -> Self {
        let mut message = kind.spellings().1.to_owned();
        if !matches!(kind, ErrorKind::Required | ErrorKind::Forbidden | ErrorKind::TooLong | ErrorKind::Unchecked) {
            message = format!("{message}: {}", quote(value));
        }
        if !detail.is_empty() {
            message = format!("{message}: {detail}");
        }
        Self { field, kind, message }
    }
}

impl fmt::Display for FieldError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.field, self.message)
    }
}

fn quote(value: Value<'_>) -> String {
    let mut text = value.to_string();
    if let Some((end, _)) = text.char_indices().nth(LONGEST_QUOTE) {
        text.replace_range(end.., "…");
    }
    text
}
