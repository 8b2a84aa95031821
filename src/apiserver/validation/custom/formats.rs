//! The `format`s that the API server checks a custom resource's strings for.
//!
//! Follows `pkg/validation/strfmt` in the kube-openapi of Kubernetes v1.34.

use std::sync::LazyLock;

use regex::Regex;

use super::super::forms::{is_digits, parse_cidr, parse_ip};
use crate::cel::{has_format, parse_duration};

pub type Format = fn(&str) -> bool;

/// A format that is a regular expression, compiled on first use.
macro_rules! matching {
    ($pattern:expr) => {
        |text: &str| {
            static REGEX: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new($pattern).ok());
            REGEX.as_ref().is_none_or(|regex| regex.is_match(text))
        }
    };
}

pub fn named(name: &str) -> Option<Format> {
    Some(match &*name.replace('-', "") {
        "bsonobjectid" => |text| text.len() == 24 && is_hex(text),
        "byte" => |text| has_format("byte", text),
        "cidr" => |text| parse_cidr(text).is_some(),
        "creditcard" => is_credit_card,
        "date" => |text| has_format("date", text),
        "datetime" => |text| has_format("datetime", text),
        "duration" => |text| duration(text).is_some(),
        "email" => is_email,
        "hexcolor" => matching!("^#?([0-9a-fA-F]{3}){1,2}$"),
        "hostname" => is_hostname,
        "ipv4" => |text| text.contains('.') && parse_ip(text).is_some(),
        "ipv6" => |text| text.parse::<std::net::Ipv6Addr>().is_ok(),
        "isbn" => |text| is_isbn_10(text) || is_isbn_13(text),
        "isbn10" => is_isbn_10,
        "isbn13" => is_isbn_13,
        "mac" => is_mac,
        "password" => |_| true,
        "rgbcolor" => is_rgb_color,
        "ssn" => matching!("^[0-9]{3}[- ][0-9]{2}[- ][0-9]{4}$"),
        "uri" => |text| has_format("uri", text),
        "uuid" => |text| has_format("uuid", text),
        "uuid3" => |text| is_uuid(text, b'3', b"0123456789abcdef"),
        "uuid4" => |text| is_uuid(text, b'4', b"89ab"),
        "uuid5" => |text| is_uuid(text, b'5', b"89ab"),
        _ => return None,
    })
}

/// In nanoseconds. Besides Go's durations, any text with amounts such as `3 days` in it is one.
pub fn duration(text: &str) -> Option<i64> {
    const SECOND: i64 = 1_000_000_000;
    /// The short names, the start of the long names, and the length.
    const UNITS: [(&[&str], &str, i64); 8] = [
        (&["ns"], "nano", 1),
        (&["us", "µs"], "micro", 1_000),
        (&["ms"], "milli", 1_000_000),
        (&["s"], "sec", SECOND),
        (&["m"], "min", 60 * SECOND),
        (&["h", "hr"], "hour", 3600 * SECOND),
        (&["d"], "day", 86_400 * SECOND),
        (&["w", "wk"], "week", 604_800 * SECOND),
    ];
    static AMOUNT: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"([0-9]+)(?-u:\s)*([A-Za-zµ]+)").ok());
    parse_duration(text).or_else(|| {
        let mut total = None;
        for (_, [count, unit]) in AMOUNT.as_ref()?.captures_iter(text).map(|found| found.extract()) {
            let (count, unit) = (count.parse::<i64>().ok()?, unit.to_lowercase());
            if let Some((.., length)) = UNITS.iter().find(|it| it.0.contains(&&*unit) || unit.starts_with(it.1)) {
                total = Some(count.wrapping_mul(*length).wrapping_add(total.unwrap_or_default()));
            }
        }
        total
    })
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_uuid(text: &str, version: u8, variants: &[u8]) -> bool {
    let digits = text.replace('-', "").to_ascii_lowercase().into_bytes();
    has_format("uuid", text)
        && digits.get(12) == Some(&version)
        && digits.get(16).is_some_and(|it| variants.contains(it))
}

/// A name without a dot may have one hyphen, and only as its second character.
fn is_hostname(text: &str) -> bool {
    let has_form: Format =
        matching!(r"^([0-9\pS\pL]-?[0-9\pS\pL]*|([0-9\pS\pL]([-0-9\pS\pL]*[0-9\pS\pL])?\.)+\pL{2,})$");
    text.len() <= 255 && text.split('.').all(|label| label.len() <= 63) && has_form(text)
}

/// RFC 5322 allows names, comments, quotes and groups. A text with any of those only has to have an `@`.
fn is_email(text: &str) -> bool {
    let is_atom = |atom: &str| !atom.is_empty() && !atom.contains(|c: char| c.is_ascii_control() || " ,@".contains(c));
    let address = text.trim_matches([' ', '\t']).split_once('@');
    address.is_some_and(|(local, domain)| {
        text.contains(['<', '(', '"', '[', ':']) || local.split('.').chain(domain.trim_start().split('.')).all(is_atom)
    })
}

fn is_mac(text: &str) -> bool {
    [(':', 2), ('-', 2), ('.', 4)].into_iter().any(|(separator, width)| {
        let mut groups = text.split(separator);
        matches!(groups.clone().count() * width, 12 | 16 | 40) && groups.all(|it| it.len() == width && is_hex(it))
    })
}

fn is_rgb_color(text: &str) -> bool {
    let is_level = |level: &str| level.parse::<u8>().is_ok_and(|number| number.to_string() == level);
    let levels = text.strip_prefix("rgb(").and_then(|rest| rest.strip_suffix(')')).map(|inner| inner.split(','));
    levels.is_some_and(|mut levels| levels.clone().count() == 3 && levels.all(|level| is_level(level.trim_ascii())))
}

/// The sum of each digit as `weigh` counts it, given its position. An `X` is ten.
fn checksum(digits: impl Iterator<Item = char>, weigh: fn(usize, usize) -> usize) -> usize {
    digits.enumerate().map(|(position, digit)| weigh(position, digit.to_digit(10).unwrap_or(10) as usize)).sum()
}

fn isbn_digits(text: &str) -> String {
    text.replace(|c: char| c == '-' || c.is_ascii_whitespace(), "")
}

fn is_isbn_10(text: &str) -> bool {
    let digits = isbn_digits(text);
    let is_sound = checksum(digits.chars(), |position, digit| (position + 1) * digit).is_multiple_of(11);
    digits.len() == 10 && is_digits(digits.strip_suffix('X').unwrap_or(&digits)) && is_sound
}

fn is_isbn_13(text: &str) -> bool {
    let digits = isbn_digits(text);
    let is_sound = checksum(digits.chars(), |position, digit| (1 + position % 2 * 2) * digit).is_multiple_of(10);
    digits.len() == 13 && is_digits(&digits) && is_sound
}

/// Only the length and the check digit are tested, not the issuer's prefix.
fn is_credit_card(text: &str) -> bool {
    let digits = text.chars().rev().filter(char::is_ascii_digit);
    let luhn = |position, digit| if position % 2 == 1 { digit * 2 / 10 + digit * 2 % 10 } else { digit };
    (13..=16).contains(&digits.clone().count()) && checksum(digits, luhn).is_multiple_of(10)
}
