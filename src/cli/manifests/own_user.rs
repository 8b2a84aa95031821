//! Who celadon is to the API server. That user's requests are never routed to celadon.

use clap::Args;

use crate::document::value::names::{is_dns_label, is_dns_subdomain};
use crate::kubernetes::rbac::User;

#[derive(Args)]
pub struct OwnUser {
    /// celadon's own service account, whose requests are never routed to celadon
    #[arg(long, value_name = "NAMESPACE:NAME", default_value = "celadon:celadon", value_parser = service_account)]
    service_account: String,
    /// celadon's own user name, if it reaches the cluster with a certificate and not as a service account
    #[arg(long, value_name = "NAME", conflicts_with = "service_account")]
    own_user: Option<String>,
}

impl OwnUser {
    pub fn name(&self) -> &str {
        self.own_user.as_ref().unwrap_or(&self.service_account)
    }
}

/// The account's user name.
fn service_account(text: &str) -> Result<String, &'static str> {
    let parts =
        text.split_once([':', '/']).filter(|(namespace, name)| is_dns_label(namespace) && is_dns_subdomain(name));
    parts.map(|(namespace, name)| User::service_account_name(namespace, name)).ok_or("expected NAMESPACE:NAME")
}
