//! Drops the fields whose feature gate is off, before an object is stored.
//!
//! Follows `pkg/api/pod/util.go`, and the like for other kinds, in Kubernetes v1.37.

use std::collections::HashSet;

use super::gated_fields::{GatedFields, IN_POD_SPEC, Path, obsolete, of_kind};
use crate::document::value::{Arena, Value};
use crate::kubernetes::release::Gate;
use crate::kubernetes::schema::Kind;
use crate::kubernetes::schema::defaults::Fields;

const CONTAINER_LISTS: [&str; 3] = ["containers", "initContainers", "ephemeralContainers"];

/// A field that was dropped, such as `spec.volumes[0].image`, and the gate that would have kept it.
pub type Disabled = (String, Gate);

/// A gate's fields are all kept if the old object uses one of them.
pub fn drop_disabled<'a>(kind: &Kind, object: &mut Fields<'a>, old: Value<'a>) -> Vec<Disabled> {
    let mut dropper = Dropper { kind, prefix: &[], dropped: Vec::new() };
    dropper.drop_all(of_kind(kind), object, old);
    for &path in obsolete(kind).iter().filter(|path| !has(old, path)) {
        remove(object, path, &mut |_| ());
    }
    if kind.kind == "PersistentVolumeClaim"
        && kind.emulation.is_off(Gate::CrossNamespaceVolumeDataSource)
        && !object.get("spec").text_at(&["dataSourceRef", "namespace"]).is_empty()
        && !has(old, &["spec", "dataSourceRef"])
    {
        object.edit(&["spec"], |spec| spec.remove("dataSourceRef"));
        dropper.note("spec.dataSourceRef", Gate::CrossNamespaceVolumeDataSource);
    }
    if let Some(template) = kind.pod_template_path() {
        let spec = [template, &["spec"]].concat();
        let mut dropper = Dropper { prefix: &spec, ..dropper };
        object.edit(&spec, |own| dropper.pod_spec(own, old.at(&spec)));
        return dropper.dropped;
    }
    dropper.dropped
}

struct Dropper<'d> {
    kind: &'d Kind,
    /// Where in the object the struct lies that is being edited.
    prefix: &'d [&'d str],
    dropped: Vec<Disabled>,
}

