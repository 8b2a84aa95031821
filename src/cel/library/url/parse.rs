//! Splits a URL into its parts.

use std::fmt;

use super::escape::Part;
use crate::cel::go::Quoted;
use crate::cel::library::network;

#[derive(Default)]
pub struct Parsed<'t> {
    pub scheme: String,
    /// What follows the scheme when that is no path, as in `mailto:a@b`.
    opaque: &'t str,
    has_authority: bool,
    /// With its `@`.
    user: String,
    pub host: Vec<u8>,
    pub escaped_path: String,
    pub query: Option<&'t str>,
    fragment: String,
}

/// The normal form, by which URLs are compared.
impl fmt::Display for Parsed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.scheme.is_empty() {
            write!(f, "{}:", self.scheme)?;
        }
        if self.has_authority && !(self.user.is_empty() && self.host.is_empty() && self.escaped_path.is_empty()) {
            write!(f, "//{}{}", self.user, Part::Host.escape(&self.host))?;
        }
        write!(f, "{}{}", self.opaque, self.escaped_path)?;
        self.query.map_or(Ok(()), |query| write!(f, "?{query}"))?;
        if self.fragment.is_empty() { Ok(()) } else { write!(f, "#{}", self.fragment) }
    }
}

fn in_context(text: &str, cause: &str) -> String {
    format!("parse {}: {cause}", Quoted(text))
}

/// Whether the text could be the target of an HTTP request: an absolute URL or path, where `#` is not special.
pub fn check_request_uri(text: &str) -> Result<(), String> {
    split(text, true).map(drop).map_err(|cause| in_context(text, &cause))
}

/// Reads a text that has passed [`check_request_uri`].
pub fn parse(text: &str) -> Result<Parsed<'_>, String> {
    let (before, fragment) = text.split_once('#').unwrap_or((text, ""));
    let parsed = split(before, false).map_err(|cause| in_context(before, &cause))?;
    Ok(Parsed { fragment: Part::Fragment.normalise(fragment).map_err(|cause| in_context(text, &cause))?, ..parsed })
}

fn split(text: &str, is_request: bool) -> Result<Parsed<'_>, String> {
    if text.bytes().any(|byte| byte.is_ascii_control()) {
        return Err("net/url: invalid control character in URL".to_owned());
    } else if text.is_empty() {
        return Err("empty url".to_owned());
    } else if text == "*" {
        return Ok(Parsed { escaped_path: text.to_owned(), ..Parsed::default() });
    }
    let (scheme, rest) = split_scheme(text)?;
    let (mut path, query) = rest.split_once('?').map_or((rest, None), |(path, query)| (path, Some(query)));
    let mut parsed = Parsed { scheme: scheme.to_ascii_lowercase(), query, ..Parsed::default() };
    if !path.starts_with('/') {
        return if scheme.is_empty() {
            Err("invalid URI for request".into())
        } else {
            Ok(Parsed { opaque: path, ..parsed })
        };
    }
    let may_have_authority = !scheme.is_empty() || !(is_request || path.starts_with("///"));
    if let Some(rest) = path.strip_prefix("//").filter(|_| may_have_authority) {
        let authority;
        (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let (user, host) = authority.rsplit_once('@').map_or((None, authority), |(user, host)| (Some(user), host));
        parsed.has_authority = true;
        parsed.host = parse_host(host)?;
        parsed.user = user.map(parse_user).transpose()?.unwrap_or_default();
    }
    Ok(Parsed { escaped_path: Part::Path.normalise(path)?, ..parsed })
}

fn split_scheme(text: &str) -> Result<(&str, &str), &'static str> {
    let is_scheme = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.'))
    };
    match text.split_once(':') {
        Some(("", _)) => Err("missing protocol scheme"),
        Some((scheme, rest)) if is_scheme(scheme) => Ok((scheme, rest)),
        _ => Ok(("", text)),
    }
}

fn parse_user(text: &str) -> Result<String, String> {
    if !text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._:~!$&'()*+,;=%@".contains(&byte)) {
        return Err("net/url: invalid userinfo".to_owned());
    }
    let parts = text.splitn(2, ':').map(|part| Ok(Part::User.escape(&Part::User.unescape(part)?)));
    Ok(parts.collect::<Result<Vec<_>, String>>()?.join(":") + "@")
}

fn check_port(text: &str) -> Result<(), String> {
    let is_port = text.strip_prefix(':').is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
    if text.is_empty() || is_port { Ok(()) } else { Err(format!("invalid port {} after host", Quoted(text))) }
}

fn parse_host(text: &str) -> Result<Vec<u8>, String> {
    let Some(open) = text.rfind('[') else {
        check_port(&text[text.rfind(':').unwrap_or(text.len())..])?;
        return Part::Host.unescape(text);
    };
    let close = text.rfind(']').ok_or("missing ']' in host")?;
    let port = &text[close + 1..];
    check_port(port)?;
    let inner = text.get(open + 1..close).unwrap_or_default();
    let (address, zone) = inner.split_at(inner.find("%25").unwrap_or(inner.len()));
    let name = [Part::Host.unescape(address)?, Part::Zone.unescape(zone)?].concat();
    match network::parse_address(&String::from_utf8_lossy(&name)) {
        Ok(address) if address.is_ipv6() => Ok([b"[", name.as_slice(), b"]", port.as_bytes()].concat()),
        Ok(_) => Err("invalid IP-literal".to_owned()),
        Err(cause) => Err(format!("invalid host: {cause}")),
    }
}
