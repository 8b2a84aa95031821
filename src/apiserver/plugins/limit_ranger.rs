//! Gives containers the defaults of a namespace's LimitRanges, and holds Pods and claims to their bounds.
//!
//! Follows `plugin/pkg/admission/limitranger/admission.go` of Kubernetes v1.34.

use super::{ClusterDefaults, Notes};
use crate::apiserver::Stage;
use crate::apiserver::validation::pod::resources::{Amounts, amounts, total};
use crate::apiserver::verdict::aggregate;
use crate::document::value::Value;
use crate::kubernetes::quantity::Quantity;
use crate::kubernetes::schema::defaults::Fields;

/// Gives containers a LimitRange's default amounts, and tells of it in an annotation.
pub fn mutate<'a>(pod: &mut Fields<'a>, range: Value<'a>) {
    let arena = pod.arena;
    let items = range.at(&["spec", "limits"]).items().iter().filter(|item| item.text_at(&["type"]) == "Container");
    let amounts = |key| Value::map(arena, items.clone().flat_map(|item| item.at(&[key]).entries()).copied());
    let sides = [("requests", "request", amounts("defaultRequest")), ("limits", "limit", amounts("default"))];
    let mut notes = Vec::new();
    pod.edit(&["spec"], |spec| {
        for (list, role) in [("containers", "container"), ("initContainers", "init container")] {
            spec.edit_items(list, |container| {
                for (side, noun, amounts) in sides {
                    let own = container.get("resources").at(&[side]);
                    let names = amounts.entries().iter().map(|(name, _)| *name);
                    let mut missing: Vec<_> = names.filter(|name| own.get(name).is_none()).collect();
                    if !missing.is_empty() {
                        missing.sort_unstable();
                        notes.push(format!("{} {noun} for {role} {}", missing.join(", "), container.text("name")));
                        container.edit_or_add("resources", |resources| resources.fill_entries(side, amounts));
                    }
                }
            });
        }
    });
    if !notes.is_empty() {
        let note = Value::string(arena, &format!("LimitRanger plugin set: {}", notes.join("; ")));
        pod.edit_or_add("metadata", |metadata| {
            metadata.edit_or_add("annotations", |annotations| annotations.set("kubernetes.io/limit-ranger", note));
        });
    }
}

/// What one container, Pod or claim asks for.
struct Usage<'a> {
    /// As a LimitRange's `type` names it.
    subject: &'static str,
    field: String,
    requests: Amounts<'a>,
    limits: Amounts<'a>,
}

pub fn validate(cluster: ClusterDefaults<'_>, object: Value<'_>, notes: &mut Notes) {
    for range in cluster.all("LimitRange") {
        let (usages, items) = (usages(object), range.at(&["spec", "limits"]).items());
        let pairs = items.iter().flat_map(|item| usages.iter().map(move |usage| (*item, usage)));
        let pairs = pairs.filter(|(item, usage)| item.text_at(&["type"]) == usage.subject);
        let (fields, breaches): (Vec<_>, Vec<_>) =
            pairs.flat_map(|(item, usage)| usage.breaches(item).map(move |breach| (&usage.field, breach))).unzip();
        if let Some(field) = fields.first() {
            notes.forbid(Stage::ValidatingPlugins, field, aggregate(&breaches));
        }
    }
}

fn usages<'a>(object: Value<'a>) -> Vec<Usage<'a>> {
    let spec = object.at(&["spec"]);
    let of = |subject, path: &str, owner: Value<'a>| {
        let [requests, limits] = ["requests", "limits"].map(|side| amounts(owner.at(&["resources", side])));
        Usage { subject, field: format!("{path}.resources"), requests, limits }
    };
    if object.text_at(&["kind"]) == CLAIM {
        return vec![Usage { limits: Amounts::new(), ..of(CLAIM, "spec", spec) }];
    }
    let containers = ["containers", "initContainers"].into_iter().flat_map(|list| {
        let items = spec.at(&[list]).items().iter().enumerate();
        items.map(move |(index, container)| of("Container", &format!("spec.{list}[{index}]"), *container))
    });
    // What a Pod sets for itself counts in place of its containers' sum.
    let [requests, limits] = ["requests", "limits"]
        .map(|side| total(spec, side).into_iter().chain(amounts(spec.at(&["resources", side]))).collect());
    containers.chain([Usage { subject: "Pod", field: "spec.containers".into(), requests, limits }]).collect()
}

const CLAIM: &str = "PersistentVolumeClaim";

impl Usage<'_> {
    fn breaches(&self, item: Value<'_>) -> impl Iterator<Item = String> + use<> {
        let mut found = Vec::new();
        for (name, least) in amounts(item.at(&["min"])) {
            let breach = self.beyond(name, "request", |amount| amount < least);
            found.extend(breach.map(|how| format!("minimum {name} usage per {} is {least}{how}", self.subject)));
        }
        for (name, most) in amounts(item.at(&["max"])) {
            let breach = self.beyond(name, if self.subject == CLAIM { "request" } else { "limit" }, |it| it > most);
            found.extend(breach.map(|how| format!("maximum {name} usage per {} is {most}{how}", self.subject)));
        }
        for (name, most) in amounts(item.at(&["maxLimitRequestRatio"])).into_iter().filter(|_| self.subject != CLAIM) {
            let rule = format!("{name} max limit to request ratio per {} is {most}", self.subject);
            found.extend(self.ratio_beyond(name, most).map(|how| format!("{rule}, but {how}")));
        }
        found.into_iter()
    }

    /// `needed` is the side that must be given, and is looked at first.
    fn beyond(&self, name: &str, needed: &str, is_beyond: impl Fn(Quantity) -> bool) -> Option<String> {
        let mut sides = [("request", self.requests.get(name)), ("limit", self.limits.get(name))];
        sides.sort_by_key(|(side, _)| *side != needed);
        if sides[0].1.is_none() {
            return Some(format!(".  No {needed} is specified"));
        }
        let mut given = sides.into_iter().filter_map(|(side, amount)| Some((side, *amount?)));
        given.find(|(_, amount)| is_beyond(*amount)).map(|(side, amount)| format!(", but {side} is {amount}"))
    }

    fn ratio_beyond(&self, name: &str, most: Quantity) -> Option<String> {
        let milli = |amount: &Quantity| (amount.as_float() * 1000.0).round();
        let [request, limit] = [&self.requests, &self.limits].map(|side| side.get(name).map_or(0.0, milli));
        match [("request", request), ("limit", limit)].into_iter().find(|(_, amount)| *amount == 0.0) {
            Some((side, _)) => Some(format!("no {side} is specified or {side} is 0")),
            None => {
                (limit / request * 1000.0 > milli(&most)).then(|| format!("provided ratio is {:.6}", limit / request))
            }
        }
    }
}
