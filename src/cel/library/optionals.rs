//! Optional values.
//!
//! Follows `cel/library.go` in cel-go v0.26.0, which Kubernetes v1.34 uses.

use super::{Args, Overload, built_in, function, method};
use crate::cel::meter::{EvalError, Meter};
use crate::cel::types::Sig::{A, Bool, List, Optional};
use crate::cel::val::{Outcome, Plain, Val};

pub const FUNCTIONS: &[Overload] = &[
    function("optional.of", &[A], Optional(&A), |meter, args| Val::optional(meter, Some(args.get(0)))),
    function("optional.ofNonZeroValue", &[A], Optional(&A), |meter, args| {
        Val::optional(meter, Some(args.get(0)).filter(|value| !is_zero(*value)))
    }),
    function("optional.none", &[], Optional(&A), |_, _| Ok(Val::NONE)),
    method("hasValue", &[Optional(&A)], Bool, |_, args| Ok(Val::Bool(matches!(args.get(0), Val::Optional(Some(_)))))),
    method("value", &[Optional(&A)], A, |_, args| match args.get(0) {
        Val::Optional(Some(value)) => value.intact(),
        _ => Err(EvalError::Error(&"optional.none() dereference")),
    }),
    method("or", &[Optional(&A), Optional(&A)], Optional(&A), built_in),
    method("orValue", &[Optional(&A), A], A, built_in),
];

pub const LISTS: &[Overload] = &[
    method("first", &[List(&A)], Optional(&A), |meter, args| Val::optional(meter, args.list(0)?.get(0))),
    method("last", &[List(&A)], Optional(&A), |meter, args| Val::optional(meter, args.list(0)?.iter().next_back())),
    function("optional.unwrap", &[List(&Optional(&A))], List(&A), unwrap),
    method("unwrapOpt", &[List(&Optional(&A))], List(&A), unwrap),
];

fn is_zero(value: Val<'_>) -> bool {
    match value {
        Val::Null | Val::Bool(false) | Val::Int(0) | Val::Uint(0) | Val::Duration(0) => true,
        Val::Double(value) => value == 0.0,
        // Go's zero time is the start of year 1.
        Val::Timestamp(time) => (time.seconds, time.nanos) == (-62_135_596_800, 0),
        Val::Object(object) => object.fields.is_empty() && object.type_name != "JSONPatch",
        _ => value.size() == Some(0),
    }
}

fn unwrap<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let list = args.list(0)?;
    meter.work(list.len())?;
    if let Some(plain) = list.iter().find(|item| !matches!(item, Val::Optional(_))) {
        return Err(meter.error(format_args!("value {} is not optional", Plain(plain))));
    }
    Val::collect(
        meter,
        list.iter().filter_map(|item| if let Val::Optional(held) = item { held.copied() } else { None }),
    )
}
