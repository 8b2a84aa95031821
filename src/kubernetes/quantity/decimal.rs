//! Exact decimal arithmetic whose cost depends on significant digits, never on the exponent.

use std::cmp::Ordering;

use num_bigint::{BigInt, Sign};
use num_traits::Zero;

use super::Error;

/// Enough to add a billionth to the largest float.
pub const MAX_DIGITS: usize = 320;
const PACKED_BYTES: usize = (MAX_DIGITS * 10 / 3).div_ceil(8);

/// `digits` × 10^`exponent`, with no trailing zero in `digits`.
#[derive(Clone, Debug)]
pub struct Decimal {
    digits: BigInt,
    exponent: i64,
}

impl Decimal {
    pub fn new(mut digits: BigInt, mut exponent: i64) -> Self {
        if digits.is_zero() {
            return Self { digits, exponent: 0 };
        }
        while (&digits % 10_u8).is_zero() {
            digits /= 10_u8;
            exponent += 1;
        }
        Self { digits, exponent }
    }

    pub fn digits(&self) -> &BigInt {
        &self.digits
    }

    pub fn exponent(&self) -> i64 {
        self.exponent
    }

    pub fn negated(self) -> Self {
        Self { digits: -self.digits, ..self }
    }

    pub fn whole(&self) -> Option<BigInt> {
        self.digits_at(0)
    }

    /// How many units of 10^`scale` this is, as the nearest float.
    pub fn count_of(&self, scale: i64) -> f64 {
        format!("{}e{}", self.digits, self.exponent - scale).parse().unwrap_or(f64::NAN)
    }

    pub fn checked_add(self, other: Self) -> Result<Self, Error> {
        if self.digits.is_zero() || other.digits.is_zero() {
            return Ok(if self.digits.is_zero() { other } else { self });
        }
        let exponent = self.exponent.min(other.exponent);
        let (a, b) = self.digits_at(exponent).zip(other.digits_at(exponent)).ok_or(Error::TooPrecise)?;
        Ok(Self::new(a + b, exponent))
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        let exponent = self.exponent.min(other.exponent);
        let sign = self.digits.sign();
        sign.cmp(&other.digits.sign()).then_with(|| match (self.digits_at(exponent), other.digits_at(exponent)) {
            (Some(a), Some(b)) => a.cmp(&b),
            // Too far apart to align, so the exponents decide.
            _ if sign == Sign::Minus => other.exponent.cmp(&self.exponent),
            _ => self.exponent.cmp(&other.exponent),
        })
    }

    /// Rounds to a multiple of 10^`exponent`.
    pub fn round_away_from_zero(self, exponent: i64) -> Self {
        if self.exponent >= exponent || self.digits.is_zero() {
            return self;
        }
        let kept = power_of_ten(exponent - self.exponent).map_or_else(BigInt::zero, |unit| &self.digits / unit);
        // The last digit is never zero, so something was cut off.
        Self::new(if self.digits.sign() == Sign::Minus { kept - 1 } else { kept + 1 }, exponent)
    }

    fn digits_at(&self, exponent: i64) -> Option<BigInt> {
        Some(&self.digits * power_of_ten(self.exponent - exponent)?)
    }
}

/// `None` for a negative power, and for one that dwarfs any digits we hold.
fn power_of_ten(places: i64) -> Option<BigInt> {
    let places = u32::try_from(places).ok().filter(|places| *places as usize <= 2 * MAX_DIGITS)?;
    Some(BigInt::from(10).pow(places))
}

/// A [`Decimal`] without heap memory.
#[derive(Clone, Copy, Debug)]
pub struct Packed {
    sign: Sign,
    magnitude: [u8; PACKED_BYTES],
    exponent: i64,
}

impl Packed {
    pub fn new(number: Decimal) -> Result<Self, Error> {
        let (sign, bytes) = number.digits.to_bytes_le();
        let mut magnitude = [0; PACKED_BYTES];
        magnitude.get_mut(..bytes.len()).ok_or(Error::TooPrecise)?.copy_from_slice(&bytes);
        Ok(Self { sign, magnitude, exponent: number.exponent })
    }

    pub fn unpack(&self) -> Decimal {
        Decimal { digits: BigInt::from_bytes_le(self.sign, &self.magnitude), exponent: self.exponent }
    }

    pub fn sign(&self) -> i64 {
        match self.sign {
            Sign::Minus => -1,
            Sign::NoSign => 0,
            Sign::Plus => 1,
        }
    }
}
