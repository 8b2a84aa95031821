//! IP addresses and CIDR ranges.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/cel/library/ip.go` and
//! `staging/src/k8s.io/apiserver/pkg/cel/library/cidr.go` in Kubernetes v1.34.

mod parse;

use std::net::IpAddr;

pub use parse::address as parse_address;

use super::cost::{self, Priced};
use super::{Args, Overload, function, method};
use crate::cel::go::Quoted;
use crate::cel::meter::{EvalError, Meter, NO_OVERLOAD};
use crate::cel::types::Sig::{self, Bool, Int, Str};
use crate::cel::val::opaque::{self, Opaque};
use crate::cel::val::{Outcome, Val};

const IP: Sig = Sig::Opaque(opaque::IP);
const CIDR: Sig = Sig::Opaque(opaque::CIDR);
const BAD_RANGE: &str = "network address parse error during conversion from string";

pub const FUNCTIONS: &[Overload] = &[
    function("ip", &[Str], IP, to_ip).costing(cost::one_pass),
    function("isIP", &[Str], Bool, |_, args| Ok(Val::Bool(strict_address(args.str(0)?).is_ok())))
        .costing(cost::one_pass),
    function("ip.isCanonical", &[Str], Bool, |meter, args| {
        Ok(Val::Bool(address(meter, args.get(0))?.to_string() == args.str(0)?))
    })
    .costing(cost::two_passes),
    function("string", &[IP], Str, |meter, args| {
        let address = address(meter, args.get(0))?;
        meter.print(address).map(Val::String)
    }),
    method("family", &[IP], Int, |meter, args| {
        Ok(Val::Int(if address(meter, args.get(0))?.is_ipv4() { 4 } else { 6 }))
    }),
    method("isUnspecified", &[IP], Bool, |meter, args| test(meter, args, |address| address.is_unspecified())),
    method("isLoopback", &[IP], Bool, |meter, args| test(meter, args, |address| address.is_loopback())),
    method("isLinkLocalMulticast", &[IP], Bool, |meter, args| test(meter, args, is_link_local_multicast)),
    method("isLinkLocalUnicast", &[IP], Bool, |meter, args| test(meter, args, is_link_local_unicast)),
    method("isGlobalUnicast", &[IP], Bool, |meter, args| test(meter, args, is_global_unicast)),
    function("cidr", &[Str], CIDR, |meter, args| {
        let (address, bits) = range(meter, args.get(0))?;
        Val::opaque(meter, Opaque::Cidr(address, bits))
    })
    .costing(cost::one_pass),
    function("isCIDR", &[Str], Bool, |_, args| Ok(Val::Bool(strict_range(args.str(0)?).is_ok())))
        .costing(cost::one_pass),
    function("string", &[CIDR], Str, |meter, args| {
        let (address, bits) = range(meter, args.get(0))?;
        meter.print(format_args!("{address}/{bits}")).map(Val::String)
    }),
    method("ip", &[CIDR], IP, |meter, args| {
        let (address, _) = range(meter, args.get(0))?;
        Val::opaque(meter, Opaque::Ip(address))
    }),
    method("prefixLength", &[CIDR], Int, |meter, args| Ok(Val::Int(range(meter, args.get(0))?.1.into()))),
    method("masked", &[CIDR], CIDR, |meter, args| {
        let (address, bits) = range(meter, args.get(0))?;
        Val::opaque(meter, Opaque::Cidr(masked(address, bits), bits))
    }),
    method("containsIP", &[CIDR, Str], Bool, contains_ip)
        .costing(|meter, args| Ok(cost::two_passes(meter, args)? + parsing(args))),
    method("containsIP", &[CIDR, IP], Bool, contains_ip).costing(cost::two_passes),
    method("containsCIDR", &[CIDR, Str], Bool, contains_range)
        .costing(|meter, args| Ok(comparing_ranges(meter, args)? + parsing(args))),
    method("containsCIDR", &[CIDR, CIDR], Bool, contains_range).costing(comparing_ranges),
];

