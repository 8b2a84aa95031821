//! String functions. Positions count code points.
//!
//! Follows `ext/strings.go` in cel-go v0.26.0, which Kubernetes v1.34 uses.

use std::fmt::{self, Write};

use super::cost::{self, Priced};
use super::{Args, Overload, format, function, method};
use crate::cel::go;
use crate::cel::meter::{EvalError, Meter};
use crate::cel::types::Sig::{Bool, Dyn, Int, List, Str};
use crate::cel::val::{Outcome, Plain, Val};

pub const STRINGS: &[Overload] = &[
    method("contains", &[Str, Str], Bool, |_, args| Ok(Val::Bool(args.str(0)?.contains(args.str(1)?))))
        .costing(searching)
        .unguarded(),
    method("startsWith", &[Str, Str], Bool, |_, args| Ok(Val::Bool(args.str(0)?.starts_with(args.str(1)?))))
        .costing(cost::one_pass)
        .unguarded(),
    method("endsWith", &[Str, Str], Bool, |_, args| Ok(Val::Bool(args.str(0)?.ends_with(args.str(1)?))))
        .costing(cost::one_pass)
        .unguarded(),
    method("charAt", &[Str, Int], Str, char_at),
    method("indexOf", &[Str, Str], Int, index_of).costing(cost::traversal),
    method("indexOf", &[Str, Str, Int], Int, index_of).costing(cost::traversal),
    method("lastIndexOf", &[Str, Str], Int, last_index_of).costing(cost::traversal),
    method("lastIndexOf", &[Str, Str, Int], Int, last_index_of).costing(cost::traversal),
    method("lowerAscii", &[Str], Str, |meter, args| recased(meter, args, str::make_ascii_lowercase))
        .costing(cost::one_pass),
    method("upperAscii", &[Str], Str, |meter, args| recased(meter, args, str::make_ascii_uppercase))
        .costing(cost::one_pass),
    method("replace", &[Str, Str, Str], Str, replace).costing(cost::two_passes),
    method("replace", &[Str, Str, Str, Int], Str, replace).costing(cost::two_passes),
    method("split", &[Str, Str], List(&Str), split).costing(cost::two_passes),
    method("split", &[Str, Str, Int], List(&Str), split).costing(cost::two_passes),
    method("substring", &[Str, Int], Str, substring).costing(cost::one_pass),
    method("substring", &[Str, Int, Int], Str, substring).costing(cost::one_pass),
    method("trim", &[Str], Str, |_, args| Ok(Val::String(args.str(0)?.trim()))).costing(cost::one_pass),
    method("join", &[List(&Str)], Str, join).costing(joining),
    method("join", &[List(&Str), Str], Str, join).costing(joining),
];

pub const FORMATTING: &[Overload] = &[
    method("format", &[Str, List(&Dyn)], Str, format::format).costing(cost::one_pass),
    function("strings.quote", &[Str], Str, quote).costing(cost::one_pass),
];

pub const JSON_PATCH: &[Overload] = &[function("jsonpatch.escapeKey", &[Str], Str, escape_key).costing(cost::one_pass)];

fn searching<'a>(_: &mut Meter<'a>, args: &Args<'a>) -> Priced<'a> {
    Ok(cost::scan(cost::size(args.get(0))).saturating_mul(cost::scan(cost::size(args.get(1)))))
}

/// The byte at which a position starts; the text's length for the position after the last.
fn byte_at(text: &str, position: i64) -> Option<usize> {
    let position = usize::try_from(position).ok()?;
    if text.as_bytes().get(..position)?.is_ascii() {
        return Some(position);
    }
    text.char_indices().map(|(at, _)| at).chain([text.len()]).nth(position)
}

fn out_of_range<'a>(meter: &mut Meter<'a>, position: i64) -> EvalError<'a> {
    meter.error(format_args!("index out of range: {position}"))
}

fn position_of(text: &str, byte: Option<usize>) -> Val<'static> {
    Val::Int(byte.map_or(-1, |byte| text[..byte].chars().count() as i64))
}

/// How many times an operation applies: a missing or negative count means no limit.
pub fn count_limit(count: Val<'_>) -> usize {
    if let Val::Int(count) = count { usize::try_from(count).unwrap_or(usize::MAX) } else { usize::MAX }
}

fn char_at<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let (text, position) = (args.str(0)?, args.int(1)?);
    meter.work(text.len() / 8)?;
    let rest = &text[byte_at(text, position).ok_or_else(|| out_of_range(meter, position))?..];
    Ok(Val::String(&rest[..rest.chars().next().map_or(0, char::len_utf8)]))
}

