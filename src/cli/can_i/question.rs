//! kubectl's way of asking, turned into what the API server would tell an authorizer.

use std::collections::BTreeMap;

use clap::Args;

use super::resource;
use crate::access::{Attributes, Resource, Target, User, parse_field_selector, parse_label_selector};
use crate::cli::outcome::{Failure, report};
use crate::diagnostic::Diagnostic;
use crate::schema::Catalog;
use crate::value::selector::Operator;
use crate::value::{Arena, Map, Value};

const VERBS: [&str; 15] = [
    "get",
    "list",
    "watch",
    "create",
    "update",
    "patch",
    "delete",
    "deletecollection",
    "use",
    "bind",
    "escalate",
    "impersonate",
    "approve",
    "sign",
    "*",
];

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
        let target = if self.target.starts_with('/') {
            self.path()?
        } else {
            Target::Resource(self.resource(arena, catalog, verb)?)
        };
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

    fn path(&self) -> Result<Target<'_>, Failure> {
        if [&self.name, &self.subresource, &self.selector, &self.field_selector].iter().any(|flag| flag.is_some()) {
            return Err(Failure::message("a URL takes no name, subresource or selector"));
        }
        Ok(Target::Path(&self.target))
    }

    fn resource<'a>(&'a self, arena: &'a Arena, catalog: &'a Catalog, verb: &str) -> Result<Resource<'a>, Failure> {
        if !VERBS.contains(&verb) {
            report(&[Diagnostic::warning(format!("{verb:?} is not a known verb")).suggesting(verb, VERBS)]);
        }
        let (type_name, name) = match (self.target.split_once('/'), &self.name) {
            (Some(_), Some(_)) => return Err(Failure::message("give the name once: TYPE/NAME, or TYPE NAME")),
            (split, name) => split.unwrap_or((&self.target, given(name))),
        };
        let found = resource::find(catalog, type_name);
        report(found.doubts(type_name, name).as_slice());
        let invalid = |flag: &str, error| Failure::message(format_args!("invalid {flag}: {error}"));
        let label_selector =
            parse_label_selector(arena, given(&self.selector)).map_err(|e| invalid("--selector", e))?;
        let fields =
            parse_field_selector(arena, given(&self.field_selector)).map_err(|e| invalid("--field-selector", e))?;
        // The API server treats a list or watch of one name as a request for that name, which RBAC can allow.
        let selected = fields.iter().find(|term| term.key == "metadata.name" && term.operator == Operator::In);
        let selected = selected.and_then(|term| term.values.first()).filter(|_| matches!(verb, "list" | "watch"));
        let name = selected.copied().filter(|_| name.is_empty()).unwrap_or(name);
        let namespace = match (found.group, found.plural) {
            // It also counts a namespace as being in itself.
            ("", "namespaces") if selected.is_none() => name,
            _ if self.all_namespaces || found.kind.is_some_and(|kind| !kind.namespaced) => "",
            _ => &self.namespace,
        };
        Ok(Resource {
            group: found.group,
            version: found.version,
            resource: found.plural,
            subresource: given(&self.subresource),
            namespace,
            name,
            label_selector,
            field_selector: fields,
        })
    }
}

fn given(flag: &Option<String>) -> &str {
    flag.as_deref().unwrap_or_default()
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.to_owned(), value.to_owned())).ok_or("expected KEY=VALUE")
}
