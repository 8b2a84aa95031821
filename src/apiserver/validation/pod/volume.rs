//! A Pod's volumes, source by source.

use foldhash::HashSet;

use super::super::forms::{descending_path, dns_label, dns_subdomain, no_backsteps, unless};
use super::super::kinds::storage::{CLAIM_SPEC, csi_driver};
use super::super::rule::Rule::{Between, Complete, Each, Enum, Fields, Forbidden, Form, Holds, OneOf, Required, With};
use super::super::rule::{Rule, Table};
use super::super::selector::SELECTOR;
use super::super::{Place, metadata};
use super::env;
use crate::document::value::Value;

const MODE: &[Rule] = &[Holds(
    |mode| matches!(mode.value, Value::Int(0..=0o777)),
    "must be a number between 0 and 0777 (octal), both inclusive",
)];
const FILE: &[Rule] = &[Required, Form(file_path)];
const KEYS: &[Rule] = &[Each(&[Fields(&[("key", &[Required]), ("path", FILE), ("mode", MODE)])])];
const DOWNWARD_FILES: &[Rule] = &[Each(&[With(|file| downward_file(file.spelled_as_parent().spelled_as_parent()))])];
const PARTITION: Rule = Fields(&[("partition", &[Between(1, 255)])]);
const NAMED_SECRET: Rule = Fields(&[("secretRef", &[Fields(&[("name", &[Required])])])]);
const ABSOLUTE: Rule = Form(|path| unless(path.is_empty() || path.starts_with('/'), "must be an absolute path"));

/// In the API server's order, which decides which of two sources is the one too many.
const SOURCES: Table = &[
    ("emptyDir", &[Fields(&[("sizeLimit", &[With(size_limit)])])]),
    ("hostPath", &[Complete, Fields(&[("path", &[Form(no_backsteps)]), ("type", &[Enum])])]),
    ("gitRepo", &[Complete, Fields(&[("directory", &[Form(descending_path)])])]),
    ("gcePersistentDisk", &[With(|disk| disk.renamed("persistentDisk").follow(&[Complete, PARTITION]))]),
    ("awsElasticBlockStore", &[Complete, PARTITION]),
    ("secret", &[Fields(&[("secretName", &[Required]), ("defaultMode", MODE), ("items", KEYS)])]),
    ("nfs", &[Complete, Fields(&[("path", &[ABSOLUTE])])]),
    ("iscsi", &[Complete, Fields(&[("lun", &[Between(0, 255)]), ("iqn", ISCSI_NAME), ("initiatorName", ISCSI_NAME)])]),
    ("glusterfs", &[Complete]),
    ("flocker", &[]),
    ("persistentVolumeClaim", &[Complete]),
    ("rbd", &[Complete]),
    ("cinder", &[Complete, NAMED_SECRET]),
    ("cephfs", &[Complete]),
    ("quobyte", &[Complete]),
    ("downwardAPI", &[Fields(&[("defaultMode", MODE), ("items", DOWNWARD_FILES)])]),
    ("fc", &[With(fibre_channel)]),
    ("flexVolume", &[Complete]),
    ("configMap", &[Fields(&[("name", &[Required]), ("defaultMode", MODE), ("items", KEYS)])]),
    ("azureFile", &[Complete]),
    ("vsphereVolume", &[Complete]),
    ("photonPersistentDisk", &[Complete]),
    ("portworxVolume", &[Complete]),
    ("azureDisk", &[Complete, Fields(&[("cachingMode", &[Enum]), ("kind", &[Enum])])]),
    ("storageos", &[Fields(&[("volumeName", &[Required, Form(dns_label)])]), NAMED_SECRET]),
    ("projected", &[Fields(&[("defaultMode", MODE)]), With(projected)]),
    ("scaleIO", &[Fields(&[("gateway", &[Required]), ("system", &[Required]), ("volumeName", &[Required])])]),
    ("csi", &[Fields(&[("driver", &[Required, With(csi_driver)]), ("nodePublishSecretRef", CSI_SECRET)])]),
    ("ephemeral", &[Fields(&[("volumeClaimTemplate", &[Required, Fields(CLAIM_TEMPLATE)])])]),
    ("image", &[Fields(&[("pullPolicy", &[OneOf(&["Always", "IfNotPresent", "Never"])])])]),
];

