//! `format.dns1123Label()` and the other named formats, with the API server's complaints.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/cel/library/format.go` in Kubernetes v1.34.

use super::{Args, Overload, cost, function, method, url};
use crate::cel::meter::{Meter, NO_OVERLOAD};
use crate::cel::types::Sig::{self, List, Optional, Str};
use crate::cel::val::opaque::{self, Opaque};
use crate::cel::val::{Outcome, Val, time};
use crate::kubernetes::schema::names::{
    completed, dns_1035_label, dns_label, dns_subdomain, label_value, qualified_name, unless,
};

const FORMAT: Sig = Sig::Struct(opaque::FORMAT);

struct Format {
    name: &'static str,
    /// The length of the regex that the API server prices it as.
    weight: u64,
    complaints: fn(&str) -> Vec<String>,
}

/// Declares each format, and the function that returns it.
macro_rules! formats {
    ($($name:literal, $weight:literal, $complaints:expr;)*) => {
        const FORMATS: &[Format] = &[$(Format { name: $name, weight: $weight, complaints: $complaints }),*];

        pub const FUNCTIONS: &[Overload] = &[
            $(function(concat!("format.", $name), &[], FORMAT, |_, _| Ok(Val::Opaque(&Opaque::Format($name)))),)*
            function("format.named", &[Str], Optional(&FORMAT), named),
            method("validate", &[FORMAT, Str], Optional(&List(&Str)), validate)
                .costing(|_, args| Ok(receiver(args).map_or(1, |format| cost::regex(args.get(1), format.weight)))),
        ];
    };
}

formats! {
    "dns1123Label", 30, dns_label;
    "dns1123Subdomain", 60, dns_subdomain;
    "dns1035Label", 30, dns_1035_label;
    "dns1123LabelPrefix", 30, |text| dns_label(&completed(text));
    "dns1123SubdomainPrefix", 60, |text| dns_subdomain(&completed(text));
    "dns1035LabelPrefix", 30, |text| dns_1035_label(&completed(text));
    "qualifiedName", 60, qualified_name;
    "labelValue", 40, label_value;
    "uri", 1103, |text| url::check_request_uri(text).err().into_iter().collect();
    "uuid", 70, |text| unless(is_uuid(text), "does not match the UUID format");
    "byte", 84, |text| unless(is_base64(text), "invalid base64");
    "date", 71, |text| unless(time::parse_date(text).is_some(), "invalid date");
    "datetime", 71, |text| unless(is_date_time(text), "invalid datetime");
}

fn find(name: &str) -> Option<&'static Format> {
    FORMATS.iter().find(|format| format.name == name)
}

/// Whether `text` has the named format. A CRD's `format` shares some of these.
pub fn has_format(name: &str, text: &str) -> bool {
    find(name).is_some_and(|format| (format.complaints)(text).is_empty())
}

fn receiver(args: &Args<'_>) -> Option<&'static Format> {
    if let Ok(Opaque::Format(name)) = args.opaque(0) { find(name) } else { None }
}

fn named<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let format = find(args.str(0)?).map(|format| Val::opaque(meter, Opaque::Format(format.name))).transpose()?;
    Val::optional(meter, format)
}

fn validate<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let complaints = (receiver(args).ok_or(NO_OVERLOAD)?.complaints)(args.str(1)?);
    if complaints.is_empty() {
        return Ok(Val::NONE);
    }
    let kept = complaints.iter().map(|text| meter.keep_str(text).map(Val::String)).collect::<Result<Vec<_>, _>>()?;
    let list = Val::List(meter.keep_all(&kept)?);
    Val::optional(meter, Some(list))
}

/// Each of the dashes may be left out.
fn is_uuid(text: &str) -> bool {
    let group = |(rest, dashed): (&'_ [u8], bool), length: usize| -> Option<usize> {
        let skipped = usize::from(dashed && rest.first() == Some(&b'-'));
        rest.get(skipped..skipped + length)?.iter().all(u8::is_ascii_hexdigit).then_some(skipped + length)
    };
    let end = [8, 4, 4, 4, 12]
        .into_iter()
        .try_fold(0, |at, length| Some(at + group((&text.as_bytes()[at..], at > 0), length)?));
    end == Some(text.len())
}

fn is_base64(text: &str) -> bool {
    let digits = text.trim_end_matches('=');
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'+' || byte == b'/';
    !text.is_empty() && text.len().is_multiple_of(4) && text.len() - digits.len() <= 2 && digits.bytes().all(is_digit)
}

/// Looser than `timestamp()`: any case, any offset, and any character before the fraction.
fn is_date_time(text: &str) -> bool {
    let mut halves = text.split(['t', 'T']);
    let (Some(day), Some(clock)) = (halves.next(), halves.next()) else { return false };
    let fits = |text: &str, shape: &str| {
        text.len() == shape.len()
            && text.bytes().zip(shape.bytes()).all(|(a, b)| a == b || (b == b'0' && a.is_ascii_digit()))
    };
    let without_offset = || {
        let (before, offset) = clock.split_at_checked(clock.len().checked_sub(6)?)?;
        (fits(offset, "+00:00") || fits(offset, "-00:00")).then_some(before)
    };
    let Some((whole, fraction)) =
        clock.strip_suffix(['z', 'Z']).or_else(without_offset).and_then(|it| it.split_at_checked(8))
    else {
        return false;
    };
    let is_fraction = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    time::parse_date(day).is_some()
        && fits(whole, "00:00:00")
        && whole.split(':').zip(["23", "59", "59"]).all(|(number, max)| number <= max)
        && (fraction.is_empty() || fraction.strip_prefix(|c| c != '\n').is_some_and(is_fraction))
}
