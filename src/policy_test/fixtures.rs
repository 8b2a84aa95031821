//! The objects that a test names by path, or holds inline.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use crate::document::diagnostic::Diagnostic;
use crate::document::input::{self, Object};
use crate::document::yaml::{Field, NodeKind};

/// Resolves what one test file refers to. Errors go to the field's decoder.
pub struct Fixtures<'a> {
    test: &'a Object,
    read: RefCell<Vec<PathBuf>>,
}

impl<'a> Fixtures<'a> {
    pub fn beside(test: &'a Object) -> Self {
        Self { test, read: RefCell::new(vec![test.source.name().into()]) }
    }

    /// Every file that was read, the test's own included.
    pub fn into_read(self) -> Vec<PathBuf> {
        self.read.into_inner()
    }

    /// A path from the test's folder. It is never standard input.
    pub fn path(&self, written: &str) -> PathBuf {
        let folder = Path::new(self.test.source.name()).parent().unwrap_or(Path::new(""));
        Path::new(".").join(folder).join(written)
    }

    /// The objects of a list of paths and inline objects. A file that two paths name is read once.
    pub fn objects(&self, items: &[Field<'_>]) -> Vec<Object> {
        let mut seen = std::collections::HashSet::new();
        items.iter().flat_map(|item| self.item(item, |file| seen.insert(file.to_owned()))).collect()
    }

    /// The one object of a field, if the field is there.
    pub fn object(&self, field: &Field<'_>) -> Option<Object> {
        let objects = field.is_present().then(|| self.try_item(field, |_| true))?;
        let one = objects.and_then(|objects| {
            let wrong =
                |found: Vec<_>| vec![field.diagnostic(format_args!("expected one object, found {}", found.len()))];
            <[Object; 1]>::try_from(objects).map_err(wrong)
        });
        report(field, one).map(|[object]| object)
    }

    fn item(&self, field: &Field<'_>, is_new: impl FnMut(&Path) -> bool) -> Vec<Object> {
        report(field, self.try_item(field, is_new)).unwrap_or_default()
    }

    fn try_item(
        &self,
        field: &Field<'_>,
        mut is_new: impl FnMut(&Path) -> bool,
    ) -> Result<Vec<Object>, Vec<Diagnostic>> {
        match field.node().map(|node| (node, &node.kind)) {
            Some((_, NodeKind::String(path, _))) if !path.is_empty() => {
                let files = input::files(&[self.path(path)])?;
                let files: Vec<_> = files.iter().map(|file| tidy(file)).filter(|file| is_new(file)).collect();
                self.read.borrow_mut().extend(files.iter().cloned());
                input::read(&files)
            }
            Some((node, NodeKind::Map(_))) => {
                let inline = Object { source: self.test.source.clone(), node: node.clone(), notes: Vec::new() };
                Object::expand(Ok(inline)).into_iter().collect::<Result<_, _>>().map_err(|error| vec![error])
            }
            _ => Err(vec![field.diagnostic("expected a path or an object")]),
        }
    }
}

/// An error with no place of its own, such as a missing file, is put at the field that led to it.
fn report<T>(field: &Field<'_>, result: Result<T, Vec<Diagnostic>>) -> Option<T> {
    let place = |error: Diagnostic| if error.location.is_some() { error } else { error.at(field.location()) };
    result.map_err(|errors| errors.into_iter().for_each(|error| field.report(place(error)))).ok()
}

/// One name for a file however it was reached, relative to the working directory if it lies below it.
pub fn tidy(file: &Path) -> PathBuf {
    let (Ok(real), Ok(here)) = (file.canonicalize(), Path::new(".").canonicalize()) else { return file.to_owned() };
    real.strip_prefix(here).ok().filter(|short| *short != Path::new("-")).unwrap_or(&real).to_owned()
}