impl Dropper<'_> {
    fn note(&mut self, path: &str, gate: Gate) {
        self.dropped.push(([self.prefix, &[path]].concat().join("."), gate));
    }

    fn drop_all<'a>(&mut self, table: &[GatedFields], fields: &mut Fields<'a>, old: Value<'a>) {
        let emulation = self.kind.emulation;
        for &(gate, paths) in table.iter().filter(|(gate, _)| emulation.is_off(*gate)) {
            // Whether a Pod's status may tell of a feature is up to its spec.
            let is_pod_status = self.kind.kind == "Pod" && self.prefix.is_empty();
            let (user, uses) = match IN_POD_SPEC.iter().find(|(own, _)| is_pod_status && *own == gate) {
                Some(&(_, in_spec)) => (old.at(&["spec"]), in_spec),
                None => (old, paths),
            };
            if !uses.iter().any(|path| has(user, path)) {
                paths.iter().for_each(|path| remove(fields, path, &mut |path| self.note(path, gate)));
            }
        }
    }

    fn pod_spec<'a>(&mut self, spec: &mut Fields<'a>, old: Value<'a>) {
        let emulation = self.kind.emulation;
        self.drop_all(IN_POD_SPEC, spec, old);
        if emulation.is_off(Gate::ContainerRestartRules) {
            // An init container may have the restart policy that makes it a sidecar.
            self.reset(Gate::ContainerRestartRules, spec, old, &["restartPolicy"], |list, policy| {
                (list != "initContainers" || policy != "Always").then_some(Value::Null)
            });
        }
        if emulation.is_off(Gate::ProcMountType) {
            self.reset(Gate::ProcMountType, spec, old, &["securityContext", "procMount"], |_, mount| {
                (mount != "Default").then_some("Default".into())
            });
        }
        if emulation.is_off(Gate::ImageVolume) && !has(old, &["volumes", "*", "image"]) {
            self.drop_image_volumes(spec);
        }
    }

    /// For a container's field of which only some values are gated. Given the list's name and such a value,
    /// `replacement` gives what takes its place.
    fn reset<'a>(
        &mut self,
        gate: Gate,
        spec: &mut Fields<'a>,
        old: Value<'a>,
        path: Path,
        replacement: impl Fn(&str, &str) -> Option<Value<'a>>,
    ) {
        let replaced = |list, container: &Value<'a>| replacement(list, container.at(path).as_str()?);
        let uses = |list, containers: Value<'a>| containers.items().iter().any(|it| replaced(list, it).is_some());
        if CONTAINER_LISTS.into_iter().any(|list| uses(list, old.at(&[list]))) {
            return;
        }
        for list in CONTAINER_LISTS {
            if !uses(list, spec.get(list)) {
                continue;
            }
            let containers = spec.get(list).items().iter().enumerate().map(|(index, container)| {
                let Some(value) = replaced(list, container) else { return *container };
                self.note(&format!("{list}[{index}].{}", path.join(".")), gate);
                if value.is_null() {
                    container.without(spec.arena, path)
                } else {
                    container.with(spec.arena, path, value)
                }
            });
            spec.set(list, Value::list(spec.arena, containers.collect::<Vec<_>>()));
        }
    }

    /// The whole volume goes, and its mounts with it.
    fn drop_image_volumes(&mut self, spec: &mut Fields<'_>) {
        let volumes = spec.get("volumes").items();
        let mut names = HashSet::new();
        for (index, volume) in volumes.iter().enumerate().filter(|(_, volume)| volume.get("image").is_some()) {
            self.note(&format!("volumes[{index}].image"), Gate::ImageVolume);
            names.insert(volume.text_at(&["name"]));
        }
        if names.is_empty() {
            return;
        }
        let others = volumes.iter().copied().filter(|volume| volume.get("image").is_none());
        spec.set_or_omit("volumes", Value::list(spec.arena, others));
        for list in CONTAINER_LISTS {
            spec.edit_items(list, |container| {
                let mounts = container.get("volumeMounts").items().iter().copied();
                let kept = mounts.filter(|mount| !names.contains(mount.text_at(&["name"])));
                container.set_or_omit("volumeMounts", Value::list(container.arena, kept));
            });
        }
    }
}

fn has(value: Value<'_>, path: Path) -> bool {
    match path {
        _ if value.is_null() => false,
        [] => true,
        ["*", rest @ ..] => {
            value.items().iter().chain(value.entries().iter().map(|(_, child)| child)).any(|child| has(*child, rest))
        }
        [step, rest @ ..] => step.split('|').any(|key| has(value.at(&[key]), rest)),
    }
}

/// Tells `note` the path of each field that it removes.
fn remove(fields: &mut Fields<'_>, path: Path, note: &mut dyn FnMut(&str)) {
    let Some((step, rest)) = path.split_first() else { return };
    let arena = fields.arena;
    for key in step.split('|') {
        if !has(fields.get(key), rest) {
            continue;
        }
        match without(arena, fields.get(key), rest, &mut |below| note(&format!("{key}{below}"))) {
            // A lifecycle goes with its last field.
            Some(kept) if key != "lifecycle" || !kept.entries().is_empty() => fields.set(key, kept),
            _ => fields.remove(key),
        }
    }
}

/// `None` if the path names the value itself.
fn without<'a>(arena: &'a Arena, value: Value<'a>, path: Path, note: &mut dyn FnMut(&str)) -> Option<Value<'a>> {
    let mut inside = |child: Value<'a>, rest, step: &dyn std::fmt::Display| match has(child, rest) {
        true => without(arena, child, rest, &mut |below| note(&format!("[{step}]{below}"))).unwrap_or(child),
        false => child,
    };
    Some(match (path, value) {
        ([], _) => {
            note("");
            return None;
        }
        (["*", rest @ ..], Value::List(items)) => {
            Value::list(arena, items.iter().enumerate().map(|(index, item)| inside(*item, rest, &index)))
        }
        (["*", rest @ ..], Value::Map(map)) => {
            Value::map(arena, map.iter().map(|(key, child)| (key, inside(child, rest, &key))))
        }
        _ => Fields::edited(arena, value, |fields| remove(fields, path, &mut |below| note(&format!(".{below}")))),
    })
}
