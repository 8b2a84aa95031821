//! The arguments of `kubectl auth can-i`, and the selectors that it lacks.
//!
//! Follows `staging/src/k8s.io/kubectl/pkg/cmd/auth/cani.go` in Kubernetes v1.34.

use std::collections::BTreeMap;

use clap::Args;

use super::Action;
use crate::cli::outcome::Failure;
use crate::document::value::{Arena, Map, Value};
use crate::kubernetes::rbac::{Attributes, User, parse_field_selector, parse_label_selector};
use crate::kubernetes::schema::Catalog;

#[derive(Args)]
pub struct Question {
    #[command(flatten)]
    action: Action,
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
    /// The request's label selector
    #[arg(short = 'l', long)]
    selector: Option<String>,
    /// The request's field selector
    #[arg(long, value_name = "SELECTOR")]
    field_selector: Option<String>,
}

impl Question {
    pub fn attributes<'a>(&'a self, arena: &'a Arena, catalog: &'a Catalog) -> Result<Attributes<'a>, Failure> {
        let invalid = |flag: &str, error| Failure::message(format_args!("invalid {flag}: {error}"));
        let labels = parse_label_selector(arena, given(&self.selector)).map_err(|it| invalid("--selector", it))?;
        let fields =
            parse_field_selector(arena, given(&self.field_selector)).map_err(|it| invalid("--field-selector", it))?;
        self.action.attributes(arena, catalog, self.user(arena), [labels, fields])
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
}

fn given(flag: &Option<String>) -> &str {
    flag.as_deref().unwrap_or_default()
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.to_owned(), value.to_owned())).ok_or("expected KEY=VALUE")
}
