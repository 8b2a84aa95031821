//! `'%s'.format([…])`. Kubernetes has the early version of it, which prints doubles for an en-US reader.
//!
//! Follows `ext/formatting.go` in cel-go v0.26.0, which Kubernetes v1.34 uses.

use std::fmt::{self, Display};

use super::Args;
use super::conversions::to_string;
use crate::cel::go::{self, Quoted};
use crate::cel::meter::{EvalError, Meter};
use crate::cel::val::{Outcome, Val};
use crate::cel::with_stack;

pub const UNEXPECTED_END: &str = "unexpected end of string";
const DEFAULT_PRECISION: usize = 6;

pub enum Piece<'t> {
    Text(&'t str),
    /// A `%` that takes an argument, or why it cannot be read.
    Clause(Result<Clause, String>),
}

#[derive(Clone, Copy)]
pub struct Clause {
    verb: char,
    precision: usize,
}

pub fn pieces(mut template: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let (piece, rest) = match template.find('%') {
            _ if template.is_empty() => return None,
            Some(0) if template.starts_with("%%") => (Piece::Text("%"), &template[2..]),
            Some(0) => match Clause::parse(&template[1..]) {
                Ok((clause, rest)) => (Piece::Clause(Ok(clause)), rest),
                Err(message) => (Piece::Clause(Err(message)), ""),
            },
            next => {
                let (text, rest) = template.split_at(next.unwrap_or(template.len()));
                (Piece::Text(text), rest)
            }
        };
        template = rest;
        Some(piece)
    })
}

impl Clause {
    fn parse(mut text: &str) -> Result<(Self, &str), String> {
        let unreadable = |cause: String| format!("could not parse formatting clause: {cause}");
        let bad_precision = |cause: String| unreadable(format!("error while parsing precision: {cause}"));
        let mut precision = DEFAULT_PRECISION;
        if let Some(after) = text.strip_prefix('.') {
            let end = after.find(|c: char| !c.is_ascii_digit());
            let end = end.ok_or_else(|| bad_precision("could not find end of precision specifier".to_owned()))?;
            let number = go::atoi(&after[..end])
                .map_err(|cause| bad_precision(format!("error while converting precision to integer: {cause}")))?;
            (precision, text) = (usize::try_from(number).unwrap_or(usize::MAX), &after[end..]);
        }
        match text.bytes().next().map(char::from) {
            Some(verb @ ('s' | 'd' | 'f' | 'e' | 'b' | 'x' | 'X' | 'o')) => Ok((Self { verb, precision }, &text[1..])),
            Some(other) => Err(unreadable(format!("unrecognized formatting clause \"{other}\""))),
            None => Err(UNEXPECTED_END.to_owned()),
        }
    }

    pub fn accepts(self, type_name: &str) -> bool {
        let is_integer = matches!(type_name, "int" | "uint");
        match self.verb {
            'd' | 'o' => is_integer,
            'b' => is_integer || type_name == "bool",
            'x' | 'X' => is_integer || matches!(type_name, "string" | "bytes"),
            // A string may spell a number that has no literal, such as `NaN`.
            'f' | 'e' => matches!(type_name, "double" | "string"),
            _ => is_printable(type_name),
        }
    }

    pub fn refusal(self, type_name: &str) -> String {
        let rule = match self.verb {
            'd' => "decimal clause can only be used on integers",
            'o' => "octal clause can only be used on integers",
            'b' => "only integers and bools can be formatted as binary",
            'x' | 'X' => "only integers, byte buffers, and strings can be formatted as hex",
            'f' => "fixed-point clause can only be used on doubles",
            'e' => "scientific clause can only be used on doubles",
            _ => {
                "string clause can only be used on strings, bools, bytes, ints, doubles, maps, lists, types, \
                 durations, and timestamps"
            }
        };
        format!("error during formatting: {rule}, was given {type_name}")
    }

