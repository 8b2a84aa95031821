//! The configuration that makes an API server call celadon, derived from the policies.

pub mod authentication;
pub mod authorization;
pub mod webhooks;

pub use authorization::Routing;
