//! Tells the author of a ConfigMap of policies, by an Event, why it was rejected.

use std::collections::HashSet;

use jiff::Timestamp;
use k8s_openapi::api::core::v1::{Event, EventSource, ObjectReference};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use kube::api::{ObjectMeta, PostParams};
use kube::{Api, Client};
use tokio::runtime::Handle;

use super::units::{Unit, Units};
use crate::cluster;
use crate::server::digest::sha256;

/// The limit on an Event's note.
const MESSAGE_BYTES: usize = 1024;

pub struct Events {
    api: Api<Event>,
    namespace: String,
    runtime: Handle,
    /// The names of those that still hold.
    sent: HashSet<String>,
}

impl Events {
    pub fn new(client: Client, namespace: &str) -> Self {
        Self {
            api: Api::namespaced(client, namespace),
            namespace: namespace.into(),
            runtime: Handle::current(),
            sent: HashSet::new(),
        }
    }

    pub fn report(&mut self, units: &Units) {
        let sent = std::mem::take(&mut self.sent);
        for (unit, problem) in units.iter().filter_map(|unit| Some((unit, unit.problem()?))) {
            // Replicas that say the same of the same version make one Event between them.
            let name = format!("celadon.{:.32}", sha256(format!("{} {} {problem}", unit.uid, unit.digest)));
            if !sent.contains(&name) {
                self.send(&name, unit, &problem);
            }
            self.sent.insert(name);
        }
    }

    fn send(&self, name: &str, unit: &Unit, problem: &str) {
        let (api, now, config_map) = (self.api.clone(), Some(Time(Timestamp::now())), unit.name.clone());
        let event = Event {
            metadata: ObjectMeta { name: Some(name.into()), ..ObjectMeta::default() },
            involved_object: ObjectReference {
                api_version: Some("v1".into()),
                kind: Some("ConfigMap".into()),
                namespace: Some(self.namespace.clone()),
                name: Some(unit.name.clone()),
                uid: Some(unit.uid.clone()),
                ..ObjectReference::default()
            },
            type_: Some("Warning".into()),
            reason: Some("PoliciesRejected".into()),
            message: Some(problem[..problem.floor_char_boundary(MESSAGE_BYTES)].into()),
            source: Some(EventSource { component: Some("celadon".into()), host: None }),
            first_timestamp: now.clone(),
            last_timestamp: now,
            count: Some(1),
            ..Event::default()
        };
        self.runtime.spawn(async move {
            let options = PostParams::default();
            match cluster::retry(|| api.create(&options, &event)).await {
                Err(error) if !error.is_conflict() => tracing::warn!(config_map, "cannot create an Event: {error}"),
                _ => {}
            }
        });
    }
}
