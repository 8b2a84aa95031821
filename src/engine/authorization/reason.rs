//! What a user reads in a refusal: the policies, and what would satisfy them.

use std::fmt::Write;

use bumpalo::collections::String as ArenaString;

use super::question::{Check, Evidence, Question, Uncomputed};
use super::selection::Selection;
use super::{AllowList, SelectorPolicy, hint};
use crate::document::value::{Arena, ArenaVec};

/// How many policies a reason names.
const NAMED: usize = 3;

pub fn not_listed<'a>(arena: &'a Arena, lists: &[AllowList]) -> &'a str {
    let mut reason = ArenaString::from_str_in("not on the anonymous allow-list of ", arena);
    for (index, list) in lists.iter().take(NAMED).enumerate() {
        reason.push_str(if index == 0 { "" } else { " or " });
        match &list.name {
            Some(name) => reason.extend(["AnonymousPolicy \"", name, "\""]),
            None => reason.push_str("the AuthenticationConfiguration"),
        }
    }
    reason.into_bump_str()
}

pub fn allowed<'a>(arena: &'a Arena, grant: &SelectorPolicy) -> &'a str {
    let mut reason = buffer(arena);
    reason.extend(["allowed by SelectorPolicy \"", &grant.name, "\""]);
    reason.into_bump_str()
}

/// The hint meets every Restrict at once, the satisfied ones too, since a second `-l` replaces the first.
pub fn denied<'a>(question: &Question<'a, '_>, restricts: &[Check<'a>]) -> &'a str {
    let mut reason = buffer(question.arena());
    write_denial(&mut reason, restricts.iter().filter(|check| !check.is_satisfied));
    reason.push_str(": ");
    write_remedy(&mut reason, question, restricts.iter());
    reason.into_bump_str()
}

/// How to satisfy the Grants that cover the request.
pub fn not_granted<'a>(question: &Question<'a, '_>, grants: &[Check<'a>], restricts: &[Check<'a>]) -> &'a str {
    let mut reason = buffer(question.arena());
    for (index, grant) in grants.iter().take(NAMED).enumerate() {
        let separator = if index == 0 { "" } else { "; " };
        reason.extend([separator, "SelectorPolicy \"", &grant.policy.name, "\" allows this only with a selector: "]);
        write_remedy(&mut reason, question, restricts.iter().chain([grant]));
    }
    reason.into_bump_str()
}

/// The one reason for a request by name that is not allowed. It must not tell whether the object exists, so it is the
/// same whichever policies were satisfied, even if all were and RBAC is left to refuse.
pub fn by_name<'a>(arena: &'a Arena, grants: &[Check<'a>], restricts: &[Check<'a>]) -> &'a str {
    let mut reason = buffer(arena);
    if !restricts.is_empty() {
        write_denial(&mut reason, restricts.iter());
        write_condition(&mut reason, " unless the object matches", restricts);
    }
    for grant in grants.iter().take(NAMED) {
        let separator = if reason.is_empty() { "" } else { "; " };
        reason.extend([separator, "SelectorPolicy \"", &grant.policy.name, "\" allows this"]);
        write_condition(&mut reason, " only if the object matches", &[*grant]);
    }
    reason.into_bump_str()
}

fn write_denial<'c, 'a: 'c>(reason: &mut ArenaString<'a>, restricts: impl Iterator<Item = &'c Check<'a>>) {
    reason.push_str("denied by SelectorPolicy ");
    for (index, check) in restricts.take(NAMED).enumerate() {
        reason.extend([if index == 0 { "\"" } else { " and \"" }, &check.policy.name, "\""]);
    }
}

fn write_condition<'a>(reason: &mut ArenaString<'a>, lead: &str, checks: &[Check<'a>]) {
    match flags(reason.bump(), checks.iter()) {
        Ok(flags) => reason.extend([lead, " ", &flags]),
        Err(problem) => reason.extend([lead, ": ", &problem]),
    }
}

fn write_remedy<'c, 'a: 'c>(
    reason: &mut ArenaString<'a>,
    question: &Question<'a, '_>,
    checks: impl Iterator<Item = &'c Check<'a>>,
) {
    let flags = match flags(question.arena(), checks) {
        Ok(flags) => flags,
        Err(problem) => return reason.push_str(&problem),
    };
    if !matches!(question.evidence, Evidence::Selectors { .. }) {
        let verb = question.verb();
        // Writing to an arena cannot fail.
        let _ = write!(reason, "the verb {verb:?} takes no selector, so use list, watch or deletecollection and ");
    }
    reason.extend(["add ", &flags]);
}

/// The kubectl flags that meet all the policies at once, or why there are none.
fn flags<'c, 'a: 'c>(arena: &'a Arena, checks: impl Iterator<Item = &'c Check<'a>>) -> Result<String, String> {
    let (mut labels, mut fields) = (ArenaVec::new_in(arena), ArenaVec::new_in(arena));
    for check in checks {
        let wanted = check.wanted.map_err(|Uncomputed { key, cause }| {
            ["no value of ", key, " is permitted for this user (", cause, ")"].concat()
        })?;
        labels.extend_from_slice_copy(wanted.labels);
        fields.extend_from_slice_copy(wanted.fields);
    }
    hint::flags(Selection::new(arena, &labels), Selection::new(arena, &fields))
        .ok_or_else(|| "no selector can meet the requirements for this user".to_owned())
}

fn buffer(arena: &Arena) -> ArenaString<'_> {
    ArenaString::with_capacity_in(160, arena)
}
