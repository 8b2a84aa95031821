//! ConfigMaps of policies. Each is a unit, which is in force as a whole or not at all, whatever becomes of the others.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::document::diagnostic::Diagnostic;
use crate::document::input::{self, Object};
use crate::document::value::{Value, json};
use crate::engine::load::{Loaded, Role, load};
use crate::kubernetes::release::Emulation;
use crate::server::digest::sha256;
use crate::server::logging::listed;

type Version = Arc<[Object]>;

pub struct Unit {
    pub name: String,
    pub uid: String,
    /// A hash of its content.
    pub digest: String,
    latest: Result<Version, String>,
    in_force: Option<Version>,
    /// Why the latest version is not in force.
    fault: Option<String>,
}

impl Unit {
    pub fn state(&self) -> &'static str {
        match (&self.fault, &self.in_force) {
            (None, _) => "current",
            (Some(_), Some(_)) => "stale",
            (Some(_), None) => "not_enforced",
        }
    }

    pub fn problem(&self) -> Option<String> {
        let effect = match self.in_force {
            Some(_) => "its last good version stays in force until celadon restarts",
            None => "NONE of its policies is enforced",
        };
        Some(format!("the ConfigMap {} was rejected, so {effect}: {}", self.name, self.fault.as_ref()?))
    }
}

/// By the time of their creation, and then by name: an order that every replica agrees on, also after a restart.
pub struct Units {
    by_age: BTreeMap<(String, String), Unit>,
    emulation: Emulation,
}

impl Units {
    pub fn new(emulation: Emulation) -> Self {
        Self { by_age: BTreeMap::new(), emulation }
    }

    /// Takes all the ConfigMaps that there are, and says whether what is in force has changed.
    pub fn update<'a>(&mut self, files: &[Object], config_maps: impl Iterator<Item = Value<'a>>) -> bool {
        let before: Vec<_> = self.versions().cloned().collect();
        let mut known = std::mem::take(&mut self.by_age);
        for config_map in config_maps {
            let [created, name, uid] =
                ["creationTimestamp", "name", "uid"].map(|key| config_map.text_at(&["metadata", key]).to_owned());
            let digest = sha256(["data", "binaryData"].map(|key| json::to_string(config_map.at(&[key]))).concat());
            let key = (created, name.clone());
            let unit = match known.remove(&key).filter(|unit| unit.uid == uid) {
                Some(unit) if unit.digest == digest => unit,
                old => Unit {
                    latest: read(&name, config_map, self.emulation),
                    in_force: old.and_then(|it| it.in_force),
                    name,
                    uid,
                    digest,
                    fault: None,
                },
            };
            self.by_age.insert(key, unit);
        }
        self.settle_names(files);
        !self.versions().map(Arc::as_ptr).eq(before.iter().map(Arc::as_ptr))
    }

    /// A name belongs to the files, or else to the oldest ConfigMap that has it.
    fn settle_names(&mut self, files: &[Object]) {
        let key = |object: &Object| (object.kind().to_owned(), object.name().to_owned());
        let in_files = files.iter().filter(|object| Role::of(object).is_policy());
        let mut owners: HashMap<_, _> = in_files.map(|object| (key(object), "the files".to_owned())).collect();
        for unit in self.by_age.values_mut() {
            let unclaimed = |version: Version| {
                let taken = version.iter().find_map(|object| Some((key(object), owners.get(&key(object))?)));
                taken.map_or(Ok(version), |((kind, name), owner)| {
                    Err(format!("the {kind} {name:?} is defined by {owner}"))
                })
            };
            (unit.in_force, unit.fault) = match unit.latest.clone().and_then(unclaimed) {
                Ok(version) => (Some(version), None),
                Err(fault) => (unit.in_force.take().and_then(|version| unclaimed(version).ok()), Some(fault)),
            };
            let objects = unit.in_force.iter().flat_map(|version| version.iter());
            owners.extend(objects.map(|object| (key(object), format!("the older ConfigMap {}", unit.name))));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Unit> {
        self.by_age.values()
    }

    /// All that is in force.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.versions().flat_map(|version| version.iter())
    }

    fn versions(&self) -> impl Iterator<Item = &Version> {
        self.iter().filter_map(|unit| unit.in_force.as_ref())
    }
}

