//! The feature gates that change what celadon answers, and when each came, went on, and could no longer be turned off.
//!
//! Follows `test/compatibility_lifecycle/reference/versioned_feature_list.yaml` in Kubernetes v1.37.

use std::str::FromStr;

use super::Release;
use crate::document::diagnostic::nearest;

struct Lifecycle {
    name: &'static str,
    first: u8,
    on_by_default: Option<u8>,
    locked: Option<u8>,
}

const fn first_of(minors: &[u8]) -> Option<u8> {
    minors.first().copied()
}

/// Each row has the minor version that brought the gate, then the first with it on, then the first with it locked.
macro_rules! gates {
    ($($name:ident: $first:literal $(, on $on:literal)? $(, locked $locked:literal)?;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Gate {
            $($name),*
        }

        impl Gate {
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }

        const LIFECYCLES: &[Lifecycle] = &[$(Lifecycle {
            name: stringify!($name),
            first: $first,
            on_by_default: first_of(&[$($on)?]),
            locked: first_of(&[$($locked)?]),
        }),*];
    };
}

gates! {
    AtomicWriteVolumeUserFields: 37;
    CSIServiceAccountTokenSecrets: 35, on 35, locked 36;
    CSIVolumeHealth: 21;
    ClusterTrustBundleProjection: 29, on 37;
    CompositePodGroup: 37;
    ContainerRestartRules: 34, on 35;
    ContainerStopSignals: 33;
    CoordinatedLeaderElection: 31;
    CrossNamespaceVolumeDataSource: 26;
    DRAAdminAccess: 32, on 34, locked 36;
    DRAConsumableCapacity: 34, on 36;
    DRADeviceBindingConditions: 34, on 36;
    DRADeviceTaints: 33, on 36;
    DRAExtendedResource: 34, on 36, locked 37;
    DRAListTypeAttributes: 36;
    DRANodeAllocatableResources: 36;
    DRAOptionalNodeOperations: 37;
    DRAPartitionableDevices: 33, on 36;
    DRAPartitionableDevicesType: 37;
    DRAPrioritizedList: 33, on 34, locked 37;
    DRAResourceClaimDeviceStatus: 32, on 33, locked 37;
    DRAWorkloadResourceClaims: 36;
    DeploymentReplicaSetTerminatingReplicas: 33, on 35;
    DynamicResourceAllocation: 26, on 34, locked 35;
    EmptyDirVolumeMode: 37;
    EnvFiles: 34, on 35;
    EvictionRequestAPI: 37;
    GRPCContainerProbeTLS: 37;
    GenericWorkload: 35;
    H2CContainerProbe: 37;
    HPAConfigurableTolerance: 33, on 35, locked 37;
    HPAGeneration: 37, on 37;
    HPAScaleToZero: 16, on 37;
    HostnameOverride: 34, on 35, locked 37;
    ImageVolume: 31, on 35, locked 36;
    ImageVolumeWithDigest: 35;
    InPlacePodLevelResourcesVerticalScaling: 35, on 36;
    InPlacePodVerticalScaling: 27, on 33, locked 35;
    InPlacePodVerticalScalingSchedulerPreemption: 37;
    ManifestBasedAdmissionControlConfig: 36, on 37;
    MatchLabelKeysInPodTopologySpreadSelectorMerge: 34, on 34;
    MaxUnavailableStatefulSet: 24, on 37;
    MutableCSINodeAllocatableCount: 33, on 35, locked 36;
    MutablePodResourcesForSuspendedJobs: 35, on 36;
    MutableSchedulingDirectivesForSuspendedJobs: 35, on 36;
    NodeDeclaredFeatures: 35, on 36, locked 37;
    PodCertificateRequest: 34, on 37;
    PodGroupPreemptionPolicy: 37;
    PodLevelResources: 32, on 34;
    PodLevelResourcesFixDefaulting: 37, on 37;
    PodLifecycleSleepActionAllowZero: 32, on 33, locked 34;
    PodObservedGenerationTracking: 33, on 34, locked 35;
    PreferSameTrafficDistribution: 33, on 34, locked 35;
    ProcMountType: 12, on 33, locked 36;
    RelaxedDNSSearchValidation: 32, on 33, locked 34;
    RelaxedServiceNameValidation: 34, on 36, locked 37;
    ResourceHealthStatus: 31, on 36;
    RestartAllContainersOnContainerExits: 35, on 36;
    SELinuxChangePolicy: 32, on 33, locked 36;
    SELinuxMount: 30, on 37;
    ServiceCIDRStatusFieldWiping: 36, on 36;
    StatefulSetRecreateStrategy: 37;
    StrictIPCIDRValidation: 33, on 36;
    SupplementalGroupsPolicy: 31, on 33, locked 35;
    TaintTolerationComparisonOperators: 35;
    TopologyAwareWorkloadScheduling: 36;
    UserNamespacesHostNetworkSupport: 35;
    UserNamespacesSupport: 25, on 33, locked 36;
    VolumeAttributesClass: 29, on 34, locked 36;
    VolumeBindMountOptions: 37;
    VolumeLimitScaling: 35, on 37;
    WorkloadWithJob: 36;
}

/// These only decide whether some kinds are served, and celadon takes a manifest of any kind that the release has.
const ALWAYS_ON: [&str; 7] = [
    "ClusterTrustBundle",
    "DRADeviceTaintRules",
    "DRAResourcePoolStatus",
    "MultiCIDRServiceAllocator",
    "MutatingAdmissionPolicy",
    "StorageVersionAPI",
    "StorageVersionMigrator",
];

impl Gate {
    #[inline]
    fn lifecycle(self) -> &'static Lifecycle {
        &LIFECYCLES[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.lifecycle().name
    }

    #[inline]
    pub fn first_release(self) -> Release {
        Release(self.lifecycle().first)
    }

    /// `None` if it is off in every known release.
    #[inline]
    pub fn default_since(self) -> Option<Release> {
        self.lifecycle().on_by_default.map(Release)
    }

    pub fn locked_since(self) -> Option<Release> {
        self.lifecycle().locked.map(Release)
    }

    #[inline]
    pub(super) fn is_on_by_default(self, release: Release) -> bool {
        self.default_since().is_some_and(|since| since <= release)
    }

    #[inline]
    fn bit(self) -> u128 {
        const { assert!(Gate::ALL.len() <= u128::BITS as usize) };
        1 << self as u32
    }
}

/// What `--feature-gates` sets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FeatureGates {
    set: u128,
    on: u128,
}

