//! How much of a cluster takes part in a case, beside the policies.

use jiff::Timestamp;

use crate::apiserver::controllers::TemplatePath;
use crate::document::yaml::{Field, Fields, NodeKind};
use crate::kubernetes::release::{FeatureGates, Release};

/// What a case leaves unsaid is up to its test, and then to the command line.
#[derive(Clone, Default)]
pub struct Simulation {
    pub default_plugins: Option<bool>,
    pub workloads: Option<bool>,
    pub pod_templates: Vec<TemplatePath>,
    /// The time by which exceptions expire.
    pub now: Option<Timestamp>,
    pub release: Option<Release>,
    pub gates: FeatureGates,
}

impl Simulation {
    pub fn read(fields: &Fields<'_>) -> Self {
        let now = fields.get("now");
        let template = |item: &Field<'_>| item.str()?.parse().map_err(|usage| item.error(usage)).ok();
        Self {
            default_plugins: fields.get("defaultPlugins").bool(),
            workloads: fields.get("workloads").bool(),
            pod_templates: fields.get("podTemplates").items().iter().filter_map(template).collect(),
            now: now.str().and_then(|text| {
                text.parse().map_err(|_| now.error("expected a time such as 2027-03-01T00:00:00Z")).ok()
            }),
            release: release(&fields.get("kubeVersion")),
            gates: fields
                .get("featureGates")
                .entries()
                .iter()
                .filter_map(gate)
                .fold(FeatureGates::default(), FeatureGates::then),
        }
    }

    pub fn within(&self, outer: &Self) -> Self {
        Self {
            default_plugins: self.default_plugins.or(outer.default_plugins),
            workloads: self.workloads.or(outer.workloads),
            pod_templates: [&self.pod_templates[..], &outer.pod_templates].concat(),
            now: self.now.or(outer.now),
            release: self.release.or(outer.release),
            gates: outer.gates.then(self.gates),
        }
    }
}

/// Without quotes, YAML reads `1.40` as the number 1.4, so the text is taken as it was written.
fn release(field: &Field<'_>) -> Option<Release> {
    let location = field.location();
    let text = match field.node()?.kind {
        NodeKind::Float(_) => location.source.text().get(location.span.range())?,
        _ => field.str()?,
    };
    text.parse().map_err(|usage| field.error(usage)).ok()
}

fn gate((name, is_on): &(&str, Field<'_>)) -> Option<FeatureGates> {
    FeatureGates::of(name, is_on.clone().required().bool()?).map_err(|cause| is_on.error(cause)).ok()
}
