//! Jobs and CronJobs.
//!
//! Follows `pkg/apis/batch/validation/validation.go` of Kubernetes v1.34.

use jiff::tz::TimeZoneDatabase;

use super::super::forms::{dns_label, domain_prefixed_path, qualified_name};
use super::super::rule::Rule::{Each, Enum, Fields, Form, MaxBytes, MaxItems, OneOf, Required, With};
use super::super::rule::{NON_NEGATIVE, Table};
use super::super::selector::SELECTOR;
use super::super::{Place, pod};
use super::{cron, workloads};
use crate::document::value::Value;

const MAX_INDEXED_PARALLELISM: i64 = 100_000;

const JOB: Table = &[
    ("parallelism", NON_NEGATIVE),
    ("completions", NON_NEGATIVE),
    ("activeDeadlineSeconds", NON_NEGATIVE),
    ("backoffLimit", NON_NEGATIVE),
    ("ttlSecondsAfterFinished", NON_NEGATIVE),
    ("backoffLimitPerIndex", NON_NEGATIVE),
    ("maxFailedIndexes", NON_NEGATIVE),
    ("managedBy", &[With(domain_prefixed_path), MaxBytes(63)]),
    ("completionMode", &[OneOf(&["NonIndexed", "Indexed"])]),
    ("podReplacementPolicy", &[Enum]),
    ("template", &[With(pod::template)]),
];

const FAILURE_RULE: Table = &[
    ("action", &[Required, Enum]),
    ("onExitCodes", &[Fields(&[("operator", &[Required, Enum])]), With(exit_codes)]),
    (
        "onPodConditions",
        &[
            MaxItems(20),
            Each(&[Fields(&[("type", &[Form(qualified_name)]), ("status", &[OneOf(&["False", "True", "Unknown"])])])]),
        ],
    ),
];

const CRON_JOB: Table = &[
    ("schedule", &[Required, Form(cron::complaints)]),
    ("startingDeadlineSeconds", NON_NEGATIVE),
    ("timeZone", &[With(time_zone)]),
    ("concurrencyPolicy", &[Enum]),
    ("successfulJobsHistoryLimit", NON_NEGATIVE),
    ("failedJobsHistoryLimit", NON_NEGATIVE),
];

pub fn job(job: Place<'_>) {
    let (spec, name) = (job.field("spec"), job.at(&["metadata", "name"]));
    job_spec(spec);
    spec.field("selector").follow(&[Required, SELECTOR]);
    workloads::matches_template(spec);
    let completions = spec.int_of("completions");
    if !job.is_create() {
        let is_resized = completions != job.walk.old.at(&["spec", "completions"]).as_int();
        if is_indexed(spec) && is_resized && completions != spec.int_of("parallelism") {
            spec.field("completions").invalid("can only be modified in tandem with spec.parallelism");
        }
        return;
    }
    if !spec.is_true("manualSelector") {
        generated_selector(job);
    }
    if let Some(count @ 1..) = completions.filter(|_| is_indexed(spec)) {
        let hostname = format!("{}-{}", name.text(), count - 1);
        if !dns_label(&hostname).is_empty() {
            name.invalid(&format!("will not able to create pod with invalid DNS label: {hostname}"));
        }
    }
}

/// Storage adds these labels, but does not overwrite a manifest's own.
fn generated_selector(job: Place<'_>) {
    let (metadata, labels) = (job.value.at(&["metadata"]), job.at(&["spec", "template", "metadata", "labels"]));
    let keys = ["controller-uid", "batch.kubernetes.io/controller-uid", "job-name", "batch.kubernetes.io/job-name"];
    let generated = keys.map(|key| (key, metadata.at(&[if key.ends_with("uid") { "uid" } else { "name" }])));
    for (key, wanted) in generated.into_iter().filter(|&(key, wanted)| labels.value.at(&[key]) != wanted) {
        labels.key(key).holding(labels.value).invalid(&format!("must be '{}'", wanted.as_str().unwrap_or_default()));
    }
    let selector = job.at(&["spec", "selector"]);
    if !super::super::selector::selects(selector.value, Value::map(job.walk.arena, generated)) {
        selector.invalid("`selector` not auto-generated");
    }
}

pub fn cron_job(cron_job: Place<'_>) {
    let spec = cron_job.field("spec");
    spec.check(CRON_JOB);
    let job = spec.at(&["jobTemplate", "spec"]);
    job_spec(job);
    if let Some(selector) = job.get("selector") {
        selector.invalid("`selector` will be auto-generated");
    }
    if job.is_true("manualSelector") {
        job.field("manualSelector").unsupported(["nil", "false"]);
    }
    // The controller adds eleven characters to name a Job.
    let name = cron_job.at(&["metadata", "name"]);
    if cron_job.is_create() && name.text().len() > 52 {
        name.invalid("must be no more than 52 characters");
    }
}

fn is_indexed(spec: Place<'_>) -> bool {
    spec.text_of("completionMode") == "Indexed"
}

fn job_spec(spec: Place<'_>) {
    spec.check(JOB);
    if spec.has("maxFailedIndexes") && !spec.has("backoffLimitPerIndex") {
        spec.field("backoffLimitPerIndex").required("when maxFailedIndexes is specified");
    }
    if is_indexed(spec) {
        indexed(spec);
    } else {
        let fields = ["backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"].map(|field| spec.get(field));
        fields.into_iter().flatten().for_each(|field| field.invalid("requires indexed completion mode"));
    }
    let restart = spec.at(&["template", "spec", "restartPolicy"]);
    match restart.text() {
        "Always" => restart.required("valid values: \"OnFailure\", \"Never\""),
        "OnFailure" if spec.has("podFailurePolicy") => {
            restart.invalid("only \"Never\" is supported when podFailurePolicy is specified");
        }
        _ => restart.one_of(&["OnFailure", "Never"]),
    }
    if let Some(policy) = spec.get("podFailurePolicy") {
        spec.check(&[("podReplacementPolicy", &[OneOf(&["Failed"])])]);
        policy.check(&[("rules", &[MaxItems(20)])]);
        policy.each("rules").for_each(|rule| failure_rule(rule, spec));
    }
}

