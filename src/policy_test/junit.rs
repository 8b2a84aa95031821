//! Results as JUnit XML.

use quick_junit::{NonSuccessKind, SerializeError, TestSuite};

use super::SuiteResult;
use crate::document::diagnostic::Diagnostic;
use crate::report::junit::{self, case, status};

pub fn report(results: &[SuiteResult], unreadable: &[Diagnostic]) -> Result<String, SerializeError> {
    junit::report(results.iter().map(suite), unreadable)
}

fn suite(result: &SuiteResult) -> TestSuite {
    let file = Some(result.location.file());
    let unloaded =
        (!result.errors.is_empty()).then(|| case("load", file, status(NonSuccessKind::Error, &result.errors, &[])));
    let cases = result.cases.iter().map(|result| {
        let status = status(NonSuccessKind::Failure, &result.findings.faults, &result.findings.details);
        let mut case = case(&result.name, file, status);
        case.set_time(result.time);
        case
    });
    junit::suite(&result.name, unloaded.into_iter().chain(cases))
}
