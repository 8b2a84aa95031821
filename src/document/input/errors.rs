//! Errors in reading input.

use std::io;

use crate::document::diagnostic::Diagnostic;

pub fn all_or_errors<T>(results: impl IntoIterator<Item = Result<T, Diagnostic>>) -> Result<Vec<T>, Vec<Diagnostic>> {
    let (mut values, mut errors) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() { Ok(values) } else { Err(errors) }
}

pub fn unreadable(name: impl std::fmt::Display, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot read {name}: {error}"))
}
