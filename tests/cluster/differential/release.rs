//! Gives both sides the same release and feature gates.
//!
//! The release is that of the API server in `KUBEBUILDER_ASSETS`. `DIFFERENTIAL_GATES` holds gates as
//! `--feature-gates` takes them, or `later` for those of 1.34 that 1.37 has on.

use std::sync::LazyLock;

use crate::control_plane::{ControlPlane, Options, minor_version};

const LATER: [&str; 21] = [
    "ClusterTrustBundle",
    "ClusterTrustBundleProjection",
    "ContainerRestartRules",
    "DRAConsumableCapacity",
    "DRADeviceBindingConditions",
    "DRADeviceTaints",
    "DRAExtendedResource",
    "DRAPartitionableDevices",
    "DeploymentReplicaSetTerminatingReplicas",
    "EnvFiles",
    "HPAConfigurableTolerance",
    "HPAScaleToZero",
    "HostnameOverride",
    "ImageVolume",
    "MaxUnavailableStatefulSet",
    "MutableCSINodeAllocatableCount",
    "PodCertificateRequest",
    "RelaxedServiceNameValidation",
    "ResourceHealthStatus",
    "SELinuxMount",
    "StrictIPCIDRValidation",
];

static MINOR: LazyLock<u32> = LazyLock::new(minor_version);

fn gates_flag() -> String {
    let gates = std::env::var("DIFFERENTIAL_GATES").unwrap_or_default();
    let gates = if gates == "later" { LATER.map(|gate| format!("{gate}=true")).join(",") } else { gates };
    format!("--feature-gates={gates}")
}

pub fn control_plane() -> Options {
    ControlPlane::options().flag(gates_flag())
}

/// For celadon.
pub fn flags() -> [String; 2] {
    [format!("--kube-version=1.{}", *MINOR), gates_flag()]
}

/// The samples were written for 1.34 as it comes. Any other API server may refuse a few.
pub fn takes_every_sample() -> bool {
    *MINOR == 34 && std::env::var_os("DIFFERENTIAL_GATES").is_none()
}
