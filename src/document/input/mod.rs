//! Kubernetes objects from files, folders and standard input, as kubectl reads them.
//!
//! A path names a file, a folder (see [`files`]), or standard input if it is `-`.

mod chunks;
mod encoding;
mod object;
mod paths;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use chunks::Chunks;
pub use object::Object;
pub use paths::{files, files_with_tests, has_manifest_name};

use crate::document::diagnostic::{Diagnostic, Source};
use crate::document::yaml::{self, Parsed};

/// Every object, or every error.
pub fn read(paths: &[impl AsRef<Path>]) -> Result<Vec<Object>, Vec<Diagnostic>> {
    all_or_errors(stream(paths))
}

/// The objects in order, holding one document at a time. After an error it goes on with the next document.
pub fn stream(paths: &[impl AsRef<Path>]) -> impl Iterator<Item = Result<Object, Diagnostic>> {
    stream_unchecked(paths).map(|object| object?.checked())
}

/// Like [`stream`], but an object with a fatal note is not refused. That suits lint, which reports notes itself.
pub fn stream_unchecked(paths: &[impl AsRef<Path>]) -> impl Iterator<Item = Result<Object, Diagnostic>> {
    paths::walk(paths, paths::Tests::Skip).into_iter().flat_map(|file| {
        let (found, error) = split(file.map(|file| documents(&file)));
        found.into_iter().flatten().chain(error.map(Err)).flat_map(Object::expand)
    })
}

/// The documents of one file, whatever they hold: Lists stay whole, and nothing is checked.
pub fn documents(file: &Path) -> impl Iterator<Item = Result<Object, Diagnostic>> + use<> {
    if file == Path::new("-") {
        parse("<stdin>", Ok(Box::new(io::stdin())))
    } else {
        parse(&file.to_string_lossy(), File::open(file).map(|file| Box::new(file) as Box<dyn Read>))
    }
}

/// The objects of a text, as if it were a file called `name`.
#[cfg(any(test, feature = "unstable"))]
pub fn from_text(name: &str, text: &str) -> Result<Vec<Object>, Vec<Diagnostic>> {
    let documents = parse(name, Ok(Box::new(io::Cursor::new(text.to_owned()))));
    all_or_errors(documents.flat_map(Object::expand).map(|object| object?.checked()))
}

fn parse(name: &str, bytes: io::Result<Box<dyn Read>>) -> impl Iterator<Item = Result<Object, Diagnostic>> + use<> {
    let text = bytes.and_then(encoding::to_utf8).map_err(|error| unreadable(name, &error));
    let (chunks, error) = split(text.map(|text| Chunks::new(name, text)));
    chunks.into_iter().flatten().chain(error.map(Err)).flat_map(|source| {
        let parsed = source.and_then(|source: std::sync::Arc<Source>| {
            let object = |Parsed { node, notes }| Ok(Object { source: source.clone(), node, notes });
            Ok(yaml::parse(&source)?.into_iter().map(object).collect())
        });
        parsed.unwrap_or_else(|error| vec![Err(error)])
    })
}

fn split<T, E>(result: Result<T, E>) -> (Option<T>, Option<E>) {
    result.map_or_else(|error| (None, Some(error)), |value| (Some(value), None))
}

fn all_or_errors<T>(results: impl IntoIterator<Item = Result<T, Diagnostic>>) -> Result<Vec<T>, Vec<Diagnostic>> {
    let (mut values, mut errors) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() { Ok(values) } else { Err(errors) }
}

fn unreadable(name: impl std::fmt::Display, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot read {name}: {error}"))
}
