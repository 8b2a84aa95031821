//! Reads addresses and prefixes. Rust and Go accept the same texts, so what is ours is naming a fault as Go does.

use std::net::IpAddr;

use crate::cel::go::Quoted;

/// What is wrong, and the rest of the text from there if Go shows it.
type AddressError<'t> = (&'static str, &'t str);

/// An IPv6 address may be followed by `%zone`, which is dropped.
pub fn address(text: &str) -> Result<IpAddr, String> {
    let (flaw, at) = match text.chars().find(|c| matches!(c, '.' | ':' | '%')) {
        Some('.') => match text.parse() {
            Ok(address) => return Ok(IpAddr::V4(address)),
            Err(_) => flaw_in_v4(text).unwrap_or(("unable to parse IP", "")),
        },
        Some(':') => match text.split_once('%').map_or((text, None), |(address, zone)| (address, Some(zone))) {
            (_, Some("")) => ("zone must be a non-empty string", ""),
            (bare, _) => match bare.parse() {
                Ok(address) => return Ok(IpAddr::V6(address)),
                Err(_) => flaw_in_v6(bare),
            },
        },
        Some(_) => ("missing IPv6 address", ""),
        None => ("unable to parse IP", ""),
    };
    let place = if at.is_empty() { String::new() } else { format!(" (at {})", Quoted(at)) };
    Err(format!("ParseAddr({}): {flaw}{place}", Quoted(text)))
}

pub fn prefix(text: &str) -> Result<(IpAddr, u8), String> {
    let parse = || {
        let (written, bits) = text.rsplit_once('/').ok_or("no '/'")?;
        let address = address(written)?;
        if written.contains('%') {
            return Err("IPv6 zones cannot be present in a prefix".to_owned());
        }
        let is_plain = bits.len() <= 1 || bits.starts_with(|c| matches!(c, '1'..='9'));
        let number = bits.parse::<i64>().ok().filter(|_| is_plain);
        let number = number.ok_or_else(|| format!("bad bits after slash: {}", Quoted(bits)))?;
        let bits = u8::try_from(number).ok().filter(|bits| *bits <= if address.is_ipv4() { 32 } else { 128 });
        Ok((address, bits.ok_or("prefix length out of range")?))
    };
    parse().map_err(|cause: String| format!("netip.ParsePrefix({}): {cause}", Quoted(text)))
}

fn flaw_in_v4(text: &str) -> Option<AddressError<'_>> {
    let (mut dots, mut field) = (0, None);
    for (at, c) in text.char_indices() {
        match (c.to_digit(10), field) {
            (Some(_), Some(0)) => return Some(("IPv4 field has octet with leading zero", "")),
            (Some(digit), Some(value)) if value * 10 + digit > 255 => return Some(("IPv4 field has value >255", "")),
            (Some(digit), _) => field = Some(field.unwrap_or(0) * 10 + digit),
            _ if c != '.' => return Some(("unexpected character", &text[at..])),
            _ if field.is_none() || at + 1 == text.len() => {
                return Some(("IPv4 field must have at least one digit", &text[at..]));
            }
            _ if dots == 3 => return Some(("IPv4 address too long", "")),
            _ => (dots, field) = (dots + 1, None),
        }
    }
    (dots < 3).then_some(("IPv4 address too short", ""))
}

fn flaw_in_v6(text: &str) -> AddressError<'_> {
    let mut elided = text.starts_with("::");
    let mut rest = text.strip_prefix("::").unwrap_or(text);
    let mut groups = 0;
    while groups < 8 {
        let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_hexdigit).count());
        if digits.len() > 4 {
            return ("each group must have 4 or less digits", rest);
        } else if digits.is_empty() {
            return ("each colon-separated field must have at least one digit", rest);
        } else if after.starts_with('.') {
            return flaw_in_embedded_v4(rest, groups, elided);
        }
        groups += 1;
        rest = match after.strip_prefix(':') {
            None if after.is_empty() => after,
            None => return ("unexpected character, want colon", after),
            Some("") => return ("colon must be followed by more characters", after),
            Some(next) => match next.strip_prefix(':') {
                Some(_) if elided => return ("multiple :: in address", next),
                Some(next) => {
                    elided = true;
                    next
                }
                None => next,
            },
        };
        if rest.is_empty() {
            return (if groups < 8 { "address string too short" } else { EMPTY_ELISION }, "");
        }
    }
    ("trailing garbage after address", rest)
}

const EMPTY_ELISION: &str = "the :: must expand to at least one field of zeros";

fn flaw_in_embedded_v4(text: &str, groups: usize, elided: bool) -> AddressError<'_> {
    if !elided && groups != 6 {
        ("embedded IPv4 address must replace the final 2 fields of the address", text)
    } else if groups > 6 {
        ("too many hex fields to fit an embedded IPv4 at the end of the address", text)
    } else {
        flaw_in_v4(text).unwrap_or((EMPTY_ELISION, ""))
    }
}
