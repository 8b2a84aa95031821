//! Kubernetes resource quantities, such as `500m` and `1.5Gi`.
//!
//! The API server holds a quantity either as a scaled 64-bit integer or as a big decimal, and the
//! choice shows: only the first converts to an integer, and the scale decides how a float rounds.
//! So [`Quantity`] makes the same choice.
//!
//! Follows `staging/src/k8s.io/apimachinery/pkg/api/resource/quantity.go` and
//! `staging/src/k8s.io/apimachinery/pkg/api/resource/amount.go` in Kubernetes v1.34.

mod decimal;
mod parse;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::fmt;

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use decimal::{Decimal, Packed};
use parse::Spelling;

/// Why a text is no quantity, or a sum cannot be held. The first three are the API server's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'")]
    Format,
    #[error("unable to parse numeric part of quantity")]
    Numeric,
    #[error("unable to parse quantity's suffix")]
    Suffix,
    #[error("quantity has more than {} significant digits", decimal::MAX_DIGITS)]
    TooPrecise,
}

/// An exact amount. It owns no heap memory, so it can live in an arena.
/// Comparison is by amount: `1Gi` equals `1024Mi`.
#[derive(Clone, Copy, Debug)]
pub struct Quantity {
    amount: Amount,
    notation: Notation,
}

#[derive(Clone, Copy, Debug)]
enum Amount {
    /// `value` × 10^`scale`.
    Small { value: i64, scale: i32 },
    /// `scale` is the power of ten that the API server would count this number in.
    Large { number: Packed, scale: i32 },
}

/// The family of suffixes that a quantity is printed with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Notation {
    Decimal,
    Binary,
    Exponent,
}

const DECIMAL_SUFFIXES: [(&str, i32); 10] =
    [("", 0), ("m", -3), ("k", 3), ("M", 6), ("G", 9), ("n", -9), ("u", -6), ("T", 12), ("P", 15), ("E", 18)];
const BINARY_SUFFIXES: [(&str, i32); 6] = [("Mi", 20), ("Gi", 30), ("Ki", 10), ("Ti", 40), ("Pi", 50), ("Ei", 60)];
const MILLI: i32 = -3;

impl Quantity {
    pub fn parse(text: &str) -> Result<Self, Error> {
        Spelling::split(text)?.quantity()
    }

    pub fn from_int(value: i64) -> Self {
        Self { amount: Amount::Small { value, scale: 0 }, notation: Notation::Exponent }
    }

    /// Whether the API server would write `text` back as it is, even after rounding it to
    /// thousandths. Allocates nothing, and may say no to a rare text that is canonical.
    pub fn is_canonical(text: &str) -> bool {
        let (mut rest, mut count) = (text.as_bytes(), 0_u32);
        while let [digit @ b'0'..=b'9', after @ ..] = rest
            && count < 10_000
        {
            (rest, count) = (after, count * 10 + u32::from(digit - b'0'));
        }
        // Nearly every quantity is a few digits and an everyday suffix.
        match rest {
            [] | [b'm' | b'k' | b'M' | b'G'] if !text.starts_with('0') => !count.is_multiple_of(1000),
            [b'K' | b'M' | b'G', b'i'] if !text.starts_with('0') => !count.is_multiple_of(1024),
            _ => Spelling::split(text).is_ok_and(|spelling| spelling.is_kept_from(MILLI)),
        }
    }

    /// How the API server writes `text` back. This is `to_string`, except that it keeps some odd
    /// spellings, such as `+1` and `1.500`.
    pub fn respell(text: &str) -> Result<String, Error> {
        let spelling = Spelling::split(text)?;
        Ok(if spelling.is_kept_from(i32::MIN) { text.to_owned() } else { spelling.quantity()?.to_string() })
    }

    /// Rounds away from zero to thousandths, as the API server does with lists of resources.
    /// `None` if that changes nothing.
    pub fn rounded_to_milli(&self) -> Option<Self> {
        if self.scale() >= MILLI {
            return None;
        }
        let number = Packed::new(self.decimal().round_away_from_zero(MILLI.into())).ok()?;
        Some(Self { amount: Amount::Large { number, scale: MILLI }, ..*self })
    }

    /// -1, 0 or 1.
    pub fn sign(&self) -> i64 {
        match &self.amount {
            Amount::Small { value, .. } => value.signum(),
            Amount::Large { number, .. } => number.sign(),
        }
    }

    /// As upstream's `AsInt64`, this goes by how the amount is held: `2000m` and `1.5Gi` give `None`.
    pub fn as_int(&self) -> Option<i64> {
        match self.amount {
            Amount::Small { value, scale } => shift(value, scale.into()),
            Amount::Large { .. } => None,
        }
    }

