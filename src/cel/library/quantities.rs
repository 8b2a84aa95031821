//! Resource quantities, such as `quantity('1Gi')`.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/cel/library/quantity.go` in Kubernetes v1.34.

use std::cmp::Ordering;

use super::{Args, Overload, cost, function, method};
use crate::cel::meter::{EvalError, Meter, NO_OVERLOAD};
use crate::cel::types::Sig::{self, Bool, Double, Int, Str};
use crate::cel::val::opaque::{self, Opaque};
use crate::cel::val::{Outcome, Val};
use crate::kubernetes::quantity::{self, Quantity};

const QUANTITY: Sig = Sig::Struct(opaque::QUANTITY);

pub const FUNCTIONS: &[Overload] = &[
    function("quantity", &[Str], QUANTITY, |meter, args| made(meter, Quantity::parse(args.str(0)?)))
        .costing(cost::one_pass),
    function("isQuantity", &[Str], Bool, |_, args| Ok(Val::Bool(Quantity::parse(args.str(0)?).is_ok())))
        .costing(cost::one_pass),
    // Documented as a method, but declared as a function.
    function("sign", &[QUANTITY], Int, |_, args| Ok(Val::Int(amount(args, 0)?.sign()))),
    method("isGreaterThan", &[QUANTITY, QUANTITY], Bool, |_, args| Ok(Val::Bool(order(args)?.is_gt()))),
    method("isLessThan", &[QUANTITY, QUANTITY], Bool, |_, args| Ok(Val::Bool(order(args)?.is_lt()))),
    method("compareTo", &[QUANTITY, QUANTITY], Int, |_, args| Ok(Val::Int(order(args)? as i64))),
    method("asApproximateFloat", &[QUANTITY], Double, |_, args| Ok(Val::Double(amount(args, 0)?.as_float()))),
    method("isInteger", &[QUANTITY], Bool, |_, args| Ok(Val::Bool(amount(args, 0)?.as_int().is_some()))),
    method("asInteger", &[QUANTITY], Int, |_, args| {
        amount(args, 0)?.as_int().map(Val::Int).ok_or(EvalError::Error(&"cannot convert value to integer"))
    }),
    method("add", &[QUANTITY, QUANTITY], QUANTITY, add),
    method("add", &[QUANTITY, Int], QUANTITY, add),
    method("sub", &[QUANTITY, QUANTITY], QUANTITY, subtract),
    method("sub", &[QUANTITY, Int], QUANTITY, subtract),
];

fn amount<'a>(args: &Args<'a>, index: usize) -> Result<Quantity, EvalError<'a>> {
    match args.get(index) {
        Val::Opaque(Opaque::Quantity(quantity)) => Ok(**quantity),
        Val::Int(value) => Ok(Quantity::from_int(value)),
        _ => Err(NO_OVERLOAD),
    }
}

fn made<'a>(meter: &mut Meter<'a>, result: Result<Quantity, quantity::Error>) -> Outcome<'a> {
    let quantity = result.map_err(|error| meter.error(error))?;
    let quantity = meter.keep(quantity)?;
    Val::opaque(meter, Opaque::Quantity(quantity))
}

fn order<'a>(args: &Args<'a>) -> Result<Ordering, EvalError<'a>> {
    Ok(amount(args, 0)?.cmp(&amount(args, 1)?))
}

fn add<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    made(meter, amount(args, 0)?.checked_add(&amount(args, 1)?))
}

fn subtract<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    made(meter, amount(args, 0)?.checked_sub(&amount(args, 1)?))
}
