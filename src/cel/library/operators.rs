//! Operators, and `size`.
//!
//! Follows `common/stdlib/standard.go` in cel-go v0.26.0, which Kubernetes v1.34 uses.

use std::cmp::Ordering;

use super::cost::{self, Priced};
use super::{Args, Overload, Run, built_in, function, method, unsupported};
use crate::cel::meter::{EvalError, Meter, NO_OVERLOAD};
use crate::cel::types::Sig::{
    self, A, B, Bool, Bytes, Double, Duration, Int, List, Map, Optional, Str, Timestamp, Uint,
};
use crate::cel::val::{self, Key, Outcome, Val, compare};
use crate::document::value::ArenaVec;

pub const OVERFLOW: EvalError<'static> = EvalError::Error(&"integer overflow");
pub const UNSIGNED_OVERFLOW: EvalError<'static> = EvalError::Error(&"unsigned integer overflow");

const fn operator(name: &'static str, params: &'static [Sig], result: Sig, run: Run) -> Overload {
    function(name, params, result, run).unguarded()
}

pub const OPERATORS: &[Overload] = &[
    operator("_?_:_", &[Bool, A, A], A, built_in),
    operator("!_", &[Bool], Bool, built_in),
    operator("_==_", &[A, A], Bool, built_in),
    operator("_!=_", &[A, A], Bool, built_in),
    operator("_[_]", &[List(&A), Int], A, built_in),
    operator("_[_]", &[Map(&A, &B), A], B, built_in),
    operator("_[_]", &[Optional(&List(&A)), Int], Optional(&A), built_in),
    operator("_[_]", &[Optional(&Map(&A, &B)), A], Optional(&B), built_in),
    operator("_[?_]", &[List(&A), Int], Optional(&A), built_in),
    operator("_[?_]", &[Optional(&List(&A)), Int], Optional(&A), built_in),
    operator("_[?_]", &[Map(&A, &B), A], Optional(&B), built_in),
    operator("_[?_]", &[Optional(&Map(&A, &B)), A], Optional(&B), built_in),
    operator("cel.@mapInsert", &[Map(&A, &B), A, B], Map(&A, &B), built_in),
    operator("cel.@mapInsert", &[Map(&A, &B), Map(&A, &B)], Map(&A, &B), built_in),
    operator("@in", &[A, List(&A)], Bool, is_in).costing_if_resolved(|_, args| Ok(cost::size(args.get(1)))),
    operator("@in", &[A, Map(&A, &B)], Bool, is_in),
    operator("_+_", &[Bytes, Bytes], Bytes, add).costing_if_resolved(joining),
    operator("_+_", &[Double, Double], Double, add),
    operator("_+_", &[Duration, Duration], Duration, add),
    operator("_+_", &[Duration, Timestamp], Timestamp, add),
    operator("_+_", &[Timestamp, Duration], Timestamp, add),
    operator("_+_", &[Int, Int], Int, add),
    operator("_+_", &[List(&A), List(&A)], List(&A), add),
    operator("_+_", &[Str, Str], Str, add).costing_if_resolved(joining),
    operator("_+_", &[Uint, Uint], Uint, add),
    operator("_-_", &[Double, Double], Double, subtract),
    operator("_-_", &[Duration, Duration], Duration, subtract),
    operator("_-_", &[Int, Int], Int, subtract),
    operator("_-_", &[Timestamp, Duration], Timestamp, subtract),
    operator("_-_", &[Timestamp, Timestamp], Duration, subtract),
    operator("_-_", &[Uint, Uint], Uint, subtract),
    operator("_*_", &[Double, Double], Double, multiply),
    operator("_*_", &[Int, Int], Int, multiply),
    operator("_*_", &[Uint, Uint], Uint, multiply),
    operator("_/_", &[Double, Double], Double, divide),
    operator("_/_", &[Int, Int], Int, divide),
    operator("_/_", &[Uint, Uint], Uint, divide),
    operator("_%_", &[Int, Int], Int, modulo),
    operator("_%_", &[Uint, Uint], Uint, modulo),
    operator("-_", &[Double], Double, negate),
    operator("-_", &[Int], Int, negate),
    operator("size", &[Bytes], Int, size),
    operator("size", &[List(&A)], Int, size),
    operator("size", &[Map(&A, &B)], Int, size),
    operator("size", &[Str], Int, size),
    method("size", &[Bytes], Int, size).unguarded(),
    method("size", &[List(&A)], Int, size).unguarded(),
    method("size", &[Map(&A, &B)], Int, size).unguarded(),
    method("size", &[Str], Int, size).unguarded(),
];