    fn apply<'a>(self, meter: &mut Meter<'a>, value: Val<'a>) -> Result<&'a str, EvalError<'a>> {
        let is_hex = matches!(self.verb, 'x' | 'X');
        match (self.verb, value) {
            (_, _) if !self.accepts(value.type_name()) => Err(meter.error(self.refusal(value.type_name()))),
            ('s', _) => text(meter, value, 0),
            (_, Val::Int(number)) => meter.print(self.integer(number < 0, number.unsigned_abs())),
            (_, Val::Uint(number)) => meter.print(self.integer(false, number)),
            (_, Val::Bool(flag)) => Ok(if flag { "1" } else { "0" }),
            (_, Val::Bytes(bytes)) => meter.print(self.hex(bytes)),
            (_, Val::String(text)) if is_hex => meter.print(self.hex(text.as_bytes())),
            (_, Val::Double(number)) => self.double(meter, number),
            (_, Val::String("NaN")) => self.double(meter, f64::NAN),
            (_, Val::String("Infinity")) => self.double(meter, f64::INFINITY),
            (_, Val::String("-Infinity")) => self.double(meter, f64::NEG_INFINITY),
            _ => Err(meter.error(self.refusal(value.type_name()))),
        }
    }

    fn integer(self, negative: bool, magnitude: u64) -> impl Display {
        fmt::from_fn(move |f| {
            f.write_str(if negative { "-" } else { "" })?;
            match self.verb {
                'b' => write!(f, "{magnitude:b}"),
                'o' => write!(f, "{magnitude:o}"),
                'x' => write!(f, "{magnitude:x}"),
                'X' => write!(f, "{magnitude:X}"),
                _ => write!(f, "{magnitude}"),
            }
        })
    }

    fn hex(self, bytes: &[u8]) -> impl Display {
        let digits = move |f: &mut fmt::Formatter<'_>, byte| {
            if self.verb == 'X' { write!(f, "{byte:02X}") } else { write!(f, "{byte:02x}") }
        };
        fmt::from_fn(move |f| bytes.iter().try_for_each(|byte| digits(f, byte)))
    }

    fn double<'a>(self, meter: &mut Meter<'a>, number: f64) -> Result<&'a str, EvalError<'a>> {
        let sign = if number < 0.0 { "-" } else { "" };
        let digits = match number.abs() {
            magnitude if magnitude.is_nan() => "NaN".to_owned(),
            f64::INFINITY => "∞".to_owned(),
            magnitude if self.verb == 'e' => scientific(magnitude),
            magnitude => grouped(&fixed(magnitude, self.precision)),
        };
        meter.work(digits.len() * 4)?;
        // With `%e`, it takes the precision for a width.
        let width = if self.verb == 'e' { self.precision % 65_536 } else { 0 };
        meter.print(format_args!("{:>width$}", format!("{sign}{digits}")))
    }
}

fn is_printable(type_name: &str) -> bool {
    matches!(type_name, "int" | "uint" | "double" | "bool" | "string" | "bytes" | "list" | "map" | "type" | "null_type")
        || type_name.starts_with("google.protobuf.")
}

/// The API server keeps the most digits it may print in 16 signed bits, and the fewest in 8.
fn fixed(magnitude: f64, precision: usize) -> String {
    /// No double has more.
    const MAX_DIGITS: usize = 1074;
    let exact = match usize::try_from(precision as i16) {
        Ok(most) => format!("{magnitude:.*}", most.min(MAX_DIGITS)),
        Err(_) => magnitude.to_string(),
    };
    let (whole, fraction) = exact.split_once('.').unwrap_or((&exact, ""));
    let fraction = format!("{:0<fewest$}", fraction.trim_end_matches('0'), fewest = precision % 256);
    if fraction.is_empty() { whole.to_owned() } else { format!("{whole}.{fraction}") }
}