    /// Rounds as upstream's `AsApproximateFloat64` does, which is not always to the nearest float.
    pub fn as_float(&self) -> f64 {
        let count = match &self.amount {
            Amount::Small { value, .. } => *value as f64,
            Amount::Large { number, scale } => number.unpack().count_of((*scale).into()),
        };
        count * go_pow10(self.scale())
    }

    pub fn checked_add(&self, other: &Self) -> Result<Self, Error> {
        let notation = if self.sign() == 0 { other.notation } else { self.notation };
        let amount = match small_sum(self.amount, other.amount) {
            Some(sum) => sum,
            None => Amount::Large {
                number: Packed::new(self.decimal().checked_add(other.decimal())?)?,
                scale: self.scale().min(other.scale()),
            },
        };
        Ok(Self { amount, notation })
    }

    pub fn checked_sub(&self, other: &Self) -> Result<Self, Error> {
        let amount = match other.amount {
            Amount::Small { value, scale } if value != i64::MIN => Amount::Small { value: -value, scale },
            _ => Amount::Large { number: Packed::new(other.decimal().negated())?, scale: other.scale() },
        };
        self.checked_add(&Self { amount, ..*other })
    }

    fn scale(&self) -> i32 {
        let (Amount::Small { scale, .. } | Amount::Large { scale, .. }) = self.amount;
        scale
    }

    fn decimal(&self) -> Decimal {
        match &self.amount {
            Amount::Small { value, scale } => Decimal::new((*value).into(), (*scale).into()),
            Amount::Large { number, .. } => number.unpack(),
        }
    }
}

/// `value` × 10^`places`, if `places` is not negative and the product fits.
fn shift(value: i64, places: i64) -> Option<i64> {
    let places = u32::try_from(places).ok()?;
    if value == 0 { Some(0) } else { value.checked_mul(10_i64.checked_pow(places)?) }
}

/// Two small amounts counted in the finer of their scales.
fn aligned(left: Amount, right: Amount) -> Option<(i64, i64, i32)> {
    let (Amount::Small { value: a, scale: a_scale }, Amount::Small { value: b, scale: b_scale }) = (left, right) else {
        return None;
    };
    let scale = a_scale.min(b_scale);
    let places = |from: i32| i64::from(from) - i64::from(scale);
    Some((shift(a, places(a_scale))?, shift(b, places(b_scale))?, scale))
}

fn small_sum(left: Amount, right: Amount) -> Option<Amount> {
    match (left, right) {
        (Amount::Small { .. }, Amount::Small { value: 0, .. }) => Some(left),
        (Amount::Small { value: 0, .. }, Amount::Small { .. }) => Some(right),
        _ => {
            let (a, b, scale) = aligned(left, right)?;
            Some(Amount::Small { value: a.checked_add(b)?, scale })
        }
    }
}

/// Go builds a power of ten from two table entries, and so rounds twice.
fn go_pow10(exponent: i32) -> f64 {
    let exact = |exponent: i32| format!("1e{exponent}").parse().unwrap_or(f64::NAN);
    match exponent {
        309.. => f64::INFINITY,
        0.. => exact(exponent / 32 * 32) * exact(exponent % 32),
        -323.. => exact(exponent / 32 * 32) / exact(-exponent % 32),
        _ => 0.0,
    }
}

impl Ord for Quantity {
    fn cmp(&self, other: &Self) -> Ordering {
        match aligned(self.amount, other.amount) {
            Some((a, b, _)) => a.cmp(&b),
            None => self.decimal().compare(&other.decimal()),
        }
    }
}

impl PartialOrd for Quantity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Quantity {}

/// The canonical form: a whole number with the largest suffix that keeps it whole.
impl fmt::Display for Quantity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = self.decimal();
        if number.digits().is_zero() {
            return out.write_str("0");
        }
        // Upstream prints no suffix at all for an exponent that has none.
        let suffix = |table: &[(&'static str, i32)], exponent: i64| {
            table.iter().find(|(_, power)| i64::from(*power) == exponent).map_or("", |(suffix, _)| *suffix)
        };
        if self.notation == Notation::Binary
            && let Some(whole) = number.whole().filter(|whole| whole.abs() >= BigInt::from(1024))
        {
            let bits = whole.trailing_zeros().unwrap_or(0) / 10 * 10;
            return write!(out, "{}{}", whole >> bits, suffix(&BINARY_SUFFIXES, bits.cast_signed()));
        }
        let spare = number.exponent().rem_euclid(3);
        let exponent = number.exponent() - spare;
        write!(out, "{}{}", number.digits(), "0".repeat(spare as usize))?;
        match self.notation {
            Notation::Exponent if exponent != 0 => write!(out, "e{exponent}"),
            _ => out.write_str(suffix(&DECIMAL_SUFFIXES, exponent)),
        }
    }
}