/// Every key is a file of YAML or JSON, whatever its name.
fn read(name: &str, config_map: Value<'_>, emulation: Emulation) -> Result<Version, String> {
    if let Some((key, _)) = config_map.at(&["binaryData"]).entries().first() {
        return Err(format!("{key} is in binaryData, as a file is that is not UTF-8"));
    }
    let files = config_map.at(&["data"]).entries().iter();
    let objects: Vec<_> = files
        .flat_map(|(key, text)| input::stream_bytes(&format!("{name}/{key}"), text.as_str().unwrap_or_default().into()))
        .collect();
    let Loaded { admission, rejections, .. } = load(objects.iter().cloned(), emulation);
    let mut errors: Vec<_> = rejections.into_iter().flat_map(|rejection| rejection.errors).collect();
    let objects: Version = objects.into_iter().flatten().collect();
    for object in objects.iter() {
        let objection = match Role::of(object) {
            Role::Admission | Role::Exception if object.name().is_empty() => "it needs a name",
            Role::Admission | Role::Exception | Role::Unknown => continue,
            _ => "a ConfigMap holds only admission policies, their bindings and their exceptions",
        };
        errors.push(
            Diagnostic::error(format!("this {} is not allowed: {objection}", object.kind())).at(object.location()),
        );
    }
    if errors.is_empty() {
        let bound = admission.dangling_bindings().iter().map(|binding| &binding.policy_name);
        let excepted = admission.exceptions().flat_map(|it| &it.policies).filter(|name| !admission.has_policy(name));
        errors.extend(bound.chain(excepted).map(|policy| {
            let message = format!(
                "{:?} is not a policy of this ConfigMap, which may bind and except only its own",
                policy.as_str()
            );
            Diagnostic::error(message).at(policy.location.clone())
        }));
    }
    match (errors.is_empty(), admission.policies().is_empty()) {
        (false, _) => Err(listed(errors.iter())),
        (true, true) => Err("it holds no policy; delete it if that is meant".to_owned()),
        (true, false) => Ok(objects),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::document::value::Arena;
    use crate::document::value::testing::parse;

    fn policy(name: &str) -> String {
        format!(
            "---\n{{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {{name: {name}}},
              spec: {{validations: [{{expression: 'true'}}], matchConstraints: {{resourceRules: [
                {{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}}]}}}}}}\n"
        )
    }

    /// The ConfigMaps are oldest first. Gives each one's state, and then the names in force.
    fn update(units: &mut Units, files: &str, config_maps: &[(&str, &str)]) -> String {
        let text = |(age, (name, text))| {
            json!({"metadata": {"name": name, "uid": name, "creationTimestamp": format!("{age}")}, "data": {"p": text}})
                .to_string()
        };
        let (arena, texts) = (Arena::new(), config_maps.iter().copied().enumerate().map(text).collect::<Vec<_>>());
        units.update(&input::from_text("f", files).unwrap(), texts.iter().rev().map(|text| parse(&arena, text)));
        let states: Vec<_> = units.iter().map(Unit::state).collect();
        [states, units.objects().map(Object::name).collect()].concat().join(" ")
    }

    #[test]
    fn a_broken_unit_keeps_its_last_good_version_until_a_restart_and_blocks_no_other() {
        let mut units = Units::new(Emulation::default());
        assert_eq!(update(&mut units, "", &[("a", &policy("p")), ("b", &policy("q"))]), "current current p q");
        let later = [("a", "["), ("b", &policy("r"))];
        assert_eq!(update(&mut units, "", &later), "stale current p r");
        assert_eq!(update(&mut Units::new(Emulation::default()), "", &later), "not_enforced current r");
        assert_eq!(update(&mut units, "", &[]), "");
    }

    #[test]
    fn the_files_win_a_name_and_then_the_oldest_unit_in_whatever_order_they_came() {
        let (mut units, clashing) = (Units::new(Emulation::default()), policy("p") + &policy("q"));
        assert_eq!(update(&mut units, "", &[("z", &policy("o")), ("a", &clashing)]), "current current o p q");
        let later = [("z", policy("p")), ("a", clashing)];
        let later = later.each_ref().map(|(name, text)| (*name, text.as_str()));
        assert_eq!(update(&mut units, "", &later), "current not_enforced p");
        assert_eq!(update(&mut Units::new(Emulation::default()), "", &later), "current not_enforced p");
        assert_eq!(update(&mut units, &policy("p"), &later), "not_enforced not_enforced");
    }

    #[test]
    fn a_unit_cannot_reach_beyond_its_own_policies() {
        for other in [
            "{apiVersion: v1, kind: Namespace, metadata: {name: n1}}",
            "{apiVersion: celadon.dev/v1alpha1, kind: AnonymousPolicy, metadata: {name: a}, spec: {rules: [{verbs: [get], nonResourceURLs: ['*']}]}}",
            "{apiVersion: celadon.dev/v1alpha1, kind: PolicyException, metadata: {name: e}, spec: {policies: [f], match: {names: [a]}, reason: r}}",
            "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: b}, spec: {policyName: f, validationActions: [Deny]}}",
        ] {
            let text = format!("{}---\n{other}", policy("p"));
            assert_eq!(
                update(&mut Units::new(Emulation::default()), &policy("f"), &[("a", &text)]),
                "not_enforced",
                "{other}"
            );
        }
    }
}
