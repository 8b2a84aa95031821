//! When a place is there, asked for the first time.

use super::Evaluator;
use crate::lint::flow::state::{Cond, Layout, Place, Stage, Step, Term, short_name};

/// Past this index, the items of a list are not counted.
const MAX_COUNTED: i64 = 16;

const ROUTED: &[&str] = &["ClusterIP", "NodePort", "LoadBalancer"];
const EXPOSED: &[&str] = &["NodePort", "LoadBalancer"];

/// A built-in type, a field of it, and the values of the sibling `type` with which that field is sure to be there.
const DEPENDENT: [(&str, &str, &[&str]); 12] = [
    ("AppArmorProfile", "localhostProfile", &["Localhost"]),
    ("DaemonSetUpdateStrategy", "rollingUpdate", &["RollingUpdate"]),
    ("DeploymentStrategy", "rollingUpdate", &["RollingUpdate"]),
    ("JobSpec", "completions", &[]),
    ("SeccompProfile", "localhostProfile", &["Localhost"]),
    ("ServiceSpec", "allocateLoadBalancerNodePorts", &["LoadBalancer"]),
    ("ServiceSpec", "externalName", &["ExternalName"]),
    ("ServiceSpec", "externalTrafficPolicy", EXPOSED),
    ("ServiceSpec", "internalTrafficPolicy", ROUTED),
    ("ServiceSpec", "ports", EXPOSED),
    ("StatefulSetUpdateStrategy", "rollingUpdate", &[]),
    ("Volume", "emptyDir", &[]),
];

/// What a Service that is not an ExternalName is given on its way to storage.
const ALLOCATED: [&str; 4] = ["clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"];

impl Evaluator<'_> {
    /// When a place is there, given that its parent is. For an input, that is when it is not null.
    pub fn is_present(&mut self, place: Place) -> Cond {
        if let Some(known) = self.presence.now(place) {
            return known;
        }
        let cond = match (self.places.parent(place), self.places.step(place).clone()) {
            _ if matches!(self.places.layout(place), Layout::Undeclared) => Cond::NEVER,
            (None, _) => {
                self.guarantees().has_input(self.places.input_of(place)).map_or_else(|| self.logic.atom(), Cond::from)
            }
            (Some(parent), Step::Field(name)) => self.has_field(parent, place, &name),
            (Some(parent), Step::Sample) if self.guarantees().is_never_empty(parent) => Cond::ALWAYS,
            (Some(parent), Step::Index(index)) => {
                let step = if index == 0 { Step::Sample } else { Step::Index((index - 1).min(MAX_COUNTED)) };
                let before = self.places.child(parent, step);
                let before = self.is_present(before);
                if index == 0 { before } else { self.logic.and(before, self.logic.atom()) }
            }
            (_, Step::Added(..)) => Cond::NEVER,
            _ => self.logic.atom(),
        };
        self.presence.introduce(place, self.places.parent(place), cond)
    }

    /// When a map or list has something in it.
    pub fn has_contents(&mut self, place: Place) -> Cond {
        let sample = self.places.child(place, Step::Sample);
        self.is_present(sample)
    }

    fn has_field(&mut self, parent: Place, place: Place, name: &str) -> Cond {
        let owner = self.places.layout(parent).schema().map_or("", short_name);
        let is_allocated = owner == "ServiceSpec" && ALLOCATED.contains(&name);
        let types = match DEPENDENT.iter().find(|entry| (entry.0, entry.1) == (owner, name)) {
            Some(entry) => entry.2,
            None if is_allocated && self.guarantees().stage(self.places.input_of(place)) != Stage::Received => ROUTED,
            None => {
                return self.guarantees().settled(parent, place, owner).map_or_else(|| self.logic.atom(), Cond::from);
            }
        };
        let mut cond = self.logic.atom();
        for name in types {
            let sibling = self.places.field(parent, "type");
            let (sibling, name) = (self.terms.intern(Term::Data(sibling)), self.terms.string(name));
            let is_of_type = self.equals(sibling, name);
            cond = self.logic.or(cond, is_of_type);
        }
        cond
    }
}