pub const LESS: &[Overload] = &ordering("_<_", |meter, args| ordered(meter, args, "_<_", Ordering::is_lt));
pub const LESS_EQUAL: &[Overload] = &ordering("_<=_", |meter, args| ordered(meter, args, "_<=_", Ordering::is_le));
pub const GREATER: &[Overload] = &ordering("_>_", |meter, args| ordered(meter, args, "_>_", Ordering::is_gt));
pub const GREATER_EQUAL: &[Overload] = &ordering("_>=_", |meter, args| ordered(meter, args, "_>=_", Ordering::is_ge));

const fn ordering(name: &'static str, run: Run) -> [Overload; 14] {
    [
        operator(name, &[Bool, Bool], Bool, run),
        operator(name, &[Int, Int], Bool, run),
        operator(name, &[Int, Double], Bool, run),
        operator(name, &[Int, Uint], Bool, run),
        operator(name, &[Uint, Uint], Bool, run),
        operator(name, &[Uint, Double], Bool, run),
        operator(name, &[Uint, Int], Bool, run),
        operator(name, &[Double, Double], Bool, run),
        operator(name, &[Double, Int], Bool, run),
        operator(name, &[Double, Uint], Bool, run),
        operator(name, &[Str, Str], Bool, run).costing_if_resolved(comparing),
        operator(name, &[Bytes, Bytes], Bool, run).costing_if_resolved(comparing),
        operator(name, &[Timestamp, Timestamp], Bool, run),
        operator(name, &[Duration, Duration], Bool, run),
    ]
}

fn comparing<'a>(_: &mut Meter<'a>, args: &Args<'a>) -> Priced<'a> {
    Ok(cost::comparison(args.get(0), args.get(1)))
}

fn joining<'a>(_: &mut Meter<'a>, args: &Args<'a>) -> Priced<'a> {
    Ok(cost::scan(cost::size(args.get(0)) + cost::size(args.get(1))))
}

#[inline]
fn ordered<'a>(meter: &mut Meter<'a>, args: &Args<'a>, name: &str, holds: fn(Ordering) -> bool) -> Outcome<'a> {
    if !compare::is_ordered(args.get(0)) {
        return Err(unsupported(meter, name, args.get(0)));
    }
    Ok(Val::Bool(holds(compare::order(args.get(0), args.get(1))?)))
}

fn is_in<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    Ok(Val::Bool(match args.get(1).as_map() {
        Some(map @ val::Map::Built([_, ..])) => map.get(Key::new(args.get(0))?.0).is_some(),
        Some(map) => map.get(args.get(0)).is_some(),
        None => compare::position(meter, args.list(1)?.iter(), args.get(0))?.is_some(),
    }))
}

fn size<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    args.get(0).size().map(|size| Val::Int(size as i64)).ok_or_else(|| unsupported(meter, "size", args.get(0)))
}

fn add<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    sum(meter, args.get(0), args.get(1))
}

pub fn sum<'a>(meter: &mut Meter<'a>, left: Val<'a>, right: Val<'a>) -> Outcome<'a> {
    match (left, right) {
        (Val::Int(a), Val::Int(b)) => a.checked_add(b).map(Val::Int).ok_or(OVERFLOW),
        (Val::Uint(a), Val::Uint(b)) => a.checked_add(b).map(Val::Uint).ok_or(UNSIGNED_OVERFLOW),
        (Val::Double(a), Val::Double(b)) => Ok(Val::Double(a + b)),
        (Val::String(a), Val::String(b)) => {
            let length = a.len() + b.len();
            let mut text = bumpalo::collections::String::with_capacity_in(length, meter.room_for::<u8>(length)?);
            text.push_str(a);
            text.push_str(b);
            Ok(Val::String(text.into_bump_str()))
        }
        (Val::Bytes(a), Val::Bytes(b)) => {
            let mut bytes = ArenaVec::new_in(meter.room_for::<u8>(a.len() + b.len())?);
            bytes.extend_from_slices_copy(&[a, b]);
            Ok(Val::Bytes(bytes.into_bump_slice()))
        }
        (Val::Duration(a), Val::Duration(b)) => a.checked_add(b).map(Val::Duration).ok_or(OVERFLOW),
        (Val::Timestamp(time), Val::Duration(nanos)) | (Val::Duration(nanos), Val::Timestamp(time)) => {
            time.plus(nanos).map(Val::Timestamp)
        }
        (Val::Int(_) | Val::Uint(_) | Val::Double(_) | Val::Bytes(_), _) => Err(NO_OVERLOAD),
        (Val::Unordered(own), _) if let Some(other) = right.as_list() => own.union(meter, other),
        _ => match (left.as_list(), right.as_list()) {
            (Some(a), Some(_)) if a.len() == 0 => Ok(right),
            (Some(_), Some(b)) if b.len() == 0 => Ok(left),
            (Some(a), Some(b)) => {
                let arena = meter.room_for::<Val<'_>>(a.len() + b.len())?;
                Ok(Val::JoinedList(ArenaVec::from_iter_in(a.iter().chain(b.iter()), arena).into_bump_slice()))
            }
            (Some(_), None) => Err(NO_OVERLOAD),
            (None, _) => Err(unsupported(meter, "_+_", left)),
        },
    }
}

