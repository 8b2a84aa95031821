//! Reading the two forms of an anonymous allow-list.
//!
//! For an AuthenticationConfiguration, it follows
//! `staging/src/k8s.io/apiserver/pkg/apis/apiserver/validation/validation.go` in Kubernetes v1.34.

use super::{forbid, read_enforcement, rule};
use crate::document::yaml::{Field, Text};
use crate::engine::authorization::endpoint::AnonymousPath;
use crate::engine::authorization::{AllowList, Enforcement};

const AUTHENTICATION_VERSIONS: [(&str, ()); 3] = [
    ("apiserver.config.k8s.io/v1", ()),
    ("apiserver.config.k8s.io/v1beta1", ()),
    ("apiserver.config.k8s.io/v1alpha1", ()),
];

pub fn read_policy(name: Option<Text>, spec: &Field<'_>) -> Option<AllowList> {
    let fields = spec.fields(&["enforcement", "rules"]);
    let enforcement = read_enforcement(&fields.get("enforcement"));
    let rules = fields.get("rules").items().iter().map(rule::for_allow_list).collect();
    Some(AllowList { location: name.as_ref()?.location.clone(), name, enforcement, rules, endpoints: Vec::new() })
}

/// None if the configuration puts no limit on anonymous requests. The rest of it is the API server's business.
pub fn read_authentication(document: &Field<'_>) -> Option<AllowList> {
    let fields = document.fields(&["apiVersion", "kind", "jwt", "anonymous"]);
    fields.get("apiVersion").required().choice(&AUTHENTICATION_VERSIONS);
    let anonymous = Some(fields.get("anonymous")).filter(Field::is_present)?;
    let settings = anonymous.fields(&["enabled", "conditions"]);
    let is_enabled = settings.get("enabled").bool().unwrap_or(false);
    let conditions = settings.get("conditions");
    let endpoint =
        |item: &Field<'_>| Some(AnonymousPath { path: item.fields(&["path"]).get("path").required().text()? });
    let endpoints: Vec<_> = conditions.items().iter().filter_map(endpoint).collect();
    match (is_enabled, endpoints.is_empty()) {
        (true, true) => return None,
        (false, false) => forbid(&conditions, "enabled should be set to true when conditions are defined"),
        _ => {}
    }
    let (location, enforcement) = (anonymous.location(), Enforcement::Enforce);
    Some(AllowList { name: None, location, enforcement, rules: Vec::new(), endpoints })
}