impl FeatureGates {
    #[inline]
    pub fn setting(self, gate: Gate) -> Option<bool> {
        (self.set & gate.bit() != 0).then_some(self.on & gate.bit() != 0)
    }

    /// One gate, by its name.
    pub fn of(name: &str, is_on: bool) -> Result<Self, String> {
        if ALWAYS_ON.contains(&name) {
            return if is_on { Ok(Self::default()) } else { Err(format!("celadon always answers as if {name} is on")) };
        }
        let Some(gate) = Gate::ALL.iter().find(|gate| gate.name() == name) else {
            let near = nearest(name, Gate::ALL.iter().map(|gate| gate.name()));
            let hint = near.map_or(", so leave it out".to_owned(), |near| format!("; did you mean {near}?"));
            return Err(format!("celadon does not model a feature gate called {name:?}{hint}"));
        };
        Ok(Self { set: gate.bit(), on: if is_on { gate.bit() } else { 0 } })
    }

    /// Where both set a gate, `later` wins.
    pub fn then(self, later: Self) -> Self {
        Self { set: self.set | later.set, on: self.on & !later.set | later.on }
    }

    pub(super) fn check(self, release: Release) -> Result<(), String> {
        for (gate, is_on) in Gate::ALL.iter().filter_map(|&gate| Some((gate, self.setting(gate)?))) {
            let (name, first) = (gate.name(), gate.first_release());
            if release < first {
                return Err(format!("the feature gate {name} came with Kubernetes {first}, and {release} lacks it"));
            }
            if let Some(locked) = gate.locked_since().filter(|&locked| locked <= release && !is_on) {
                return Err(format!("the feature gate {name} is always on since Kubernetes {locked}"));
            }
        }
        Ok(())
    }
}

/// As kube-apiserver takes them: `A=true,B=false`.
impl FromStr for FeatureGates {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split(',').map(str::trim).filter(|pair| !pair.is_empty()).try_fold(Self::default(), |gates, pair| {
            let (name, is_on) = match pair.split_once('=').map(|(name, value)| (name.trim(), value.trim())) {
                Some((name, "1" | "t" | "T" | "true" | "True" | "TRUE")) => (name, true),
                Some((name, "0" | "f" | "F" | "false" | "False" | "FALSE")) => (name, false),
                _ => return Err("expected gates such as ImageVolume=true,HostnameOverride=false".to_owned()),
            };
            Ok(gates.then(Self::of(name, is_on)?))
        })
    }
}