/// Puts commas between thousands.
fn grouped(digits: &str) -> String {
    let whole = digits.find('.').unwrap_or(digits.len());
    let comma_before = |index: usize| (index > 0 && index < whole && (whole - index).is_multiple_of(3)).then_some(',');
    digits.char_indices().flat_map(|(index, c)| comma_before(index).into_iter().chain([c])).collect()
}

fn scientific(magnitude: f64) -> String {
    const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let (digits, exponent) = go::split_exponent(format!("{magnitude:.DEFAULT_PRECISION$e}"));
    let raised = |c: char| c.to_digit(10).map_or('⁻', |digit| SUPERSCRIPTS[digit as usize]);
    let exponent = format!("{}{:02}", if exponent < 0 { "-" } else { "" }, exponent.abs());
    format!("{digits}×10{}", exponent.chars().map(raised).collect::<String>())
}

pub fn format<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let mut arguments = args.list(1)?.iter();
    let given = arguments.len();
    let mut parts = Vec::new();
    for piece in pieces(args.str(0)?) {
        parts.push(match piece {
            Piece::Text(text) => text,
            Piece::Clause(clause) => {
                let value = arguments.next().ok_or_else(|| meter.error(format_args!("index {given} out of range")))?;
                clause.map_err(|message| meter.error(message))?.apply(meter, value)?
            }
        });
    }
    meter.print(fmt::from_fn(|f| parts.iter().try_for_each(|part| f.write_str(part)))).map(Val::String)
}

fn failure<'a>(meter: &mut Meter<'a>, cause: impl Display) -> EvalError<'a> {
    meter.error(format_args!("error during formatting: {cause}"))
}

/// A value as `%s` prints it.
fn text<'a>(meter: &mut Meter<'a>, value: Val<'a>, depth: usize) -> Result<&'a str, EvalError<'a>> {
    let depth = meter.descend(depth)?;
    let mut items = Vec::new();
    let brackets = if let Some(list) = value.as_list() {
        for item in list.iter() {
            items.push((None, with_stack(|| member(meter, item, depth))?));
        }
        ["[", "]"]
    } else if let Some(map) = value.as_map() {
        for (key, item) in map.iter() {
            if !matches!(key, Val::String(_) | Val::Bool(_) | Val::Int(_) | Val::Uint(_)) {
                return Err(failure(
                    meter,
                    format_args!("no formatting function for map key of type {}", key.type_name()),
                ));
            }
            items.push((Some(member(meter, key, depth)?), with_stack(|| member(meter, item, depth))?));
        }
        items.sort_by_key(|entry| entry.0);
        ["{", "}"]
    } else {
        return to_string(meter, value).map_err(|fault| match fault {
            EvalError::Error(cause) => {
                failure(meter, format_args!("could not convert argument {} to string", Quoted(cause)))
            }
            other => other,
        });
    };
    let listed = fmt::from_fn(|f| {
        items.iter().enumerate().try_for_each(|(index, (key, item))| {
            let (separator, colon) = (if index == 0 { "" } else { ", " }, key.map_or("", |_| ":"));
            write!(f, "{separator}{}{colon}{item}", key.unwrap_or_default())
        })
    });
    meter.print(format_args!("{}{listed}{}", brackets[0], brackets[1]))
}

/// A value inside a list or a map, where it looks more like a literal.
fn member<'a>(meter: &mut Meter<'a>, value: Val<'a>, depth: usize) -> Result<&'a str, EvalError<'a>> {
    let prefix = match value {
        _ if !is_printable(value.type_name()) => {
            return Err(failure(meter, format_args!("no formatting function for {}", value.type_name())));
        }
        Val::Double(number) if number.is_finite() => return meter.print(format_args!("{number:.DEFAULT_PRECISION$}")),
        Val::Duration(_) | Val::Timestamp(_) => return meter.print(value),
        Val::String(_) | Val::Double(_) => "",
        Val::Bytes(_) => "b",
        _ => return text(meter, value, depth),
    };
    let plain = text(meter, value, depth)?;
    meter.print(format_args!("{prefix}{}", Quoted(plain)))
}
