//! What becomes of an optional that is read from a macro's variable, or that an arm of a conditional gives.
//!
//! The API server takes the Go value out of it and makes a CEL value of that again. Nested optionals collapse,
//! and a library's value does not survive. `optMap` is such a conditional.
//!
//! Follows `interpreter/attributes.go` in cel-go v0.26.0, which Kubernetes v1.34 uses.

use super::opaque::Opaque;
use super::{Outcome, Plain, Val};
use crate::cel::meter::{EvalError, Meter};

impl<'a> Val<'a> {
    #[inline]
    pub(in crate::cel) fn resolved(self, meter: &mut Meter<'a>) -> Outcome<'a> {
        match self {
            Self::Optional(Some(held @ (Self::Optional(_) | Self::Type(_) | Self::Opaque(_)))) => remade(meter, *held),
            _ => self.intact(),
        }
    }

    /// Raises the error of a value that did not survive, which lies dormant until the value is used.
    #[inline]
    pub(in crate::cel) fn intact(self) -> Outcome<'a> {
        if let Self::Opaque(Opaque::Lost(cause)) = self { Err(EvalError::Error(cause)) } else { Ok(self) }
    }
}

#[cold]
fn remade<'a>(meter: &mut Meter<'a>, mut held: Val<'a>) -> Outcome<'a> {
    while let Val::Optional(inner) = held {
        meter.work(1)?;
        held = inner.copied().unwrap_or_default();
    }
    let mut unsupported =
        |go_type| meter.print(format_args!("unsupported conversion to ref.Val: ({go_type}){}", Plain(held)));
    let cause = match held {
        Val::Opaque(Opaque::Ip(_)) => unsupported("netip.Addr")?,
        Val::Opaque(Opaque::Cidr(..)) => unsupported("netip.Prefix")?,
        Val::Opaque(Opaque::Quantity(_)) => unsupported("*resource.Quantity")?,
        Val::Opaque(Opaque::Semver(_)) => unsupported("semver.Version")?,
        Val::Opaque(Opaque::Url(_)) => unsupported("*url.URL")?,
        Val::Opaque(Opaque::Check(_) | Opaque::Decision { .. }) => "no such overload",
        Val::Type(name) => return Val::optional(meter, Some(Val::String(name))),
        _ => return Val::optional(meter, Some(held)),
    };
    let lost = Val::opaque(meter, Opaque::Lost(cause))?;
    Val::optional(meter, Some(lost))
}
