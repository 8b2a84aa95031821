//! URLs. They are read as Go's `net/url` reads them, which is far from the WHATWG rules of the `url` crate.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/cel/library/urls.go` in Kubernetes v1.34.

mod escape;
mod parse;

use std::collections::BTreeMap;

use escape::Part;
pub use parse::check_request_uri;

use super::{Args, Overload, cost, function, method};
use crate::cel::meter::{EvalError, Meter, NO_OVERLOAD};
use crate::cel::types::Sig::{self, Bool, List, Map, Str};
use crate::cel::val::opaque::{self, Opaque, Url};
use crate::cel::val::{Outcome, Val};

const URL: Sig = Sig::Struct(opaque::URL);

pub const FUNCTIONS: &[Overload] = &[
    function("url", &[Str], URL, to_url).costing(cost::one_pass),
    function("isURL", &[Str], Bool, |meter, args| {
        meter.work(args.str(0)?.len())?;
        Ok(Val::Bool(check_request_uri(args.str(0)?).is_ok()))
    }),
    method("getScheme", &[URL], Str, |meter, args| Ok(Val::String(url(meter, args)?.scheme))),
    method("getHost", &[URL], Str, |meter, args| Ok(Val::String(url(meter, args)?.host))),
    method("getHostname", &[URL], Str, |meter, args| Ok(Val::String(split_port(url(meter, args)?.host).0))),
    method("getPort", &[URL], Str, |meter, args| Ok(Val::String(split_port(url(meter, args)?.host).1))),
    method("getEscapedPath", &[URL], Str, |meter, args| Ok(Val::String(url(meter, args)?.escaped_path))),
    method("getQuery", &[URL], Map(&Str, &List(&Str)), query),
];

fn url<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Result<&'a Url<'a>, EvalError<'a>> {
    let opaque @ Opaque::Url(url) = args.opaque(0)? else { return Err(NO_OVERLOAD) };
    meter.work(opaque.scan_work()).map(|()| url)
}

fn to_url<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let text = args.str(0)?;
    let parsed = check_request_uri(text).and_then(|()| parse::parse(text));
    let parsed =
        parsed.map_err(|cause| meter.error(format_args!("URL parse error during conversion from string: {cause}")))?;
    let url = Url {
        text: meter.print(&parsed)?,
        scheme: meter.keep_str(&parsed.scheme)?,
        host: meter.keep_str(&String::from_utf8_lossy(&parsed.host))?,
        escaped_path: meter.keep_str(&parsed.escaped_path)?,
        raw_query: parsed.query.unwrap_or_default(),
    };
    let url = meter.keep(url)?;
    Val::opaque(meter, Opaque::Url(url))
}

fn split_port(host: &str) -> (&str, &str) {
    let numbered = host.rsplit_once(':').filter(|(_, port)| port.bytes().all(|byte| byte.is_ascii_digit()));
    let (name, port) = numbered.unwrap_or((host, ""));
    (name.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(name), port)
}

/// Pairs that cannot be read are left out.
fn query<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let mut grouped: BTreeMap<&str, Vec<Val<'_>>> = BTreeMap::new();
    for pair in url(meter, args)?.raw_query.split('&').filter(|pair| !pair.is_empty() && !pair.contains(';')) {
        meter.work(32)?;
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        if let (Ok(key), Ok(value)) = (Part::Query.unescape(key), Part::Query.unescape(value)) {
            let value = Val::String(meter.keep_str(&String::from_utf8_lossy(&value))?);
            grouped.entry(meter.keep_str(&String::from_utf8_lossy(&key))?).or_default().push(value);
        }
    }
    let entries = grouped.into_iter().map(|(key, values)| Ok((Val::String(key), Val::List(meter.keep_all(&values)?))));
    let entries = entries.collect::<Result<Vec<_>, _>>()?;
    meter.keep_all(&entries).map(Val::Map)
}
