//! The API server's prices for calls. Each is known before the call runs, so nothing unaffordable is done.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/cel/library/cost.go` in Kubernetes v1.34.

use super::Args;
use crate::cel::meter::{EvalError, Meter};
use crate::cel::val::Val;
use crate::cel::val::opaque::Opaque;
use crate::cel::with_stack;

pub const NEW_LIST: u64 = 10;
pub const NEW_MAP: u64 = 30;
pub const NEW_OBJECT: u64 = 40;

pub type Priced<'a> = Result<u64, EvalError<'a>>;
pub type Price = for<'a> fn(&mut Meter<'a>, &Args<'a>) -> Priced<'a>;

#[derive(Clone, Copy, Debug)]
pub enum Cost {
    One,
    /// The API server prices these by the function's name.
    Always(Price),
    /// And these by overload, so a call that `dyn` arguments leave open costs one.
    IfResolved(Price),
}

/// A value's size as the cost model sees it: one, if it has none.
#[inline]
pub fn size(mut value: Val<'_>) -> u64 {
    while let Val::Optional(Some(inner)) = value {
        value = *inner;
    }
    match value {
        Val::Opaque(Opaque::Ip(address)) => 4 + 12 * u64::from(address.is_ipv6()),
        Val::Opaque(Opaque::Cidr(_, bits)) => bits.div_ceil(8).into(),
        _ => value.size().map_or(1, |size| size as u64),
    }
}

/// The price of reading `size` characters. The floating point matters: 30 of them cost 4.
#[inline]
pub fn scan(size: u64) -> u64 {
    let exact = size as f64 * 0.1;
    let whole = exact as u64;
    whole + u64::from((whole as f64) < exact)
}

/// The price of matching a text against a pattern of this length.
pub fn regex(text: Val<'_>, pattern_size: u64) -> u64 {
    scan(size(text) + 1).saturating_mul(pattern_size.div_ceil(4))
}

/// The price of `==`, and of ordering strings or bytes.
#[inline]
pub fn comparison(a: Val<'_>, b: Val<'_>) -> u64 {
    match (a, b) {
        (Val::String(a), Val::String(b)) if a.len().min(b.len()) <= 10 => u64::from(!a.is_empty() && !b.is_empty()),
        _ => scan(size(a).min(size(b))),
    }
}

pub fn one_pass<'a>(_: &mut Meter<'a>, args: &Args<'a>) -> Priced<'a> {
    Ok(scan(size(args.get(0))))
}

pub fn two_passes<'a>(_: &mut Meter<'a>, args: &Args<'a>) -> Priced<'a> {
    Ok(scan(size(args.get(0)) * 2))
}

/// The price of visiting everything in the first argument. Short strings are free.
pub fn traversal<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Priced<'a> {
    traverse(meter, args.get(0), 0)
}

fn traverse<'a>(meter: &mut Meter<'a>, value: Val<'a>, depth: usize) -> Priced<'a> {
    let depth = meter.descend(depth)?;
    let mut add = |total: u64, item| Ok(total.saturating_add(with_stack(|| traverse(meter, item, depth))?));
    match (value, value.as_list(), value.as_map()) {
        (Val::String(text), ..) => Ok((text.len() as f64 * 0.1) as u64),
        (Val::Bytes(bytes), ..) => Ok((bytes.len() as f64 * 0.1) as u64),
        (_, Some(list), _) => list.iter().try_fold(0, add),
        (_, _, Some(map)) => map.iter().flat_map(<[Val; 2]>::from).try_fold(0, &mut add),
        _ => Ok(1),
    }
}
