//! The one place that decides, from its `apiVersion` and `kind`, what an object among the policies is.

use crate::document::input::Object;
use crate::engine::{authorization, policy};
use crate::kubernetes::schema::SAVED_KIND;

pub const OWN_GROUP: &str = "celadon.dev";

/// The kinds of our own group that are no policies.
pub const OWN_DATA_KINDS: [&str; 2] = ["PolicyTest", SAVED_KIND];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An admission policy or its binding.
    Admission,
    /// A PolicyException of ours.
    Exception,
    Authorization,
    /// A kind that our own group does not have.
    Unknown,
    /// A policy for the engine of this name.
    Foreign(&'static str),
    /// Something else that would judge requests in a cluster, such as a webhook configuration.
    OtherAdmissionControl,
    /// Anything else. Policies may read it, as they do params and Namespaces.
    Data,
}

impl Role {
    /// The kind or the group is enough to mark a policy, so that a slip in the other is an error, and does not turn the
    /// policy into data that nothing reads.
    pub fn of(object: &Object) -> Self {
        let (group, kind) = (object.api_version().split('/').next().unwrap_or_default(), object.kind());
        match (group, kind) {
            _ if policy::kinds().any(|known| known == kind) => Self::Admission,
            (policy::GROUP, _) if kind.ends_with("WebhookConfiguration") => Self::OtherAdmissionControl,
            (policy::GROUP, _) => Self::Admission,
            _ if authorization::kinds().any(|known| known.eq_ignore_ascii_case(kind)) => Self::Authorization,
            (_, policy::EXCEPTION_KIND) if group.starts_with("celadon") || !group.contains('.') => Self::Exception,
            (OWN_GROUP, _) if !OWN_DATA_KINDS.contains(&kind) => Self::Unknown,
            ("kyverno.io" | "policies.kyverno.io" | "json.kyverno.io" | "envoy.kyverno.io", _)
                if kind.ends_with("Policy") || kind == "PolicyException" =>
            {
                Self::Foreign("Kyverno")
            }
            ("templates.gatekeeper.sh" | "constraints.gatekeeper.sh" | "mutations.gatekeeper.sh", _)
            | ("expansion.gatekeeper.sh", _) => Self::Foreign("Gatekeeper"),
            ("policies.kubewarden.io", _) if kind.contains("AdmissionPolicy") => Self::Foreign("Kubewarden"),
            ("policy.jspolicy.com", "JsPolicy") => Self::Foreign("jsPolicy"),
            ("policy" | "extensions", "PodSecurityPolicy") | ("apiserver.config.k8s.io", "AdmissionConfiguration") => {
                Self::OtherAdmissionControl
            }
            _ => Self::Data,
        }
    }

    /// Whether the object is meant to be a policy, a binding or an exception that celadon runs.
    pub fn is_policy(self) -> bool {
        matches!(self, Self::Admission | Self::Exception | Self::Authorization | Self::Unknown)
    }
}
