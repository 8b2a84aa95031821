//! Follows the ConfigMaps of one namespace that a label selector chooses.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use k8s_openapi::api::core::v1::ConfigMap;
use kube::Client;
use kube::api::ApiResource;
use tokio::sync::watch;

use super::collection::{Change, Collection};
use super::{Error, backoff};
use crate::document::value::Document;
use crate::document::value::selector::LabelSelector;
use crate::engine::policy::ParamChoice;

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

#[derive(Clone, Default)]
pub struct ConfigMaps {
    /// By name. It is absent until the first list is complete, and never holds a part of a list.
    pub listed: Option<BTreeMap<Arc<str>, Arc<Document>>>,
    /// Present while the watch fails.
    pub problem: Option<String>,
}

pub async fn follow_config_maps(
    client: Client,
    namespace: String,
    selector: LabelSelector,
    seen: watch::Sender<ConfigMaps>,
) {
    let (resource, choice) = (ApiResource::erase::<ConfigMap>(&()), ParamChoice::Selector(selector));
    let collection =
        Collection { client: &client, resource: &resource, namespace: Some(&namespace), choice: Some(&choice) };
    let mut pauses = backoff(FIRST_PAUSE, LONGEST_PAUSE);
    loop {
        let (mut objects, mut has_listed) = (BTreeMap::new(), false);
        let take = |changes: Vec<Change>| {
            for change in changes {
                match change {
                    Change::Applied(object) => drop(objects.insert(object.name, Arc::new(object.document))),
                    Change::Deleted(object) => drop(objects.remove(&object.name)),
                    Change::Listed => has_listed = true,
                }
            }
            if has_listed {
                seen.send_replace(ConfigMaps { listed: Some(objects.clone()), problem: None });
            }
        };
        match collection.follow(take).await {
            // Routine: the watch fell behind the API server's history.
            Ok(()) | Err(Error::Refused { code: 410, .. }) => pauses = backoff(FIRST_PAUSE, LONGEST_PAUSE),
            Err(error) => seen.send_modify(|seen| seen.problem = Some(format!("cannot watch the ConfigMaps: {error}"))),
        }
        tokio::time::sleep(pauses.next().unwrap_or(LONGEST_PAUSE)).await;
    }
}
