//! Finds the PolicyTests under some paths, and the policies that they ought to cover.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::files::tidy;
use crate::diagnostic::{Diagnostic, nearest};
use crate::input::{self, Object};
use crate::{authorization, policy};

#[derive(Default)]
pub struct Found {
    pub tests: Vec<Object>,
    /// Those outside `tests` folders.
    pub policies: Vec<Object>,
    pub errors: Vec<Diagnostic>,
}

/// A folder may hold any other YAML, such as templates. So a file that does not parse is an error only if it was
/// named, lies in a `tests` folder, or mentions the kind.
pub fn discover(paths: &[PathBuf]) -> Result<Found, Vec<Diagnostic>> {
    let files = input::files_with_tests(paths)?;
    let outside_tests: HashSet<_> = input::files(paths)?.into_iter().collect();
    let mut found = Found::default();
    for file in &files {
        let is_fixture = !outside_tests.contains(file);
        for document in input::documents(&tidy(file)) {
            match document {
                Err(error) if is_fixture || paths.contains(file) || may_hide_a_test(file, &error) => {
                    found.errors.push(error)
                }
                Err(_) => {}
                Ok(document) if is_test(&document) => found.tests.push(document),
                Ok(document) => {
                    for object in Object::expand(Ok(document)).into_iter().flatten() {
                        if is_test(&object) {
                            found.tests.push(object);
                        } else if !is_fixture && (policy::claims(&object) || authorization::claims(&object.node)) {
                            found.policies.push(object);
                        }
                    }
                }
            }
        }
    }
    Ok(found)
}

/// A slip in the header must get an error, and not turn the test into a file that nothing reads.
fn is_test(document: &Object) -> bool {
    let has_cases = document.node.get("spec").is_some_and(|spec| spec.get("cases").is_some());
    nearest(document.kind(), ["PolicyTest"]).is_some() || has_cases && document.api_version().starts_with("celadon.")
}

fn may_hide_a_test(file: &Path, error: &Diagnostic) -> bool {
    file == Path::new("-") || error.location.as_ref().is_none_or(|at| at.source.text().contains("PolicyTest"))
}
