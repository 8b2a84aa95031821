//! One thing that a policy, or the API server, would say about one object.

use std::fmt;

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use crate::document::diagnostic::Location;
use crate::document::value::Value;
use crate::kubernetes::schema::split_api_version;

/// From the least severe to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FindingResult {
    /// An exception lets it pass.
    Excepted,
    /// A shadow binding would act on it.
    Shadow,
    Mutated,
    Audited,
    Warned,
    Denied,
    /// The API server itself would refuse the object.
    Invalid,
    /// A policy could not be evaluated, whatever its failure policy makes of that.
    Error,
}

impl FindingResult {
    /// In the order of a report's columns.
    pub const ALL: [Self; 8] = [
        Self::Denied,
        Self::Invalid,
        Self::Error,
        Self::Warned,
        Self::Audited,
        Self::Mutated,
        Self::Shadow,
        Self::Excepted,
    ];

    /// Whether a cluster would hold it against the object.
    pub fn is_violation(self) -> bool {
        self > Self::Mutated
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Excepted => "excepted",
            Self::Shadow => "shadow",
            Self::Mutated => "mutated",
            Self::Audited => "audited",
            Self::Warned => "warned",
            Self::Denied => "denied",
            Self::Invalid => "invalid",
            Self::Error => "error",
        }
    }
}

/// How a finding compares with what the policies of `--against` find.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    New,
    Fixed,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ObjectReference {
    /// Empty for a cluster-scoped object.
    pub namespace: String,
    pub kind: String,
    pub name: String,
    pub api_version: String,
    /// Empty for a manifest.
    #[serde(skip)]
    pub uid: String,
}

impl ObjectReference {
    pub fn of(object: Value<'_>) -> Self {
        let text = |path: &[&str]| object.text_at(path).to_owned();
        Self {
            namespace: text(&["metadata", "namespace"]),
            kind: text(&["kind"]),
            name: text(&["metadata", "name"]),
            api_version: text(&["apiVersion"]),
            uid: text(&["metadata", "uid"]),
        }
    }

    /// The controller, or else the first owner. A Node is not counted: it only stands behind its static Pods.
    pub fn owner_of(object: Value<'_>) -> Option<Self> {
        let owners = object.at(&["metadata", "ownerReferences"]).items().iter();
        let owners =
            owners.filter(|owner| (owner.text_at(&["apiVersion"]), owner.text_at(&["kind"])) != ("v1", "Node"));
        let owner = owners.min_by_key(|owner| owner.at(&["controller"]).as_bool() != Some(true))?;
        let text = |key| owner.text_at(&[key]).to_owned();
        Some(Self {
            namespace: object.text_at(&["metadata", "namespace"]).to_owned(),
            kind: text("kind"),
            name: text("name"),
            api_version: text("apiVersion"),
            uid: text("uid"),
        })
    }

    /// As kubectl spells it, such as `Deployment.apps`. It stays the same when a manifest moves to another version.
    pub fn group_kind(&self) -> String {
        match split_api_version(&self.api_version).0 {
            "" => self.kind.clone(),
            group => format!("{}.{group}", self.kind),
        }
    }
}

/// Such as `Pod shop/web`.
impl fmt::Display for ObjectReference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.namespace.is_empty() { "" } else { "/" };
        write!(f, "{} {}{separator}{}", self.kind, self.namespace, self.name)
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub result: FindingResult,
    /// Absent if the API server says it of its own accord.
    pub policy: Option<String>,
    pub binding: Option<String>,
    /// The exception that skips or softens it.
    pub exception: Option<String>,
    /// What the result would be without shadow or an exception, if it is another.
    pub would_be: Option<FindingResult>,
    pub message: String,
    pub object: ObjectReference,
    /// The kind that was judged, if a controller made it of `object`.
    pub via: Option<String>,
    pub field: Option<String>,
    pub location: Option<Location>,
    pub change: Option<Change>,
    /// What else a person should know.
    pub note: Option<String>,
    /// A hash of the expression and the params. It tells the same violation again under another message.
    pub cause: u64,
    /// Whether the lines at `location` may hold a Secret's data, and so must not be shown.
    pub is_secret: bool,
    /// Of a stored object, until the finding is folded into its top owner.
    pub owner: Option<Box<ObjectReference>>,
}

impl Finding {
    pub fn new(result: FindingResult, message: impl Into<String>) -> Self {
        let (policy, binding, object, via, field, location, change, note, cause, is_secret, owner) = Default::default();
        let message = message.into();
        Self {
            result,
            policy,
            binding,
            exception: None,
            would_be: None,
            message,
            object,
            via,
            field,
            location,
            change,
            note,
            cause,
            is_secret,
            owner,
        }
    }

    /// Whether it holds under the policies that were checked, and not only under those of `--against`.
    pub fn stands(&self) -> bool {
        self.change != Some(Change::Fixed)
    }

    /// Who says it.
    pub fn source(&self) -> &str {
        self.policy.as_deref().unwrap_or(API_SERVER)
    }

    /// Such as `Deployment shop/web, via its Pod`.
    pub fn subject(&self) -> String {
        match &self.via {
            Some(kind) => format!("{}, via its {kind}", self.object),
            None => self.object.to_string(),
        }
    }
}

/// Stands in a report for the policy of a finding that has none.
pub const API_SERVER: &str = "kube-apiserver";

/// Every key is there, as null if it is unknown; `exception`, `wouldBe` and `change` only where they apply.
impl Serialize for Finding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut map, start) = (serializer.serialize_map(None)?, self.location.as_ref().map(Location::start));
        map.serialize_entry("result", &self.result)?;
        map.serialize_entry("policy", &self.policy)?;
        map.serialize_entry("binding", &self.binding)?;
        map.serialize_entry("message", &self.message)?;
        map.serialize_entry("object", &self.object)?;
        map.serialize_entry("via", &self.via)?;
        map.serialize_entry("field", &self.field)?;
        map.serialize_entry("file", &self.location.as_ref().map(Location::file))?;
        map.serialize_entry("line", &start.map(|(line, _)| line))?;
        map.serialize_entry("column", &start.map(|(_, column)| column))?;
        map.serialize_entry("note", &self.note)?;
        if let Some(exception) = &self.exception {
            map.serialize_entry("exception", exception)?;
        }
        if let Some(result) = &self.would_be {
            map.serialize_entry("wouldBe", result)?;
        }
        if let Some(change) = &self.change {
            map.serialize_entry("change", change)?;
        }
        map.end()
    }
}
