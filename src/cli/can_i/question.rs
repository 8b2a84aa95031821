//! The arguments of `kubectl auth can-i`, and the selectors that it lacks.
//!
//! Follows `staging/src/k8s.io/kubectl/pkg/cmd/auth/cani.go` in Kubernetes v1.34.

use std::collections::BTreeMap;

use clap::Args;

use crate::apiserver::ResourceQuestion;
use crate::cli::outcome::{Failure, report};
use crate::document::value::{Arena, Map, Value};
use crate::kubernetes::rbac::{AccessTarget, Attributes, User, parse_field_selector, parse_label_selector};
use crate::kubernetes::schema::Catalog;

#[derive(Args)]
pub struct Question {
    /// Such as list or get; for a URL, the HTTP method
    verb: String,
    /// A resource, such as pods, deployments.apps or pods/web; or a URL, such as /healthz
    #[arg(value_name = "TYPE[/NAME] | URL")]
    target: String,
    /// The name of one object
    name: Option<String>,
    /// The user who asks
    #[arg(long = "as", value_name = "USER")]
    user: String,
    /// A group of that user; the groups that the API server adds are added here too
    #[arg(long = "as-group", value_name = "GROUP")]
    groups: Vec<String>,
    /// The uid of that user
    #[arg(long = "as-uid", value_name = "UID")]
    uid: Option<String>,
    /// An extra attribute of that user; repeat a key for several values
    #[arg(long = "as-user-extra", visible_alias = "as-extra", value_name = "KEY=VALUE", value_parser = key_and_value)]
    extra: Vec<(String, String)>,
    /// The namespace of the request
    #[arg(short, long, default_value = "default")]
    namespace: String,
    /// Ask about all namespaces at once
    #[arg(short = 'A', long, conflicts_with = "namespace")]
    all_namespaces: bool,
    /// Such as status or log
    #[arg(long)]
    subresource: Option<String>,
    /// The request's label selector
    #[arg(short = 'l', long)]
    selector: Option<String>,
    /// The request's field selector
    #[arg(long, value_name = "SELECTOR")]
    field_selector: Option<String>,
}

impl Question {
    pub fn attributes<'a>(&'a self, arena: &'a Arena, catalog: &'a Catalog) -> Result<Attributes<'a>, Failure> {
        let verb = &*arena.alloc_str(&self.verb.to_ascii_lowercase());
        let target = if self.target.starts_with('/') { self.path()? } else { self.resource(arena, catalog, verb)? };
        Ok(Attributes { user: self.user(arena), verb, target })
    }

    fn user<'a>(&'a self, arena: &'a Arena) -> User<'a> {
        let mut extra = BTreeMap::<&str, Vec<_>>::new();
        for (key, value) in &self.extra {
            extra.entry(key).or_default().push(Value::String(value));
        }
        let extra = extra.into_iter().map(|(key, values)| (key, Value::list(arena, values)));
        User {
            uid: given(&self.uid),
            extra: Map::from_sorted(arena.alloc_slice_fill_iter(extra)),
            ..User::impersonated(arena, &self.user, self.groups.iter().map(String::as_str))
        }
    }

    fn path(&self) -> Result<AccessTarget<'_>, Failure> {
        if [&self.name, &self.subresource, &self.selector, &self.field_selector].iter().any(|flag| flag.is_some()) {
            return Err(Failure::message("a URL takes no name, subresource or selector"));
        }
        Ok(AccessTarget::Path(&self.target))
    }

    fn resource<'a>(
        &'a self,
        arena: &'a Arena,
        catalog: &'a Catalog,
        verb: &'a str,
    ) -> Result<AccessTarget<'a>, Failure> {
        let (type_name, name) = match (self.target.split_once('/'), &self.name) {
            (Some(_), Some(_)) => return Err(Failure::message("give the name once: TYPE/NAME, or TYPE NAME")),
            (split, name) => split.unwrap_or((&self.target, given(name))),
        };
        let invalid = |flag: &str, error| Failure::message(format_args!("invalid {flag}: {error}"));
        let question = ResourceQuestion {
            verb,
            type_name,
            name,
            subresource: given(&self.subresource),
            namespace: if self.all_namespaces { "" } else { &self.namespace },
            label_selector: parse_label_selector(arena, given(&self.selector)).map_err(|e| invalid("--selector", e))?,
            field_selector: parse_field_selector(arena, given(&self.field_selector))
                .map_err(|e| invalid("--field-selector", e))?,
        };
        let (target, doubts) = question.resolve(catalog);
        report(&doubts);
        Ok(target)
    }
}

fn given(flag: &Option<String>) -> &str {
    flag.as_deref().unwrap_or_default()
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.to_owned(), value.to_owned())).ok_or("expected KEY=VALUE")
}
