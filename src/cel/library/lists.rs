//! Kubernetes' list functions, the sets library, and CEL's list extensions.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/cel/library/lists.go` in Kubernetes v1.37.

use std::cmp::Ordering;

use super::cost::{self, Priced};
use super::{Args, Overload, Run, function, method, operators, unsupported};
use crate::cel::meter::{EvalError, Meter, NO_OVERLOAD};
use crate::cel::types::Sig::{self, A, Bool, Bytes, Double, Duration, Dyn, Int, Str, Timestamp, Uint};
use crate::cel::val::compare::{is_ordered, order, position};
use crate::cel::val::{List, Outcome, Val};
use crate::cel::with_stack;
use crate::document::value::ArenaVec;

/// The function that `sortBy` stands for. It takes the list and its keys.
pub const SORT_BY: &str = "@sortByAssociatedKeys";

const LIST: Sig = Sig::List(&A);

/// One overload for each type that has an order, which `$item` stands for.
macro_rules! for_ordered_types {
    ($item:ident => $overload:expr) => {
        for_ordered_types!($item => $overload; Int, Uint, Double, Bool, Duration, Timestamp, Str, Bytes)
    };
    ($item:ident => $overload:expr; $($sig:expr),*) => {
        &[$({
            const $item: Sig = $sig;
            $overload
        }),*]
    };
}

const fn scanning(name: &'static str, params: &'static [Sig], result: Sig, run: Run) -> Overload {
    method(name, params, result, run).costing(cost::traversal)
}

pub const KUBERNETES: &[Overload] = &[
    scanning("sum", &[Sig::List(&Int)], Int, |meter, args| sum(meter, args, Val::Int(0))),
    scanning("sum", &[Sig::List(&Uint)], Uint, |meter, args| sum(meter, args, Val::Uint(0))),
    scanning("sum", &[Sig::List(&Double)], Double, |meter, args| sum(meter, args, Val::Double(0.0))),
    scanning("sum", &[Sig::List(&Duration)], Duration, |meter, args| sum(meter, args, Val::Duration(0))),
    scanning("indexOf", &[LIST, A], Int, |meter, args| {
        Ok(Val::Int(position(meter, args.list(0)?.iter(), args.get(1))?.map_or(-1, |index| index as i64)))
    }),
    scanning("lastIndexOf", &[LIST, A], Int, |meter, args| {
        let list = args.list(0)?;
        let from_end = position(meter, list.iter().rev(), args.get(1))?;
        Ok(Val::Int(from_end.map_or(-1, |count| (list.len() - 1 - count) as i64)))
    }),
];

/// What is no list stands for a list of itself.
pub const INCLUDES: &[Overload] = &[scanning("includes", &[Dyn, Dyn], Bool, |meter, args| {
    let found = match args.get(0).as_list() {
        Some(list) => position(meter, list.iter(), args.get(1)),
        None => position(meter, std::iter::once(args.get(0)), args.get(1)),
    };
    Ok(Val::Bool(found?.is_some()))
})];

pub const IS_SORTED: &[Overload] = for_ordered_types!(T => scanning("isSorted", &[Sig::List(&T)], Bool, is_sorted));
pub const MIN: &[Overload] = for_ordered_types!(T => scanning("min", &[Sig::List(&T)], T, min));
pub const MAX: &[Overload] = for_ordered_types!(T => scanning("max", &[Sig::List(&T)], T, max));

pub const SETS: &[Overload] = &[
    function("sets.contains", &[LIST, LIST], Bool, |meter, args| {
        contains_all(meter, args.list(0)?, args.list(1)?).map(Val::Bool)
    })
    .costing(|_, args| Ok(1 + pairs(args))),
    function("sets.equivalent", &[LIST, LIST], Bool, |meter, args| {
        let (a, b) = (args.list(0)?, args.list(1)?);
        Ok(Val::Bool(contains_all(meter, a, b)? && contains_all(meter, b, a)?))
    })
    .costing(|_, args| Ok(1 + 2 * pairs(args))),
    function("sets.intersects", &[LIST, LIST], Bool, intersects).costing(|_, args| Ok(1 + pairs(args))),
];

