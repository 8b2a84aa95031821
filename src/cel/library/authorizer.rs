//! `authorizer`: builds an access question call by call, and asks it.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/cel/library/authz.go` in Kubernetes v1.34.

use super::{Args, Overload, built_in, cost, method};
use crate::cel::meter::{EvalError, Interrupted, Meter, NO_OVERLOAD};
use crate::cel::types::Sig::{self, Bool, Str};
use crate::cel::val::opaque::{self, Check, Opaque};
use crate::cel::val::{Outcome, Val};
use crate::document::value::names;
use crate::kubernetes::rbac::{self, AccessTarget, Attributes, Requirement, ResourceAttributes, User};

/// Answers `authorizer.….check()`.
pub trait Authorizer {
    fn authorize(&self, attributes: &Attributes<'_>) -> Result<Decision, Interrupted>;
}

#[derive(Clone, Debug, Default)]
pub struct Decision {
    pub allowed: bool,
    pub reason: String,
    /// Why the question could not be answered in full. The expression sees it through `errored()`.
    pub error: Option<String>,
    /// Why there is no answer at all, as when the API server cannot be reached. The check then fails.
    pub failure: Option<String>,
}

impl From<rbac::Verdict> for Decision {
    fn from(rbac::Verdict { allowed, reason }: rbac::Verdict) -> Self {
        Self { allowed, reason, error: None, failure: None }
    }
}

pub const AUTHORIZER: Sig = Sig::Struct(opaque::AUTHORIZER);
pub const RESOURCE_CHECK: Sig = Sig::Struct(opaque::RESOURCE_CHECK);
const PATH_CHECK: Sig = Sig::Struct(opaque::PATH_CHECK);
const GROUP_CHECK: Sig = Sig::Struct(opaque::GROUP_CHECK);
const DECISION: Sig = Sig::Struct(opaque::DECISION);

pub const FUNCTIONS: &[Overload] = &[
    method("serviceAccount", &[AUTHORIZER, Str, Str], AUTHORIZER, service_account),
    method("path", &[AUTHORIZER, Str], PATH_CHECK, |meter, args| {
        let path = filled(args, &"path must not be empty")?;
        wrap(meter, Check { type_name: opaque::PATH_CHECK, path, ..so_far(args)? })
    }),
    method("group", &[AUTHORIZER, Str], GROUP_CHECK, |meter, args| {
        wrap(meter, Check { type_name: opaque::GROUP_CHECK, group: args.str(1)?, ..so_far(args)? })
    }),
    method("resource", &[GROUP_CHECK, Str], RESOURCE_CHECK, |meter, args| {
        let resource = filled(args, &"resource must not be empty")?;
        wrap(meter, Check { type_name: opaque::RESOURCE_CHECK, resource, ..so_far(args)? })
    }),
    method("subresource", &[RESOURCE_CHECK, Str], RESOURCE_CHECK, |meter, args| {
        wrap(meter, Check { subresource: args.str(1)?, ..so_far(args)? })
    }),
    method("namespace", &[RESOURCE_CHECK, Str], RESOURCE_CHECK, |meter, args| {
        wrap(meter, Check { namespace: args.str(1)?, ..so_far(args)? })
    }),
    method("name", &[RESOURCE_CHECK, Str], RESOURCE_CHECK, |meter, args| {
        wrap(meter, Check { name: args.str(1)?, ..so_far(args)? })
    }),
    method("check", &[PATH_CHECK, Str], DECISION, built_in).costing(|_, _| Ok(CHECK_COST)),
    method("check", &[RESOURCE_CHECK, Str], DECISION, built_in).costing(|_, _| Ok(CHECK_COST)),
    method("allowed", &[DECISION], Bool, |_, args| Ok(Val::Bool(decision(args)?.0))),
    method("reason", &[DECISION], Str, |_, args| Ok(Val::String(decision(args)?.1))),
    method("errored", &[DECISION], Bool, |_, args| Ok(Val::Bool(decision(args)?.2.is_some()))),
    method("error", &[DECISION], Str, |_, args| Ok(Val::String(decision(args)?.2.unwrap_or_default()))),
];

pub const SELECTORS: &[Overload] = &[
    method("fieldSelector", &[RESOURCE_CHECK, Str], RESOURCE_CHECK, |meter, args| {
        wrap(meter, Check { field_selector: args.str(1)?, ..so_far(args)? })
    })
    .costing(selecting),
    method("labelSelector", &[RESOURCE_CHECK, Str], RESOURCE_CHECK, |meter, args| {
        wrap(meter, Check { label_selector: args.str(1)?, ..so_far(args)? })
    })
    .costing(selecting),
];

const CHECK_COST: u64 = 350_000;

/// The price of a list with a requirement for every two characters.
fn selecting<'a>(_: &mut Meter<'a>, args: &Args<'a>) -> cost::Priced<'a> {
    let size = cost::size(args.get(1));
    Ok(cost::NEW_LIST + cost::scan(size) + size.div_ceil(2) * (cost::NEW_LIST + cost::NEW_OBJECT))
}

fn so_far<'a>(args: &Args<'a>) -> Result<Check<'a>, EvalError<'a>> {
    if let Opaque::Check(check) = args.opaque(0)? { Ok(*check) } else { Err(NO_OVERLOAD) }
}