fn parsing(args: &Args<'_>) -> u64 {
    cost::scan(cost::size(args.get(1)))
}

fn comparing_ranges<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Priced<'a> {
    Ok(cost::two_passes(meter, args)? + cost::one_pass(meter, args)? + 1)
}

fn refuse_mapped(address: IpAddr, text: &str) -> Result<(), String> {
    if address.to_canonical() == address {
        return Ok(());
    }
    Err(format!("IPv4-mapped IPv6 address {} is not allowed", Quoted(text)))
}

fn strict_address(text: &str) -> Result<IpAddr, String> {
    let quoted = Quoted(text);
    match parse::address(text) {
        Err(cause) => Err(format!("IP Address {quoted} parse error during conversion from string: {cause}")),
        Ok(_) if text.contains('%') => Err(format!("IP address {quoted} with zone value is not allowed")),
        Ok(address) => refuse_mapped(address, text).map(|()| address),
    }
}

fn strict_range(text: &str) -> Result<(IpAddr, u8), String> {
    let (address, bits) = parse::prefix(text).map_err(|cause| format!("{BAD_RANGE}: {cause}"))?;
    refuse_mapped(address, text).map(|()| (address, bits))
}

/// An address, given as one or as text.
fn address<'a>(meter: &mut Meter<'a>, value: Val<'a>) -> Result<IpAddr, EvalError<'a>> {
    match value {
        Val::Opaque(Opaque::Ip(address)) => Ok(*address),
        Val::String(text) => strict_address(text).map_err(|message| meter.error(message)),
        _ => Err(NO_OVERLOAD),
    }
}

fn range<'a>(meter: &mut Meter<'a>, value: Val<'a>) -> Result<(IpAddr, u8), EvalError<'a>> {
    match value {
        Val::Opaque(Opaque::Cidr(address, bits)) => Ok((*address, *bits)),
        Val::String(text) => strict_range(text).map_err(|cause| meter.error(format_args!("{BAD_RANGE}: {cause}"))),
        _ => Err(NO_OVERLOAD),
    }
}

fn to_ip<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let address = address(meter, args.get(0))?;
    Val::opaque(meter, Opaque::Ip(address))
}

fn test<'a>(meter: &mut Meter<'a>, args: &Args<'a>, holds: fn(IpAddr) -> bool) -> Outcome<'a> {
    address(meter, args.get(0)).map(holds).map(Val::Bool)
}

fn is_link_local_multicast(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.octets().starts_with(&[224, 0, 0]),
        IpAddr::V6(address) => address.segments()[0] & 0xff0f == 0xff02,
    }
}

fn is_link_local_unicast(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    }
}

fn is_global_unicast(address: IpAddr) -> bool {
    let is_broadcast = matches!(address, IpAddr::V4(address) if address.is_broadcast());
    let is_local = address.is_unspecified() || address.is_loopback() || is_link_local_unicast(address);
    !(is_broadcast || is_local || address.is_multicast())
}

fn masked(address: IpAddr, bits: u8) -> IpAddr {
    match address {
        IpAddr::V4(v4) => IpAddr::V4((v4.to_bits() & !u32::MAX.unbounded_shr(bits.into())).into()),
        IpAddr::V6(v6) => IpAddr::V6((v6.to_bits() & !u128::MAX.unbounded_shr(bits.into())).into()),
    }
}

fn contains_ip<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let (network, bits) = range(meter, args.get(0))?;
    // The API server loses the reason why a text is no address.
    let other = address(meter, args.get(1)).map_err(|fault| if fault.is_absorbable() { NO_OVERLOAD } else { fault })?;
    Ok(Val::Bool(masked(network, bits) == masked(other, bits)))
}

fn contains_range<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let ((network, bits), (other, other_bits)) = (range(meter, args.get(0))?, range(meter, args.get(1))?);
    Ok(Val::Bool(bits <= other_bits && masked(network, bits) == masked(other, bits)))
}
