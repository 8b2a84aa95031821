//! May this user do this verb on this resource or path?
//!
//! Everything is borrowed, and as in Kubernetes an empty string means "not given".
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/authorization/authorizer/interfaces.go` in Kubernetes v1.34.

use crate::document::value::selector::Operator;
use crate::document::value::{Arena, ArenaVec, Map, Value};

const SERVICE_ACCOUNT_PREFIX: &str = "system:serviceaccount:";

#[derive(Clone, Copy, Debug)]
pub struct Attributes<'a> {
    pub user: User<'a>,
    pub verb: &'a str,
    pub target: AccessTarget<'a>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct User<'a> {
    pub name: &'a str,
    pub uid: &'a str,
    pub groups: &'a [&'a str],
    /// Each value is a list of strings.
    pub extra: Map<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum AccessTarget<'a> {
    Resource(ResourceAttributes<'a>),
    /// A URL that is no resource's, such as `/healthz`.
    Path(&'a str),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ResourceAttributes<'a> {
    pub group: &'a str,
    pub version: &'a str,
    pub resource: &'a str,
    pub subresource: &'a str,
    pub namespace: &'a str,
    pub name: &'a str,
    pub label_selector: &'a [Requirement<'a>],
    pub field_selector: &'a [Requirement<'a>],
}

/// One term of a request's label or field selector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Requirement<'a> {
    pub key: &'a str,
    pub operator: Operator,
    pub values: &'a [&'a str],
}

impl<'a> User<'a> {
    pub const ANONYMOUS: &'static str = "system:anonymous";
    pub const AUTHENTICATED: &'static str = "system:authenticated";
    pub const UNAUTHENTICATED: &'static str = "system:unauthenticated";
    /// The group that the API server lets through before it asks any authorizer.
    pub const MASTERS: &'static str = "system:masters";

    /// The user in an AdmissionReview's `userInfo`.
    pub fn from_user_info(arena: &'a Arena, info: Value<'a>) -> Self {
        Self {
            name: info.text_at(&["username"]),
            uid: info.text_at(&["uid"]),
            groups: ArenaVec::from_iter_in(info.at(&["groups"]).strings(), arena).into_bump_slice(),
            extra: info.at(&["extra"]).as_map().unwrap_or_default(),
        }
    }

    /// A service account with its two groups, as CEL's `authorizer.serviceAccount()` makes it.
    pub fn service_account(arena: &'a Arena, namespace: &str, name: &str) -> Self {
        let in_namespace = &*arena.alloc_str(&format!("system:serviceaccounts:{namespace}"));
        Self {
            name: arena.alloc_str(&Self::service_account_name(namespace, name)),
            groups: arena.alloc(["system:serviceaccounts", in_namespace]),
            ..Self::default()
        }
    }

    pub fn service_account_name(namespace: &str, name: &str) -> String {
        format!("{SERVICE_ACCOUNT_PREFIX}{namespace}:{name}")
    }

    /// The user that `kubectl --as NAME --as-group GROUP` becomes, with the groups that the API server adds.
    pub fn impersonated(arena: &'a Arena, name: &'a str, groups: impl IntoIterator<Item = &'a str>) -> Self {
        let mut groups = ArenaVec::from_iter_in(groups, arena);
        if groups.is_empty()
            && let Some((namespace, account)) = (Self { name, ..Self::default() }).as_service_account()
        {
            groups.extend_from_slice(Self::service_account(arena, namespace, account).groups);
        }
        let implied = if name == Self::ANONYMOUS { Self::UNAUTHENTICATED } else { Self::AUTHENTICATED };
        if !groups.contains(&implied) && !groups.contains(&Self::UNAUTHENTICATED) {
            groups.push(implied);
        }
        Self { name, groups: groups.into_bump_slice(), ..Self::default() }
    }

    /// The namespace and name, if this is a service account.
    pub fn as_service_account(&self) -> Option<(&'a str, &'a str)> {
        self.name.strip_prefix(SERVICE_ACCOUNT_PREFIX)?.split_once(':').filter(|(_, name)| !name.contains(':'))
    }

    pub fn is_in(&self, group: &str) -> bool {
        self.groups.contains(&group)
    }

    pub fn is_anonymous(&self) -> bool {
        self.name == Self::ANONYMOUS || self.is_in(Self::UNAUTHENTICATED)
    }
}

impl ResourceAttributes<'_> {
    /// As kubectl spells it, such as `deployments.apps/scale`.
    pub fn type_name(&self) -> String {
        [self.resource.to_owned(), after(".", self.group), after("/", self.subresource)].concat()
    }
}

/// Nothing, if the part is not given.
fn after(lead: &str, part: &str) -> String {
    if part.is_empty() { String::new() } else { [lead, part].concat() }
}

impl<'a> Attributes<'a> {
    /// Such as `get of deployments.apps/scale in the namespace shop`.
    pub fn describe(&self) -> String {
        match self.target {
            AccessTarget::Path(path) => format!("{} of {path}", self.verb),
            AccessTarget::Resource(target) => {
                let place = match target.namespace {
                    "" => "across the cluster".to_owned(),
                    namespace => format!("in the namespace {namespace}"),
                };
                format!("{} of {}{} {place}", self.verb, target.type_name(), after(" named ", target.name))
            }
        }
    }

    /// The `spec` of a v1 SubjectAccessReview. As in the API server's matchConditions, empty strings are kept.
    pub fn to_spec(self, arena: &'a Arena) -> Value<'a> {
        let (verb, user) = (("verb", self.verb.into()), self.user);
        let target = match self.target {
            AccessTarget::Path(path) => ("nonResourceAttributes", Value::map(arena, [("path", path.into()), verb])),
            AccessTarget::Resource(resource) => {
                let mut entries = ArenaVec::with_capacity_in(9, arena);
                entries.extend(selector(arena, resource.field_selector).map(|value| ("fieldSelector", value)));
                entries.push(("group", resource.group.into()));
                entries.extend(selector(arena, resource.label_selector).map(|value| ("labelSelector", value)));
                entries.extend([
                    ("name", resource.name.into()),
                    ("namespace", resource.namespace.into()),
                    ("resource", resource.resource.into()),
                    ("subresource", resource.subresource.into()),
                    verb,
                    ("version", resource.version.into()),
                ]);
                ("resourceAttributes", Map::from_sorted(entries.into_bump_slice()).into())
            }
        };
        let groups = ("groups", strings(arena, user.groups));
        let spec = [("extra", user.extra.into()), groups, target, ("uid", user.uid.into()), ("user", user.name.into())];
        Map::from_sorted(arena.alloc(spec)).into()
    }
}

fn selector<'a>(arena: &'a Arena, requirements: &[Requirement<'a>]) -> Option<Value<'a>> {
    let requirement = |&Requirement { key, operator, values }: &Requirement<'a>| {
        let name = Operator::NAMES.iter().find(|entry| entry.1 == operator).map_or("", |entry| entry.0);
        let entries = [("key", key.into()), ("operator", name.into()), ("values", strings(arena, values))];
        Value::Map(Map::from_sorted(arena.alloc(entries)))
    };
    let list = || Value::List(arena.alloc_slice_fill_iter(requirements.iter().map(requirement)));
    (!requirements.is_empty()).then(|| Map::from_sorted(arena.alloc([("requirements", list())])).into())
}

fn strings<'a>(arena: &'a Arena, items: &[&'a str]) -> Value<'a> {
    Value::List(arena.alloc_slice_fill_iter(items.iter().map(|item| Value::String(item))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn impersonation_adds_the_groups_that_the_api_server_adds() {
        let arena = Arena::new();
        let groups = |name, groups: &[&'static str]| User::impersonated(&arena, name, groups.iter().copied()).groups;
        assert_eq!(groups("dev", &["a"]), ["a", "system:authenticated"]);
        assert_eq!(groups("dev", &["system:unauthenticated"]), ["system:unauthenticated"]);
        assert_eq!(groups("system:anonymous", &[]), ["system:unauthenticated"]);
        let robot = "system:serviceaccount:ci:robot";
        assert_eq!(groups(robot, &[]), ["system:serviceaccounts", "system:serviceaccounts:ci", "system:authenticated"]);
        assert_eq!(groups(robot, &["a"]), ["a", "system:authenticated"]);
    }
}
