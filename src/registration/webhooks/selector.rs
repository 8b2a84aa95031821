//! Reasoning about label requirements: which ones follow from others, and which cannot hold together.

use crate::document::value::selector::{Operator, Requirement};

pub fn negated(requirement: &Requirement) -> Requirement {
    let operator = match requirement.operator {
        Operator::In => Operator::NotIn,
        Operator::NotIn => Operator::In,
        Operator::Exists => Operator::DoesNotExist,
        Operator::DoesNotExist => Operator::Exists,
    };
    Requirement { operator, ..requirement.clone() }
}

/// Whether any labels satisfy both `given` and `requirement`, provided that some satisfy `given`.
pub fn allows(given: &[Requirement], requirement: &Requirement) -> bool {
    let on_key = || given.iter().filter(|it| it.key == requirement.key).chain([requirement]);
    // Every value that is not listed behaves as `-` does, which no label has.
    let listed = on_key().flat_map(|it| &it.values).map(|value| Some(value.as_str()));
    [None, Some("-")].into_iter().chain(listed).any(|value| on_key().all(|it| it.admits(value)))
}

pub fn implies(given: &[Requirement], requirement: &Requirement) -> bool {
    given.contains(requirement) || !allows(given, &negated(requirement))
}

/// A selector for what both select.
pub fn both(first: &[Requirement], second: &[Requirement]) -> Vec<Requirement> {
    let mut all = first.to_vec();
    for requirement in second {
        if !implies(&all, requirement) {
            all.retain(|known| !implies(std::slice::from_ref(requirement), known));
            all.push(requirement.clone());
        }
    }
    all
}

/// The requirements that every selector has.
pub fn shared<'a>(mut selectors: impl Iterator<Item = &'a [Requirement]>) -> Vec<Requirement> {
    let mut shared = selectors.next().unwrap_or_default().to_vec();
    selectors.for_each(|selector| shared.retain(|requirement| selector.contains(requirement)));
    shared
}
