//! How a container uses the Pod's volumes: as mounts, and as block devices.

use foldhash::{HashMap, HashSet};

use super::super::Place;
use super::super::forms::{descending_path, no_backsteps};
use super::super::rule::Rule::{Enum, Form, OneOf, Required};
use super::super::rule::Table;
use crate::document::value::Value;

pub type Volumes<'a> = HashMap<&'a str, Value<'a>>;

/// The API server names these without the mount's index.
const OPTIONS: Table = &[
    ("subPath", &[Form(descending_path)]),
    ("subPathExpr", &[Form(descending_path)]),
    ("mountPropagation", &[Enum]),
    ("recursiveReadOnly", &[OneOf(&["Disabled", "Enabled", "IfPossible"])]),
];

pub fn volumes(spec: Place<'_>) -> Volumes<'_> {
    spec.value.at(&["volumes"]).items().iter().map(|&volume| (volume.text_at(&["name"]), volume)).collect()
}

pub fn check(container: Place<'_>, volumes: &Volumes<'_>) {
    let device_names = container.texts_in("volumeDevices", "name");
    let device_paths = container.texts_in("volumeDevices", "devicePath");
    let mut paths = HashSet::default();
    for mount in container.each("volumeMounts") {
        mount.check(&[("name", &[Required]), ("mountPath", &[Required])]);
        let (name, path) = (mount.field("name"), mount.field("mountPath"));
        if !volumes.contains_key(name.text()) {
            name.not_found();
        }
        if !paths.insert(path.text()) {
            path.invalid("must be unique");
        }
        if device_names.contains(name.text()) {
            name.invalid("must not already exist in volumeDevices");
        }
        if device_paths.contains(path.text()) {
            path.invalid("must not already exist as a path in volumeDevices");
        }
        if mount.count(&["subPath", "subPathExpr"]) == 2 {
            mount.field("subPathExpr").invalid("subPathExpr and subPath are mutually exclusive");
        }
        if !mount.is_since(33) && volumes.get(name.text()).is_some_and(|volume| volume.get("image").is_some()) {
            let parts = ["subPath", "subPathExpr"].into_iter().filter_map(|field| mount.get(field));
            parts.for_each(|part| part.invalid("not allowed in image volume sources"));
        }
        options(mount.spelled_as_parent(), container);
    }
    let (mut names, mut paths) = (HashSet::default(), HashSet::default());
    for device in container.each("volumeDevices") {
        device.check(&[("name", &[Required]), ("devicePath", &[Required])]);
        let (name, path) = (device.field("name"), device.field("devicePath"));
        match volumes.get(name.text()) {
            None => name.not_found(),
            Some(volume) if volume.get("persistentVolumeClaim").or(volume.get("ephemeral")).is_some() => {}
            Some(_) => {
                name.invalid("can only use volume source type of PersistentVolumeClaim or Ephemeral for block mode")
            }
        }
        for (field, seen) in [(name, &mut names), (path, &mut paths)] {
            if !seen.insert(field.text()) {
                field.invalid("must be unique");
            }
        }
        if !no_backsteps(path.text()).is_empty() {
            path.invalid("can not contain backsteps ('..')");
        }
    }
}

fn options(mount: Place<'_>, container: Place<'_>) {
    mount.check(OPTIONS);
    let propagation = mount.text_of("mountPropagation");
    if propagation == "Bidirectional" && container.value.at(&["securityContext", "privileged"]) != Value::Bool(true) {
        mount
            .field("mountPropagation")
            .forbidden("Bidirectional mount propagation is available only to privileged containers");
    }
    if matches!(mount.text_of("recursiveReadOnly"), "Enabled" | "IfPossible") {
        let recursive = mount.field("recursiveReadOnly");
        if !mount.is_true("readOnly") {
            recursive.forbidden("may only be specified when readOnly is true");
        }
        if !matches!(propagation, "" | "None") {
            recursive.forbidden("may only be specified when mountPropagation is None or not specified");
        }
    }
}
