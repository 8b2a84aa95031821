//! A [`Routing`] as CEL, for an AuthorizationConfiguration's matchConditions.

use super::routing::{Probes, Route, Routing, Scope, Subjects};
use crate::engine::authorization::{Enforcement, PolicySet, SubjectKind};
use crate::kubernetes::rbac::User;

const PATH: &str = "request.nonResourceAttributes.path";
/// Finds `//`, and `.` or `..` as a segment.
const UNCLEAN_PATH: &str = "//|/[.][.]?(/|$)";

/// The expressions, all of which must hold for the API server to call celadon.
pub fn all(routing: &Routing, own_user: &str) -> [String; 2] {
    [format!("request.user != {}", literal(own_user)), governed(routing)]
}

/// The conditions of each webhook that the policies need. That for shadow policies skips what the other is asked about.
pub fn by_webhook(policies: &PolicySet, routing: &Routing, own_user: &str) -> Vec<(Enforcement, Vec<String>)> {
    let enforced = Some(routing).filter(|_| policies.has_enforced_policies());
    let shadow = policies.has_shadow_policies().then(|| {
        let own = all(&Routing::with(policies, Enforcement::Shadow), own_user);
        (Enforcement::Shadow, own.into_iter().chain(enforced.map(|it| format!("!({})", governed(it)))).collect())
    });
    enforced.map(|routing| (Enforcement::Enforce, all(routing, own_user).into())).into_iter().chain(shadow).collect()
}

/// The conditions are joined by "and", so everything that is routed has to be in this one. It is ASCII.
pub(super) fn governed(routing: &Routing) -> String {
    let routes = routing.routes.iter().map(|route| route_terms(route, routing.stem));
    let cases = routing.probes.iter().map(anonymous_terms).chain(routes);
    let cases: Vec<_> = cases.map(|terms| format!("(\n  {}\n)", terms.join(" &&\n  "))).collect();
    if cases.is_empty() { "false".to_owned() } else { cases.join(" || ") }
}

fn anonymous_terms(probes: &Probes) -> Vec<String> {
    let anonymous = [(SubjectKind::User, User::ANONYMOUS.into()), (SubjectKind::Group, User::UNAUTHENTICATED.into())];
    let exact = (!probes.paths.is_empty()).then(|| one_of(PATH, probes.paths.iter()));
    let below =
        |prefix: &String| format!("{PATH}.startsWith({}) && !{PATH}.matches('{UNCLEAN_PATH}')", literal(prefix));
    let is_get = "has(request.nonResourceAttributes) && request.nonResourceAttributes.verb == 'get'";
    let not_probes =
        exact.into_iter().chain(probes.prefixes.iter().map(below)).map(|path| format!("!({is_get} &&\n    {path})"));
    std::iter::once(is_among(&anonymous.into(), None)).chain(not_probes).collect()
}

fn route_terms(route: &Route, stem: Option<usize>) -> Vec<String> {
    let mut terms = vec!["has(request.resourceAttributes)".to_owned()];
    for (attribute, values) in Scope::ATTRIBUTES.iter().zip(&route.scope.0) {
        terms.extend(
            values.as_ref().map(|values| one_of(&format!("request.resourceAttributes.{attribute}"), values.iter())),
        );
    }
    terms.push(is_among(&route.subjects, stem));
    if !route.excluded.is_empty() {
        terms.push(format!("!{}", is_among(&route.excluded, None)));
    }
    terms
}

/// Whether the user is one of the subjects, in brackets.
fn is_among(subjects: &Subjects, stem: Option<usize>) -> String {
    let named =
        |kind| subjects.iter().filter(move |subject| subject.0 == kind).map(|subject| &subject.1).collect::<Vec<_>>();
    let cut = |name: &str| {
        stem.map_or(name.to_owned(), |n| format!("(size({name}) > {n} ? {name}.substring(0, {n}) : {name})"))
    };
    let by_name = Some(named(SubjectKind::User)).filter(|users| !users.is_empty());
    let by_name = by_name.map(|users| one_of(&cut("request.user"), users.into_iter()));
    let by_group = match (named(SubjectKind::Group).as_slice(), stem) {
        ([], _) => None,
        ([group], None) => Some(format!("{} in request.groups", literal(group))),
        (groups, _) => Some(format!("request.groups.exists(g, {})", one_of(&cut("g"), groups.iter().copied()))),
    };
    format!("({})", by_name.into_iter().chain(by_group).collect::<Vec<_>>().join(" || "))
}

fn one_of<'v>(operand: &str, values: impl Iterator<Item = &'v String>) -> String {
    match values.map(|value| literal(value)).collect::<Vec<_>>().as_slice() {
        [value] => format!("{operand} == {value}"),
        values => format!("{operand} in [{}]", values.join(", ")),
    }
}

/// A string literal that holds `text` and nothing else, whatever is in it.
fn literal(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '\'' | '\\' => format!("\\{character}"),
        ' '..='~' => character.to_string(),
        '\0'..='\u{ffff}' => format!("\\u{:04x}", u32::from(character)),
        _ => format!("\\U{:08x}", u32::from(character)),
    });
    format!("'{}'", escaped.collect::<String>())
}
