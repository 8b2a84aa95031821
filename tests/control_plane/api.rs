//! The Kubernetes API as one user sees it: any manifest, placed through discovery.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::Value;

use super::{Client, Reply, eventually};

/// Dereferences to `Client`, for requests by path.
#[derive(Clone)]
pub struct Api {
    client: Client,
    discovery: Discovery,
}

/// Finds where a kind is served. It asks as the administrator, since a test's user may be refused.
#[derive(Clone)]
pub(super) struct Discovery {
    admin: Client,
    known: Arc<Mutex<HashMap<(String, String), Value>>>,
}

impl Api {
    pub(super) fn new(client: Client, discovery: Discovery) -> Self {
        Self { client, discovery }
    }

    /// The same client, acting as another user.
    pub fn impersonating(&self, user: &str, groups: &[&str]) -> Self {
        let client = self.client.with_header("Impersonate-User", user);
        let client = groups.iter().fold(client, |client, group| client.with_header("Impersonate-Group", group));
        Self { client, discovery: self.discovery.clone() }
    }

    pub fn create(&self, manifest: &Value) -> Reply {
        self.client.post(&self.collection_path(manifest), manifest)
    }

    /// A create that runs admission and stores nothing.
    pub fn dry_run(&self, manifest: &Value) -> Reply {
        self.client.post(&format!("{}?dryRun=All", self.collection_path(manifest)), manifest)
    }

    pub fn read(&self, manifest: &Value) -> Reply {
        self.client.get(&self.object_path(manifest))
    }

    pub fn replace(&self, manifest: &Value) -> Reply {
        self.client.put(&self.object_path(manifest), manifest)
    }

    pub fn remove(&self, manifest: &Value) -> Reply {
        self.client.delete(&self.object_path(manifest))
    }

    /// Where objects like `manifest` are created; in `default`, if it needs a namespace and names none.
    /// It waits for the kind to be served, as that of a new CRD soon is.
    pub fn collection_path(&self, manifest: &Value) -> String {
        let (version, kind) = (text(manifest, "/apiVersion"), text(manifest, "/kind"));
        let root = format!("/{}/{version}", if version.contains('/') { "apis" } else { "api" });
        let resource = self.discovery.resource(&root, kind);
        let plural = text(&resource, "/name");
        if resource["namespaced"] != true {
            return format!("{root}/{plural}");
        }
        let namespace = manifest["metadata"]["namespace"].as_str().filter(|name| !name.is_empty());
        format!("{root}/namespaces/{}/{plural}", namespace.unwrap_or("default"))
    }

    pub fn object_path(&self, manifest: &Value) -> String {
        format!("{}/{}", self.collection_path(manifest), text(manifest, "/metadata/name"))
    }
}

impl std::ops::Deref for Api {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Discovery {
    pub(super) fn new(admin: Client) -> Self {
        Self { admin, known: Arc::default() }
    }

    fn resource(&self, root: &str, kind: &str) -> Value {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let ask = || eventually(&format!("{root} serves {kind}"), || self.ask(root, kind));
        known.entry((root.to_owned(), kind.to_owned())).or_insert_with(ask).clone()
    }

    fn ask(&self, root: &str, kind: &str) -> Result<Value, String> {
        let list = self.admin.probe(root)?;
        let mut resources = list["resources"].as_array().into_iter().flatten();
        let found = resources.find(|resource| resource["kind"] == kind && !text(resource, "/name").contains('/'));
        found.cloned().ok_or_else(|| "discovery does not list it".to_owned())
    }
}

fn text<'a>(object: &'a Value, pointer: &str) -> &'a str {
    object.pointer(pointer).and_then(Value::as_str).unwrap_or_else(|| panic!("no {pointer} in {object}"))
}
