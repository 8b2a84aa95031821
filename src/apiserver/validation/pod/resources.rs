//! Requests and limits, of containers and of a whole Pod.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::super::forms::{dns_label, non_negative_quantity, qualified_name};
use super::super::{ErrorKind, Place};
use crate::document::value::Value;
use crate::kubernetes::quantity::Quantity;

const HUGE_PAGES: &str = "hugepages-";

pub type Amounts<'a> = BTreeMap<&'a str, Quantity>;

/// Kubernetes' own, as opposed to an extended resource such as `example.com/gpu`.
fn is_native(name: &str) -> bool {
    !name.contains('/') || name.contains("kubernetes.io/")
}

pub fn container(resources: Place<'_>) {
    requirements(resources, container_resource);
}

/// The API server checks an overhead as if it were limits.
pub fn overhead(overhead: Place<'_>) {
    container(overhead.holding(Value::map(overhead.walk.arena, [("limits", overhead.value)])));
}

/// `name` holds the name, at the path of the amount.
pub fn container_resource(name: Place<'_>) {
    let text = name.text();
    if matches!(text, "cpu" | "memory" | "ephemeral-storage") {
        return;
    }
    name.must_be(qualified_name);
    if !text.contains('/') && !text.starts_with(HUGE_PAGES) {
        name.invalid("must be a standard resource type or fully qualified");
        name.invalid("must be a standard resource for containers");
    } else if !is_native(text) && text.starts_with("requests.") {
        name.invalid("doesn't follow extended resource name standard");
    }
}

fn pod_resource(name: Place<'_>) {
    if !name.text().starts_with(HUGE_PAGES) && !matches!(name.text(), "cpu" | "memory") {
        name.unsupported(["cpu", HUGE_PAGES, "memory"]);
    }
}

fn requirements(resources: Place<'_>, check_name: fn(Place<'_>)) {
    let (limits, requests) = (resources.field("limits"), resources.field("requests"));
    let (mut has_pages, mut has_compute) = (false, false);
    for (name, amount) in limits.entries().chain(requests.entries()) {
        check_name(amount.holding(name));
        non_negative_quantity(amount);
        has_compute |= matches!(name, "cpu" | "memory");
        let milli = |amount: Quantity| (amount.as_float() * 1000.0).ceil();
        if !is_native(name) && amount.quantity().is_some_and(|amount| is_fraction(milli(amount), 1000.0)) {
            amount.invalid("must be an integer");
        }
        if let Some(size) = name.strip_prefix(HUGE_PAGES) {
            has_pages = true;
            let size = Quantity::parse(size).map_or(0.0, |size| size.as_float());
            if size < 1.0 || amount.quantity().is_some_and(|amount| is_fraction(amount.as_float().ceil(), size)) {
                amount.invalid(&format!("{} is not positive integer multiple of {name}", amount.text()));
            }
        }
    }
    for &(name, request) in requests.value.entries() {
        let may_overcommit = is_native(name) && !name.starts_with(HUGE_PAGES);
        let (request, limit) = (requests.holding(request), limits.holding(limits.value.at(&[name])));
        let relation = match limit.quantity() {
            None if may_overcommit => continue,
            None => {
                limits.required("Limit must be set for non overcommitable resources");
                continue;
            }
            most if !may_overcommit && request.quantity() != most => "equal to",
            most if request.quantity() > most => "less than or equal to",
            _ => continue,
        };
        request.invalid(&format!("must be {relation} {name} limit of {}", limit.text()));
    }
    if has_pages && !has_compute {
        resources.forbidden("HugePages require cpu or memory");
    }
}

/// Past 2^53 a float cannot tell, and the amount gets the benefit of the doubt.
fn is_fraction(amount: f64, unit: f64) -> bool {
    amount.abs() < 2f64.powi(53) && amount % unit != 0.0
}

/// `declared` are the names in the Pod's `resourceClaims`.
pub fn claims(container: Place<'_>, declared: &HashSet<&str>) {
    if container.value.at(&["resources", "claims"]).is_null() {
        return;
    }
    // A claim is used whole, or request by request.
    let (mut used, mut seen) = (HashSet::default(), HashSet::default());
    for claim in container.field("resources").each("claims") {
        let (name, request) = (claim.text_of("name"), claim.text_of("request"));
        let claim_name = claim.holding(name);
        claim.get("request").into_iter().for_each(|request| request.must_be(dns_label));
        let overlaps = !used.insert(name) && (request.is_empty() || seen.contains(&(name, "")));
        if name.is_empty() {
            claim.required("");
        } else if !seen.insert((name, request)) || overlaps {
            claim_name.duplicate();
        } else if !declared.contains(name) {
            claim_name.report(ErrorKind::NotFound, "must be one of the names in pod.spec.resourceClaims");
        }
    }
}

pub fn pod_level(spec: Place<'_>) {
    let Some(resources) = spec.get("resources") else { return };
    if spec.value.text_at(&["os", "name"]) == "windows" && spec.is_since(34) {
        return resources.forbidden("may not be set for a windows pod");
    }
    if let Some(claims) = resources.get("claims") {
        claims.forbidden("claims may not be set for Resources at pod-level");
    }
    requirements(resources, pod_resource);
    for (side, is_bound) in [("requests", (|_| true) as fn(&str) -> bool), ("limits", |it| it.starts_with(HUGE_PAGES))]
    {
        for (name, total) in total(spec.value, side)
            .into_iter()
            .filter(|(name, _)| is_bound(name) && (side == "requests" || spec.is_since(34)))
        {
            let own = resources.field(side).key(name);
            if own.quantity().is_some_and(|own| own < total) {
                own.invalid(&format!("must be greater than or equal to aggregate container {side} of {total}"));
            }
        }
    }
    for container in spec.each("containers") {
        for (name, limit) in container.at(&["resources", "limits"]).entries() {
            let most = resources.field("limits").key(name);
            if most.quantity().is_some_and(|most| limit.quantity() > Some(most)) {
                let path = container.grafted_on(resources.field("containers")).key(name).field("limits");
                limit.spelled_as(path).invalid(&format!("must be less than or equal to pod limits of {}", most.text()));
            }
        }
    }
}

/// The amounts in a map such as `requests`.
pub fn amounts(map: Value<'_>) -> Amounts<'_> {
    map.entries().iter().filter_map(|&(name, amount)| Some((name, Quantity::parse(amount.as_str()?).ok()?))).collect()
}

/// What a Pod's containers need at their peak. Sidecars run beside whatever starts after them.
pub fn total<'a>(spec: Value<'a>, side: &str) -> Amounts<'a> {
    let plus = |mut sum: Amounts<'a>, container: &Value<'a>| {
        for (name, amount) in amounts(container.at(&["resources", side])) {
            sum.entry(name).and_modify(|sum| *sum = sum.checked_add(&amount).unwrap_or(*sum)).or_insert(amount);
        }
        sum
    };
    let (mut sidecars, mut phases) = (Amounts::new(), Vec::new());
    for container in spec.at(&["initContainers"]).items() {
        match container.text_at(&["restartPolicy"]) {
            "Always" => sidecars = plus(sidecars, container),
            _ => phases.push(plus(sidecars.clone(), container)),
        }
    }
    let mut peak = spec.at(&["containers"]).items().iter().fold(sidecars, plus);
    for (name, amount) in phases.into_iter().flatten() {
        peak.entry(name).and_modify(|peak| *peak = amount.max(*peak)).or_insert(amount);
    }
    peak
}
