//! Reading the text of a quantity.

use num_bigint::BigInt;
use num_traits::Zero;

use super::decimal::{Decimal, MAX_DIGITS, Packed};
use super::{Amount, BINARY_SUFFIXES, DECIMAL_SUFFIXES, Error, Notation, Quantity};

const NANO: i32 = -9;

/// The parts of a quantity's text.
pub struct Spelling<'t> {
    text: &'t str,
    negative: bool,
    has_digits: bool,
    /// Without leading zeros, so possibly empty.
    whole: &'t str,
    fraction: &'t str,
    notation: Notation,
    /// The suffix, as a power of two for binary notation and of ten otherwise.
    power: i32,
}

fn split_while(text: &str, wanted: impl Fn(&u8) -> bool) -> (&str, &str) {
    text.split_at(text.bytes().take_while(wanted).count())
}

impl<'t> Spelling<'t> {
    pub fn split(text: &'t str) -> Result<Self, Error> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (whole, rest) = split_while(unsigned, u8::is_ascii_digit);
        let (fraction, suffix) =
            rest.strip_prefix('.').map_or(("", rest), |rest| split_while(rest, u8::is_ascii_digit));
        let (_, exponent) = split_while(suffix, |byte| b"eEinumkKMGTP".contains(byte));
        let exponent = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        if text.is_empty() || !exponent.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(Error::Format);
        }
        let (notation, power) = interpret(suffix).ok_or(Error::Suffix)?;
        Ok(Self {
            text,
            negative: text.starts_with('-'),
            has_digits: !whole.is_empty() || !fraction.is_empty(),
            whole: whole.trim_start_matches('0'),
            fraction,
            notation,
            power,
        })
    }

    pub fn quantity(&self) -> Result<Quantity, Error> {
        match self.small() {
            Some((value, scale)) => Ok(Quantity { amount: Amount::Small { value, scale }, notation: self.notation }),
            None => self.large(),
        }
    }

    /// Whether the text is written back unchanged, and has no scale finer than `finest`.
    pub fn is_kept_from(&self, finest: i32) -> bool {
        let Some((value, scale)) = self.small() else { return false };
        if self.notation == Notation::Binary {
            let count = value >> self.power;
            let plain = self.text.len() == self.whole.len() + "Ki".len();
            return count % 8 != 0 || (plain && count % 1024 != 0);
        }
        self.text == "0" || (scale >= finest && scale % 3 == 0 && value % 1000 != 0 && !self.whole.is_empty())
    }

    /// The value and scale, where the API server's cautious estimate says that they fit 64 bits.
    fn small(&self) -> Option<(i64, i32)> {
        let length = i32::try_from(self.whole.len().max(1) + self.fraction.len()).ok()?;
        let (fits, scale, bits) = match self.notation {
            Notation::Binary => (self.fraction.is_empty() && length <= 14 - self.power * 3 / 10, 0, self.power),
            _ => (length <= 18, self.power.checked_sub(i32::try_from(self.fraction.len()).ok()?)?, 0),
        };
        if !fits || scale < NANO {
            return None;
        }
        let digits = self.whole.bytes().chain(self.fraction.bytes());
        let value = digits.fold(0_i64, |value, digit| value * 10 + i64::from(digit - b'0')).checked_mul(1 << bits)?;
        Some((if self.negative { -value } else { value }, scale))
    }

    fn large(&self) -> Result<Quantity, Error> {
        if !self.has_digits {
            return Err(Error::Numeric);
        }
        let all = [self.whole, self.fraction].concat();
        let significant = all.trim_matches('0');
        if significant.len() > MAX_DIGITS {
            return Err(Error::TooPrecise);
        }
        let digits: BigInt = significant.parse().unwrap_or_default();
        let binary = self.notation == Notation::Binary;
        let written_scale = if binary { 0 } else { i64::from(self.power) } - self.fraction.len() as i64;
        let mut scale = if digits.is_zero() { i32::try_from(written_scale).unwrap_or(NANO) } else { NANO };
        let exponent = written_scale + (all.len() - all.trim_end_matches('0').len()) as i64;
        let mut number = Decimal::new(if binary { digits << self.power } else { digits }, exponent)
            .round_away_from_zero(NANO.into());
        let largest = Decimal::new(i64::MAX.into(), 0);
        if binary && number.compare(&largest).is_gt() {
            (number, scale) = (largest, 0);
        }
        let below_one = !number.digits().is_zero() && number.compare(&Decimal::new(1.into(), 0)).is_lt();
        let notation = if binary && below_one { Notation::Decimal } else { self.notation };
        let number = Packed::new(if self.negative { number.negated() } else { number })?;
        Ok(Quantity { amount: Amount::Large { number, scale }, notation })
    }
}

fn interpret(suffix: &str) -> Option<(Notation, i32)> {
    let listed = |table: &[(&str, i32)]| table.iter().find(|(name, _)| *name == suffix).map(|(_, power)| *power);
    if let Some(power) = listed(&DECIMAL_SUFFIXES) {
        return Some((Notation::Decimal, power));
    }
    if let Some(power) = listed(&BINARY_SUFFIXES) {
        return Some((Notation::Binary, power));
    }
    // The API server reads 64 bits and keeps 32.
    let exponent: i64 = suffix.strip_prefix(['e', 'E'])?.parse().ok()?;
    Some((Notation::Exponent, exponent as i32))
}
