//! Equality and order. Numbers compare across their three types.
//!
//! Follows `common/types/compare.go` in cel-go v0.26.0, which Kubernetes v1.34 uses.

use std::cmp::Ordering;

use super::opaque::Opaque;
use super::{List, Map, Object, Val};
use crate::cel::meter::{EvalError, Meter, NO_OVERLOAD};
use crate::cel::with_stack;

/// Whether two values are equal; none if the left is a library's value that refuses the comparison.
#[inline]
pub fn equal<'a>(meter: &mut Meter<'a>, a: Val<'a>, b: Val<'a>) -> Result<Option<bool>, EvalError<'a>> {
    equal_at(meter, a, b, 0)
}

/// The position of the first of `items` that equals `wanted`.
pub fn position<'a>(
    meter: &mut Meter<'a>,
    items: impl Iterator<Item = Val<'a>>,
    wanted: Val<'a>,
) -> Result<Option<usize>, EvalError<'a>> {
    for (index, item) in items.enumerate() {
        meter.work(1)?;
        if equal(meter, wanted, item)? == Some(true) {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

fn equal_at<'a>(meter: &mut Meter<'a>, a: Val<'a>, b: Val<'a>, depth: usize) -> Result<Option<bool>, EvalError<'a>> {
    Ok(Some(match (a, b) {
        (Val::String(x), Val::String(y)) => x.len() == y.len() && meter.work(a.scan_work()).map(|()| x == y)?,
        (Val::Bytes(x), Val::Bytes(y)) => x.len() == y.len() && meter.work(a.scan_work()).map(|()| x == y)?,
        (Val::Null, Val::Null) | (Val::Variables, Val::Variables) => true,
        (Val::Null, _) | (_, Val::Null) => false,
        (Val::Type(a), Val::Type(b)) => a == b,
        (Val::Optional(Some(a)), Val::Optional(Some(b))) => {
            let depth = meter.descend(depth)?;
            return with_stack(|| equal_at(meter, a.intact()?, b.intact()?, depth));
        }
        (Val::Optional(None), Val::Optional(None)) => true,
        (Val::Opaque(a), Val::Opaque(b)) => {
            meter.work(a.scan_work())?;
            return Ok(Opaque::equal(a, b));
        }
        (Val::Opaque(_) | Val::Variables, _) => return Ok(None),
        (Val::Object(a), Val::Object(b)) => with_stack(|| equal_objects(meter, a, b, depth))?,
        (Val::Unordered(own), _) if let Some(other) = b.as_list() => match own.aligned(meter, other)? {
            Some(own) => with_stack(|| equal_lists(meter, own, other, depth))? != Some(false),
            None => false,
        },
        _ => match (a.as_list().zip(b.as_list()), a.as_map().zip(b.as_map())) {
            // Only the result of `+` passes on an item's refusal.
            (Some((x, y)), _) => {
                let equal = with_stack(|| equal_lists(meter, x, y, depth))?;
                return Ok(if matches!(a, Val::JoinedList(_)) { equal } else { equal.or(Some(true)) });
            }
            (_, Some((a, b))) => with_stack(|| equal_maps(meter, a, b, depth))?,
            _ => matches!(order(a, b), Ok(Ordering::Equal)),
        },
    }))
}

/// Inside a collection, the API server takes a refused comparison for agreement.
fn differ<'a>(meter: &mut Meter<'a>, a: Val<'a>, b: Val<'a>, depth: usize) -> Result<bool, EvalError<'a>> {
    let depth = meter.descend(depth)?;
    Ok(equal_at(meter, a, b, depth)? == Some(false))
}

fn equal_lists<'a>(
    meter: &mut Meter<'a>,
    a: List<'a>,
    b: List<'a>,
    depth: usize,
) -> Result<Option<bool>, EvalError<'a>> {
    if a.len() != b.len() {
        return Ok(Some(false));
    }
    let mut verdict = Some(true);
    for (a, b) in a.iter().zip(b.iter()) {
        let depth = meter.descend(depth)?;
        match equal_at(meter, a, b, depth)? {
            Some(true) => {}
            Some(false) => return Ok(Some(false)),
            None => verdict = None,
        }
    }
    Ok(verdict)
}