/// The error for operands of arithmetic that do not go together.
fn refuse<'a>(meter: &mut Meter<'a>, name: &str, left: Val<'a>) -> EvalError<'a> {
    match left {
        Val::Int(_) | Val::Uint(_) => NO_OVERLOAD,
        Val::Double(_) if name != "_%_" => NO_OVERLOAD,
        _ => unsupported(meter, name, left),
    }
}

fn subtract<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    match (args.get(0), args.get(1)) {
        (Val::Int(a), Val::Int(b)) => a.checked_sub(b).map(Val::Int).ok_or(OVERFLOW),
        (Val::Uint(a), Val::Uint(b)) => a.checked_sub(b).map(Val::Uint).ok_or(UNSIGNED_OVERFLOW),
        (Val::Double(a), Val::Double(b)) => Ok(Val::Double(a - b)),
        (Val::Duration(a), Val::Duration(b)) => a.checked_sub(b).map(Val::Duration).ok_or(OVERFLOW),
        (Val::Timestamp(a), Val::Duration(b)) => a.plus(b.checked_neg().ok_or(OVERFLOW)?).map(Val::Timestamp),
        (Val::Timestamp(a), Val::Timestamp(b)) => {
            (a.instant() - b.instant()).try_into().map(Val::Duration).or(Err(OVERFLOW))
        }
        (left, _) => Err(refuse(meter, "_-_", left)),
    }
}

fn multiply<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    match (args.get(0), args.get(1)) {
        (Val::Int(a), Val::Int(b)) => a.checked_mul(b).map(Val::Int).ok_or(OVERFLOW),
        (Val::Uint(a), Val::Uint(b)) => a.checked_mul(b).map(Val::Uint).ok_or(UNSIGNED_OVERFLOW),
        (Val::Double(a), Val::Double(b)) => Ok(Val::Double(a * b)),
        (left, _) => Err(refuse(meter, "_*_", left)),
    }
}

fn divide<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    match (args.get(0), args.get(1)) {
        (Val::Int(_), Val::Int(0)) | (Val::Uint(_), Val::Uint(0)) => Err(EvalError::Error(&"division by zero")),
        (Val::Int(a), Val::Int(b)) => a.checked_div(b).map(Val::Int).ok_or(OVERFLOW),
        (Val::Uint(a), Val::Uint(b)) => Ok(Val::Uint(a / b)),
        (Val::Double(a), Val::Double(b)) => Ok(Val::Double(a / b)),
        (left, _) => Err(refuse(meter, "_/_", left)),
    }
}

fn modulo<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    match (args.get(0), args.get(1)) {
        (Val::Int(_), Val::Int(0)) | (Val::Uint(_), Val::Uint(0)) => Err(EvalError::Error(&"modulus by zero")),
        (Val::Int(a), Val::Int(b)) => a.checked_rem(b).map(Val::Int).ok_or(OVERFLOW),
        (Val::Uint(a), Val::Uint(b)) => Ok(Val::Uint(a % b)),
        (left, _) => Err(refuse(meter, "_%_", left)),
    }
}

fn negate<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    match args.get(0) {
        Val::Int(value) => value.checked_neg().map(Val::Int).ok_or(OVERFLOW),
        Val::Duration(value) => value.checked_neg().map(Val::Duration).ok_or(OVERFLOW),
        Val::Double(value) => Ok(Val::Double(-value)),
        Val::Bool(_) => Err(NO_OVERLOAD),
        other => Err(unsupported(meter, "-_", other)),
    }
}
