//! A CronJob's schedule, in the dialect of `parser.go` in github.com/robfig/cron v3, which Kubernetes v1.34 uses.

const DESCRIPTORS: [&str; 7] = ["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"];
const MONTHS: &[&str] = &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const DAYS: &[&str] = &["sun", "mon", "tue", "wed", "thu", "fri", "sat"];

/// The least and the greatest value of a field, and the names of its values from the least on.
type Bounds = (i64, i64, &'static [&'static str]);
const FIELDS: [Bounds; 5] = [(0, 59, &[]), (0, 23, &[]), (1, 31, &[]), (1, 12, MONTHS), (0, 6, DAYS)];

pub fn complaints(schedule: &str) -> Vec<String> {
    parse(schedule).err().into_iter().collect()
}

fn parse(schedule: &str) -> Result<(), String> {
    if schedule.contains("TZ") {
        return Err("cannot use TZ or CRON_TZ in schedule, use timeZone field instead".into());
    }
    if let Some(interval) = schedule.strip_prefix("@every ") {
        return crate::cel::parse_duration(interval).map(drop).ok_or(format!("failed to parse duration {schedule}"));
    }
    if schedule.starts_with('@') {
        return DESCRIPTORS.contains(&schedule).then_some(()).ok_or(format!("unrecognized descriptor: {schedule}"));
    }
    let fields: Vec<_> = schedule.split_whitespace().collect();
    if fields.len() != FIELDS.len() {
        return Err(format!("expected exactly 5 fields, found {}: [{}]", fields.len(), fields.join(" ")));
    }
    let ranges = fields.iter().zip(FIELDS).flat_map(|(field, bounds)| field.split(',').map(move |it| (it, bounds)));
    ranges.filter(|(text, _)| !text.is_empty()).try_for_each(|(text, bounds)| range(text, bounds))
}

/// Such as `*`, `5`, `mon-fri` or `0-30/10`.
fn range(text: &str, (least, most, names): Bounds) -> Result<(), String> {
    let number = |digits: &str| digits.parse::<i64>().map_err(|_| format!("failed to parse int from {digits}"));
    let value = |word: &str| {
        let named = names.iter().zip(least..).find(|(name, _)| name.eq_ignore_ascii_case(word));
        named.map_or_else(|| number(word), |(_, value)| Ok(value))
    };
    let (span, step) = text.split_once('/').map_or((text, None), |(span, step)| (span, Some(step)));
    let (start, end) = match span.split('-').collect::<Vec<_>>()[..] {
        ["*" | "?", ..] => (least, most),
        [start] => (value(start)?, if step.is_some() { most } else { value(start)? }),
        [start, end] => (value(start)?, value(end)?),
        _ => return Err(format!("too many hyphens: {text}")),
    };
    let problem = match step.map(number).transpose()? {
        _ if start < least => format!("beginning of range ({start}) below minimum ({least})"),
        _ if end > most => format!("end of range ({end}) above maximum ({most})"),
        _ if start > end => format!("beginning of range ({start}) beyond end of range ({end})"),
        Some(..=0) => "step of range should be a positive number".to_owned(),
        _ => return Ok(()),
    };
    Err(format!("{problem}: {text}"))
}
