//! The parts of timestamps and durations, in any time zone.
//!
//! Follows `common/types/timestamp.go` in cel-go v0.26.0, which Kubernetes v1.34 uses.

use jiff::civil::DateTime;
use jiff::tz::TimeZoneDatabase;

use super::{Args, Overload, Run, method};
use crate::cel::go;
use crate::cel::meter::{EvalError, Meter, NO_OVERLOAD};
use crate::cel::types::Sig::{Duration, Int, Str, Timestamp};
use crate::cel::val::time::{NANOS_PER_SECOND, SECONDS_PER_ERA, duration_in};
use crate::cel::val::{Outcome, Val};

const OF_TIMESTAMPS: [(&str, Run); 10] = [
    ("getFullYear", |meter, args| local(meter, args).map(|(year, _)| Val::Int(year))),
    ("getMonth", |meter, args| part(meter, args, |time| (time.month() - 1).into())),
    ("getDayOfYear", |meter, args| part(meter, args, |time| time.day_of_year() - 1)),
    ("getDayOfMonth", |meter, args| part(meter, args, |time| (time.day() - 1).into())),
    ("getDate", |meter, args| part(meter, args, |time| time.day().into())),
    ("getDayOfWeek", |meter, args| part(meter, args, |time| time.weekday().to_sunday_zero_offset().into())),
    ("getHours", |meter, args| part(meter, args, |time| time.hour().into())),
    ("getMinutes", |meter, args| part(meter, args, |time| time.minute().into())),
    ("getSeconds", |meter, args| part(meter, args, |time| time.second().into())),
    ("getMilliseconds", |meter, args| part(meter, args, DateTime::millisecond)),
];

const OF_DURATIONS: [(&str, Run); 4] = [
    ("getHours", |_, args| Ok(Val::Int(duration_in(nanos(args)?, 3600 * NANOS_PER_SECOND) as i64))),
    ("getMinutes", |_, args| Ok(Val::Int(duration_in(nanos(args)?, 60 * NANOS_PER_SECOND) as i64))),
    ("getSeconds", |_, args| Ok(Val::Int(duration_in(nanos(args)?, NANOS_PER_SECOND) as i64))),
    ("getMilliseconds", |_, args| Ok(Val::Int(nanos(args)? / 1_000_000))),
];

/// Each part of a timestamp, without and with a time zone, and then each part of a duration.
pub const ACCESSORS: &[Overload] = &{
    let mut all = [method("", &[], Int, super::built_in); 2 * OF_TIMESTAMPS.len() + OF_DURATIONS.len()];
    let mut index = 0;
    while index < all.len() {
        all[index] = match index.checked_sub(2 * OF_TIMESTAMPS.len()) {
            Some(rest) => method(OF_DURATIONS[rest].0, &[Duration], Int, OF_DURATIONS[rest].1),
            None => {
                let (name, run) = OF_TIMESTAMPS[index / 2];
                method(name, if index % 2 == 0 { &[Timestamp] } else { &[Timestamp, Str] }, Int, run)
            }
        };
        index += 1;
    }
    all
};

fn nanos<'a>(args: &Args<'a>) -> Result<i64, EvalError<'a>> {
    if let Val::Duration(nanos) = args.get(0) { Ok(nanos) } else { Err(NO_OVERLOAD) }
}

fn part<'a>(meter: &mut Meter<'a>, args: &Args<'a>, pick: fn(DateTime) -> i16) -> Outcome<'a> {
    local(meter, args).map(|(_, time)| Val::Int(pick(time).into()))
}

fn local<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Result<(i64, DateTime), EvalError<'a>> {
    let Val::Timestamp(time) = args.get(0) else { return Err(NO_OVERLOAD) };
    let zone = args.get(1).as_str().unwrap_or_default();
    Ok(time.local(offset(zone, time.seconds).map_err(|message| meter.error(message))?))
}

/// Seconds east of UTC at a moment, in a zone given by name or as `+HH:MM`.
fn offset(zone: &str, seconds: i64) -> Result<i64, String> {
    if let Some((hours, minutes)) = zone.split_once(':') {
        let (hours, minutes) = (go::atoi(hours)?.wrapping_mul(60), go::atoi(minutes)?);
        let minutes = if zone.starts_with('-') { hours.wrapping_sub(minutes) } else { hours.wrapping_add(minutes) };
        return Ok(minutes.wrapping_mul(60 * NANOS_PER_SECOND) / NANOS_PER_SECOND);
    }
    // `Local` is the API server's own zone, which in a cluster is UTC.
    if matches!(zone, "" | "UTC" | "Local") {
        return Ok(0);
    }
    if zone.contains("..") || zone.starts_with(['/', '\\']) {
        return Err("time: invalid location name".to_owned());
    }
    // The bundled database gives the same answers on every machine. It ignores case, which Go does not.
    let found = TimeZoneDatabase::bundled().get(zone).ok().filter(|found| found.iana_name() == Some(zone));
    let found = found.ok_or_else(|| format!("unknown time zone {zone}"))?;
    let moment =
        jiff::Timestamp::from_second(seconds).or_else(|_| jiff::Timestamp::from_second(seconds - SECONDS_PER_ERA));
    Ok(found.to_offset(moment.unwrap_or_default()).seconds().into())
}
