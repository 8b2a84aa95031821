//! JUnit XML.

use anstream::adapter::strip_str;
use quick_junit::{NonSuccessKind, Report, SerializeError, TestCase, TestCaseStatus, TestSuite};

use crate::document::diagnostic::{Diagnostic, OneLine};

/// What could not be loaded appears as a case with an error, so that no report shows a false pass.
pub fn report(suites: impl Iterator<Item = TestSuite>, unreadable: &[Diagnostic]) -> Result<String, SerializeError> {
    let mut report = Report::new("celadon");
    report.add_test_suites(suites);
    if !unreadable.is_empty() {
        let mut files = TestSuite::new("files");
        files.add_test_case(case("load", None, status(NonSuccessKind::Error, unreadable, &[])));
        report.add_test_suite(files);
    }
    report.to_string()
}

pub fn suite(name: &str, cases: impl IntoIterator<Item = TestCase>) -> TestSuite {
    let mut suite = TestSuite::new(text(name));
    for mut case in cases {
        case.set_classname(text(name));
        suite.add_test_case(case);
    }
    suite
}

pub fn case(name: &str, file: Option<&str>, status: TestCaseStatus) -> TestCase {
    let mut case = TestCase::new(text(name), status);
    case.extra.extend(file.map(|file| ("file".into(), text(file).into())));
    case
}

/// A success if there are no `faults`.
pub fn status(kind: NonSuccessKind, faults: &[Diagnostic], details: &[String]) -> TestCaseStatus {
    let Some(first) = faults.first() else { return TestCaseStatus::success() };
    let parts: Vec<_> = faults.iter().map(Diagnostic::render).chain(details.iter().cloned()).collect();
    let lines: Vec<_> = strip_str(&parts.join("\n")).to_string().lines().map(text).collect();
    let mut status = TestCaseStatus::non_success(kind);
    status.set_message(text(&first.message)).set_description(lines.join("\n"));
    status
}

/// One line, without the characters that XML cannot hold.
fn text(given: &str) -> String {
    OneLine(given).to_string().replace('\u{fffe}', r"\u{fffe}").replace('\u{ffff}', r"\u{ffff}")
}
