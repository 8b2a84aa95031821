//! Semantic versions.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/cel/library/semverlib.go` in Kubernetes v1.34.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::{Args, Overload, cost, function, method};
use crate::cel::go::{self, Quoted};
use crate::cel::meter::{EvalError, Meter, NO_OVERLOAD};
use crate::cel::types::Sig::{self, Bool, Int, Str};
use crate::cel::val::opaque::{self, Opaque, Semver};
use crate::cel::val::{Outcome, Val};

const SEMVER: Sig = Sig::Struct(opaque::SEMVER);

pub const FUNCTIONS: &[Overload] = &[
    function("semver", &[Str], SEMVER, semver).costing(cost::one_pass),
    function("semver", &[Str, Bool], SEMVER, semver).costing(cost::one_pass),
    function("isSemver", &[Str], Bool, is_semver).costing(cost::one_pass),
    function("isSemver", &[Str, Bool], Bool, is_semver).costing(cost::one_pass),
    method("isGreaterThan", &[SEMVER, SEMVER], Bool, |meter, args| Ok(Val::Bool(order(meter, args)?.is_gt()))),
    method("isLessThan", &[SEMVER, SEMVER], Bool, |meter, args| Ok(Val::Bool(order(meter, args)?.is_lt()))),
    method("compareTo", &[SEMVER, SEMVER], Int, |meter, args| Ok(Val::Int(order(meter, args)? as i64))),
    method("major", &[SEMVER], Int, |_, args| Ok(Val::Int(version(args, 0)?.numbers[0].cast_signed()))),
    method("minor", &[SEMVER], Int, |_, args| Ok(Val::Int(version(args, 0)?.numbers[1].cast_signed()))),
    method("patch", &[SEMVER], Int, |_, args| Ok(Val::Int(version(args, 0)?.numbers[2].cast_signed()))),
];

fn version<'a>(args: &Args<'a>, index: usize) -> Result<&'a Semver<'a>, EvalError<'a>> {
    if let Opaque::Semver(version) = args.opaque(index)? { Ok(version) } else { Err(NO_OVERLOAD) }
}

fn is_semver<'a>(_: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    Ok(Val::Bool(spelling(args.str(0)?, args.get(1)).is_ok_and(|text| parse(&text).is_ok())))
}

fn semver<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let text = match spelling(args.str(0)?, args.get(1))? {
        Cow::Borrowed(text) => text,
        Cow::Owned(text) => meter.keep_str(&text)?,
    };
    let version = parse(text).map_err(|message| meter.error(message))?;
    let version = meter.keep(version)?;
    Val::opaque(meter, Opaque::Semver(version))
}

/// If asked to normalise, drops a leading `v` and leading zeros, and fills in missing numbers.
fn spelling<'t>(text: &'t str, normalise: Val<'_>) -> Result<Cow<'t, str>, EvalError<'static>> {
    if normalise.as_bool() != Some(true) {
        return Ok(text.into());
    }
    let without_zeros = |part: &str| match part.trim_start_matches('0') {
        _ if part.len() <= 1 => part.to_owned(),
        rest if rest.starts_with(|c: char| c.is_ascii_digit()) => rest.to_owned(),
        rest => format!("0{rest}"),
    };
    let mut parts: Vec<String> = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(without_zeros).collect();
    if parts.len() < 3 && parts.last().is_some_and(|last| last.contains(['+', '-'])) {
        return Err(EvalError::Error(&"short version cannot contain PreRelease/Build meta data"));
    }
    parts.resize(3, "0".to_owned());
    Ok(parts.join(".").into())
}

fn parse(text: &str) -> Result<Semver<'_>, String> {
    let mut parts = text.splitn(3, '.');
    let (Some(major), Some(minor), Some(rest)) = (parts.next(), parts.next(), parts.next()) else {
        return Err(if text.is_empty() { "Version string empty" } else { "No Major.Minor.Patch elements found" }.into());
    };
    let cut = |text, separator| str::split_once(text, separator).map_or((text, None), |(a, b)| (a, Some(b)));
    let (rest, build) = cut(rest, '+');
    let (patch, prerelease) = cut(rest, '-');
    let numbers = [core_number("Major", major)?, core_number("Minor", minor)?, core_number("Patch", patch)?];
    for identifier in prerelease.into_iter().flat_map(|text| text.split('.')) {
        check_identifier("Prerelease", identifier)?;
        if is_numeric(identifier) {
            number("Numeric PreRelease version", identifier)?;
        }
    }
    build.into_iter().flat_map(|text| text.split('.')).try_for_each(|it| check_identifier("Build meta data", it))?;
    Ok(Semver { text, numbers, prerelease: prerelease.unwrap_or_default() })
}

fn is_numeric(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn core_number(name: &str, text: &str) -> Result<u64, String> {
    if !is_numeric(text) {
        return Err(format!("Invalid character(s) found in {} number {}", name.to_lowercase(), Quoted(text)));
    }
    number(format_args!("{name} number"), text)
}

fn number(name: impl std::fmt::Display, digits: &str) -> Result<u64, String> {
    if digits.len() > 1 && digits.starts_with('0') {
        return Err(format!("{name} must not contain leading zeroes {}", Quoted(digits)));
    }
    digits.parse().map_err(|error| go::number_error("ParseUint", digits, &error))
}

fn check_identifier(name: &str, text: &str) -> Result<(), String> {
    if text.is_empty() {
        Err(format!("{name} is empty"))
    } else if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
        Ok(())
    } else {
        Err(format!("Invalid character(s) found in {} {}", name.to_lowercase(), Quoted(text)))
    }
}

fn order<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Result<Ordering, EvalError<'a>> {
    let (a, b) = (version(args, 0)?, version(args, 1)?);
    meter.work(a.prerelease.len() + b.prerelease.len())?;
    // A release follows its prereleases. Among identifiers, numbers come first and go by value.
    let rank = |version: &Semver<'_>| (version.numbers, version.prerelease.is_empty());
    let identifiers = |version: &Semver<'a>| {
        version.prerelease.split('.').map(|text| (if is_numeric(text) { text.len() } else { usize::MAX }, text))
    };
    Ok(rank(a).cmp(&rank(b)).then_with(|| identifiers(a).cmp(identifiers(b))))
}
