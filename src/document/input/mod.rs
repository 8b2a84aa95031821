//! Kubernetes objects from files, folders and standard input, as kubectl reads them.
//!
//! A path names a file, a folder (see [`files`]), or standard input if it is `-`.
//!
//! Follows `staging/src/k8s.io/cli-runtime/pkg/resource/visitor.go` and
//! `staging/src/k8s.io/apimachinery/pkg/util/yaml/decoder.go` in Kubernetes v1.34.

mod encoding;
mod errors;
mod items;
mod object;
mod paths;
mod piece;
mod pieces;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use errors::all_or_errors;
pub use object::Object;
pub use paths::{files, files_with_tests, has_manifest_name};
pub use piece::Piece;
pub use pieces::Pieces;

use crate::document::diagnostic::Diagnostic;

/// Every object, or every error.
pub fn read(paths: &[impl AsRef<Path>]) -> Result<Vec<Object>, Vec<Diagnostic>> {
    all_or_errors(stream(paths))
}

/// The objects in order, holding one [`Piece`] at a time. After an error it goes on with the next document.
pub fn stream(paths: &[impl AsRef<Path>]) -> impl Iterator<Item = Result<Object, Diagnostic>> {
    stream_unchecked(paths).map(|object| object?.checked())
}

/// Like [`stream`], but an object with a fatal note is not refused. That suits lint, which reports notes itself.
pub fn stream_unchecked(paths: &[impl AsRef<Path>]) -> impl Iterator<Item = Result<Object, Diagnostic>> {
    paths::walk(paths, paths::Tests::Skip).into_iter().flat_map(|file| {
        let (found, error) = split(file.map(|file| pieces(&file)));
        found.into_iter().flatten().chain(error.map(Err)).flat_map(objects)
    })
}

/// The documents of one file, whatever they hold: nothing is checked, and Lists are not unpacked. A long List comes
/// as several shorter ones.
pub fn documents(file: &Path) -> impl Iterator<Item = Result<Object, Diagnostic>> + use<> {
    pieces(file).flat_map(|piece| piece.map_or_else(|error| vec![Err(error)], |piece| piece.documents()))
}

/// A file's text in pieces, which can be parsed in any order and on any thread.
pub fn pieces(file: &Path) -> Pieces {
    if file == Path::new("-") {
        return pieces_from("<stdin>", io::stdin());
    }
    Pieces::new(&file.to_string_lossy(), File::open(file).and_then(encoding::to_utf8))
}

/// Like [`pieces`], for any reader. Diagnostics call it `name`.
pub fn pieces_from(name: &str, bytes: impl Read + Send + 'static) -> Pieces {
    Pieces::new(name, encoding::to_utf8(bytes))
}

/// Like [`stream`], for a file that is in memory.
pub fn stream_bytes(name: &str, bytes: Vec<u8>) -> impl Iterator<Item = Result<Object, Diagnostic>> + use<> {
    pieces_from(name, io::Cursor::new(bytes)).flat_map(objects).map(|object| object?.checked())
}

/// The objects of a text, as if it were a file called `name`.
#[cfg(any(test, feature = "unstable"))]
pub fn from_text(name: &str, text: &str) -> Result<Vec<Object>, Vec<Diagnostic>> {
    all_or_errors(stream_bytes(name, text.into()))
}

fn objects(piece: Result<Piece, Diagnostic>) -> Vec<Result<Object, Diagnostic>> {
    piece.map_or_else(|error| vec![Err(error)], |piece| piece.objects())
}

fn split<T, E>(result: Result<T, E>) -> (Option<T>, Option<E>) {
    result.map_or_else(|error| (None, Some(error)), |value| (Some(value), None))
}
