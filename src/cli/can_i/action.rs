//! What is asked about: a verb and its target, as `kubectl auth can-i` takes them.
//!
//! Follows `staging/src/k8s.io/kubectl/pkg/cmd/auth/cani.go` in Kubernetes v1.34.

use clap::Args;

use crate::apiserver::ResourceQuestion;
use crate::cli::outcome::{Failure, report};
use crate::document::value::Arena;
use crate::kubernetes::rbac::{AccessTarget, Attributes, Requirement, User};
use crate::kubernetes::schema::Catalog;

#[derive(Args)]
pub struct Action {
    /// Such as list or get; for a URL, the HTTP method
    verb: String,
    /// A resource, such as pods, deployments.apps or pods/web; or a URL, such as /healthz
    #[arg(value_name = "TYPE[/NAME] | URL")]
    target: String,
    /// The name of one object
    name: Option<String>,
    /// The namespace of the request
    #[arg(short, long, default_value = "default")]
    namespace: String,
    /// Ask about all namespaces at once
    #[arg(short = 'A', long, conflicts_with = "namespace")]
    all_namespaces: bool,
    /// Such as status or log
    #[arg(long)]
    subresource: Option<String>,
}

impl Action {
    /// None for a URL.
    pub fn type_name(&self) -> Option<&str> {
        self.target.split('/').next().filter(|_| !self.target.starts_with('/'))
    }

    /// None for all.
    pub fn namespace(&self) -> Option<&str> {
        Some(self.namespace.as_str()).filter(|namespace| !self.all_namespaces && !namespace.is_empty())
    }

    pub fn attributes<'a>(
        &'a self,
        arena: &'a Arena,
        catalog: &'a Catalog,
        user: User<'a>,
        [label_selector, field_selector]: [&'a [Requirement<'a>]; 2],
    ) -> Result<Attributes<'a>, Failure> {
        let verb = &*arena.alloc_str(&self.verb.to_ascii_lowercase());
        let Some(type_name) = self.type_name() else {
            if self.name.is_some() || self.subresource.is_some() || label_selector.len() + field_selector.len() > 0 {
                return Err(Failure::message("a URL takes no name, subresource or selector"));
            }
            return Ok(Attributes { user, verb, target: AccessTarget::Path(&self.target) });
        };
        let name = match (self.target.split_once('/'), self.name.as_deref()) {
            (Some(_), Some(_)) => return Err(Failure::message("give the name once: TYPE/NAME, or TYPE NAME")),
            (split, name) => split.map(|(_, name)| name).or(name).unwrap_or_default(),
        };
        let (subresource, namespace) =
            (self.subresource.as_deref().unwrap_or_default(), self.namespace().unwrap_or_default());
        let question =
            ResourceQuestion { verb, type_name, name, subresource, namespace, label_selector, field_selector };
        let (target, doubts) = question.resolve(catalog);
        report(&doubts);
        Ok(Attributes { user, verb, target })
    }
}
