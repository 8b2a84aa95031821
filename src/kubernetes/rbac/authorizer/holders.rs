//! RBAC in reverse: who may make a request.

use std::collections::BTreeSet;

use super::{Attributes, Rbac};

pub struct Holder<'r> {
    pub is_group: bool,
    /// A service account's is its user name.
    pub name: &'r str,
    /// Such as `RoleBinding shop/readers of ClusterRole view`.
    pub binding: String,
}

impl Rbac {
    /// The subjects of each binding that allows the request, whose user is ignored.
    pub fn holders<'r>(&'r self, request: &Attributes<'r>) -> Vec<Holder<'r>> {
        let mut holders = Vec::new();
        for ((namespace, name), binding) in self.bindings_for(request) {
            if self.objects.roles.get(&binding.role).is_some_and(|role| self.allows(role, request)) {
                let own = match namespace.as_str() {
                    "" => format!("ClusterRoleBinding {name}"),
                    _ => format!("RoleBinding {namespace}/{name}"),
                };
                let described = format!("{own} of {} {}", binding.role_kind(), binding.role.1);
                let subjects = binding.subjects.iter();
                holders.extend(subjects.map(|it| Holder {
                    is_group: it.is_group,
                    name: &it.name,
                    binding: described.clone(),
                }));
            }
        }
        holders
    }

    /// The roles that are bound where the request is made, and are not known.
    pub fn missing_roles(&self, request: &Attributes<'_>) -> BTreeSet<String> {
        let bindings = self.bindings_for(request).map(|(_, binding)| binding);
        let dangling = bindings.filter(|binding| !self.objects.roles.contains_key(&binding.role));
        dangling.map(|binding| format!("{} {:?}", binding.role_kind(), binding.role.1)).collect()
    }
}
