//! Constants that their field never holds.

use super::{RULE, identities};
use crate::cel::Input;
use crate::document::diagnostic::{Diagnostic, Safety, nearest};
use crate::engine::policy::Operation;
use crate::kubernetes::quantity::Quantity;
use crate::kubernetes::schema::{Kind, Scalar};
use crate::lint::Subject;
use crate::lint::flow::{Analysis, Call, Operand};

/// The enums that OpenAPI does not list: a built-in type, its field, and the values.
const UNLISTED: [(&str, &str, &[&str]); 4] = [
    ("Container", "restartPolicy", &["Always", "Never", "OnFailure"]),
    ("PodOS", "name", &["linux", "windows"]),
    ("RoleRef", "kind", &["ClusterRole", "Role"]),
    ("Subject", "kind", &["Group", "ServiceAccount", "User"]),
];

const SECRET_TYPES: [&str; 6] = [
    "Opaque",
    "kubernetes.io/basic-auth",
    "kubernetes.io/dockerconfigjson",
    "kubernetes.io/service-account-token",
    "kubernetes.io/ssh-auth",
    "kubernetes.io/tls",
];

/// Why a constant never matches.
pub struct Mismatch {
    pub reason: String,
    pub meant: Option<String>,
}

impl Mismatch {
    pub fn new(reason: impl Into<String>, meant: Option<&str>) -> Option<Self> {
        Some(Self { reason: reason.into(), meant: meant.map(str::to_owned) })
    }
}

pub fn check(subject: &Subject<'_>, analysis: &Analysis<'_>) -> Vec<Diagnostic> {
    let judged = analysis.calls.iter().filter_map(|call| Some((call, call.text()?, call.operand.as_ref()?)));
    // One literal may be compared with several fields, or with one field of several kinds.
    let mut by_literal = std::collections::BTreeMap::new();
    for (call, (text, spot), operand) in judged {
        let key = (spot.text.location.span, spot.range.start);
        let found = by_literal
            .entry(key)
            .or_insert_with(|| mismatch(subject, analysis, call, operand, text).map(|it| (it, operand, text, spot)));
        if found.is_some() && mismatch(subject, analysis, call, operand, text).is_none() {
            *found = None;
        }
    }
    let findings = by_literal.into_values().flatten().map(|(Mismatch { reason, meant }, operand, text, spot)| {
        let finding = RULE.at(spot.location(), format!("{text:?} never matches `{}`: {reason}", operand.path));
        match meant {
            Some(meant) => finding
                .with_help(format!("did you mean `{meant}`?"))
                .with_fix(Safety::Unsafe, spot.respell(text, &meant)),
            None => finding,
        }
    });
    findings.collect()
}

