//! What the API server says of a malformed name or label. Each function returns no complaint for a sound one.
//!
//! Follows `staging/src/k8s.io/apimachinery/pkg/util/validation/validation.go` of Kubernetes v1.34.

use std::borrow::Cow;

use crate::document::value::names::{is_dns_label, is_qualified_name};

const LABEL: &str = "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and must \
    start and end with an alphanumeric character (e.g. 'my-name',  or '123-abc', regex used for validation is \
    '[a-z0-9]([-a-z0-9]*[a-z0-9])?')";
const SUBDOMAIN: &str = "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or \
    '.', and must start and end with an alphanumeric character (e.g. 'example.com', regex used for validation is \
    '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')";
const LABEL_1035: &str = "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an \
    alphabetic character, and end with an alphanumeric character (e.g. 'my-name',  or 'abc-123', regex used for \
    validation is '[a-z]([-a-z0-9]*[a-z0-9])?')";
const NAME: &str = "must consist of alphanumeric characters, '-', '_' or '.', and must start and end with an \
    alphanumeric character (e.g. 'MyName',  or 'my.name',  or '123-abc', regex used for validation is \
    '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]')";
const LABEL_VALUE: &str = "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or \
    '.', and must start and end with an alphanumeric character (e.g. 'MyValue',  or 'my_value',  or '12345', regex \
    used for validation is '(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?')";

pub fn unless(is_valid: bool, complaint: &str) -> Vec<String> {
    if is_valid { Vec::new() } else { vec![complaint.to_owned()] }
}

fn complaints(text: &str, limit: usize, is_well_formed: bool, form: &str) -> Vec<String> {
    let too_long = (text.len() > limit).then(|| format!("must be no more than {limit} characters"));
    too_long.into_iter().chain(unless(is_well_formed, form)).collect()
}

/// A prefix may end in a dash. The API server replaces that, and the byte before it, with a letter.
pub fn completed(prefix: &str) -> Cow<'_, str> {
    match prefix.as_bytes() {
        [kept @ .., _, b'-'] => String::from_utf8_lossy(kept) + "a",
        _ => prefix.into(),
    }
}

/// Letters and digits at both ends, and punctuation allowed between.
fn is_word(text: &str, punctuation: &[char]) -> bool {
    let is_letter = |c: char| c.is_ascii_alphanumeric();
    text.starts_with(is_letter)
        && text.ends_with(is_letter)
        && text.chars().all(|c| is_letter(c) || punctuation.contains(&c))
}

fn is_name(text: &str) -> bool {
    is_word(text, &['-', '_', '.'])
}

fn is_label(text: &str) -> bool {
    is_word(text, &['-']) && !text.contains(|c: char| c.is_ascii_uppercase())
}

pub fn dns_label(text: &str) -> Vec<String> {
    if is_dns_label(text) {
        return Vec::new();
    }
    let form = if text.split('.').all(is_label) { "must not contain dots" } else { LABEL };
    complaints(text, 63, is_label(text), form)
}

pub fn dns_subdomain(text: &str) -> Vec<String> {
    complaints(text, 253, text.split('.').all(is_label), SUBDOMAIN)
}

pub fn dns_1035_label(text: &str) -> Vec<String> {
    complaints(text, 63, is_label(text) && !text.starts_with(|c: char| c.is_ascii_digit()), LABEL_1035)
}

pub fn label_value(text: &str) -> Vec<String> {
    complaints(text, 63, text.is_empty() || is_name(text), LABEL_VALUE)
}

pub fn qualified_name(text: &str) -> Vec<String> {
    if is_qualified_name(text) {
        return Vec::new();
    }
    let (prefix, name) = text.split_once('/').map_or((None, text), |(prefix, name)| (Some(prefix), name));
    if name.contains('/') {
        let rest = "with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')";
        return vec![format!("a qualified name {NAME} {rest}")];
    }
    let filled = |part: &str| unless(!part.is_empty(), "must be non-empty");
    let of_prefix = prefix.map(|prefix| if prefix.is_empty() { filled(prefix) } else { dns_subdomain(prefix) });
    let of_name = [filled(name), complaints(name, 63, is_name(name), NAME)].concat();
    let of_prefix = of_prefix.into_iter().flatten().map(|complaint| format!("prefix part {complaint}"));
    of_prefix.chain(of_name.iter().map(|complaint| format!("name part {complaint}"))).collect()
}