const ISCSI_NAME: &[Rule] = &[Holds(
    |name| name.is_empty() || ["iqn", "eui", "naa"].iter().any(|prefix| name.text().starts_with(prefix)),
    "must be valid format starting with iqn, eui, or naa",
)];
const CSI_SECRET: &[Rule] = &[Fields(&[("name", &[Required, Form(dns_subdomain)])])];
const CLAIM_TEMPLATE: Table = &[("metadata", &[Fields(CLAIM_METADATA)]), ("spec", &[CLAIM_SPEC])];
const NOT_IN_TEMPLATE: &[Rule] = &[Forbidden("cannot be set")];
const CLAIM_METADATA: Table = &[
    ("annotations", &[With(metadata::annotations)]),
    ("labels", &[With(metadata::labels)]),
    ("name", NOT_IN_TEMPLATE),
    ("generateName", NOT_IN_TEMPLATE),
    ("namespace", NOT_IN_TEMPLATE),
    ("uid", NOT_IN_TEMPLATE),
    ("ownerReferences", NOT_IN_TEMPLATE),
    ("finalizers", NOT_IN_TEMPLATE),
];

const PROJECTED_KEYS: &[Rule] = &[Fields(&[("name", &[Required]), ("items", KEYS)])];
const PROJECTIONS: Table = &[
    ("secret", PROJECTED_KEYS),
    ("configMap", PROJECTED_KEYS),
    ("downwardAPI", &[Fields(&[("items", DOWNWARD_FILES)])]),
    ("serviceAccountToken", &[Fields(&[("expirationSeconds", TOKEN_LIFETIME)])]),
    ("clusterTrustBundle", &[With(trust_bundle), Fields(&[("path", FILE)])]),
    ("podCertificate", &[Fields(CERTIFICATE), With(certificate_paths)]),
];
const CERTIFICATE: Table = &[
    ("signerName", &[Required]),
    ("keyType", &[OneOf(&["RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384", "ECDSAP521", "ED25519"])]),
    (
        "maxExpirationSeconds",
        &[Holds(|seconds| seconds.value.as_int() >= Some(3600), "if provided, maxExpirationSeconds must be >= 3600")],
    ),
];
const CERTIFICATE_PATHS: [&str; 3] = ["credentialBundlePath", "keyPath", "certificateChainPath"];
const TOKEN_LIFETIME: &[Rule] = &[
    Holds(|seconds| seconds.value.as_int() >= Some(600), "may not specify a duration less than 10 minutes"),
    Holds(|seconds| seconds.value.as_int() <= Some(1 << 32), "may not specify a duration larger than 2^32 seconds"),
];

pub fn check(volume: Place<'_>) {
    volume.union(SOURCES, "volume type");
    volume.check(&[("name", &[Required, Form(dns_label)])]);
}

/// An ephemeral volume's claim is named after the Pod and the volume.
pub fn claim_names(spec: Place<'_>, pod: &str) {
    let mut made = HashSet::default();
    for volume in spec.each("volumes").filter(|volume| volume.has("ephemeral") && !pod.is_empty()) {
        let claim = format!("{pod}-{}", volume.text_of("name"));
        for complaint in dns_subdomain(&claim) {
            volume.field("name").invalid(&format!("PVC name {claim:?}: {complaint}"));
        }
        made.insert(claim);
    }
    for volume in
        spec.each("volumes").filter(|it| made.contains(it.value.text_at(&["persistentVolumeClaim", "claimName"])))
    {
        let claim = volume.at(&["persistentVolumeClaim", "claimName"]);
        claim.invalid("must not reference a PVC that gets created for an ephemeral volume");
    }
}

