//! The defaults of a Pod's own `resources`, which follow from those of its containers.
//!
//! Follows `pkg/apis/core/v1/defaults.go` in Kubernetes v1.34, and `pkg/api/pod/util.go` in v1.37.

use std::collections::BTreeMap;

use super::Fields;
use crate::document::value::{Arena, Value};
use crate::kubernetes::quantity::Quantity;

fn is_huge_pages(name: &str) -> bool {
    name.starts_with("hugepages-")
}

fn is_shared(name: &str) -> bool {
    matches!(name, "cpu" | "memory")
}

/// At decoding, as before 1.37.
pub fn default_early(spec: &mut Fields<'_>) {
    if is_set(spec) {
        huge_page_limits(spec);
        if spec.get("resources").get("limits").is_some() {
            requests(spec);
        }
    }
}

/// After mutation. A request that every container has a limit for gets a limit too.
pub fn default_late(spec: &mut Fields<'_>) {
    if !is_set(spec) {
        return;
    }
    huge_page_limits(spec);
    requests(spec);
    let containers = || ["containers", "initContainers"].into_iter().flat_map(|list| spec.get(list).items());
    let totals = total(spec, "limits", |name| containers().all(|it| !it.at(&["resources", "limits", name]).is_null()));
    let limits = spec.get("resources").at(&["requests"]).entries().iter().filter_map(|&(name, request)| {
        let total = totals.get(name).filter(|_| is_shared(name) || is_huge_pages(name))?;
        let amount = |value: Value<'_>| Quantity::parse(value.as_str()?).ok();
        Some((name, if amount(request) > amount(total) { request } else { total }))
    });
    let limits = Value::map(spec.arena, limits);
    spec.edit(&["resources"], |resources| resources.fill_entries("limits", limits));
}

fn is_set(spec: &Fields<'_>) -> bool {
    ["limits", "requests"].iter().any(|side| spec.get("resources").get(side).is_some())
}

fn huge_page_limits(spec: &mut Fields<'_>) {
    let requested = spec.get("resources").at(&["requests"]);
    let limits = total(spec, "limits", |name| is_huge_pages(name) && requested.get(name).is_none());
    spec.edit(&["resources"], |resources| resources.fill_entries("limits", limits));
}

fn requests(spec: &mut Fields<'_>) {
    let requests = total(spec, "requests", is_shared);
    spec.edit(&["resources"], |resources| {
        resources.fill_entries("requests", requests);
        let limits = resources.get("limits").entries().iter().copied();
        let limits = Value::map(resources.arena, limits.filter(|(name, _)| is_shared(name) || is_huge_pages(name)));
        resources.fill_entries("requests", limits);
    });
}

/// A quantity, with its spelling for as long as nothing is added to it.
#[derive(Clone, Copy)]
struct Amount<'a> {
    quantity: Quantity,
    written: Option<&'a str>,
}

impl<'a> Amount<'a> {
    fn read(text: &'a str) -> Option<Self> {
        Some(Self { quantity: Quantity::parse(text).ok()?, written: Some(text) })
    }

    fn added_to(self, sum: Option<&Self>) -> Self {
        let quantity = sum.and_then(|sum| sum.quantity.checked_add(&self.quantity).ok());
        quantity.map_or(self, |quantity| Self { quantity, written: None })
    }

    fn to_value(self, arena: &'a Arena) -> Value<'a> {
        self.written.map_or_else(|| Value::string(arena, &self.quantity.to_string()), Value::String)
    }
}

/// The most that the containers ask for at any one time. Sidecars run beside all that start after them.
fn total<'a>(spec: &Fields<'a>, side: &str, wanted: impl Fn(&str) -> bool) -> Value<'a> {
    let amounts = |container: Value<'a>| {
        let entries = container.at(&["resources", side]).entries().iter().filter(|(name, _)| wanted(name));
        entries.filter_map(|(name, amount)| Some((*name, Amount::read(amount.as_str()?)?)))
    };
    let (mut running, mut sidecars, mut starting) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    for (name, amount) in spec.get("containers").items().iter().flat_map(|container| amounts(*container)) {
        running.insert(name, amount.added_to(running.get(name)));
    }
    for &container in spec.get("initContainers").items() {
        for (name, amount) in amounts(container) {
            if container.text_at(&["restartPolicy"]) == "Always" {
                running.insert(name, amount.added_to(running.get(name)));
                sidecars.insert(name, amount.added_to(sidecars.get(name)));
            } else {
                let needed = sidecars.get(name).map_or(amount, |sidecars| sidecars.added_to(Some(&amount)));
                raise(&mut starting, name, needed);
            }
        }
    }
    starting.into_iter().for_each(|(name, needed)| raise(&mut running, name, needed));
    Value::map(spec.arena, running.into_iter().map(|(name, amount)| (name, amount.to_value(spec.arena))))
}

fn raise<'a>(amounts: &mut BTreeMap<&'a str, Amount<'a>>, name: &'a str, floor: Amount<'a>) {
    if amounts.get(name).is_none_or(|amount| amount.quantity < floor.quantity) {
        amounts.insert(name, floor);
    }
}