fn decision<'a>(args: &Args<'a>) -> Result<(bool, &'a str, Option<&'a str>), EvalError<'a>> {
    let Opaque::Decision { allowed, reason, error } = args.opaque(0)? else { return Err(NO_OVERLOAD) };
    Ok((allowed, reason, error))
}

fn filled<'a>(args: &Args<'a>, complaint: &'a &'a str) -> Result<&'a str, EvalError<'a>> {
    Some(args.str(1)?).filter(|text| !text.trim().is_empty()).ok_or(EvalError::Error(complaint))
}

fn wrap<'a>(meter: &mut Meter<'a>, check: Check<'a>) -> Outcome<'a> {
    let check = meter.keep(check)?;
    Val::opaque(meter, Opaque::Check(check))
}

/// The value of `authorizer`, or with a resource, of `authorizer.requestResource`.
pub fn start<'a>(meter: &mut Meter<'a>, user: User<'a>, resource: Option<ResourceAttributes<'a>>) -> Outcome<'a> {
    let type_name = if resource.is_some() { opaque::RESOURCE_CHECK } else { opaque::AUTHORIZER };
    let ResourceAttributes { group, resource, subresource, namespace, name, .. } = resource.unwrap_or_default();
    wrap(meter, Check { type_name, user, group, resource, subresource, namespace, name, ..Check::default() })
}

fn service_account<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let (namespace, name) = (args.str(1)?, args.str(2)?);
    if !names::is_dns_subdomain(name) {
        return Err(EvalError::Error(&"Invalid service account name"));
    } else if !names::is_dns_label(namespace) {
        return Err(EvalError::Error(&"Invalid service account namespace"));
    }
    let arena = meter.room_for::<u8>(128 + 2 * namespace.len() + name.len())?;
    start(meter, User::service_account(arena, namespace, name), None)
}

pub fn check<'a>(authorizer: &dyn Authorizer, meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let check = so_far(args)?;
    let arena = meter.room_for::<Requirement<'_>>(check.label_selector.len() + check.field_selector.len())?;
    let Check { group, resource, subresource, namespace, name, .. } = check;
    // A selector that cannot be read is dropped, which only widens the question.
    let label_selector = rbac::parse_label_selector(arena, check.label_selector).unwrap_or_default();
    let field_selector = rbac::parse_field_selector(arena, check.field_selector).unwrap_or_default();
    let resource = ResourceAttributes {
        group,
        version: "*",
        resource,
        subresource,
        namespace,
        name,
        label_selector,
        field_selector,
    };
    let target = if check.type_name == opaque::PATH_CHECK {
        AccessTarget::Path(check.path)
    } else {
        AccessTarget::Resource(resource)
    };
    let attributes = Attributes { user: check.user, verb: args.str(1)?, target };
    let Decision { allowed, reason, error, failure } =
        authorizer.authorize(&attributes).map_err(EvalError::Interrupted)?;
    if let Some(cause) = failure {
        return Err(meter.error(cause));
    }
    let (reason, error) = (meter.keep_str(&reason)?, error.map(|text| meter.keep_str(&text)).transpose()?);
    Val::opaque(meter, Opaque::Decision { allowed, reason, error })
}
