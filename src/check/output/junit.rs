//! The report as JUnit XML: a suite for each policy, with a failure for each violation.

use std::collections::BTreeMap;
use std::io::{self, Write};

use quick_junit::{NonSuccessKind, TestCaseStatus};

use super::quotable;
use crate::check::Report;
use crate::check::finding::FindingResult;
use crate::report::counted;
use crate::report::junit::{self, case, status};

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let (summary, mut suites) = (&report.summary, BTreeMap::<&str, Vec<_>>::new());
    for finding in report.findings.iter().filter(|it| it.stands() && it.result.is_violation()) {
        let kind = if finding.result == FindingResult::Error { NonSuccessKind::Error } else { NonSuccessKind::Failure };
        let mut status = status(kind, &[quotable(finding)], &[]);
        status.set_type(finding.result.name());
        let file = finding.location.as_ref().map(|location| location.file());
        suites.entry(finding.source()).or_default().push(case(&finding.subject(), file, status));
    }
    for row in &summary.policies {
        let passed = row
            .passed
            .filter(|&count| count > 0)
            .map(|count| format!("{} passed", counted(count, "object", "objects")));
        suites.entry(&row.name).or_default().extend(passed.map(|name| case(&name, None, TestCaseStatus::success())));
    }
    // Neither a pass nor a failure, so that no report shows a false pass.
    let unmatched = summary.unmatched.iter().map(|policy| (policy, "it matched nothing".to_owned()));
    let unjudged = summary.unjudged.iter().map(|it| (&it.policy, format!("not judged: {}", it.reason)));
    for (policy, reason) in unmatched.chain(unjudged) {
        suites.entry(policy).or_default().push(case(&reason, None, TestCaseStatus::skipped()));
    }
    for resource in &summary.forbidden {
        suites.entry("forbidden").or_default().push(case(resource, None, TestCaseStatus::skipped()));
    }
    let suites = suites.into_iter().map(|(name, cases)| junit::suite(name, cases));
    out.write_all(junit::report(suites, &report.errors).map_err(io::Error::other)?.as_bytes())
}
