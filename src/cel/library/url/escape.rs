//! Percent-encoding, whose rules differ in each part of a URL.

use crate::cel::go::Quoted;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    User,
    Host,
    /// What follows `%25` in an IPv6 host.
    Zone,
    Path,
    Query,
    Fragment,
}

impl Part {
    /// Whether a byte may stand unescaped.
    fn allows(self, byte: u8) -> bool {
        let punctuation: &[u8] = match self {
            Self::User => b"$&+,;=",
            Self::Host | Self::Zone => b"!$&'()*+,;=:[]<>\"",
            Self::Path => b"$&+,/:;=@",
            Self::Query => b"",
            Self::Fragment => b"$&+,/:;=?@!()*",
        };
        byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) || punctuation.contains(&byte)
    }

    pub fn escape(self, bytes: &[u8]) -> String {
        let mut out = String::with_capacity(bytes.len());
        for &byte in bytes {
            if self.allows(byte) { out.push(byte.into()) } else { out.push_str(&format!("%{byte:02X}")) }
        }
        out
    }

    pub fn unescape(self, text: &str) -> Result<Vec<u8>, String> {
        let mut out = Vec::with_capacity(text.len());
        let mut rest = text.as_bytes();
        while let Some(&byte) = rest.first() {
            let (written, after) = rest.split_at(if byte == b'%' { rest.len().min(3) } else { 1 });
            out.push(match byte {
                b'%' => self.decode(written).ok_or_else(|| format!("invalid URL escape {}", quoted(written)))?,
                b'+' if self == Self::Query => b' ',
                _ if matches!(self, Self::Host | Self::Zone) && byte.is_ascii() && !self.allows(byte) => {
                    return Err(format!("invalid character {} in host name", quoted(written)));
                }
                _ => byte,
            });
            rest = after;
        }
        Ok(out)
    }

    fn decode(self, escape: &[u8]) -> Option<u8> {
        let digit = |index: usize| char::from(*escape.get(index)?).to_digit(16);
        let byte = (digit(1)? * 16 + digit(2)?) as u8;
        let is_allowed = match self {
            Self::Host => byte == b'%' || !byte.is_ascii(),
            Self::Zone => byte == b'%' || byte == b' ' || self.allows(byte),
            _ => true,
        };
        is_allowed.then_some(byte)
    }

    /// The text as it was written if that is a valid encoding, and otherwise encoded afresh.
    pub fn normalise(self, text: &str) -> Result<String, String> {
        let decoded = self.unescape(text)?;
        let is_valid = text.bytes().all(|byte| self.allows(byte) || b"!$&'()*+,;=:@[]%".contains(&byte));
        Ok(if is_valid { text.to_owned() } else { self.escape(&decoded) })
    }
}

/// A few bytes, which may end in the middle of a character.
fn quoted(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        let valid = Quoted(chunk.valid()).to_string();
        text.push_str(&valid[1..valid.len() - 1]);
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    format!("\"{text}\"")
}