/// Names that start with two dots are the kubelet's own.
fn file_path(path: &str) -> Vec<String> {
    let is_reserved = path.starts_with("..") && !path.starts_with("../");
    [descending_path(path), unless(!is_reserved, "must not start with '..'")].concat()
}

fn size_limit(limit: Place<'_>) {
    if limit.quantity().is_some_and(|amount| amount.sign() < 0) {
        limit.forbidden("SizeLimit field must be a valid resource quantity");
    }
}

fn fibre_channel(source: Place<'_>) {
    let targets = source.field("targetWWNs");
    match (targets.is_empty(), source.has("wwids")) {
        (true, false) => targets.required("must specify either targetWWNs or wwids, but not both"),
        (false, true) => targets.invalid("targetWWNs and wwids can not be specified simultaneously"),
        (false, false) if !source.has("lun") => {
            source.field("lun").required("lun is required if targetWWNs is specified")
        }
        (false, false) => source.field("lun").follow(&[Between(0, 255)]),
        (true, true) => {}
    }
}

fn downward_file(file: Place<'_>) {
    file.check(&[("path", FILE), ("mode", MODE)]);
    match (file.get("fieldRef"), file.get("resourceFieldRef")) {
        (Some(_), Some(_)) => {
            file.holding("resource").invalid("fieldRef and resourceFieldRef can not be specified simultaneously");
        }
        (Some(field), None) => env::field_reference(field, env::IN_VOLUME),
        (None, Some(resource)) => {
            resource.check(&[("containerName", &[Required])]);
            env::resource_reference(resource);
        }
        (None, None) => file.required("one of fieldRef and resourceFieldRef is required"),
    }
}

fn trust_bundle(bundle: Place<'_>) {
    match (bundle.get("name"), bundle.get("signerName")) {
        (Some(_), Some(_)) => bundle.invalid("only one of name and signerName may be used"),
        (None, None) => bundle.required("either name or signerName must be specified"),
        (Some(name), None) => {
            name.follow(&[Rule::RequiredBecause("must be a valid object name")]);
            let selector = bundle.get("labelSelector");
            selector.into_iter().for_each(|it| it.invalid("labelSelector must be unset if name is specified"));
        }
        (None, Some(signer)) => {
            signer.follow(&[Rule::RequiredBecause("must be a valid signer name")]);
            bundle.check(&[("labelSelector", &[SELECTOR])]);
        }
    }
}

fn certificate_paths(certificate: Place<'_>) {
    if certificate.count(&CERTIFICATE_PATHS) == 0 {
        certificate.required("specify at least one of credentialBundlePath, keyPath, and certificateChainPath");
    }
    CERTIFICATE_PATHS.into_iter().filter_map(|field| certificate.get(field)).for_each(|path| path.follow(FILE));
}

fn projected(projected: Place<'_>) {
    let mut paths = HashSet::default();
    for source in projected.each("sources") {
        source.check(PROJECTIONS);
        if source.value.entries().len() > 1 {
            source.forbidden("may not specify more than 1 volume type per source");
        }
        if let Some(token) = source.get("serviceAccountToken") {
            token.spelled_as(projected).check(&[("path", FILE)]);
        }
        for &(sort, projection) in source.value.entries() {
            let own: &[&str] = if sort == "clusterTrustBundle" { &["path"] } else { &CERTIFICATE_PATHS };
            let items = projection.at(&["items"]).items().iter().map(|item| item.text_at(&["path"]));
            for path in items.chain(own.iter().map(|field| projection.text_at(&[field]))) {
                if !path.is_empty() && !paths.insert(path) {
                    let name = projection.at(&["name"]).as_str().unwrap_or(path);
                    projected.holding(name).invalid("conflicting duplicate paths");
                }
            }
        }
    }
}
