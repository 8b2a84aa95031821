//! A Pod as the checks of Pod Security read it, and the phrases that they share.

use std::collections::BTreeSet;

use crate::document::value::Value;

pub const CONTAINER_LISTS: [&str; 3] = ["initContainers", "containers", "ephemeralContainers"];

pub struct Violation {
    pub reason: String,
    pub detail: String,
    /// The first place at fault.
    pub field: String,
}

pub struct Pod<'a> {
    pub spec: Value<'a>,
    pub annotations: Value<'a>,
    /// The minor version of Kubernetes whose checks apply.
    pub version: u64,
    /// That of the API server, which knows no later checks.
    pub release: u64,
}

/// Those who break one rule, and the values that they break it with.
#[derive(Default)]
pub struct Offenders<'a> {
    pub is_pod: bool,
    pub containers: Vec<&'a str>,
    pub values: BTreeSet<String>,
    field: String,
}

/// The values in a field that are not allowed; `None` if the field is in order.
pub type Test<'t> = &'t dyn Fn(Value<'_>) -> Option<Vec<String>>;

impl<'a> Pod<'a> {
    pub fn new(pod: Value<'a>, pinned: Option<u64>, release: u64) -> Self {
        let version = pinned.map_or(release, |pinned| pinned.min(release));
        Self { spec: pod.at(&["spec"]), annotations: pod.at(&["metadata", "annotations"]), version, release }
    }

    /// Whether it has a user namespace of its own, in a version that then lets it be root there.
    pub fn is_in_user_namespace(&self) -> bool {
        self.version >= 35 && self.spec.at(&["hostUsers"]) == Value::Bool(false)
    }

    /// The containers whose field at `path` fails the test.
    pub fn containers(&self, path: &[&str], test: Test<'_>) -> Offenders<'a> {
        self.search(Offenders::default(), path, test)
    }

    /// Likewise, after the Pod's own field at that path.
    pub fn pod_and_containers(&self, path: &[&str], test: Test<'_>) -> Offenders<'a> {
        let own = test(self.spec.at(path)).map(|values| Offenders {
            is_pod: true,
            values: values.into_iter().collect(),
            field: format!("spec.{}", path.join(".")),
            containers: Vec::new(),
        });
        self.search(own.unwrap_or_default(), path, test)
    }

    fn search(&self, mut found: Offenders<'a>, path: &[&str], test: Test<'_>) -> Offenders<'a> {
        for list in CONTAINER_LISTS {
            for (index, container) in self.spec.at(&[list]).items().iter().enumerate() {
                let Some(values) = test(container.at(path)) else { continue };
                if found.is_empty() {
                    found.field = path.iter().fold(format!("spec.{list}[{index}]"), |field, step| field + "." + step);
                }
                found.containers.push(container.text_at(&["name"]));
                found.values.extend(values);
            }
        }
        found
    }

    /// A violation by the volumes that `is_forbidden` picks. `detail` is given their names, and the volumes.
    pub fn volumes(
        &self,
        reason: &str,
        is_forbidden: impl Fn(Value<'_>) -> bool,
        detail: fn(String, &[Value<'_>]) -> String,
    ) -> Option<Violation> {
        let all = self.spec.at(&["volumes"]).items();
        let field = format!("spec.volumes[{}]", all.iter().position(|volume| is_forbidden(*volume))?);
        let forbidden: Vec<_> = all.iter().copied().filter(|volume| is_forbidden(*volume)).collect();
        let names = listed("volume", forbidden.iter().map(|volume| volume.text_at(&["name"])));
        Some(Violation { reason: reason.into(), detail: detail(names, &forbidden), field })
    }
}

impl Offenders<'_> {
    pub fn is_empty(&self) -> bool {
        !self.is_pod && self.containers.is_empty()
    }

    /// Such as `pod and container "web"`.
    pub fn subject(&self) -> String {
        let containers = (!self.containers.is_empty()).then(|| listed("container", self.containers.iter()));
        self.is_pod.then(|| "pod".to_owned()).into_iter().chain(containers).collect::<Vec<_>>().join(" and ")
    }

    /// The violation, if there is one. `demand` follows the offenders' names, and `{}` in it stands for the values.
    pub fn violation(&self, reason: &str, demand: &str) -> Option<Violation> {
        (!self.is_empty()).then(|| Violation {
            reason: reason.into(),
            detail: format!("{} {}", self.subject(), demand.replace("{}", &quoted(self.values.iter()))),
            field: self.field.clone(),
        })
    }
}

/// For a test that needs no value in its message.
pub fn fails_if(condition: bool) -> Option<Vec<String>> {
    condition.then(Vec::new)
}

/// For a test that fails by these values, if there are any.
pub fn fails_by(values: impl IntoIterator<Item = impl ToString>) -> Option<Vec<String>> {
    Some(values.into_iter().map(|value| value.to_string()).collect()).filter(|all: &Vec<_>| !all.is_empty())
}

/// The `type` of a seccomp or AppArmor profile that confines nothing.
pub fn unconfined(kind: Value<'_>) -> Option<Vec<String>> {
    fails_by(kind.as_str().filter(|kind| !matches!(*kind, "RuntimeDefault" | "Localhost")))
}

pub fn plural(noun: &str, count: usize) -> String {
    if count == 1 { noun.to_owned() } else { format!("{noun}s") }
}

/// Such as `uses hostPort` or `use hostPorts`.
pub fn uses(subjects: usize, noun: &str, count: usize) -> String {
    format!("{} {}", if subjects == 1 { "uses" } else { "use" }, plural(noun, count))
}

pub fn quoted(texts: impl Iterator<Item = impl AsRef<str>>) -> String {
    texts.map(|text| format!("\"{}\"", text.as_ref())).collect::<Vec<_>>().join(", ")
}

/// Such as `volumes "a", "b"`.
pub fn listed(noun: &str, names: impl ExactSizeIterator<Item = impl AsRef<str>>) -> String {
    format!("{} {}", plural(noun, names.len()), quoted(names))
}
