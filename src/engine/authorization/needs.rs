//! The selector that a policy asks of a subject, when nothing else is known about who that is.

use super::policy::Demand;
use super::review::spelled;
use super::values::{Allowance, Values};
use super::{SelectorPolicy, SubjectKind, verb};
use crate::cel::Limits;
use crate::document::value::Arena;
use crate::document::value::selector::Operator;
use crate::kubernetes::rbac::{AccessTarget, Attributes, Requirement, ResourceAttributes, User};

/// Stand-ins for what is not known. A value that comes out the same for both does not depend on it.
const UNKNOWN: [&str; 2] =
    ["aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb"];

/// The terms of two selectors, such as `team=a`. A value that differs among members is shown as `<its expression>`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Needs {
    pub labels: Vec<String>,
    pub fields: Vec<String>,
}

impl Needs {
    pub fn add(&mut self, other: Self) {
        for (own, more) in [(&mut self.labels, other.labels), (&mut self.fields, other.fields)] {
            own.extend(more);
            own.sort_unstable();
            own.dedup();
        }
    }
}

impl SelectorPolicy {
    /// What the request's selector must imply, or its object match; none if nothing can satisfy the policy.
    ///
    /// A request with no name stands for one about any one object, unless its verb is for a collection.
    pub fn needs(&self, subject: (SubjectKind, &str), verb: &str, target: &ResourceAttributes<'_>) -> Option<Needs> {
        let arena = Arena::new();
        let is_for_one = !verb::takes_selector(verb);
        let requests = UNKNOWN.map(|unknown| {
            let name = if is_for_one && target.name.is_empty() { unknown } else { target.name };
            let user = match subject {
                (SubjectKind::User, name) => User::impersonated(&arena, name, []),
                (SubjectKind::Group, name) => User::impersonated(&arena, unknown, [name]),
            };
            let target = AccessTarget::Resource(ResourceAttributes { name, ..*target });
            Attributes { user: User { uid: unknown, ..user }, verb, target }
        });
        let is_by_name =
            matches!(requests[0].target, AccessTarget::Resource(target) if verb::is_by_name(verb, &target));
        let terms = |demands: &[Demand]| demands.iter().map(|demand| term(&arena, demand, &requests)).collect();
        (!is_for_one || (self.by_name && is_by_name))
            .then(|| Needs { labels: terms(&self.label_selector), fields: terms(&self.field_selector) })
    }
}

fn term(arena: &Arena, Demand { key, operator, values }: &Demand, requests: &[Attributes<'_>; 2]) -> String {
    let allowance = Allowance::new(Limits::NONE);
    let [one, other] = requests.map(|request| values.resolve(arena, &allowance, || request.to_spec(arena)).ok());
    match values {
        Values::Computed(program) if one.is_none() || one != other => {
            let expression = program.source().split_whitespace().collect::<Vec<_>>().join(" ");
            format!("{key}{}<{expression}>", if *operator == Operator::In { "=" } else { "!=" })
        }
        _ => spelled(&[Requirement { key, operator: *operator, values: one.unwrap_or_default() }]),
    }
}
