//! The objects that policies read beside the one that they judge: Namespaces, CRDs, params and so on. They come from
//! the cluster, the policy files and the manifests, and the later of those wins.

use std::collections::BTreeSet;

use super::judge::Judge;
use super::panel::Panel;
use crate::apiserver::{self, StaticCluster, is_schema};
use crate::document::input::Object;
use crate::document::value::{Arena, Document, Value};
use crate::engine::admission::Engine;
use crate::engine::policy::{ParamChoice, Policy};
use crate::kubernetes::schema::Catalog;

pub const RBAC: &str = "rbac.authorization.k8s.io/v1";
pub const RBAC_KINDS: [&str; 4] = ["ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"];

#[derive(Default)]
pub struct Surroundings {
    pub catalog: Catalog,
    pub from_cluster: Vec<Document>,
    pub from_manifests: Vec<Document>,
}

/// Which objects matter to a panel's policies.
pub struct Interest<'p> {
    with_params: Vec<&'p Policy>,
    reads_rbac: bool,
}

impl<'p> Interest<'p> {
    pub fn of(panel: &'p Panel<'_>) -> Self {
        Self {
            with_params: panel.policies().filter(|policy| policy.param_kind.is_some()).collect(),
            reads_rbac: panel.policies().any(|policy| policy.reads_authorizer),
        }
    }

    /// A text that holds none of these has nothing of interest.
    pub fn kinds(&self) -> BTreeSet<String> {
        let catalog = Catalog::default();
        let settings = catalog.kinds().iter().filter(|it| StaticCluster::is_setting(&it.api_version, &it.kind));
        let params = self.with_params.iter().flat_map(|policy| &policy.param_kind).map(|it| it.kind.as_str());
        let rbac = RBAC_KINDS.into_iter().filter(|_| self.reads_rbac);
        settings.map(|it| it.kind.as_str()).chain(params).chain(rbac).map(str::to_owned).collect()
    }

    pub fn covers(&self, object: Value<'_>) -> bool {
        let (api_version, kind) = (object.text_at(&["apiVersion"]), object.text_at(&["kind"]));
        let of_kind = self.with_params.iter().filter(|policy| policy.param_kind.iter().any(|it| it.kind == kind));
        let mut references = of_kind.flat_map(|policy| &policy.bindings).flat_map(|binding| &binding.param_ref);
        StaticCluster::is_setting(api_version, kind)
            || (self.reads_rbac && api_version == RBAC)
            || references.any(|reference| match &reference.choice {
                ParamChoice::Name(name) => name == object.text_at(&["metadata", "name"]),
                ParamChoice::Selector(selector) => selector.selects(object),
            })
    }
}

impl Surroundings {
    /// Gives a judge its cluster. `own` are the objects of its policy files. A faulty manifest is left out here, and
    /// reported when its own turn comes.
    pub fn furnish(&self, judge: &mut Judge<'_>, own: &[Object], namespace: &str) {
        let mut cluster = StaticCluster::new(self.catalog.clone(), &judge.bundle.admission);
        let own: Vec<_> = own.iter().map(|object| Document::build(|arena| object.node.to_value(arena))).collect();
        let given = self.from_cluster.iter().chain(&own).map(|object| (object.value(), "default"));
        let all = given.chain(self.from_manifests.iter().map(|object| (object.value(), namespace)));
        let (schemas, others): (Vec<_>, Vec<_>) =
            all.partition(|(it, _)| is_schema(it.text_at(&["apiVersion"]), it.text_at(&["kind"])));
        let mut arena = Arena::new();
        for (object, namespace) in schemas.into_iter().chain(others) {
            let _ = cluster.add(&arena, object, namespace);
            arena.reset();
        }
        judge.bundle.cluster = cluster;
        for manifest in self.from_manifests.iter().filter(|it| it.value().text_at(&["kind"]) == "Namespace") {
            if let Some(mutated) = mutated(judge, manifest.value()) {
                let _ = judge.bundle.cluster.add(&Arena::new(), mutated.value(), "");
            }
        }
    }
}

/// A Namespace is stored with the labels that policies give it, and those decide which policies apply inside it.
fn mutated(judge: &Judge<'_>, namespace: Value<'_>) -> Option<Document> {
    let (arena, bundle) = (Arena::new(), &judge.bundle);
    let submitted = apiserver::submit(&arena, &bundle.cluster, namespace, &judge.submission(&arena)).ok()?;
    let decision = Engine::new(&bundle.admission, &bundle.cluster).mutate(&arena, &submitted.request).ok()?;
    (!decision.object.same(submitted.request.object)).then(|| Document::copy_of(decision.object))
}