fn index_of<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let (text, wanted, from) = (args.str(0)?, args.str(1)?, args.int(2).unwrap_or(0));
    if wanted.is_empty() {
        return Ok(Val::Int(from));
    } else if from < 0 {
        return Err(out_of_range(meter, from));
    }
    Ok(position_of(text, byte_at(text, from).and_then(|start| Some(start + text[start..].find(wanted)?))))
}

fn last_index_of<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let (text, wanted) = (args.str(0)?, args.str(1)?);
    match args.int(2) {
        Err(_) => Ok(position_of(text, text.rfind(wanted))),
        Ok(from) if wanted.is_empty() => Ok(Val::Int(from)),
        Ok(from) if from < 0 => Err(out_of_range(meter, from)),
        Ok(from) => {
            let start = byte_at(text, from).filter(|start| *start < text.len());
            let found = start.and_then(|start| text[..text.floor_char_boundary(start + wanted.len())].rfind(wanted));
            Ok(position_of(text, found))
        }
    }
}

fn recased<'a>(meter: &mut Meter<'a>, args: &Args<'a>, change: fn(&mut str)) -> Outcome<'a> {
    let text = args.str(0)?;
    let copy = meter.room_for::<u8>(text.len())?.alloc_str(text);
    change(copy);
    Ok(Val::String(copy))
}

fn replace<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let (text, old, new) = (args.str(0)?, args.str(1)?, args.str(2)?);
    let matches = || text.match_indices(old).take(count_limit(args.get(3)));
    let count = matches().count();
    let length = (text.len() - count * old.len()).saturating_add(count.saturating_mul(new.len()));
    let mut out = bumpalo::collections::String::with_capacity_in(length, meter.room_for::<u8>(length)?);
    let mut copied = 0;
    for (start, _) in matches() {
        out.push_str(&text[copied..start]);
        out.push_str(new);
        copied = start + old.len();
    }
    out.push_str(&text[copied..]);
    Ok(Val::String(out.into_bump_str()))
}

fn split<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let (text, separator, limit) = (args.str(0)?, args.str(1)?, count_limit(args.get(2)));
    if !separator.is_empty() {
        return Val::collect(meter, text.splitn(limit, separator).map(Val::String));
    }
    let count = text.chars().count().min(limit);
    let mut rest = text;
    let pieces = (1..=count).map(|number| {
        let length = if number == count { rest.len() } else { rest.chars().next().map_or(0, char::len_utf8) };
        let piece;
        (piece, rest) = rest.split_at(length);
        Val::String(piece)
    });
    Val::collect(meter, pieces)
}

fn substring<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let (text, start, end) = (args.str(0)?, args.int(1)?, args.int(2).ok());
    if let Some(end) = end.filter(|end| start > *end) {
        return Err(meter.error(format_args!("invalid substring range. start: {start}, end: {end}")));
    }
    let mut byte = |position| byte_at(text, position).ok_or_else(|| out_of_range(meter, position));
    Ok(Val::String(&text[byte(start)?..end.map_or(Ok(text.len()), byte)?]))
}

/// Two passes over the result; one unit if there is none.
fn joining<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Priced<'a> {
    let (Ok(list), Ok(separator)) = (args.list(0), if args.len == 1 { Ok("") } else { args.str(1) }) else {
        return Ok(1);
    };
    let mut size = (separator.chars().count() as u64).saturating_mul(list.len().saturating_sub(1) as u64);
    for item in list.iter() {
        meter.work(2 + item.scan_work())?;
        if item.as_str().is_none() {
            return Ok(1);
        }
        size = size.saturating_add(cost::size(item));
    }
    Ok(cost::scan(size.saturating_mul(2)))
}

fn join<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let (list, separator) = (args.list(0)?, args.str(1).unwrap_or_default());
    if let Some(other) = list.iter().find(|item| item.as_str().is_none()) {
        return Err(meter.error(format_args!("join: invalid input: {}", Plain(other))));
    }
    let joined = fmt::from_fn(|f| {
        list.iter().filter_map(Val::as_str).enumerate().try_for_each(|(index, item)| {
            f.write_str(if index == 0 { "" } else { separator })?;
            f.write_str(item)
        })
    });
    meter.print(joined).map(Val::String)
}

fn quote<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let text = args.str(0)?;
    let escaped = fmt::from_fn(|f| {
        text.chars().try_for_each(|c| match go::escape_letter(c) {
            Some(letter) => write!(f, "\\{letter}"),
            None => f.write_char(c),
        })
    });
    meter.print(format_args!("\"{escaped}\"")).map(Val::String)
}

fn escape_key<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let key = args.str(0)?;
    let escaped = fmt::from_fn(|f| {
        key.chars().try_for_each(|c| match c {
            '~' => f.write_str("~0"),
            '/' => f.write_str("~1"),
            _ => f.write_char(c),
        })
    });
    meter.print(escaped).map(Val::String)
}
