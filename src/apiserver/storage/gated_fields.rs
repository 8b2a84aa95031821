//! The fields that each feature gate guards.
//!
//! Follows the `dropDisabled…` functions of `pkg/api` and `pkg/registry` in Kubernetes v1.37.

use crate::kubernetes::release::Gate::{self, *};
use crate::kubernetes::schema::Kind;

/// A step of `*` stands for every item or value, and `a|b` for both fields.
pub type Path = &'static [&'static str];
pub type GatedFields = (Gate, &'static [Path]);

const CONTAINERS: &str = "containers|initContainers|ephemeralContainers";
const STATUSES: &str = "containerStatuses|initContainerStatuses|ephemeralContainerStatuses";
const PROBES: &str = "livenessProbe|readinessProbe|startupProbe";

pub const IN_POD_SPEC: &[GatedFields] = &[
    (UserNamespacesSupport, &[&["hostUsers"]]),
    (SupplementalGroupsPolicy, &[&["securityContext", "supplementalGroupsPolicy"]]),
    (SELinuxChangePolicy, &[&["securityContext", "seLinuxChangePolicy"]]),
    (InPlacePodVerticalScaling, &[&[CONTAINERS, "*", "resizePolicy"]]),
    (PodLevelResources, &[&["resources"]]),
    (DynamicResourceAllocation, &[&["resourceClaims"], &[CONTAINERS, "*", "resources", "claims"]]),
    (ContainerRestartRules, &[&[CONTAINERS, "*", "restartPolicyRules"]]),
    (EnvFiles, &[&[CONTAINERS, "*", "env", "*", "valueFrom", "fileKeyRef"]]),
    (HostnameOverride, &[&["hostnameOverride"]]),
    (ClusterTrustBundleProjection, &[&["volumes", "*", "projected", "sources", "*", "clusterTrustBundle"]]),
    (PodCertificateRequest, &[&["volumes", "*", "projected", "sources", "*", "podCertificate"]]),
    (ContainerStopSignals, &[&[CONTAINERS, "*", "lifecycle", "stopSignal"]]),
    (GenericWorkload, &[&["workloadRef|schedulingGroup"]]),
    (
        AtomicWriteVolumeUserFields,
        &[
            &["volumes", "*", "secret|configMap|downwardAPI|projected", "defaultUser"],
            &["volumes", "*", "secret|configMap|downwardAPI", "items", "*", "user"],
            &["volumes", "*", "projected", "sources", "*", "*", "items", "*", "user"],
            &["volumes", "*", "projected", "sources", "*", "*", "user"],
        ],
    ),
    (EmptyDirVolumeMode, &[&["volumes", "*", "emptyDir", "mode"]]),
    (VolumeBindMountOptions, &[&[CONTAINERS, "*", "volumeMounts", "*", "bindMountOptions"]]),
    (
        H2CContainerProbe,
        &[
            &[CONTAINERS, "*", PROBES, "httpGet", "protocol"],
            &[CONTAINERS, "*", "lifecycle", "*", "httpGet", "protocol"],
        ],
    ),
    (GRPCContainerProbeTLS, &[&[CONTAINERS, "*", PROBES, "grpc", "mode"]]),
    (EvictionRequestAPI, &[&["evictionResponders"]]),
];

/// The first row counts only before 1.33.
const POD: &[GatedFields] = &[
    (InPlacePodVerticalScaling, &[&["status", "resize"]]),
    (InPlacePodVerticalScaling, &[&["status", STATUSES, "*", "resources|allocatedResources"]]),
    (SupplementalGroupsPolicy, &[&["status", STATUSES, "*", "user"]]),
    (DynamicResourceAllocation, &[&["status", "resourceClaimStatuses"]]),
    (
        PodObservedGenerationTracking,
        &[&["status", "observedGeneration"], &["status", "conditions", "*", "observedGeneration"]],
    ),
    (ResourceHealthStatus, &[&["status", STATUSES, "*", "allocatedResourcesStatus"]]),
    (DRAExtendedResource, &[&["status", "extendedResourceClaimStatus"]]),
    (InPlacePodLevelResourcesVerticalScaling, &[&["status", "resources|allocatedResources"]]),
    (ImageVolumeWithDigest, &[&["status", STATUSES, "*", "volumeMounts", "*", "volumeStatus"]]),
    (DRANodeAllocatableResources, &[&["status", "nodeAllocatableResourceClaimStatuses"]]),
    (CSIVolumeHealth, &[&["status", "volumeHealth"]]),
];

/// In v1beta1 a request has the fields of `exactly` itself. The last row counts only from 1.35.
const RESOURCE_CLAIM: &[GatedFields] = &[
    (
        DRAAdminAccess,
        &[
            &["spec", "devices", "requests", "*", "adminAccess"],
            &["spec", "devices", "requests", "*", "exactly", "adminAccess"],
            &["status", "allocation", "devices", "results", "*", "adminAccess"],
        ],
    ),
    (DRAPrioritizedList, &[&["spec", "devices", "requests", "*", "firstAvailable"]]),
    (
        DRAConsumableCapacity,
        &[
            &["spec", "devices", "constraints", "*", "distinctAttribute"],
            &["spec", "devices", "requests", "*", "capacity"],
            &["spec", "devices", "requests", "*", "exactly", "capacity"],
            &["spec", "devices", "requests", "*", "firstAvailable", "*", "capacity"],
            &["status", "allocation", "devices", "results", "*", "shareID|consumedCapacity"],
            &["status", "devices", "*", "shareID"],
        ],
    ),
    (DRAResourceClaimDeviceStatus, &[&["status", "devices"]]),
    (
        DRADeviceBindingConditions,
        &[
            &["status", "allocation", "devices", "results", "*", "bindingConditions|bindingFailureConditions"],
            &["status", "allocation", "allocationTimestamp"],
        ],
    ),
    (DRAOptionalNodeOperations, &[&["status", "allocation", "devices", "results", "*", "skipNodeOperations"]]),
    (
        DRADeviceTaints,
        &[
            &["spec", "devices", "requests", "*", "tolerations"],
            &["spec", "devices", "requests", "*", "exactly", "tolerations"],
            &["spec", "devices", "requests", "*", "firstAvailable", "*", "tolerations"],
        ],
    ),
];
const RESOURCE_CLAIM_TEMPLATE: &[GatedFields] = &[
    (
        DRAAdminAccess,
        &[
            &["spec", "spec", "devices", "requests", "*", "adminAccess"],
            &["spec", "spec", "devices", "requests", "*", "exactly", "adminAccess"],
        ],
    ),
    (DRAPrioritizedList, &[&["spec", "spec", "devices", "requests", "*", "firstAvailable"]]),
    (
        DRAConsumableCapacity,
        &[
            &["spec", "spec", "devices", "constraints", "*", "distinctAttribute"],
            &["spec", "spec", "devices", "requests", "*", "capacity"],
            &["spec", "spec", "devices", "requests", "*", "exactly", "capacity"],
            &["spec", "spec", "devices", "requests", "*", "firstAvailable", "*", "capacity"],
        ],
    ),
    (
        DRADeviceTaints,
        &[
            &["spec", "spec", "devices", "requests", "*", "tolerations"],
            &["spec", "spec", "devices", "requests", "*", "exactly", "tolerations"],
            &["spec", "spec", "devices", "requests", "*", "firstAvailable", "*", "tolerations"],
        ],
    ),
];

/// In v1beta1 a device has its fields under `basic`.
const RESOURCE_SLICE: &[GatedFields] = &[
    (DRADeviceTaints, &[&["spec", "devices", "*", "taints"], &["spec", "devices", "*", "basic", "taints"]]),
    (
        DRAPartitionableDevices,
        &[
            &["spec", "sharedCounters|perDeviceNodeSelection"],
            &["spec", "devices", "*", "consumesCounters|nodeName|nodeSelector|allNodes"],
            &["spec", "devices", "*", "basic", "consumesCounters|nodeName|nodeSelector|allNodes"],
        ],
    ),
    (
        DRAConsumableCapacity,
        &[
            &["spec", "devices", "*", "allowMultipleAllocations"],
            &["spec", "devices", "*", "basic", "allowMultipleAllocations"],
            &["spec", "devices", "*", "capacity", "*", "requestPolicy"],
            &["spec", "devices", "*", "basic", "capacity", "*", "requestPolicy"],
        ],
    ),
    (
        DRADeviceBindingConditions,
        &[
            &["spec", "devices", "*", "bindingConditions|bindingFailureConditions|bindsToNode"],
            &["spec", "devices", "*", "basic", "bindingConditions|bindingFailureConditions|bindsToNode"],
        ],
    ),
    (
        DRAListTypeAttributes,
        &[
            &["spec", "devices", "*", "attributes", "*", "ints|bools|strings|versions"],
            &["spec", "devices", "*", "basic", "attributes", "*", "ints|bools|strings|versions"],
        ],
    ),
    (
        DRANodeAllocatableResources,
        &[
            &["spec", "devices", "*", "nodeAllocatableResourceMappings|nodeAllocatableResources"],
            &["spec", "devices", "*", "basic", "nodeAllocatableResourceMappings|nodeAllocatableResources"],
        ],
    ),
    (DRAPartitionableDevicesType, &[&["spec", "partitionTypeAttribute"]]),
    (DRAOptionalNodeOperations, &[&["spec", "skipNodeOperations"]]),
];

pub fn of_kind(kind: &Kind) -> &'static [GatedFields] {
    let of_claim = |table: &'static [GatedFields]| match table {
        [earlier @ .., _] if !kind.emulation.is_since(35) => earlier,
        all => all,
    };
    match kind.kind.as_str() {
        "Pod" => &POD[usize::from(kind.emulation.is_since(33))..],
        "ResourceClaim" => of_claim(RESOURCE_CLAIM),
        "ResourceClaimTemplate" => of_claim(RESOURCE_CLAIM_TEMPLATE),
        "ResourceSlice" => RESOURCE_SLICE,
        "CSIDriver" => &[
            (MutableCSINodeAllocatableCount, &[&["spec", "nodeAllocatableUpdatePeriodSeconds"]]),
            (CSIServiceAccountTokenSecrets, &[&["spec", "serviceAccountTokenInSecrets"]]),
            (VolumeLimitScaling, &[&["spec", "preventPodSchedulingIfMissing"]]),
        ],
        "CSINode" => &[(CSIVolumeHealth, &[&["status", "storageHealth"]])],
        "CronJob" => &[(WorkloadWithJob, &[&["spec", "jobTemplate", "spec", "scheduling"]])],
        "Deployment" | "ReplicaSet" => {
            &[(DeploymentReplicaSetTerminatingReplicas, &[&["status", "terminatingReplicas"]])]
        }
        "DeviceClass" => &[(DRAExtendedResource, &[&["spec", "extendedResourceName"]])],
        "EndpointSlice" => &[(PreferSameTrafficDistribution, &[&["endpoints", "*", "hints", "forNodes"]])],
        "HorizontalPodAutoscaler" => &[(HPAConfigurableTolerance, &[&["spec", "behavior", "*", "tolerance"]])],
        "Job" => &[(WorkloadWithJob, &[&["spec", "scheduling"]])],
        "Lease" => &[
            (CoordinatedLeaderElection, &[&["spec", "preferredHolder"]]),
            (CoordinatedLeaderElection, &[&["spec", "strategy"]]),
        ],
        "Node" => &[
            (SupplementalGroupsPolicy, &[&["status", "features"]]),
            (NodeDeclaredFeatures, &[&["status", "declaredFeatures"]]),
            (InPlacePodVerticalScalingSchedulerPreemption, &[&["spec", "podPreemptionPolicy"]]),
        ],
        "PersistentVolume" | "PersistentVolumeClaim" => &[
            (VolumeAttributesClass, &[&["spec", "volumeAttributesClassName"]]),
            (VolumeAttributesClass, &[&["status", "currentVolumeAttributesClassName"]]),
            (VolumeAttributesClass, &[&["status", "modifyVolumeStatus"]]),
            (CSIVolumeHealth, &[&["status", "healthStatus"]]),
        ],
        "PodGroup" => &[
            (TopologyAwareWorkloadScheduling, &[&["spec", "schedulingConstraints"]]),
            (DRAWorkloadResourceClaims, &[&["spec", "resourceClaims"]]),
            (PodGroupPreemptionPolicy, &[&["spec", "preemptionPolicy"]]),
            (CompositePodGroup, &[&["spec", "parentCompositePodGroupName"]]),
        ],
        "StatefulSet" => {
            &[(MaxUnavailableStatefulSet, &[&["spec", "updateStrategy", "rollingUpdate", "maxUnavailable"]])]
        }
        "VolumeAttachment" => &[
            (MutableCSINodeAllocatableCount, &[&["status", "attachError", "errorCode"]]),
            (MutableCSINodeAllocatableCount, &[&["status", "detachError", "errorCode"]]),
        ],
        "Workload" => &[
            (TopologyAwareWorkloadScheduling, &[&["spec", "podGroupTemplates", "*", "schedulingConstraints"]]),
            (DRAWorkloadResourceClaims, &[&["spec", "podGroupTemplates", "*", "resourceClaims"]]),
            (PodGroupPreemptionPolicy, &[&["spec", "podGroupTemplates", "*", "preemptionPolicy"]]),
            (CompositePodGroup, &[&["spec", "compositePodGroupTemplates"]]),
        ],
        _ => &[],
    }
}

/// The fields that no gate keeps.
pub fn obsolete(kind: &Kind) -> &'static [Path] {
    match kind.kind.as_str() {
        "EndpointSlice" => &[&["endpoints", "*", "deprecatedTopology"]],
        "Node" => &[&["spec", "configSource"], &["status", "config"]],
        _ => &[],
    }
}
