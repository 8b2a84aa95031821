//! The forms of text that several kinds require: ports, paths, keys, addresses and percentages.
//!
//! Follows `validation.go` and `ip.go` in `staging/src/k8s.io/apimachinery/pkg/util/validation` of Kubernetes v1.34.

use std::net::IpAddr;

use super::Place;
use super::rule::PORT;
use crate::document::value::Value;
use crate::kubernetes::release::Gate;
pub use crate::kubernetes::schema::names::{
    completed, dns_1035_label, dns_label, dns_subdomain, label_value, qualified_name, unless,
};

/// The complaints whose condition does not hold.
pub fn unmet<const N: usize>(conditions: [(bool, &str); N]) -> Vec<String> {
    conditions.into_iter().filter(|(holds, _)| !holds).map(|(_, complaint)| complaint.to_owned()).collect()
}

pub fn port_name(text: &str) -> Vec<String> {
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    unmet([
        (text.len() <= 15, "must be no more than 15 characters"),
        (
            !text.is_empty() && text.bytes().all(is_allowed),
            "must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)",
        ),
        (text.contains(|c: char| c.is_ascii_lowercase()), "must contain at least one letter (a-z)"),
        (!text.contains("--"), "must not contain consecutive hyphens"),
        (!text.starts_with('-') && !text.ends_with('-'), "must not begin or end with a hyphen"),
    ])
}

/// A number, or a name.
pub fn port(port: Place<'_>) {
    match port.value {
        Value::String(_) => port.must_be(port_name),
        _ => port.follow(&[PORT]),
    }
}

/// A key of a ConfigMap or a Secret, which becomes the name of a file.
pub fn config_key(text: &str) -> Vec<String> {
    const FORM: &str = "a valid config key must consist of alphanumeric characters, '-', '_' or '.' (e.g. 'key.name',  \
        or 'KEY_NAME',  or 'key-name', regex used for validation is '[-._a-zA-Z0-9]+')";
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
    unmet([
        (text.len() <= 253, "must be no more than 253 characters"),
        (!text.is_empty() && text.bytes().all(is_allowed), FORM),
        (text != ".", "must not be '.'"),
        (text != "..", "must not be '..'"),
        (text == ".." || !text.starts_with(".."), "must not start with '..'"),
    ])
}

pub fn path_segment(text: &str) -> Vec<String> {
    unmet([
        (text != ".", "may not be '.'"),
        (text != "..", "may not be '..'"),
        (!text.contains('/'), "may not contain '/'"),
        (!text.contains('%'), "may not contain '%'"),
    ])
}

pub fn no_backsteps(path: &str) -> Vec<String> {
    unless(path.split('/').all(|part| part != ".."), "must not contain '..'")
}

pub fn descending_path(path: &str) -> Vec<String> {
    [unless(!path.starts_with('/'), "must be a relative path"), no_backsteps(path)].concat()
}

pub fn trimmed(text: &str) -> Vec<String> {
    unless(text.trim() == text, "must not have leading or trailing whitespace")
}

/// The name of a controller, such as `example.com/ingress`.
pub fn domain_prefixed_path(place: Place<'_>) {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~%!$&'()*+,;=:".contains(&byte);
    match place.text().split_once('/').filter(|(domain, path)| !domain.is_empty() && !path.is_empty()) {
        _ if place.is_empty() => place.required(""),
        None => place.invalid("must be a domain-prefixed path (such as \"acme.io/foo\")"),
        Some((domain, path)) => {
            place.holding(domain).must_be(dns_subdomain);
            if !path.bytes().all(is_allowed) {
                let form = "Invalid path (regex used for validation is '[A-Za-z0-9/\\-._~%!$&'()*+,;=:]+')";
                place.holding(path).invalid(form);
            }
        }
    }
}

/// As Kubernetes' older fields read an address: leading zeros are allowed.
pub fn parse_ip(text: &str) -> Option<IpAddr> {
    let without_zeros = text.split_inclusive(['.', ':']).map(|part| {
        let digits = part.trim_end_matches(['.', ':']);
        let zeros = digits.len() - digits.trim_start_matches('0').len();
        &part[zeros.min(digits.len().saturating_sub(1))..]
    });
    without_zeros.collect::<String>().parse().ok()
}

/// The address, and the length of the prefix.
pub fn parse_cidr(text: &str) -> Option<(IpAddr, u32)> {
    let (address, length) = text.split_once('/')?;
    let (address, length) = (parse_ip(address)?, is_digits(length).then(|| length.parse().ok())??);
    (length <= if address.is_ipv4() { 32 } else { 128 }).then_some((address, length))
}

pub fn ip(address: Place<'_>) {
    let text = address.text();
    match parse_ip(text) {
        None => address.holding(text).invalid("must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)"),
        _ if text.parse::<IpAddr>().is_err() => ambiguous(address, "must not have leading 0s"),
        Some(parsed) if parsed != parsed.to_canonical() => {
            ambiguous(address, "must not be an IPv4-mapped IPv6 address")
        }
        Some(_) => {}
    }
}

pub fn cidr(range: Place<'_>) {
    let Some((address, length)) = parse_cidr(range.text()) else {
        return range.holding(range.text()).invalid("must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)");
    };
    let bits_in_use = match address {
        IpAddr::V4(address) => 32 - address.to_bits().trailing_zeros(),
        IpAddr::V6(address) => 128 - address.to_bits().trailing_zeros(),
    };
    if range.text().strip_suffix(&format!("/{length}")).is_none_or(|written| written.parse::<IpAddr>().is_err()) {
        ambiguous(range, "must not have leading 0s in IP or prefix length");
    } else if address != address.to_canonical() {
        ambiguous(range, "must not have an IPv4-mapped IPv6 address");
    } else if bits_in_use > length {
        ambiguous(range, "must not have bits set beyond the prefix length");
    }
}

/// An update may keep such an address, even in another place. Rather than search the old object, any update passes.
fn ambiguous(address: Place<'_>, detail: &str) {
    if address.is_on(Gate::StrictIPCIDRValidation) && address.is_create() {
        address.invalid(detail);
    }
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The number in `3` or in `"25%"`; zero if it is neither.
pub fn amount(value: Value<'_>) -> i64 {
    let percent = || value.as_str()?.strip_suffix('%').filter(|digits| is_digits(digits))?.parse().ok();
    value.as_int().or_else(percent).unwrap_or_default()
}

pub fn count_or_percent(place: Place<'_>) {
    const FORM: &str = "a valid percent string must be a numeric string followed by an ending '%' (e.g. '1%',  or \
        '93%', regex used for validation is '[0-9]+%')";
    match place.value {
        Value::String(text) if !text.strip_suffix('%').is_some_and(is_digits) => place.invalid(FORM),
        Value::Int(..0) => place.invalid("must be greater than or equal to 0"),
        _ => {}
    }
}

/// A count, or a percentage up to 100.
pub fn count_or_share(place: Place<'_>) {
    count_or_percent(place);
    if place.value.as_str().is_some() && amount(place.value) > 100 {
        place.invalid("must not be greater than 100%");
    }
}

pub fn non_negative_quantity(place: Place<'_>) {
    if place.text().starts_with('-') && place.quantity().is_some_and(|amount| amount.sign() < 0) {
        place.invalid("must be greater than or equal to 0");
    }
}