pub const EXTENSIONS: &[Overload] = &[
    method("slice", &[LIST, Int, Int], LIST, slice)
        .costing(|_, args| Ok(new_list(slice_bounds(args).map_or(1, |bounds| bounds.len() as u64)))),
    method("flatten", &[Sig::List(&LIST)], LIST, flatten).costing(flattening).unguarded(),
    method("flatten", &[Sig::List(&Dyn), Int], Sig::List(&Dyn), flatten).costing(flattening).unguarded(),
    function("lists.range", &[Int], Sig::List(&Int), |meter, args| {
        Val::collect(meter, (0..args.int(0)?).map(Val::Int))
    })
    .costing(|_, args| Ok(new_list(args.int(0).map_or(1, |count| count.max(0).unsigned_abs())))),
    method("reverse", &[LIST], LIST, |meter, args| Val::collect(meter, args.list(0)?.iter().rev()))
        .costing(|_, args| Ok(new_list(args.list(0).map_or(1, |list| list.len() as u64)))),
    method("distinct", &[LIST], LIST, distinct).costing(|meter, args| pairwise(meter, args.get(0))),
];

pub const SORT: &[Overload] = for_ordered_types!(T => method("sort", &[Sig::List(&T)], Sig::List(&T), sort)
    .costing_if_resolved(|meter, args| pairwise(meter, args.get(0)))
    .unguarded());

pub const SORT_BY_KEYS: &[Overload] = for_ordered_types!(T => method(SORT_BY, &[LIST, Sig::List(&T)], LIST, sort)
    .costing_if_resolved(|meter, args| pairwise(meter, args.get(1)))
    .unguarded());

fn pairs(args: &Args<'_>) -> u64 {
    let size = |index| if let Val::Optional(_) = args.get(index) { 1 } else { cost::size(args.get(index)) };
    size(0).saturating_mul(size(1)).min(u64::MAX / 4)
}

fn new_list(size: u64) -> u64 {
    size.saturating_add(1 + cost::NEW_LIST)
}

fn flattening<'a>(_: &mut Meter<'a>, args: &Args<'a>) -> Priced<'a> {
    let cost = cost::size(args.get(0)) as f64 * args.int(1).unwrap_or(1) as f64;
    // A negative depth gives a negative cost, which wraps around in the API server.
    Ok(if cost < 0.0 { (cost as i64).cast_unsigned().wrapping_add(new_list(0)) } else { new_list(cost as u64) })
}

/// The price of comparing each item with every other.
fn pairwise<'a>(_: &mut Meter<'a>, value: Val<'a>) -> Priced<'a> {
    // The API server panics when it prices an error, so that nothing can absorb it.
    let panic = &"internal error: interface conversion: *types.Err is not traits.Lister: missing method Add";
    let list = value.as_list().ok_or(EvalError::Abort(panic))?;
    let factor = if matches!(list.get(0), Some(Val::String(_) | Val::Bytes(_))) { 2.1 } else { 2.0 };
    Ok(new_list(((list.len() as f64).powi(2) * factor) as u64))
}

fn sum<'a>(meter: &mut Meter<'a>, args: &Args<'a>, zero: Val<'a>) -> Outcome<'a> {
    args.list(0)?.iter().try_fold(zero, |total, item| operators::sum(meter, total, item))
}

/// Like `min` and `max`, this passes over neighbours that cannot be compared.
fn is_sorted<'a>(_: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let mut previous = None;
    for item in args.list(0)?.iter() {
        if !is_ordered(item) {
            return Err(NO_OVERLOAD);
        }
        if previous.replace(item).is_some_and(|previous| matches!(order(previous, item), Ok(Ordering::Greater))) {
            return Ok(Val::Bool(false));
        }
    }
    Ok(Val::Bool(true))
}

fn min<'a>(_: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    extreme(args.list(0)?, Ordering::Greater)?.ok_or(EvalError::Error(&"min called on empty list"))
}

fn max<'a>(_: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    extreme(args.list(0)?, Ordering::Less)?.ok_or(EvalError::Error(&"max called on empty list"))
}

fn extreme(list: List<'_>, beaten: Ordering) -> Result<Option<Val<'_>>, EvalError<'static>> {
    if !list.iter().all(is_ordered) {
        return Err(NO_OVERLOAD);
    }
    Ok(list.iter().reduce(|best, item| if order(best, item).is_ok_and(|found| found == beaten) { item } else { best }))
}