fn indexed(spec: Place<'_>) {
    let Some(completions) = spec.int_of("completions") else {
        return spec.field("completions").required("when completion mode is Indexed");
    };
    if spec.int_of("parallelism") > Some(MAX_INDEXED_PARALLELISM) {
        let detail = format!("must be less than or equal to {MAX_INDEXED_PARALLELISM} when completion mode is Indexed");
        spec.field("parallelism").invalid(&detail);
    }
    if spec.int_of("maxFailedIndexes") > Some(completions) {
        spec.field("maxFailedIndexes").invalid("must be less than or equal to completions");
    }
    if completions > MAX_INDEXED_PARALLELISM && spec.has("backoffLimitPerIndex") && !spec.has("maxFailedIndexes") {
        spec.field("maxFailedIndexes").required("must be specified when completions is above 100000");
    }
    let Some(policy) = spec.get("successPolicy") else { return };
    if policy.field("rules").is_empty() {
        policy.field("rules").required("at least one rules must be specified when the successPolicy is specified");
    }
    policy.check(&[("rules", &[MaxItems(20)])]);
    policy.each("rules").for_each(|rule| success_rule(rule, completions));
}

fn success_rule(rule: Place<'_>, completions: i64) {
    if rule.value.entries().is_empty() {
        rule.required("at least one of succeededCount or succeededIndexes must be specified");
    }
    let indexes = rule.get("succeededIndexes").map(|indexes| {
        count_indexes(indexes.text(), completions).unwrap_or_else(|| {
            indexes.invalid("error parsing succeededIndexes: must be rising intervals of indexes below completions");
            0
        })
    });
    let Some(count) = rule.get("succeededCount") else { return };
    count.follow(NON_NEGATIVE);
    if count.value.as_int() > Some(completions) {
        count.invalid(&format!("must be less than or equal to {completions} (the number of specified completions)"));
    }
    if let Some(indexes) = indexes.filter(|&indexes| count.value.as_int() > Some(indexes)) {
        let bound = "the number of indexes in the specified succeededIndexes field";
        count.invalid(&format!("must be less than or equal to {indexes} ({bound})"));
    }
}

/// How many indexes a text such as `1,3-5` names.
fn count_indexes(text: &str, completions: i64) -> Option<i64> {
    let (mut count, mut previous) = (0, -1);
    for interval in text.split(',').filter(|_| !text.is_empty()) {
        let ends = interval.split_once('-');
        let (first, last) = ends.unwrap_or((interval, interval));
        let (first, last): (i64, i64) = (first.parse().ok()?, last.parse().ok()?);
        if first <= previous || last >= completions || ends.is_some() && last <= first {
            return None;
        }
        (count, previous) = (count + last - first + 1, last);
    }
    Some(count)
}

fn failure_rule(rule: Place<'_>, job: Place<'_>) {
    rule.check(FAILURE_RULE);
    if rule.text_of("action") == "FailIndex" && !job.has("backoffLimitPerIndex") {
        rule.field("action").invalid("requires the backoffLimitPerIndex to be set");
    }
    match (rule.has("onExitCodes"), !rule.field("onPodConditions").is_empty()) {
        (true, true) => rule.invalid("specifying both OnExitCodes and OnPodConditions is not supported"),
        (false, false) => rule.invalid("specifying one of OnExitCodes and OnPodConditions is required"),
        _ => {}
    }
    let name = rule.at(&["onExitCodes", "containerName"]);
    let mut containers = pod::containers(job.at(&["template", "spec"]));
    if !name.value.is_null() && !containers.any(|container| container.text_of("name") == name.text()) {
        name.invalid("must be one of the container or initContainer names in the pod template");
    }
}

fn exit_codes(requirement: Place<'_>) {
    let values = requirement.field("values");
    values.follow(&[MaxItems(255)]);
    let codes: Vec<_> = values.value.items().iter().map(|code| code.as_int()).collect();
    for (index, code) in values.items().enumerate() {
        if codes[index] == Some(0) && requirement.text_of("operator") == "In" {
            code.invalid("must not be 0 for the In operator");
        }
        if codes[..index].last() == Some(&codes[index]) {
            code.duplicate();
        }
    }
    if codes.is_empty() {
        values.invalid("at least one value is required");
    } else if !codes.is_sorted() {
        values.invalid("must be ordered");
    }
}

fn time_zone(zone: Place<'_>) {
    let name = zone.text();
    // On Linux the API server finds a zone only by its exact name, and may find more under these folders.
    let exact = name.strip_prefix("posix/").or(name.strip_prefix("right/")).unwrap_or(name);
    if name.is_empty() {
        zone.invalid("timeZone must be nil or non-empty string");
    } else if name.eq_ignore_ascii_case("Local") {
        zone.invalid("timeZone must be an explicit time zone as defined in https://www.iana.org/time-zones");
    } else if !TimeZoneDatabase::bundled().get(exact).is_ok_and(|found| found.iana_name() == Some(exact)) {
        zone.invalid(&format!("unknown time zone {name}"));
    }
}