fn equal_maps<'a>(meter: &mut Meter<'a>, a: Map<'a>, b: Map<'a>, depth: usize) -> Result<bool, EvalError<'a>> {
    if a.len() != b.len() {
        return Ok(false);
    }
    for (key, value) in a.iter() {
        meter.work(4 + key.scan_work())?;
        match b.get(key) {
            Some(other) if !differ(meter, value, other, depth)? => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}

fn equal_objects<'a>(
    meter: &mut Meter<'a>,
    a: &Object<'a>,
    b: &Object<'a>,
    depth: usize,
) -> Result<bool, EvalError<'a>> {
    if a.type_name != b.type_name || a.fields.len() != b.fields.len() {
        return Ok(false);
    }
    for (a, b) in a.fields.iter().zip(b.fields) {
        if a.0 != b.0 || differ(meter, a.1, b.1, depth)? {
            return Ok(false);
        }
    }
    Ok(true)
}

pub fn is_ordered(value: Val<'_>) -> bool {
    use Val::{Bool, Bytes, Double, Duration, Int, String, Timestamp, Uint};
    matches!(value, Bool(_) | Int(_) | Uint(_) | Double(_) | String(_) | Bytes(_) | Duration(_) | Timestamp(_))
}

#[inline]
pub fn order(a: Val<'_>, b: Val<'_>) -> Result<Ordering, EvalError<'static>> {
    const NAN: EvalError<'static> = EvalError::Error(&"NaN values cannot be ordered");
    let floats = |a: f64, b: f64| a.partial_cmp(&b).ok_or(NAN);
    match (a, b) {
        (Val::Int(a), Val::Int(b)) | (Val::Duration(a), Val::Duration(b)) => Ok(a.cmp(&b)),
        (Val::Uint(a), Val::Uint(b)) => Ok(a.cmp(&b)),
        (Val::Int(a), Val::Uint(b)) => Ok(i128::from(a).cmp(&i128::from(b))),
        (Val::Uint(a), Val::Int(b)) => Ok(i128::from(a).cmp(&i128::from(b))),
        (Val::Double(a), Val::Double(b)) => floats(a, b),
        (Val::Double(a), Val::Int(b)) => floats(a, b as f64),
        (Val::Double(a), Val::Uint(b)) => floats(a, b as f64),
        (Val::Int(a), Val::Double(b)) => floats(a as f64, b),
        (Val::Uint(a), Val::Double(b)) => floats(a as f64, b),
        (Val::Double(a), _) if a.is_nan() => Err(NAN),
        (Val::Bool(a), Val::Bool(b)) => Ok(a.cmp(&b)),
        (Val::String(a), Val::String(b)) => Ok(a.cmp(b)),
        (Val::Bytes(a), Val::Bytes(b)) => Ok(a.cmp(b)),
        (Val::Timestamp(a), Val::Timestamp(b)) => Ok(a.instant().cmp(&b.instant())),
        _ => Err(NO_OVERLOAD),
    }
}

/// Rounds toward zero; none if out of range. The API server refuses both ends of the range.
pub fn truncate_to_int(value: f64) -> Option<i64> {
    (value > i64::MIN as f64 && value < i64::MAX as f64).then_some(value as i64)
}

pub fn truncate_to_uint(value: f64) -> Option<u64> {
    (value >= 0.0 && value < u64::MAX as f64).then_some(value as u64)
}

pub fn exact_int(value: f64) -> Option<i64> {
    truncate_to_int(value).filter(|_| value.fract() == 0.0)
}

pub fn exact_uint(value: f64) -> Option<u64> {
    truncate_to_uint(value).filter(|_| value.fract() == 0.0)
}
