//! An audit event, and the question that the API server put to its authorizers for that request.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/endpoints/request/requestinfo.go`,
//! `staging/src/k8s.io/apiserver/pkg/endpoints/filters/authorization.go` and
//! `staging/src/k8s.io/apiserver/pkg/audit/request.go` in Kubernetes v1.34.

use percent_encoding::percent_decode_str;

use crate::document::value::{Arena, Value};
use crate::engine::authorization::{Route, SELECTOR_VERBS};
use crate::kubernetes::rbac::{
    AccessTarget, Attributes, Requirement, ResourceAttributes, User, parse_field_selector, parse_label_selector,
    selected_name,
};

#[derive(Clone, Copy)]
pub struct Event<'a>(Value<'a>);

impl<'a> Event<'a> {
    /// None if the value is no audit event.
    pub fn new(value: Value<'a>) -> Option<Self> {
        let has_text = |key| value.at(&[key]).as_str().is_some();
        (has_text("verb") && (has_text("requestURI") || value.get("objectRef").is_some())).then_some(Self(value))
    }

    pub fn id(self) -> &'a str {
        self.0.text_at(&["auditID"])
    }

    pub fn stage(self) -> &'a str {
        self.0.text_at(&["stage"])
    }

    fn code(self) -> Option<i64> {
        self.0.at(&["responseStatus", "code"]).as_int()
    }

    pub fn succeeded(self) -> bool {
        self.code().is_some_and(|code| code < 400)
    }

    /// False if authentication, impersonation or the rate limit ended the request first.
    pub fn reached_authorization(self) -> bool {
        let is_decided = self.0.at(&["annotations", "authorization.k8s.io/decision"]).as_str().is_some();
        let is_stopped = match self.code() {
            Some(401 | 429) => true,
            Some(403) => self.0.text_at(&["responseStatus", "message"]).contains(" cannot impersonate"),
            _ => false,
        };
        is_decided || !is_stopped
    }

    pub fn attributes(self, arena: &'a Arena) -> Attributes<'a> {
        let user = self.0.get("impersonatedUser").filter(|user| !user.is_null()).unwrap_or(self.0.at(&["user"]));
        let (verb, uri) = (self.0.text_at(&["verb"]), self.0.text_at(&["requestURI"]));
        let (path, query) = uri.split_once('?').unwrap_or((uri, ""));
        let path = &*arena.alloc_str(&percent_decode_str(path).decode_utf8_lossy());
        // The path comes first: `objectRef` is filled in later with a created object's name, which no authorizer saw.
        let (mut target, is_old_watch) = match (Route::parse(path), self.object_ref()) {
            (Some(route), _) => (route.target, route.is_watch),
            (None, Some(target)) => (target, false),
            (None, None) => {
                return Attributes { user: User::from_user_info(arena, user), verb, target: AccessTarget::Path(path) };
            }
        };
        if SELECTOR_VERBS.contains(&verb) && !is_old_watch {
            target.label_selector =
                selector(arena, query, "labelSelector", |text| parse_label_selector(arena, text).ok());
            target.field_selector =
                selector(arena, query, "fieldSelector", |text| parse_field_selector(arena, text).ok());
            target.name = selected_name(verb, target.field_selector).unwrap_or(target.name);
        }
        Attributes { user: User::from_user_info(arena, user), verb, target: AccessTarget::Resource(target) }
    }

    fn object_ref(self) -> Option<ResourceAttributes<'a>> {
        let text = |key| self.0.text_at(&["objectRef", key]);
        (!text("resource").is_empty()).then(|| ResourceAttributes {
            group: text("apiGroup"),
            version: text("apiVersion"),
            resource: text("resource"),
            subresource: text("subresource"),
            namespace: text("namespace"),
            name: text("name"),
            ..ResourceAttributes::default()
        })
    }
}

/// The first value of a parameter. A selector that does not parse reaches an authorizer as none.
fn selector<'a>(
    arena: &'a Arena,
    query: &str,
    key: &str,
    parse: impl FnOnce(&'a str) -> Option<&'a [Requirement<'a>]>,
) -> &'a [Requirement<'a>] {
    // Go drops a parameter with a bare semicolon.
    let pairs = query.split('&').filter(|pair| !pair.contains(';'));
    let found = pairs.flat_map(|pair| form_urlencoded::parse(pair.as_bytes())).find(|pair| pair.0 == key);
    found.and_then(|(_, text)| parse(arena.alloc_str(&text))).unwrap_or_default()
}
