//! Timestamps and durations, read and written as Go does.

use std::fmt;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, date};

use crate::cel::meter::EvalError;

pub const NANOS_PER_SECOND: i64 = 1_000_000_000;
/// From the start of year 1 to the end of year 9999.
const SECONDS: std::ops::RangeInclusive<i64> = -62_135_596_800..=253_402_300_799;
/// The calendar, weekdays included, repeats every 400 years.
pub const SECONDS_PER_ERA: i64 = 146_097 * 86_400;
const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);

#[derive(Clone, Copy, Debug)]
pub struct Timestamp {
    pub seconds: i64,
    pub nanos: i32,
    /// The offset that it was written with, in seconds. It shows only when printed.
    offset: i32,
}

impl Timestamp {
    pub fn new(seconds: i64, nanos: i32) -> Result<Self, EvalError<'static>> {
        if SECONDS.contains(&seconds) {
            Ok(Self { seconds, nanos, offset: 0 })
        } else {
            Err(EvalError::Error(&"timestamp overflow"))
        }
    }

    pub fn parse(text: &str) -> Result<Self, EvalError<'static>> {
        let malformed = EvalError::Error(&"type conversion error from 'string' to 'google.protobuf.Timestamp'");
        let (seconds, nanos, offset) = parse_rfc3339(text).ok_or(malformed)?;
        Ok(Self { offset, ..Self::new(seconds, nanos)? })
    }

    /// Nanoseconds since 1970.
    pub fn instant(self) -> i128 {
        i128::from(self.seconds) * i128::from(NANOS_PER_SECOND) + i128::from(self.nanos)
    }

    pub fn plus(self, nanos: i64) -> Result<Self, EvalError<'static>> {
        let (sum, second) = (self.instant() + i128::from(nanos), i128::from(NANOS_PER_SECOND));
        Ok(Self { offset: self.offset, ..Self::new(sum.div_euclid(second) as i64, sum.rem_euclid(second) as i32)? })
    }

    /// The year, and the rest of the date and time, at an offset from UTC. The year is given apart because
    /// an offset can take it past 9999.
    pub fn local(self, offset: i64) -> (i64, DateTime) {
        let seconds = self.seconds.saturating_add(offset);
        let within_era = SignedDuration::new(seconds.rem_euclid(SECONDS_PER_ERA), self.nanos);
        let time = EPOCH.saturating_add(within_era);
        (i64::from(time.year()) + 400 * seconds.div_euclid(SECONDS_PER_ERA), time)
    }
}

/// RFC 3339, with no trailing zeros in the fraction.
impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (year, time) = self.local(self.offset.into());
        write!(f, "{year:04}-{:02}-{:02}T{}", time.month(), time.day(), time.time())?;
        match (self.offset.abs() / 60, if self.offset < 0 { '-' } else { '+' }) {
            (0, _) => f.write_str("Z"),
            (minutes, sign) => write!(f, "{sign}{:02}:{:02}", minutes / 60, minutes % 60),
        }
    }
}

fn take_digits<'t>(rest: &mut &'t str) -> &'t str {
    let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    *rest = after;
    digits
}

/// A number of exactly `width` digits, at most `max`, followed by `separator`.
fn take_number(rest: &mut &str, width: usize, max: i32, separator: &str) -> Option<i32> {
    let digits = take_digits(rest);
    *rest = rest.strip_prefix(separator)?;
    digits.parse().ok().filter(|number| digits.len() == width && *number <= max)
}

/// `YYYY-MM-DD`.
pub fn parse_date(mut text: &str) -> Option<Date> {
    let year = take_number(&mut text, 4, 9999, "-")?;
    let month = take_number(&mut text, 2, 12, "-")?;
    let day = take_number(&mut text, 2, 31, "")?;
    Date::new(year as i16, month as i8, day as i8).ok().filter(|_| text.is_empty())
}

/// Seconds since 1970, nanoseconds and offset. Go also takes a one-digit hour, and a comma before the fraction.
fn parse_rfc3339(text: &str) -> Option<(i64, i32, i32)> {
    let (day, mut rest) = text.split_once('T')?;
    let hour_width = rest.find(':').filter(|width| *width <= 2)?;
    let hour = take_number(&mut rest, hour_width, 23, ":")?;
    let minute = take_number(&mut rest, 2, 59, ":")?;
    let second = take_number(&mut rest, 2, 59, "")?;
    let mut nanos = 0;
    if let Some(fraction) = rest.strip_prefix(['.', ',']) {
        rest = fraction;
        let digits = take_digits(&mut rest);
        let digits = digits.get(..9).unwrap_or(digits);
        nanos = digits.parse::<i32>().ok()? * 10_i32.pow(9 - digits.len() as u32);
    }
    let offset = match rest.split_at_checked(1)? {
        ("Z", "") => 0,
        (sign @ ("+" | "-"), mut zone) => {
            let minutes = take_number(&mut zone, 2, 24, ":")? * 60 + take_number(&mut zone, 2, 60, "")?;
            zone.is_empty().then_some(if sign == "-" { -60 } else { 60 } * minutes)?
        }
        _ => return None,
    };
    let midnight = parse_date(day)?.duration_since(EPOCH.date()).as_secs();
    Some((midnight + i64::from(hour * 3600 + minute * 60 + second - offset), nanos, offset))
}

/// `time.ParseDuration`: nanoseconds, from a text such as `-1h30.5m`.
pub fn parse_duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let mut total = 0_u64;
    loop {
        total = total.checked_add(take_duration_term(&mut rest)?)?;
        if rest.is_empty() {
            return if text.starts_with('-') { 0_i64.checked_sub_unsigned(total) } else { total.try_into().ok() };
        }
    }
}

fn take_duration_term(rest: &mut &str) -> Option<u64> {
    let whole = take_digits(rest);
    let fraction = rest.strip_prefix('.').map_or("", |after| {
        *rest = after;
        take_digits(rest)
    });
    let (unit, after) = rest.split_at(rest.find(|c: char| c == '.' || c.is_ascii_digit()).unwrap_or(rest.len()));
    *rest = after;
    let unit: u64 = match unit {
        _ if whole.is_empty() && fraction.is_empty() => return None,
        "ns" => 1,
        "us" | "\u{b5}s" | "\u{3bc}s" => 1_000,
        "ms" => 1_000_000,
        "s" => 1_000_000_000,
        "m" => 60_000_000_000,
        "h" => 3_600_000_000_000,
        _ => return None,
    };
    // Digits past what fits are dropped, and the rest is scaled in floating point, which decides the rounding.
    let (mut numerator, mut scale) = (0_i64, 1.0);
    for digit in fraction.bytes() {
        let Some(next) = numerator.checked_mul(10).and_then(|it| it.checked_add((digit - b'0').into())) else { break };
        (numerator, scale) = (next, scale * 10.0);
    }
    let whole: u64 = if whole.is_empty() { 0 } else { whole.parse().ok()? };
    whole.checked_mul(unit)?.checked_add((numerator as f64 * (unit as f64 / scale)) as u64)
}

/// A number of nanoseconds in a larger unit, rounded as Go rounds it.
pub fn duration_in(nanos: i64, unit: i64) -> f64 {
    (nanos / unit) as f64 + (nanos % unit) as f64 / unit as f64
}

/// A duration as `string()` prints it, such as `90.5s`.
pub struct Seconds(pub i64);

impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}s", duration_in(self.0, NANOS_PER_SECOND))
    }
}
