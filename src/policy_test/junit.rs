//! Results as JUnit XML.

use anstream::adapter::strip_str;
use quick_junit::{NonSuccessKind, Report, SerializeError, TestCase, TestCaseStatus, TestSuite};

use super::{SuiteResult, printable};
use crate::document::diagnostic::Diagnostic;

/// A test that could not be loaded appears as a case with an error, so that no report shows a false pass.
pub fn report(results: &[SuiteResult], unreadable: &[Diagnostic]) -> Result<String, SerializeError> {
    let mut report = Report::new("celadon");
    report.add_test_suites(results.iter().map(suite));
    if !unreadable.is_empty() {
        let mut files = TestSuite::new("files");
        files.add_test_case(TestCase::new("load", status(NonSuccessKind::Error, unreadable, &[])));
        report.add_test_suite(files);
    }
    report.to_string()
}

fn suite(result: &SuiteResult) -> TestSuite {
    let name = printable(&result.name);
    let mut suite = TestSuite::new(&name);
    let mut add = |mut case: TestCase| {
        case.set_classname(&name);
        case.extra.insert("file".into(), printable(result.location.file()).into());
        suite.add_test_case(case);
    };
    if !result.errors.is_empty() {
        add(TestCase::new("load", status(NonSuccessKind::Error, &result.errors, &[])));
    }
    for result in &result.cases {
        let status = status(NonSuccessKind::Failure, &result.findings.faults, &result.findings.details);
        let mut case = TestCase::new(printable(&result.name), status);
        case.set_time(result.time);
        add(case);
    }
    suite
}

fn status(kind: NonSuccessKind, faults: &[Diagnostic], details: &[String]) -> TestCaseStatus {
    let Some(first) = faults.first() else { return TestCaseStatus::success() };
    let parts: Vec<_> = faults.iter().map(Diagnostic::render).chain(details.iter().cloned()).collect();
    let lines: Vec<_> = strip_str(&parts.join("\n")).to_string().lines().map(printable).collect();
    let mut status = TestCaseStatus::non_success(kind);
    status.set_message(printable(&first.message)).set_description(lines.join("\n"));
    status
}
