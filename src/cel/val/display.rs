//! Values as text: as CEL literals for people, and as the API server shows them in messages.

use std::cell::Cell;
use std::fmt::{self, Display, Formatter};

use super::Val;
use super::opaque::{Opaque, Semver, Url};
use super::time::Seconds;
use crate::cel::go::{Float, Quoted};

// Shared lists can make a small value print without end, so past these limits `…` stands for the rest.
const MAX_DEPTH: usize = 64;
const MAX_BYTES: usize = 16 << 20;
const MAX_LISTED_BYTES: usize = 64;

/// A value as Go's `%v` prints it: strings have no quotes.
pub struct Plain<'a>(pub Val<'a>);

impl Display for Plain<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Shown { value: self.0, literal: false, depth: 0, printed: &Cell::new(0) }.fmt(f)
    }
}

impl Display for Val<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Shown { value: *self, literal: true, depth: 0, printed: &Cell::new(0) }.fmt(f)
    }
}

#[derive(Clone, Copy)]
struct Shown<'s, 'a> {
    value: Val<'a>,
    literal: bool,
    depth: usize,
    /// Roughly how many bytes are out.
    printed: &'s Cell<usize>,
}

impl<'a> Shown<'_, 'a> {
    fn inner(self, value: Val<'a>) -> Self {
        Self { value, depth: self.depth + 1, ..self }
    }

    fn sequence<K: Display>(
        self,
        f: &mut Formatter<'_>,
        [open, close]: [&str; 2],
        items: impl Iterator<Item = (Option<K>, Val<'a>)>,
    ) -> fmt::Result {
        f.write_str(open)?;
        for (index, (key, value)) in items.enumerate() {
            f.write_str(if index == 0 { "" } else { ", " })?;
            if self.printed.get() > MAX_BYTES {
                f.write_str("…")?;
                break;
            }
            if let Some(key) = key {
                write!(f, "{key}: ")?;
            }
            self.inner(value).fmt(f)?;
        }
        f.write_str(close)
    }
}

impl Display for Shown<'_, '_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.printed.set(self.printed.get() + 16 + 32 * self.value.scan_work());
        if self.depth > MAX_DEPTH {
            return f.write_str("…");
        }
        if let Some(list) = self.value.as_list() {
            return self.sequence(f, ["[", "]"], list.iter().map(|item| (None::<&str>, item)));
        }
        if let Some(map) = self.value.as_map() {
            return self.sequence(f, ["{", "}"], map.iter().map(|(key, value)| (Some(self.inner(key)), value)));
        }
        match (self.value, self.literal) {
            (Val::Null, true) => f.write_str("null"),
            (Val::Null, false) => f.write_str("0"),
            (Val::Bool(value), _) => value.fmt(f),
            (Val::Int(value), _) => value.fmt(f),
            (Val::Uint(value), literal) => write!(f, "{value}{}", if literal { "u" } else { "" }),
            (Val::Double(value), true) if value.is_finite() => write!(f, "{value:?}"),
            (Val::Double(value), true) => write!(f, "double(\"{}\")", Float(value)),
            (Val::Double(value), false) => Float(value).fmt(f),
            (Val::String(text), true) => Quoted(text).fmt(f),
            (Val::String(text) | Val::Type(text), _) => f.write_str(text),
            (Val::Bytes(bytes), false) => {
                let numbers: Vec<String> = bytes.iter().take(MAX_LISTED_BYTES).map(u8::to_string).collect();
                write!(f, "[{}]", numbers.join(" "))
            }
            (Val::Opaque(Opaque::Ip(address)), false) => address.fmt(f),
            (Val::Opaque(Opaque::Cidr(address, bits)), false) => write!(f, "{address}/{bits}"),
            (Val::Opaque(Opaque::Quantity(quantity)), false) => quantity.fmt(f),
            (Val::Opaque(opaque @ (Opaque::Semver(Semver { text, .. }) | Opaque::Url(Url { text, .. }))), false) => {
                self.printed.set(self.printed.get() + 32 * opaque.scan_work());
                f.write_str(text)
            }
            (Val::Bytes(bytes), true) => write!(f, "b\"{}\"", bytes.escape_ascii()),
            (Val::Duration(nanos), _) => write!(f, "duration(\"{}\")", Seconds(nanos)),
            (Val::Timestamp(time), _) => write!(f, "timestamp(\"{time}\")"),
            (Val::Optional(None), _) => f.write_str("optional.none()"),
            (Val::Optional(Some(value)), true) => write!(f, "optional.of({})", self.inner(*value)),
            (Val::Optional(Some(value)), false) => write!(f, "optional({})", self.inner(*value)),
            (Val::Object(object), _) => {
                f.write_str(object.type_name)?;
                self.sequence(f, ["{", "}"], object.fields.iter().map(|&(name, value)| (Some(name), value)))
            }
            (Val::Opaque(opaque), _) => {
                self.printed.set(self.printed.get() + 32 * opaque.scan_work());
                opaque_literal(opaque, f)
            }
            (other, _) => f.write_str(other.type_name()),
        }
    }
}

fn opaque_literal(opaque: &Opaque<'_>, f: &mut Formatter<'_>) -> fmt::Result {
    match opaque {
        Opaque::Ip(address) => write!(f, "ip(\"{address}\")"),
        Opaque::Cidr(address, bits) => write!(f, "cidr(\"{address}/{bits}\")"),
        Opaque::Quantity(quantity) => write!(f, "quantity(\"{quantity}\")"),
        Opaque::Semver(version) => write!(f, "semver({})", Quoted(version.text)),
        Opaque::Url(url) => write!(f, "url({})", Quoted(url.text)),
        Opaque::Format(name) => write!(f, "format.{name}()"),
        Opaque::Decision { allowed, reason, .. } => {
            write!(f, "{}{{allowed: {allowed}, reason: {}}}", opaque.type_name(), Quoted(reason))
        }
        Opaque::Check(_) => f.write_str(opaque.type_name()),
        Opaque::Lost(cause) => write!(f, "<error: {}>", Quoted(cause)),
    }
}