fn mismatch(
    subject: &Subject<'_>,
    analysis: &Analysis<'_>,
    call: &Call<'_>,
    operand: &Operand,
    text: &str,
) -> Option<Mismatch> {
    let is_partial = matches!(&*call.function, "startsWith" | "endsWith" | "contains");
    if call.is_met || text.is_empty() || !(is_partial || call.is_equality()) {
        return None;
    }
    let (path, field) = (&operand.path, operand.path.last_key());
    let is_name = matches!(field, "image" | "name" | "namespace" | "username" | "serviceAccountName")
        && !matches!(&*operand.owner, "Subject" | "RoleRef")
        && path.input != Input::Params;
    match operand.through.as_deref() {
        Some("lowerAscii") if text != text.to_ascii_lowercase() => {
            return Mismatch::new("it has been put in lower case", Some(&text.to_ascii_lowercase()));
        }
        Some("upperAscii") if text != text.to_ascii_uppercase() => {
            return Mismatch::new("it has been put in upper case", Some(&text.to_ascii_uppercase()));
        }
        Some(_) => return None,
        None if is_name && text != "*" && (text.contains('*') || text.starts_with('^') || text.ends_with('$')) => {
            return Mismatch::new("this takes the text as it is, and only `matches` takes a pattern", None);
        }
        None if path.starts_with(Input::Request, &["userInfo"]) => {
            return identities::mismatch(field, text, &call.function);
        }
        None if is_partial => return None,
        None => {}
    }
    if operand.scalar == Some(Scalar::Quantity) {
        let spelling = Quantity::respell(text).ok().filter(|spelling| spelling != text)?;
        return Mismatch::new(format!("the API server writes that amount as {spelling:?}"), Some(&spelling));
    }
    let matched = || analysis.requests.iter().filter_map(|request| request.kind);
    let keys: Vec<_> = path.keys().collect();
    let listed: Vec<&str> = match (path.input, &keys[..]) {
        (Input::Request, ["operation"]) => Operation::ALL.map(Operation::name).into(),
        (Input::Object | Input::OldObject, ["kind"]) | (Input::Request, ["kind" | "requestKind", "kind"]) => {
            return misspelt(subject, matched(), text, |kind| &kind.kind);
        }
        (Input::Request, ["resource" | "requestResource", "resource"]) => {
            return misspelt(subject, matched(), text, |kind| &kind.plural);
        }
        (Input::Request, [_, "group"]) if matches!(text, "core" | "v1") => {
            return Mismatch::new("the core group's name is empty", Some(""));
        }
        (Input::Request, [_, "group"]) => {
            return Mismatch::new("a group has no version", Some(text.split_once('/')?.0));
        }
        (Input::Object | Input::OldObject, ["apiVersion"]) => {
            let meant =
                matched().find(|kind| kind.group == text || text.strip_prefix("core/") == Some(&kind.api_version))?;
            return Mismatch::new("that is no API version", Some(&meant.api_version));
        }
        (Input::Request, ["subResource" | "requestSubResource"]) => {
            let last = text.rsplit('/').next()?.to_ascii_lowercase();
            return Mismatch::new("a subresource is one word in lower case", Some(&last)).filter(|_| last != text);
        }
        (_, ["metadata", "ownerReferences", "kind"]) => {
            let kinds = subject.catalog().kinds().iter().map(|kind| &*kind.kind);
            let meant = kinds
                .clone()
                .find(|kind| kind.eq_ignore_ascii_case(text))
                .filter(|_| kinds.clone().all(|it| it != text))?;
            return Mismatch::new("there is no such kind", Some(meant));
        }
        // These two may hold anything, but nobody means a well-known value in another case.
        (_, ["type"]) if &*operand.owner == "Secret" => {
            let meant = SECRET_TYPES
                .into_iter()
                .find(|it| it.eq_ignore_ascii_case(text) || it.strip_prefix("kubernetes.io/") == Some(text));
            return Mismatch::new("the type is spelt otherwise", Some(meant.filter(|it| *it != text)?));
        }
        (_, ["rules", "verbs"]) if call.request.resource.group == "rbac.authorization.k8s.io" => {
            let meant = Some(text.to_ascii_lowercase()).filter(|it| it != text)?;
            return Mismatch::new("RBAC's verbs are in lower case", Some(&meant));
        }
        _ => match UNLISTED.iter().find(|entry| (entry.0, entry.1) == (&operand.owner, field)) {
            Some(entry) => entry.2.into(),
            None => operand.choices.iter().map(|choice| &**choice).filter(|choice| !choice.is_empty()).collect(),
        },
    };
    let is_outside = !listed.is_empty() && !listed.contains(&text);
    Mismatch::new(format!("it is one of {}", listed.join(", ")), nearest(text, listed)).filter(|_| is_outside)
}

/// A name that no known kind has may be that of a custom one, unless it is much like that of a matched kind.
fn misspelt<'k>(
    subject: &Subject<'_>,
    matched: impl Iterator<Item = &'k Kind>,
    text: &str,
    name: fn(&Kind) -> &str,
) -> Option<Mismatch> {
    if subject.catalog().kinds().iter().any(|kind| name(kind) == text) {
        return None;
    }
    let is_close = |kind: &&Kind| {
        kind.goes_by(text) || strsim::osa_distance(&text.to_lowercase(), &name(kind).to_lowercase()) <= 1
    };
    Mismatch::new("no matched kind is spelt so", Some(name(matched.into_iter().find(is_close)?)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, fixed, passes};

    #[test]
    fn follows_the_constant_however_it_is_compared() {
        for (clauses, meant) in [
            ("check object.spec.containers.all(c, c.imagePullPolicy == 'always')", "'Always'"),
            ("let banned = ['Default', 'none'] ; check !(object.spec.dnsPolicy in variables.banned)", "'None'"),
            ("check ['Pods', 'Job'].all(k, object.kind != k) || has(object.spec.os)", "['Pod',"),
            ("if request.operation in ['Create'] ; check false", "'CREATE'"),
            ("check request.resource.resource != 'pod'", "'pods'"),
            ("check object.spec.?os.name.orValue('').lowerAscii() != 'Windows'", "'windows'"),
            ("check object.spec.?overhead.cpu.orValue('1') != '0.5'", "'500m'"),
            ("check object.metadata.?ownerReferences.orValue([]).all(o, o.kind != 'Daemonset')", "'DaemonSet'"),
            (
                "on CREATE rbac.authorization.k8s.io:rolebindings ; check object.roleRef.kind != 'clusterrole'",
                "'ClusterRole'",
            ),
        ] {
            fires(&RULE, clauses, "'");
            assert!(fixed(clauses, Safety::Unsafe).contains(meant), "{clauses}");
        }
        fires(&RULE, "check !(request.namespace in ['default', 'kube-*'])", "'kube-*'");
        passes(&RULE, "check object.spec.?preemptionPolicy.orValue('unset') != 'unset'");
        passes(&RULE, "check ['Rollout', 'Deployment', 'Pod'].all(k, object.kind != k)");
    }
}
