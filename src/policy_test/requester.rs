//! Who makes a case's request.

use crate::document::value::{Arena, Value};
use crate::document::yaml::Fields;
use crate::kubernetes::rbac::User;

/// The keys that describe a requester.
pub const KEYS: [&str; 4] = ["user", "groups", "uid", "extra"];

pub struct Requester {
    name: String,
    groups: Vec<String>,
    uid: String,
    extra: Vec<(String, Vec<String>)>,
}

impl Requester {
    /// `user` is a name with the other keys beside it, or else an AdmissionRequest's `userInfo`.
    pub fn read(request: &Fields<'_>) -> Self {
        let user = request.get("user");
        let others: Vec<_> = KEYS.iter().skip(1).map(|key| request.get(key)).filter(|it| it.is_present()).collect();
        let is_info = user.node().is_some_and(|node| !node.pairs().is_empty());
        let info = is_info.then(|| user.fields(&["username", "groups", "uid", "extra"]));
        let (fields, name) = match &info {
            Some(info) => {
                others.iter().for_each(|other| other.error("belongs inside `user`, since that is a map"));
                (info, info.get("username").required())
            }
            None => (request, if others.is_empty() { user } else { user.required() }),
        };
        Self {
            name: name.str().unwrap_or_default().to_owned(),
            groups: fields.get("groups").strings(),
            uid: fields.get("uid").str().unwrap_or_default().to_owned(),
            extra: fields
                .get("extra")
                .entries()
                .iter()
                .map(|(key, values)| ((*key).to_owned(), values.strings()))
                .collect(),
        }
    }

    /// With the groups that the API server adds. If no user was given, its name is empty.
    pub fn user<'a>(&'a self, arena: &'a Arena) -> User<'a> {
        let list = |values: &'a [String]| Value::list(arena, values.iter().map(|value| value.as_str().into()));
        let extra = Value::map(arena, self.extra.iter().map(|(key, values)| (key.as_str(), list(values))));
        let user = User::impersonated(arena, &self.name, self.groups.iter().map(String::as_str));
        User { uid: &self.uid, extra: extra.as_map().unwrap_or_default(), ..user }
    }
}
