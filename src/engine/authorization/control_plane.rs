//! The identities that a cluster cannot run without, and which of them a policy governs.

use super::{SelectorPolicy, Subject, SubjectKind};
use crate::kubernetes::rbac::User;

const KUBE_SYSTEM: [&str; 3] = ["system:serviceaccounts", "system:serviceaccounts:kube-system", User::AUTHENTICATED];

/// Each part's display name, its user name (a prefix of names, if it ends in a colon), and its groups.
const COMPONENTS: [(&str, &str, &[&str]); 5] = [
    ("kube-scheduler", "system:kube-scheduler", &[User::AUTHENTICATED]),
    ("kube-controller-manager", "system:kube-controller-manager", &[User::AUTHENTICATED]),
    ("kube-proxy", "system:kube-proxy", &[User::AUTHENTICATED]),
    ("kubelets", "system:node:", &["system:nodes", User::AUTHENTICATED]),
    ("service accounts of kube-system", "system:serviceaccount:kube-system:", &KUBE_SYSTEM),
];

impl SelectorPolicy {
    /// The parts of the control plane that this policy's subjects match, and its exclusions do not.
    pub fn control_plane_in(&self, subject: &Subject) -> Vec<&'static str> {
        let is_governed = |&(_, name, groups): &(&str, &str, &[&str])| {
            let is_member = subject.kind == SubjectKind::User && name.ends_with(':') && subject.name.starts_with(name);
            let user = User { name: if is_member { &subject.name } else { name }, groups, ..User::default() };
            subject.includes(&user) && !self.excludes(&user)
        };
        COMPONENTS.into_iter().filter(is_governed).map(|component| component.0).collect()
    }
}