fn contains_all<'a>(meter: &mut Meter<'a>, list: List<'a>, wanted: List<'a>) -> Result<bool, EvalError<'a>> {
    for item in wanted.iter() {
        if position(meter, list.iter(), item)?.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn intersects<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let other = args.list(1)?;
    for item in args.list(0)?.iter() {
        meter.work(1)?;
        if position(meter, other.iter(), item)?.is_some() {
            return Ok(Val::Bool(true));
        }
    }
    Ok(Val::Bool(false))
}

fn slice_bounds(args: &Args<'_>) -> Option<std::ops::Range<usize>> {
    let bound = |index| usize::try_from(args.int(index).ok()?).ok();
    let (start, end) = (bound(1)?, bound(2)?);
    (start <= end && end <= args.list(0).ok()?.len()).then_some(start..end)
}

fn slice<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let (list, start, end) = (args.list(0)?, args.int(1)?, args.int(2)?);
    let cause = match (slice_bounds(args), list) {
        (Some(bounds), List::Built(items)) => return Ok(Val::List(&items[bounds])),
        (Some(bounds), List::Data(items)) => return Ok(Val::DataList(&items[bounds])),
        _ if start < 0 || end < 0 => "negative indexes not supported".to_owned(),
        _ if start > end => "start index must be less than or equal to end index".to_owned(),
        _ => format!("list is length {}", list.len()),
    };
    Err(meter.error(format_args!("cannot slice({start}, {end}), {cause}")))
}

fn flatten<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let (Some(list), Ok(levels)) = (args.get(0).as_list(), if args.len == 1 { Ok(1) } else { args.int(1) }) else {
        let (receiver, argument) = (args.get(0).type_name(), if args.len == 1 { "" } else { args.get(1).type_name() });
        return Err(meter.error(format_args!("no such overload: {receiver}.flatten({argument})")));
    };
    let levels = usize::try_from(levels).or(Err(EvalError::Error(&"level must be non-negative")))?;
    let mut flat = ArenaVec::new_in(meter.room_for::<Val<'_>>(0)?);
    flatten_into(meter, list, levels, 0, &mut flat)?;
    Ok(Val::List(flat.into_bump_slice()))
}

fn flatten_into<'a>(
    meter: &mut Meter<'a>,
    list: List<'a>,
    levels: usize,
    depth: usize,
    flat: &mut ArenaVec<'a, Val<'a>>,
) -> Result<(), EvalError<'a>> {
    for item in list.iter() {
        let deeper = meter.descend(depth)?;
        match item.as_list().filter(|_| depth < levels) {
            Some(inner) => with_stack(|| flatten_into(meter, inner, levels, deeper, flat))?,
            // Twice, for the copies that growing leaves behind.
            None => meter.room_for::<Val<'_>>(2).map(|_| flat.push(item))?,
        }
    }
    Ok(())
}

fn distinct<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let mut kept = Vec::new();
    for item in args.list(0)?.iter() {
        if position(meter, kept.iter().copied(), item)?.is_none() {
            kept.push(item);
        }
    }
    meter.keep_all(&kept).map(Val::List)
}

/// Sorts a list by its own items, or by a second list of keys. Ties keep their order.
fn sort<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let list =
        args.list(0).map_err(|_| unsupported(meter, if args.len == 1 { "sort" } else { SORT_BY }, args.get(0)))?;
    let keys = args.list(1).unwrap_or(list);
    let Some(first) = keys.get(0) else { return Ok(args.get(0)) };
    if !is_ordered(first) {
        return Err(EvalError::Error(&"list elements must be comparable"));
    } else if keys.iter().any(|key| key.type_name() != first.type_name()) {
        return Err(EvalError::Error(&"list elements must have the same type"));
    }
    let passes = list.len().ilog2() as usize + 1;
    meter.work(keys.iter().map(|key| 2 + key.scan_work()).sum::<usize>().saturating_mul(passes))?;
    let mut pairs: Vec<_> = keys.iter().zip(list.iter()).collect();
    // NaN is neither before nor after anything, so it stays put and the runs around it are sorted apart.
    for run in pairs.split_mut(|(key, _)| matches!(key, Val::Double(number) if number.is_nan())) {
        run.sort_by(|a, b| order(a.0, b.0).unwrap_or(Ordering::Equal));
    }
    Val::collect(meter, pairs.into_iter().map(|(_, item)| item))
}
