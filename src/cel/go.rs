//! How Go prints and reads strings and numbers, which shows in results and in messages.

use std::fmt::{self, Write};

/// Text as `%q` prints it.
pub struct Quoted<'t>(pub &'t str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for c in self.0.chars() {
            match (escape_letter(c), u32::from(c)) {
                (Some(letter), _) => write!(f, "\\{letter}")?,
                _ if is_printable(c) => f.write_char(c)?,
                (_, code @ ..0x80) => write!(f, "\\x{code:02x}")?,
                (_, code @ ..0x1_0000) => write!(f, "\\u{code:04x}")?,
                (_, code) => write!(f, "\\U{code:08x}")?,
            }
        }
        f.write_char('"')
    }
}

/// What follows the backslash, for characters that have a short escape.
pub fn escape_letter(c: char) -> Option<char> {
    Some(match c {
        '\x07' => 'a',
        '\x08' => 'b',
        '\x0c' => 'f',
        '\n' => 'n',
        '\r' => 'r',
        '\t' => 't',
        '\x0b' => 'v',
        '\\' | '"' => c,
        _ => return None,
    })
}

fn is_printable(c: char) -> bool {
    if c.is_ascii() {
        return !c.is_ascii_control();
    }
    // Rust agrees with Go on what is printable, except for a combining mark at the start of a string.
    let mut bytes = [b'a'; 5];
    let length = c.encode_utf8(&mut bytes[1..]).len();
    str::from_utf8(&bytes[..=length]).is_ok_and(|text| text.escape_debug().nth(1) == Some(c))
}

/// A float as `%g` prints it.
pub struct Float(pub f64);

impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            value if value.is_nan() => f.write_str("NaN"),
            f64::INFINITY => f.write_str("+Inf"),
            f64::NEG_INFINITY => f.write_str("-Inf"),
            value if value == 0.0 || (1e-4..1e6).contains(&value.abs()) => write!(f, "{value}"),
            value => {
                let (digits, exponent) = split_exponent(format!("{value:e}"));
                write!(f, "{digits}e{exponent:+03}")
            }
        }
    }
}

/// The two halves of what `{:e}` prints.
pub fn split_exponent(mut text: String) -> (String, i32) {
    let at = text.find('e').unwrap_or(text.len());
    let exponent = text.get(at + 1..).and_then(|digits| digits.parse().ok()).unwrap_or_default();
    text.truncate(at);
    (text, exponent)
}

/// `strconv.ParseFloat`, which refuses what is too large, and reads hexadecimal and `1_000`.
pub fn parse_float(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if unsigned.contains('_') {
        let radix = if unsigned.starts_with("0x") || unsigned.starts_with("0X") { 16 } else { 10 };
        let is_digit = |c: char| c.is_digit(radix) || (radix == 16 && matches!(c, 'x' | 'X'));
        let separates =
            |(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(|c: char| c.is_digit(radix));
        return text.match_indices('_').all(separates).then(|| parse_float(&text.replace('_', "")))?;
    }
    if unsigned.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return text.parse().ok().filter(|value: &f64| !value.is_nan() || unsigned == text);
    }
    let value = match unsigned.strip_prefix("0x").or_else(|| unsigned.strip_prefix("0X")) {
        Some(hex) => parse_hex_float(hex)?.copysign(if text.starts_with('-') { -1.0 } else { 1.0 }),
        None => text.parse().ok()?,
    };
    value.is_finite().then_some(value)
}

fn parse_hex_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if digits.contains('+') {
        return None;
    }
    let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let shift = exponent.parse::<i32>().ok()?.checked_sub(i32::try_from(fraction.len()).ok()?.checked_mul(4)?)?;
    // In two steps, since the power alone may be out of range.
    Some(mantissa as f64 * 2_f64.powi(shift / 2) * 2_f64.powi(shift - shift / 2))
}

/// `strconv.Atoi`, with its message.
pub fn atoi(text: &str) -> Result<i64, String> {
    text.parse().map_err(|error| number_error("Atoi", text, &error))
}

pub fn number_error(function: &str, text: &str, error: &std::num::ParseIntError) -> String {
    use std::num::IntErrorKind::{NegOverflow, PosOverflow};
    let cause = if matches!(error.kind(), PosOverflow | NegOverflow) { "value out of range" } else { "invalid syntax" };
    format!("strconv.{function}: parsing {}: {cause}", Quoted(text))
}
