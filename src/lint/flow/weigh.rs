//! Decides which of the problems that the runs observed are faults of the policy.

use foldhash::HashSet;

use super::fault::{Fault, Problem};
use super::state::{Expression, Observation, Site, Verdict};
use super::summary::spot;
use crate::lint::requests::Request;

/// More faults than this in one policy help nobody, and each costs a search for its place in the file.
const MAX_FAULTS: usize = 100;

/// Weighs what was observed for each request against the others, and keeps one fault of a sort for each place.
pub fn faults<'s>(
    observed: Vec<(Request<'_>, Observation)>,
    sound: &HashSet<Site>,
    expressions: &[Expression<'s>],
) -> Vec<Fault<'s>> {
    let mut faults: Vec<(Site, Fault<'s>)> = Vec::new();
    for (request, Observation { site, problem, verdict }) in observed {
        let is_certain = match (verdict, sound.contains(&site)) {
            (Verdict::OnlyIfNowhereSound, true) => continue,
            (Verdict::Possible, _) | (Verdict::CertainIfNowhereSound, true) => false,
            _ => true,
        };
        let is_new = !faults.iter().any(|(at, earlier)| is_told_by((*at, &earlier.problem), (site, &problem)));
        if is_new && faults.len() < MAX_FAULTS {
            let (operation, resource) = (request.operation, request.to_string());
            faults.push((site, Fault { spot: spot(expressions, site), problem, operation, resource, is_certain }));
        }
    }
    faults.into_iter().map(|(_, fault)| fault).collect()
}

/// Whether fixing an earlier problem would likely fix a later one too.
fn is_told_by(earlier: (Site, &Problem), later: (Site, &Problem)) -> bool {
    let (is_same_site, is_same_expression) = (earlier.0 == later.0, earlier.0.expression == later.0.expression);
    match (earlier.1, later.1) {
        (Problem::Absent { path: outer, .. }, Problem::Absent { path: inner, .. })
        | (Problem::Null(outer), Problem::Null(inner)) => {
            is_same_site
                || (is_same_expression && outer.input == inner.input && inner.segments.starts_with(&outer.segments))
        }
        (Problem::UnknownField { .. } | Problem::Absent { .. }, Problem::Absent { .. } | Problem::Empty) => {
            is_same_site
        }
        (Problem::NestedLoops { .. }, Problem::NestedLoops { .. }) => is_same_expression,
        (a, b) => is_same_site && std::mem::discriminant(a) == std::mem::discriminant(b),
    }
}
