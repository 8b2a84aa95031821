//! Finds the PolicyTests under some paths, and the policies that they ought to cover.

use std::collections::HashSet;
use std::path::PathBuf;

use super::fixtures::tidy;
use crate::document::diagnostic::{Diagnostic, nearest};
use crate::document::input::{self, Object};
use crate::engine::load::Role;

#[derive(Default)]
pub struct Found {
    pub tests: Vec<Object>,
    /// Those outside `tests` folders.
    pub policies: Vec<Object>,
    pub errors: Vec<Diagnostic>,
}

/// A folder may hold any other YAML. So a file that does not parse is an error only if it was named, mentions the kind,
/// or lies in a `tests` folder and is no template, as the tests of a Helm chart are.
pub fn discover(paths: &[PathBuf]) -> Result<Found, Vec<Diagnostic>> {
    let files = input::files_with_tests(paths)?;
    let outside_tests: HashSet<_> = input::files(paths)?.into_iter().collect();
    let mut found = Found::default();
    for file in &files {
        let is_fixture = !outside_tests.contains(file);
        for document in input::documents(&tidy(file)) {
            match document {
                Err(error) if paths.contains(file) || may_hide_a_test(&error, is_fixture) => found.errors.push(error),
                Err(_) => {}
                Ok(document) if is_test(&document) => found.tests.push(document),
                Ok(document) => {
                    for object in Object::expand(Ok(document)).into_iter().flatten() {
                        if is_test(&object) {
                            found.tests.push(object);
                        } else if !is_fixture && Role::of(&object).is_policy() {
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

fn may_hide_a_test(error: &Diagnostic, is_fixture: bool) -> bool {
    let text = error.location.as_ref().map(|at| at.source.text());
    text.is_none_or(|text| text.contains("PolicyTest") || is_fixture && !text.contains("{{"))
}
