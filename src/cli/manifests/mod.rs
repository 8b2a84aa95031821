//! `celadon manifests`: the configuration that registers a policy set with an API server.

mod authentication;
mod authorization;
mod own_user;
mod webhooks;

use clap::Subcommand;

use super::outcome::{Failure, Outcome};
pub use own_user::OwnUser;

#[derive(Subcommand)]
pub enum Manifests {
    /// Print the admission webhook configurations, as narrow as the policies
    Webhooks(webhooks::Webhooks),
    /// Print the API server's AuthorizationConfiguration, and the kubeconfig with which it calls celadon
    Authorization(authorization::Authorization),
    /// Print an AuthenticationConfiguration that limits anonymous requests to the same allow-list
    Authentication(authentication::Authentication),
}

impl Manifests {
    pub fn run(self) -> Result<Outcome, Failure> {
        match self {
            Self::Webhooks(command) => command.run(),
            Self::Authorization(command) => command.run(),
            Self::Authentication(command) => command.run(),
        }
    }
}
