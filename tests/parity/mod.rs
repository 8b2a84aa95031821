//! The admission cases in `testdata/admission`, shared by the test that replays them and the tool that records them.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

/// The line between a case as written and the API server's answer.
pub const SEPARATOR: &str = "--- # recorded\n";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub about: String,
    /// Policies, bindings, params, Namespaces, CRDs and RBAC objects.
    pub resources: Vec<Value>,
    pub request: Request,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
pub struct Request {
    pub operation: String,
    pub object: Value,
    /// Stored before the policies are. For a subresource, it is the parent.
    pub old_object: Value,
    pub sub_resource: String,
    /// The token of one of the control plane's users.
    pub user: String,
}

impl Default for Request {
    fn default() -> Self {
        let (object, old_object, sub_resource) = Default::default();
        Self { operation: "CREATE".into(), object, old_object, sub_resource, user: "admin".into() }
    }
}

impl Request {
    /// Such a request is replayed from its manifest, so that defaulting is tested too, and needs no recorded review.
    pub fn is_plain_create(&self) -> bool {
        self.operation == "CREATE" && self.sub_resource.is_empty()
    }
}

/// The text of a case as written, and that of its recording.
pub fn read(path: &Path) -> Result<(String, String), String> {
    let text = std::fs::read_to_string(path).map_err(|error| error.to_string())?.replace("\r\n", "\n");
    let (case, recording) = text.split_once(SEPARATOR).unwrap_or((&text, ""));
    Ok((case.to_owned(), recording.to_owned()))
}

/// Uses a reader other than celadon's own, so that a fault there cannot change both sides of a comparison.
pub fn parse<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_saphyr::from_str(text).map_err(|error| error.to_string())
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
